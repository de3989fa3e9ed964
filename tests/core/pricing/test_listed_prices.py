"""Prices that change on a known day, discounts, cheap writes, deprecated models and unknown windows."""

import datetime
import json
from dataclasses import replace

import pytest
from pytest import approx

from advisor import catalogue
from advisor.core.analysis.course import Month
from advisor.core.analysis.so_far import so_far
from advisor.core.assess import assess
from advisor.core.document.prices import Listing
from advisor.core.open_bill import open_bill
from advisor.exports.madr import madr
from advisor.records.data import ActualData
from advisor.records.freezing import proposed
from advisor.records.reading import read_record, recomputed_differences
from tests.courses import live, said_live
from tests.helpers import CALL, decision, option, parsed, result
from tests.pilot_results import results

CHEAP, DEAR = {"input": 1.0, "output": 0.0}, {"input": 2.0, "output": 0.0}
DOUBLING = Listing(CHEAP, "a list", "2026-10-01", later={"2027-01-01": DEAR})
MONTHS_AWAY = 92 / (365.25 / 12)
MEAN = 2 - MONTHS_AWAY / 12  # times today's cost, over a year
SIZES = {"instruction_tokens": 0, "context_tokens": 0, "request_tokens": 100_000}  # 10 cents today
LISTED = {"catalogue": "maker/model"}


@pytest.fixture
def listed(monkeypatch):
    def say(listing):
        monkeypatch.setattr(catalogue, "listing", lambda *_: listing)

    say(DOUBLING)
    return say


def doubling(model=None, task=None, **more):
    """$1,000 a month today, against $1,900 by hand."""
    by_hand = {"per_month": 10_000, "minutes_by_hand": 0.38}
    return decision(CALL, task=SIZES | by_hand | (task or {}), model=LISTED | (model or {}), handoff_share=0, **more)


def record(given, *months):
    file = proposed(given, parsed(given))
    file.actuals = [ActualData(month=month, volume=10_000, model_bill=bill) for month, bill in months]
    return said_live(file)


def monthly(found):
    return found.options[1]["monthly"]


def warnings(*steps, **more):
    return " ".join(result(decision(*steps, **more))["warnings"])


def test_a_run_is_at_todays_price_and_a_month_at_the_mean_over_the_life(listed):
    assessment = assess(parsed(doubling(task={"life_months": 12})))
    [entry] = assessment.result["options"]
    assert (entry["run"]["cost"], entry["run"]["cost_over_life"]) == approx((0.1, 0.1 * MEAN))
    assert entry["monthly"]["model"] == approx(1000 * MEAN)
    assert entry["price_changes"] == [{"day": "2027-01-01", "cost": approx(0.2)}]
    assert "changes on 2027-01-01 (input from $1 to $2)" in assessment.result["warnings"][0]
    assert assessment.figures["options.A.monthly.model"].value == approx(1000 * MEAN)
    assert "Input price from 2027-01-01" in [line["label"] for line in assessment.workings()["lines"]]
    [flip] = [flip for flip in assessment.result["flips"] if flip["input"] == "task.life_months"]
    assert flip["value"] == approx(10 * MONTHS_AWAY, rel=1e-4)  # where the mean reaches $1,900


def test_the_advice_is_the_same_on_the_day_before_a_real_change_and_the_day_after(monkeypatch):
    task = {"per_month": 20_000, "minutes_by_hand": 1, "request_tokens": 350_000}
    given, found = decision(CALL, task=task, model={"catalogue": "google/gemini-3.8-flash"}), []
    for day in (datetime.date(2026, 12, 31), datetime.date(2027, 1, 1)):
        monkeypatch.setattr(catalogue, "today", lambda day=day: day)
        found.append(result(given))
    assert [each["best"] for each in found] == ["today", "today"]
    before, after = (each["options"][0] for each in found)
    assert before["run"]["cost"] == approx(after["run"]["cost"] / 2)
    assert before["monthly"]["model"] == approx(after["monthly"]["model"], rel=0.002)


@pytest.mark.parametrize("unmoved", [{"task": {"life_months": 3}}, {"model": {"input": 1}}])
def test_a_change_after_the_life_or_under_a_typed_price_is_not_counted_or_mentioned(listed, unmoved):
    found = result(doubling(**unmoved))
    assert found["options"][0]["monthly"]["model"] == approx(1000)
    assert "price_changes" not in found["options"][0] and "2027" not in " ".join(found["warnings"])


