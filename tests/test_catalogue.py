import copy
import datetime
from collections import Counter

import pytest
from genai_prices import Usage
from pydantic import ValidationError

from advisor import catalogue
from advisor.core.document.calls import Call
from advisor.core.document.prices import Model, Rates
from advisor.core.document.schema import DocumentError, Sources
from advisor.core.pricing.meter import Cache
from advisor.core.pricing.meter.workflows import call_cost
from tests.helpers import decision, option, parsed, result

# What a call of plain text can run into. The other parts that are dropped, such as audio, never touch one.
CHANGES_A_TEXT_CALL = {catalogue.FURTHER_TIERS, "a fee for each request"}


def model(model_id, **typed):
    return parsed(decision({"shape": "single_call"}, model={"catalogue": model_id} | typed)).models["default"]


def rate_at(rate, tokens):
    reached = [tier.price for tier in getattr(rate, "tiers", ()) if tokens > tier.start]
    return reached[-1] if reached else getattr(rate, "base", rate)


def priced_by_the_catalogue(entry, day, hours, batch, usage):
    """Its own sum, in the dearest hour. The one rule of ours: a write listed below the input is billed as input."""
    costs = []
    for hour in hours:
        moment = datetime.datetime.combine(day, datetime.time(hour, 45), datetime.UTC)
        price = copy.copy(entry.get_prices(moment, catalogue.BATCH if batch else None))
        write, plain = (rate_at(rate, usage.input_tokens) for rate in (price.cache_write_mtok, price.input_mtok))
        if write is not None and write < plain:
            price.cache_write_mtok = price.input_mtok
        costs.append(float(price.calc_price(usage)["total_price"]))
    return max(costs)


def assert_matches_calc_price(model_id, ours, day, batch):
    entry, hours = catalogue.entries()[model_id], range(24) if ours.listing.varies_by_hour else [12]
    above = int(ours.long_context.above) if ours.long_context else None
    for taken in (4000, above, above + 1) if above else (4000,):
        for cache in (None, Cache(hit=1, warm=0.75)):
            cached = {"cache_read_tokens": 1500, "cache_write_tokens": 500} if cache else {}
            rates = Rates.of(ours)
            if cache and ours.cache_write_1h is not None:
                cached["cache_write_1h_tokens"], rates = 200, rates.with_hour_writes(0.4)
            usage = Usage(input_tokens=taken, output_tokens=700, **cached)
            expected = priced_by_the_catalogue(entry, day, hours, batch, usage)
            cost = call_cost(Call("Call", "default", 2000, taken, 700), rates, cache)
            assert cost == pytest.approx(expected, rel=1e-9), (model_id, day, batch, taken, cache)


def model_on(day, model_id, batch):
    """None when it has no price on that day that the method can express."""
    sources = Sources(lambda *asked: catalogue.listing(*asked, day), None)
    try:
        ours = Model.model_validate({"catalogue": model_id, "batch": batch}, context=sources)
    except ValidationError:  # it had no batch prices yet
        assert batch
        return None
    return (
        ours if catalogue.is_priced(ours.listing.prices) and not CHANGES_A_TEXT_CALL & {*ours.listing.dropped} else None
    )


def test_the_meter_agrees_with_the_catalogues_own_sums_on_every_entry_on_both_sides_of_each_change():
    tally, today = Counter(), catalogue.today()
    for model_id, entry in catalogue.entries().items():
        listing = catalogue.listing(model_id)
        if not catalogue.is_priced(listing.prices):
            tally["without an input or an output price"] += 1
        elif CHANGES_A_TEXT_CALL & set(listing.dropped):
            tally["that can't be expressed"] += 1
        else:
            tally["checked"] += 1
            tally["with a tier"] += "long_context" in listing.prices
            tally["with a dated change"] += bool(catalogue.change_days(entry))
            tally["with a write below the input"] += listing.billed != listing.prices
            tally["with parts left out that no text call uses"] += bool(listing.dropped)
        for batch in (False, True) if entry.price_variants else (False,):
            changes = catalogue.change_days(entry, batch)
            days = sorted({today, *changes, *(day - datetime.timedelta(1) for day in changes)})
            priced = {day: ours for day in days if (ours := model_on(day, model_id, batch))}
            tally["at batch prices too"] += batch and today in priced
            for day, ours in priced.items():
                assert_matches_calc_price(model_id, ours, day, batch)
                foreseen = priced[min(priced)].on(day.isoformat())  # as the first listing froze it
                assert Rates.of(foreseen) == Rates.of(ours), (model_id, day, batch)
    print(f"Of {len(catalogue.entries())} entries: {dict(tally)}")
    assert tally["checked"] > 1000 and tally["with a tier"] > 10 and tally["with a dated change"] > 10


def test_the_common_models_come_first_and_have_prices():
    assert catalogue.search("")[: len(catalogue.COMMON)] == list(catalogue.COMMON)
    assert all(model(model_id).input > 0 for model_id in catalogue.COMMON)


def test_a_typed_price_replaces_only_its_own_key_and_a_tier_beside_it_is_pointed_out():
    tiered = next(each for each in catalogue.search("gemini", 500) if "long_context" in catalogue.listing(each).prices)
    assert (model(tiered, input=0.01).input, model(tiered, input=0.01).output) == (0.01, model(tiered).output)
    warnings = result(decision({"shape": "agent"}, model={"catalogue": tiered, "input": 0.01}))["warnings"]
    tier = model(tiered, long_context={"input": 0.02}).long_context
    assert (tier.input, tier.output) == (0.02, model(tiered).long_context.output)
    assert any("long-context tier still applies" in warning for warning in warnings)


def test_a_batch_call_is_cheaper_and_can_take_a_day():
    usual, batch = (
        option({"shape": "single_call"}, model={"catalogue": "openai/gpt-4o", "batch": on})["run"]
        for on in (False, True)
    )
    assert batch["cost"] == pytest.approx(usual["cost"] / 2)
    assert batch["wait_seconds"] > 86_400
    with pytest.raises(DocumentError, match="batch"):
        parsed(decision({"shape": "single_call"}, model={"input": 1, "output": 1, "batch": True}))


def test_another_currency_converts_model_prices_and_nothing_else():
    dollars, yen = (
        option({"shape": "single_call"}, task=task, handoff_share=0.1)["monthly"]
        for task in ({}, {"currency": "JPY", "dollar_rate": 150})
    )
    assert (yen["model"], yen["people"]) == pytest.approx((150 * dollars["model"], dollars["people"]))


def test_the_peak_is_held_against_the_rate_limits():
    entry = option(
        {"shape": "voting"}, task={"peak_per_minute": 30}, model={"input": 2, "output": 8, "requests_per_minute": 100}
    )
    [load] = entry["rate_limits"]
    assert (load["requests_per_minute"], load["tokens_per_minute"], load["over"]) == (150, 150 * 1950, ["requests"])
