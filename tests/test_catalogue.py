import datetime
from collections import Counter

import pytest
from genai_prices import Usage

from advisor import catalogue
from advisor.core.document.calls import Call
from advisor.core.document.prices import Rates
from advisor.core.document.schema import DocumentError
from advisor.core.pricing.meter import Cache
from advisor.core.pricing.meter.workflows import call_cost
from tests.helpers import decision, option, parsed, result

# What a call of plain text can run into. The other parts that are dropped, such as audio, never touch one.
CHANGES_A_TEXT_CALL = {catalogue.FURTHER_TIERS, "a fee for each request"}


def model(model_id, **typed):
    return parsed(decision({"shape": "single_call"}, model={"catalogue": model_id} | typed)).models["default"]


def assert_matches_calc_price(model_id, batch):
    ours, entry = model(model_id, batch=batch), catalogue.entries()[model_id]
    day = catalogue.today()
    hours = range(24) if ours.listing.varies_by_hour else [12]
    moments = [datetime.datetime.combine(day, datetime.time(hour, 45), datetime.UTC) for hour in hours]
    theirs = [entry.get_prices(moment, catalogue.BATCH if batch else None) for moment in moments]
    above = int(ours.long_context.above) if ours.long_context else 50_000
    for taken in (4000, above - 1, above, above + 1, 3 * above):
        for cache in (None, Cache(hit=1, warm=0.75)):
            cached = {"cache_read_tokens": 1500, "cache_write_tokens": 500} if cache else {}
            usage = Usage(input_tokens=taken, output_tokens=700, **cached)
            expected = max(float(price.calc_price(usage)["total_price"]) for price in theirs)
            cost = call_cost(Call("Call", "default", 2000, taken, 700), Rates.of(ours), cache)
            assert cost == pytest.approx(expected, rel=1e-9), (model_id, batch, taken, cache)


def test_the_meter_agrees_with_the_catalogues_own_sums_on_every_entry_that_it_can_express():
    tally = Counter()
    for model_id, entry in catalogue.entries().items():
        listing = catalogue.listing(model_id)
        if not {"input", "output"} <= listing.prices.keys():
            tally["without an input or an output price"] += 1
        elif CHANGES_A_TEXT_CALL & set(listing.dropped):
            tally["that can't be expressed"] += 1
        else:
            assert_matches_calc_price(model_id, batch=False)
            tally["checked"] += 1
            tally["checked, with a tier"] += "long_context" in listing.prices
            tally["checked, with parts left out that no text call uses"] += bool(listing.dropped)
            if any(variant.when == catalogue.BATCH for variant in entry.price_variants or ()):
                assert_matches_calc_price(model_id, batch=True)
                tally["checked at batch prices too"] += 1
    print(f"Of {len(catalogue.entries())} entries: {dict(tally)}")
    assert tally["checked"] > 1000 and tally["checked, with a tier"] > 10


def test_the_common_models_come_first_and_have_prices():
    assert catalogue.search("")[: len(catalogue.COMMON)] == list(catalogue.COMMON)
    assert all(model(model_id).input > 0 for model_id in catalogue.COMMON)


def test_a_typed_price_replaces_only_its_own_key_and_a_tier_beside_it_is_pointed_out():
    tiered = next(each for each in catalogue.search("gemini", 500) if "long_context" in catalogue.listing(each).prices)
    assert (model(tiered, input=0.01).input, model(tiered, input=0.01).output) == (0.01, model(tiered).output)
    warnings = result(decision({"shape": "single_call"}, model={"catalogue": tiered, "input": 0.01}))["warnings"]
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
