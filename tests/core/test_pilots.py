"""A pilot in a decision."""

import json
import math
from statistics import NormalDist

import pytest

from advisor.core.analysis import pilot_draws
from advisor.core.analysis.course import Month
from advisor.core.analysis.recheck import recheck
from advisor.core.assess import assess
from advisor.core.document.pilot_cases import graded
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.schema import DocumentError
from advisor.core.report.pilot_summary import pilot_summary
from advisor.records.schema import StoredResult, Workings, fits
from tests.courses import live
from tests.helpers import CALL, parsed
from tests.pilot_results import counts, results

AGENT = {"shape": "agent", "turns": [3, 8, 30], "max_turns": 10}
VOTE = {"shape": "voting", "votes": 3, "flags_needed": 2, "catch_share": 0.7, "false_flag_share": 0.1}


def decision(rows, *options, pilot=None, **task):
    return {
        "format": 1,
        "answers": {"unbounded_cost_accepted": "yes"},
        "task": {"per_month": 100, "minutes_by_hand": 60, "hourly_rate": 10, "builder_rate": 100} | task,
        "models": {"default": {"input": 2, "output": 8, "cache_read": 0.2}},
        "options": [
            {"name": name, "steps": [CALL], "build_months": 0} | option
            for name, option in zip("ABC", options or [{}], strict=False)
        ],
        "pilot": {"results": rows} | (pilot or {}),
    }


def assessed(*arguments, **more):
    assessment = assess(parsed(decision(*arguments, **more)))
    fits(StoredResult, json.loads(json.dumps(assessment.result, allow_nan=False)))
    fits(Workings, assessment.workings())
    return assessment.result


def summary(rows, **grading):
    return pilot_summary(graded(PilotRows.from_inline(rows), **grading))


def test_cases_count_and_not_rows():
    (option,) = summary(results(A="rrrr fw"))["options"]
    assert (option["cases"], option["right_share"], option["wrong_share"]) == (2, 0.5, 0.5)
    assert summary(results(A="rrrr fw"), failures="handed")["options"][0]["handed_share"] == 0.25


def test_always_and_ever_right_draw_from_a_cases_own_tries():
    (option,) = summary(results(A="rrw rwww"))["options"]
    assert option["always_right"] == pytest.approx([(2 / 3 + 1 / 4) / 2, 1 / 6, 0])
    assert option["ever_right"] == pytest.approx([(2 / 3 + 1 / 4) / 2, 3 / 4, 7 / 8])


def test_two_options_are_told_apart_on_the_same_cases():
    assert summary(results(A="r r w w r", B="r w r w w"))["pairs"] == [
        {"first": "A", "second": "B", "cases": 5, "only_first": 2, "only_second": 1}
    ]


def test_one_try_each_gives_the_interval_of_a_count(monkeypatch):
    rows = results(A=counts(r=380, w=120))
    exact = summary(rows)["options"][0]["right_range"]
    assert exact == pytest.approx([0.7274, 0.7902], abs=0.002)
    monkeypatch.setattr(pilot_draws, "MOST_CASES_WEIGHED", 100)
    assert summary(rows)["options"][0]["right_range"] == pytest.approx(exact, abs=0.003)


def test_a_pilots_shares_have_caps_flaws_and_fallbacks_inside_them():
    steps = [AGENT, CALL | {"rescues": 0.5}]
    option = {"steps": steps, "handoff_share": 0.01, "review_share": 0.5, "review_catch_share": 0.8}
    (entry,) = assessed(results(A=counts(r=30, w=10, h=10)), option, error_cost=7, flaw_share=0.3)["options"]
    assert entry["run"]["handoff_share"] == pytest.approx(0.2)
    assert entry["monthly"]["errors"] == pytest.approx(100 * 0.2 * 0.6 * 7)
    assert (entry["measured"]["typed_handoff_share"], entry["measured"]["cases"]) == (0.01, 50)
    assert entry["steps"][1]["reached_share"] == pytest.approx(1 - 0.99 * 2 / 3)