def test_several_changes_each_hold_until_the_next_and_a_tier_can_begin(listed):
    tiered = DEAR | {"long_context": {"above": 50_000.0, "input": 5.0, "output": 0.0}}
    listed(replace(DOUBLING, later={"2027-01-01": DEAR, "2027-04-03": tiered}))
    found = result(doubling(task={"life_months": "11 to 13"}), explore=True)
    life, [entry] = found["life_months"], found["options"]
    assert entry["monthly"]["model"] == approx(1000 * (3 * MONTHS_AWAY + 5 * (life - 2 * MONTHS_AWAY)) / life)


def test_the_bill_that_someone_accepts_counts_the_change_too(listed):
    bill = open_bill(parsed(decision({"shape": "agent", "turns": 8}, model=LISTED)))
    assert bill.has_price_change and all(row["month"] == approx(400 * row["run"] * MEAN) for row in bill.rows)


def test_a_known_cost_moves_in_proportion_and_a_free_model_can_start_to_charge(listed):
    assert result(doubling(run_cost=0.05))["options"][0]["monthly"]["model"] == approx(500 * MEAN)
    listed(replace(DOUBLING, prices={"input": 0.0, "output": 0.0}))
    assert result(doubling())["options"][0]["monthly"]["model"] == approx(2000 * (MEAN - 1))


@pytest.mark.parametrize(
    ("measures", "later"), [({"input_tokens": 0, "output_tokens": 100_000}, 0.1), ({"cost": 0.1}, 0.15)]
)
def test_a_pilots_tokens_are_priced_again_and_its_cost_follows_the_steps(listed, measures, later):
    listed(replace(DOUBLING, prices=CHEAP | {"output": 1.0}, later={"2027-01-01": DEAR | {"output": 1.0}}))
    given = doubling(task={"answer_tokens": 100_000})
    [entry] = result(given | {"pilot": {"results": results(measures, A="r r r r r")}})["options"]
    assert entry["run"]["cost"] == approx(0.1)
    assert entry["monthly"]["model"] == approx(10_000 * (0.1 + (later - 0.1) * (MEAN - 1)))


def test_a_record_freezes_the_later_prices_and_its_exports_say_so(listed):
    file = record(doubling({"discount": 0.1}))
    listed(Listing(CHEAP, "a list", "2028-01-01", later={}))
    imported = read_record(json.loads(file.model_dump_json()))
    assert recomputed_differences(imported) == []
    assert "10% comes off every rate; the list price changes on 2027-01-01" in madr(imported)


def test_a_recheck_after_the_change_blames_the_price_and_moves_a_known_cost(listed):
    file = record(doubling(run_cost=0.1))
    assert not file.recheck().overturned and not file.recheck().changes
    listed(DOUBLING.on("2026-12-20"))
    assert "more of the life now falls after 2027-01-01" in file.recheck().sentence
    listed(DOUBLING.on("2027-01-05"))
    found = file.recheck()
    assert (found.overturned, found.cause, monthly(found)) == (True, "prices", approx(2000))


def test_each_months_bill_is_carried_from_that_months_prices_and_never_doubled_twice(listed):
    months = [("2026-11", 800), ("2026-12", 800), ("2027-01", 1600)]
    file = record(doubling(), *months)
    listed(DOUBLING.on("2027-02-02"))
    found = file.recheck()
    assert monthly(found) == approx(1600) and found.values["options", 0, "run_cost"] == approx(0.16)
    assert "$0.08 a task at the record's prices, against a forecast of $0.10" in found.changes["model_bill"]
    listed(DOUBLING.on("2026-12-01"))
    file.actuals = file.actuals[:1]
    assert monthly(file.recheck()) == approx(800 * (2 - 31 / (365.25 / 12) / 11))


def test_a_month_so_far_has_its_own_bill_or_the_measured_one_at_its_own_prices(listed):
    months = [Month("2026-11", 10_000, 700), Month("2026-12", 10_000), Month("2027-01", 10_000)]
    assert [row.cost for row in so_far(live(parsed(doubling()), "A", months))] == approx([700, 700, 1400])


