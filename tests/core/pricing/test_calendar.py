"""The months of an option: against a plain reference, and what must hold of any decision."""

import datetime
import os

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from advisor.core.analysis.flips import each_flip
from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError
from advisor.core.document.stated_numbers import stated_numbers
from advisor.core.figure import known
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.later_prices import LaterCost
from advisor.core.pricing.money import Money, Way
from advisor.core.pricing.months import Horizon
from tests.core.pricing import calendar_reference
from tests.core.test_one_winner import typed
from tests.helpers import CALL, case, entries, parsed, result, shortlist

seeded = settings(
    derandomize=True,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    deadline=None,
    database=None,
    phases=[Phase.generate],
)
one_of = st.sampled_from
FLAT = {"growth": 0, "discount_rate": 0}
tasks = st.fixed_dictionaries(
    {
        "per_month": one_of([300, 8000]),
        "minutes_by_hand": one_of([2, 6]),
        "hourly_rate": st.just(40),
        "builder_rate": st.just(100),
        "life_months": one_of([1, 2.6, 12, 17.5, 36]),
        "growth": one_of([0, 0, 0.07, -0.2]),
        "growth_per": one_of(["year", "month"]),
        "discount_rate": one_of([0, 0.12]),
        "freed_time_used": one_of([1, 0.5]),
    }
)
numbers = {"build_hours": one_of([10, 130, 900]), "handoff_share": one_of([0.1, 0.45])}
timing = {"build_months": one_of([0, 1, 2.4, 14]), "upkeep_per_month": st.just(400)}
builds = st.fixed_dictionaries(numbers | {"run_cost": one_of([0.01, 0.9]), "steps": st.just([CALL])}, optional=timing)
contracts = {
    "fee_per_attempt": st.just(0.1),
    "fee_per_month": st.just(700),
    "included_tasks": one_of([100, 5000]),
    "fee_minimum": st.just(1500),
    "fee_minimum_per_year": one_of([9000, 90_000]),
    "committed_months": one_of([2.5, 20]),
}
quotes = st.fixed_dictionaries(
    numbers | {"fee_per_task": one_of([0.2, 1.2]), "seats": one_of([0, 25]), "fee_per_seat": st.just(30)},
    optional=timing | contracts,
)


@st.composite
def decisions(draw, kinds=builds | quotes):
    options = [
        {"name": name, "rollout_months": draw(one_of([0, 0.5, 4]))} | draw(kinds)
        for name in "AB"[: draw(one_of([1, 2, 2]))]
    ]
    if len(options) == 2 and draw(st.booleans()):
        options[0]["running"] = True
    return {"format": 1, "task": draw(tasks), "models": {"default": {"input": 2, "output": 8}}, "options": options}


@seeded
@given(decisions())
def test_the_months_are_those_of_the_plain_reference(given):
    found = result(given)
    baseline = next((option for option in given["options"] if option.get("running")), {})
    by_hand = baseline if not baseline else {}
    for entry, option in zip([found["today"], *found["options"]], [by_hand, *given["options"]], strict=True):
        expected = calendar_reference.figures(given["task"], option, baseline)
        assert entry["lifetime"] == pytest.approx(expected["lifetime"], rel=1e-5)
        assert entry["gain"] == pytest.approx(found["baseline"]["lifetime"] - entry["lifetime"], abs=1e-6)
        for key in ("cost", "cash", "ahead"):
            assert entry["calendar"][key] == pytest.approx(expected[key], rel=1e-5, abs=1), key
        if option:
            assert entry["payback_months"] == (expected["payback"] and pytest.approx(expected["payback"], rel=1e-4))


@seeded
@given(decisions())
def test_with_no_growth_discount_build_or_rollout_the_life_is_one_month_multiplied(given):
    options = [option | {"build_months": 0, "rollout_months": 0, "committed_months": 0} for option in given["options"]]
    found = result(given | {"task": given["task"] | FLAT, "options": options})
    for entry in found["options"]:
        assert entry["lifetime"] == pytest.approx(entry["build"] + found["life_months"] * entry["monthly"]["total"])
        assert entry["payback_months"] == (
            pytest.approx(entry["build"] / entry["saving"]) if entry["saving"] > 0 else None
        )


@seeded
@given(decisions(builds))
def test_a_slower_build_never_raises_the_gain_of_an_option_that_saves_in_every_month(given):
    comparison, last = Comparison.of(parsed(given)), len(given["options"]) - 1
    slower = comparison.with_values({("options", last, "build_months"): np.linspace(0, 40, 161)}).flow(last)
    if (slower.savings(slower.life_in_months) >= 0).all():
        assert (np.diff(slower.lifetime) >= -1e-6).all()
        assert slower.lifetime[-1] == pytest.approx(comparison.flow(comparison.baseline).lifetime + slower.money.build)