@pytest.mark.parametrize(
    ("measures", "step", "cost"),
    [
        ({"cost": 0.5, "input_tokens": 1000, "output_tokens": 100}, {}, 0.5 * 0.9),
        ({"input_tokens": 1000, "output_tokens": 100, "cached_tokens": 500}, {}, 0.0019 * 0.9),
        ({"input_tokens": 1000, "output_tokens": 100}, {"tool_cost": 1}, 3),
        ({}, {}, 3),
    ],
)
def test_the_cost_of_a_run_is_the_pilots_or_its_tokens_or_as_it_was(measures, step, cost):
    option = {"steps": [CALL | step], "run_cost": 3}
    found = assessed(results(measures, A=counts(r=20)), option, currency="EUR", dollar_rate=0.9)
    assert found["options"][0]["run"]["cost"] == pytest.approx(cost)


def test_the_ceiling_is_never_below_the_dearest_run_and_the_wait_is_the_pilots():
    rows = results({"cost": [0.001] * 19 + [4], "seconds": [1] * 18 + [9, 50]}, A=counts(r=20))
    (entry,) = assessed(rows, wait_limit_seconds=8)["options"]
    assert (entry["run"]["cost_max"], entry["run"]["wait_p95_seconds"], entry["excluded"]) == (4, 9, ["too_slow"])
    assert assessed(rows, wait_limit_seconds=9)["options"][0]["excluded"] == []


def test_an_option_that_is_like_a_measured_one_follows_it_draw_by_draw():
    found = assessed(results(A=counts(r=30, w=10, h=10)), {"build_hours": 1}, {"like": "A"}, error_cost=7)
    measured, alike = found["options"]
    assert alike["like"]["taken"]["error_share"] == pytest.approx(0.25)
    assert alike["lifetime_range"] == pytest.approx(measured["lifetime_range"])
    assert (measured["confirmed"], alike["confirmed"]) == (True, False)


def test_a_failure_is_never_free():
    rows = results(A=counts(r=5, f=45))
    free = assessed(rows)
    assert (free["headline"]["winner"], free["pilot"]["sentence"]) == (None, None)
    assert "what a wrong result costs" in free["headline"]["recommendation"]
    assert assessed(rows, error_cost=50, error_share_by_hand=0)["headline"]["winner"] == "today"
    assert assessed(rows, pilot={"failures": "handed"})["headline"]["winner"] == "A"
    assert assessed(rows, today="nothing", value_per_task=3)["headline"]["winner"] == "A"


def test_a_checks_rates_come_from_its_cases_with_no_independence():
    rows = results(A="cccc ccmm mmmm .... !!..")
    (step,) = assessed(rows, {"steps": [VOTE]}, flaw_share=0.1)["options"][0]["steps"]
    assert (step["caught_share"], step["false_flagged_share"]) == pytest.approx((0.5, 0.25))
    single = assessed(rows, flaw_share=0.1)["options"][0]["steps"][0]
    assert (single["caught_share"], single["false_flagged_share"]) == pytest.approx((0.5, 0.25))
    many = assessed(rows, {"steps": [VOTE | {"votes": 5, "flags_needed": 1}]})
    assert many["options"][0]["steps"][0]["caught_share"] == pytest.approx(1 - 0.3**5)
    assert any("more votes than the 4 tries" in warning for warning in many["warnings"])