def test_a_record_of_the_first_method_is_not_overturned_by_the_new_rules_but_needs_a_look(listed):
    listed(replace(DOUBLING, as_of="2026-12-20", later=None))
    file = record(doubling())
    listed(DOUBLING.on("2026-12-20"))
    found = file.recheck()
    assert (found.overturned, monthly(found)) == (False, approx(1000))
    assert "Counting those, A now costs" in found.needs_a_look[0]


def test_a_deprecated_model_is_marked_in_the_advice_and_in_the_recheck(listed):
    steady = replace(DOUBLING, later={})
    listed(steady)
    before = record(doubling())
    listed(replace(steady, deprecated=True))
    after = record(doubling())
    assert "maker/model is deprecated" in after.latest.results["warnings"][0]
    assert "deprecated" in before.recheck().needs_a_look[0]
    assert not after.recheck().needs_a_look and "deprecated" in after.recheck().notes[0]


def test_a_record_whose_model_is_retired_needs_a_look_though_that_was_foreseen(listed):
    going = replace(DOUBLING, later={}, deprecated=True, retires="2999-01-01", replacement="maker/next")
    listed(going)
    saved = record(doubling())
    assert not saved.recheck().needs_a_look
    listed(replace(going, retires="2020-01-01"))
    assert "was retired on 2020-01-01, in favour of maker/next" in saved.recheck().needs_a_look[0]


def test_a_discount_scales_every_rate_and_a_typed_price_says_what_it_leaves_at_list():
    agent, sonnet = {"shape": "agent", "turns": 20, "cache_hit": 0.95}, {"catalogue": "anthropic/claude-sonnet-5-5"}
    at_list, halved = (option(agent, model=sonnet | more)["run"]["cost"] for more in ({}, {"discount": 0.5}))
    assert halved == approx(at_list / 2)
    typed = sonnet | {"input": 1, "output": 5}
    assert "its cache read and cache write prices stay at list" in warnings(agent, model=typed)
    assert "at list" not in warnings(CALL, model=typed) + warnings(agent, model=sonnet | {"discount": 0.5})
    assert "comes off its typed prices too" in warnings(CALL, model=typed | {"discount": 0.5})


def test_a_listed_write_is_never_cheaper_than_the_input_and_a_typed_one_is_questioned(listed):
    fee_only = Listing(
        {"input": 2.0, "output": 8.0, "cache_read": 0.2, "cache_write": 0.4}, "a list", "2026-10-01", later={}
    )
    listed(fee_only)
    plain, no_hits = {"shape": "agent", "turns": 20}, {"shape": "agent", "turns": 20, "cache_hit": 0}
    assert option(no_hits, model=LISTED)["run"]["cost"] == approx(option(plain, model=LISTED)["run"]["cost"])
    assert "storage fee" in warnings(no_hits, model=LISTED) and "storage fee" not in warnings(plain, model=LISTED)
    assert "typed cache write price below" in warnings(no_hits, model=LISTED | {"cache_write": 0.4})
    listed(replace(fee_only, later=None))  # as a record of the first method holds it
    assert option(no_hits, model=LISTED)["run"]["cost"] < option(plain, model=LISTED)["run"]["cost"] / 2


def test_typed_one_hour_writes_have_their_own_price_and_are_warned_of_only_when_there_are_some():
    prices, step = {"input": 2, "output": 0, "cache_read": 0.2, "cache_write": 2.5}, CALL | {"cache_hit": 0}
    kept = step | {"hour_write_share": 0.25}
    cost = option(kept, model=prices | {"cache_write_1h": 4})["run"]["cost"]
    assert cost == approx((500 * 2 + 900 * 2.5 + 300 * 4) / 1e6)
    assert "for an hour" in warnings(kept, model=prices) and "hour" not in warnings(step, model=prices)


def test_a_large_call_asks_for_a_window_that_is_not_known_or_may_not_all_be_for_input(listed):
    huge = {"request_tokens": 5_000_000}
    assert "about 5,000,000 tokens, and no context window is known" in warnings(CALL, task=huge)
    assert "no context window" in warnings({"shape": "agent", "turns": 400}) and "window" not in warnings(CALL)
    assert "window" not in warnings(CALL, task=huge, model=CHEAP | {"context_window": 6e6})
    listed(replace(DOUBLING, prices=CHEAP | {"context_window": 400_000.0}, later={}))
    assert "cap input below" in warnings(CALL, task={"request_tokens": 300_000}, model=LISTED)
    assert "window" not in warnings(CALL, task={"request_tokens": 200_000}, model=LISTED)