@settings(seeded, max_examples=seeded.max_examples // 2)
@given(decisions())
def test_draws_and_workings_come_from_the_same_formula(given):
    assessment = assess(parsed(given), explore=False)
    comparison, figures = assessment.comparison, assessment.figures
    for entry in assessment.result["options"]:
        name = f"options.{entry['name']}"
        for key in ("lifetime", "gain", "payback_months"):
            assert known(figures[f"{name}.{key}"]) == (entry[key] and pytest.approx(entry[key])), key
        for key in ("cost", "cash", "hours_freed", "ahead"):
            worked = [figures[f"{name}.calendar.{key}.{at}"].value for at in range(len(entry["calendar"][key]))]
            assert worked == pytest.approx(entry["calendar"][key], abs=1e-6), key
    values = {
        stated.path: stated.value * np.array([0.6, 1, 0.93])
        for stated in stated_numbers(comparison.document)
        if stated.origin.is_stored
    }
    drawn = comparison.with_values(values)
    for draw in range(3):
        alone = comparison.with_values({path: float(each[draw]) for path, each in values.items()})
        for at in range(-1, len(given["options"])):
            assert drawn.flow(at).lifetime[draw] == pytest.approx(alone.flow(at).lifetime)
            paybacks = np.broadcast_to(drawn.flow(at).payback(), 3)
            assert paybacks[draw] == pytest.approx(alone.flow(at).payback(), nan_ok=True)


@settings(seeded, max_examples=seeded.max_examples // 4)
@given(decisions())
def test_a_flip_comes_true_when_it_is_typed(given):
    comparison = Comparison.of(parsed(given))
    found = list(each_flip(comparison))
    assert found or comparison.best == comparison.baseline
    for flip in found:
        assert Comparison.of(parsed(typed(given, flip.stated.path, flip.value))).best == flip.best, flip.stated.key


def test_a_month_is_priced_at_the_mean_of_the_rates_in_force_during_it():
    way = Way(1, 0, 0, 1, later=(LaterCost(str(datetime.date(2027, 2, 7)), 1.25, 3),))
    flow = CashFlow(Horizon(100, 1, 0, 3), Money(way, total=0))
    assert flow.series("cost", 3).own.tolist() == [100, 250, 300]


def undated(*options, **task):
    return shortlist(*options, **task) | {"options": list(options)}


OURS = {"name": "A", "steps": [CALL], "build_hours": 640, "handoff_share": 0.1}


def test_the_default_build_time_follows_the_hours_and_has_a_flip_of_its_own():
    def months(*options):
        return [entry["calendar"]["build_months"] for entry in entries(undated(*options)).values()]

    quote = {"name": "B", "fee_per_task": 1, "build_hours": 40}
    assert months(OURS, OURS | {"name": "C", "build_hours": 40}, quote) == [2, 0.25, 1]
    assert months(OURS | {"build_months": 6}, {"name": "B", "like": "A", "steps": [CALL], "build_hours": 160}) == [6, 3]
    flips = {flip["input"]: flip for flip in result(case("calendar-build-takes-time"), explore=True)["flips"]}
    assert flips["options.Chaining.build_months"]["best"] == "Chaining"


def test_the_most_out_of_pocket_opens_the_month_in_which_it_falls():
    vendor = {"name": "Vendor", "fee_per_month": 1000, "build_hours": 1, "build_months": 0, "rollout_months": 4}
    working = assess(parsed(shortlist(vendor))).figures["options.Vendor.calendar.out_of_pocket"]
    assert working.value == pytest.approx(100 + (1000 - 250) + (1000 - 750))  # by hand costs $2,000 a month
    assert "end of month 2" in working.note


def test_the_crossover_is_in_the_headline():
    found = result(case("calendar-build-or-buy"), explore=True)
    (change,) = found["crossovers"]
    agent, _, vendor = (entry["calendar"]["ahead"] for entry in found["options"])
    month = int(change["month"])
    assert (change["before"], change["after"]) == ("Vendor", "Agent")
    assert agent[month - 3] < vendor[month - 3]
    assert agent[month - 1] > vendor[month - 1]
    assert f"Vendor is ahead until month {month - 1}, and Agent after it." in found["headline"]["notes"]


@pytest.mark.parametrize(
    ("text", "middle"), [("-20%", -0.2), ("150%", 1.5), ("-10% to 30%", 0.1), ("-0.3 to -0.1", -0.2), ("−5 to 5%", 0)]
)
def test_growth_may_be_negative_or_above_all(text, middle):
    assert parsed(undated(OURS, growth=text)).task.growth == pytest.approx(middle)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"growth": -0.95}, "must be from −90% to 1,000%"),
        ({"revenue_per_month": 9, "value_per_task": 1}, "can't stand beside value_per_task"),
        ({"revenue_per_month": 9, "per_month": 0}, "must be above 0"),
    ],
)
def test_an_impossible_calendar_is_refused_with_its_cause(task, cause):
    with pytest.raises(DocumentError, match=cause):
        parsed(undated(OURS, **task))


def test_the_most_absurd_growth_still_gives_finite_figures():
    found = result(undated(OURS, growth=10, growth_per="month", life_months=1200))
    assert 0 < found["options"][0]["lifetime"] < 1e100


def test_a_capped_run_is_counted_once():
    agent = {"name": "A", "steps": [{"shape": "agent", "turns": [3, 3, 3, 30], "max_turns": 10}]}

    def handed(**option):
        return entries(shortlist(agent | option))["A"]["run"]["handoff_share"]

    assert handed(handoff_share=0.2) == pytest.approx(0.4)
    assert handed(handoff_share=0.2, handoff_includes_caps=True) == pytest.approx(0.25)
    assert handed(handoff_share=0.3, handoff_includes_caps=True) == pytest.approx(0.3)