def test_a_close_choice_is_worth_more_cases_by_the_formula():
    # By hand costs $120,000. The option hands off half, and its build takes all but $1,000 of what that saves.
    rows = results({"cost": 0}, A=counts(r=25, h=25))
    pilot = assessed(rows, {"build_hours": 590}, per_month=1000, pilot={"failures": "handed"})["pilot"]
    deviation = 120_000 * math.sqrt(0.25 / 52)  # of Beta(25.5, 25.5)
    assert (pilot["against"], pilot["untested"]) == ("today", None)
    assert (pilot["lead"], pilot["deviation"]) == pytest.approx((1000, deviation), abs=200)
    more = pilot["more_cases"]
    moved = pilot["deviation"] * math.sqrt(more / (50 + more))
    z = pilot["lead"] / moved
    assert pilot["worth"] == pytest.approx(moved * (NormalDist().pdf(z) - z * (1 - NormalDist().cdf(z))))
    assert (more, pilot["cost"]) == (200, pytest.approx(200 * 10 * 5 / 60))
    assert pilot["sentence"].startswith("Test 200 more cases: they cost about $170, and a surer choice is worth $2,")


def test_the_margin_shifts_the_lead_towards_the_simpler():
    rows, option = results({"cost": 0}, A=counts(r=25, h=25)), {"build_hours": 590}
    plain, close = (assessed(rows, option, per_month=1000, tie_margin=margin) for margin in (0, 0.05))
    assert close["best"] == "today"
    assert close["pilot"]["lead"] == pytest.approx(0.05 * 119_000 - plain["pilot"]["lead"])


def test_a_clear_lead_decides_now_unless_it_is_a_hope_or_rests_on_few_cases():
    assert assessed(results(A=counts(r=90, h=10)))["pilot"]["sentence"].startswith("Decide now")
    assert assessed(results(A=counts(r=10)))["pilot"]["sentence"].startswith("Bring the pilot up to 20")
    hoped = assessed(results(A=counts(r=50, h=50)), {}, {"handoff_share": 0.1})["pilot"]
    assert (hoped["untested"], hoped["sentence"][:11]) == ("B", "Pilot B too")


def test_what_it_must_buy_varies_the_measured_share():
    found = assessed(results({"cost": 0}, A=counts(r=10, h=10), B=counts(r=15, h=5)), {}, {"build_hours": 12})
    assert found["options"][0]["to_win"]["handoff_share"] == pytest.approx(0.35, abs=1e-5)


def test_actual_hand_offs_replace_the_pilots_in_a_recheck():
    document = parsed(decision(results(A=counts(r=45, h=5)), {"upkeep_per_month": 300}))
    stored = assess(document).result
    assert not recheck(live(document, "A", [Month("2027-01", 100, handoffs=12)]), document, stored).overturned
    assert recheck(live(document, "A", [Month("2027-01", 100, handoffs=80)]), document, stored).overturned


def test_names_match_loosely_or_as_mapped_and_a_stray_is_warned_of():
    assert "measured" in assessed(results(a=counts(r=20)))["options"][0]
    assert "measured" in assessed(results(gpt=counts(r=20)), pilot={"names": {"gpt": "A"}})["options"][0]
    assert "nothing on the shortlist goes by that name" in assessed(results(gpt=counts(r=20)))["warnings"][-1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (results(A="r") | {"case": "0 1"}, "different lengths"),
        (results(A="r") | {"outcome": "9"}, "outcome above"),
        (results(A="r c"), "mixes outcomes"),
        (results(A="c."), "both flawed and sound"),
        (results({"cost": -1}, A="r"), "needs cost"),
        (results({"score": 0.5}, A="r") | {"outcome": "4"}, "pilot.pass_at is needed"),
        (results(A="r") | {"names": [""]}, "several on the shortlist"),
        ("pilot.csv", "isn't at hand"),
    ],
)
def test_bad_results_are_refused_with_the_cause(rows, cause):
    with pytest.raises(DocumentError, match=cause):
        parsed(decision(rows, {}, {}))


def test_a_checks_pilot_counts_its_flawed_cases():
    given = decision(results(A="ccc cmm cmm ... .!. ... ..."), {"steps": [VOTE]})
    assert parsed(given).pilot.cases.options["A"].flawed_count == 3
