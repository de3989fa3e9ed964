"""A log's failures and a cap's cuts are counted run by run."""

import random

import pytest

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import at_each_cap
from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.outcomes import outcomes
from tests.helpers import parsed, result

# Thirty of a hundred fail, and they include all twenty that are long.
RUNS = [(3, 1)] * 70 + [(3, 0)] * 10 + [(30, 0)] * 20


def decision(runs=RUNS, option=None, before=(), **step):
    turns, success = map(list, zip(*runs, strict=True))
    log = {"turns": turns, "success": success, "input_tokens": [9000] * sum(turns), "output_tokens": [200] * sum(turns)}
    steps = [*before, {"shape": "agent", "runs": log, "max_turns": 10, "failures": "handed"} | step]
    return {
        "format": 1,
        "task": {"per_month": 1000, "minutes_by_hand": 10, "hourly_rate": 30, "builder_rate": 100, "error_cost": 5},
        "models": {"default": {"input": 3, "output": 15}},
        "options": [{"name": "Agent", "build_hours": 10, "handoff_share": 0.1, "steps": steps} | (option or {})],
    }


def ends(given):
    comparison = Comparison.of(parsed(given))
    priced = comparison.options[0]
    shares = outcomes(comparison.document.task, priced.option, priced.run.gates)
    return pytest.approx((shares.handed, shares.wrong))


@pytest.mark.parametrize("includes_caps", [False, True])
def test_a_run_that_failed_and_is_cut_is_handed_off_once(includes_caps):
    assert ends(decision(option={"handoff_includes_caps": includes_caps})) == (0.3, 0)
    with_long_successes = [(30, 1)] * 10 + RUNS[10:]
    assert ends(decision(with_long_successes, {"handoff_includes_caps": includes_caps})) == (0.4, 0)


def test_failures_that_a_cap_cuts_go_to_a_person_and_the_others_go_out_wrong():
    assert ends(decision(failures="wrong", option={"handoff_share": 0})) == (0.2, 0.1)


def test_the_typed_share_stands_until_both_the_team_and_the_log_say():
    assert ends(decision(failures=None, max_turns=30)) == (0.1, 0)
    assert ends(decision([(3, 2)])) == (0.1, 0)
    assert ends(decision([(3, 1)])) == (0, 0)


@pytest.mark.parametrize("seed", range(10))
def test_any_log_under_any_cap_ends_as_its_runs_do(seed):
    luck = random.Random(seed)
    runs = [(luck.randint(1, 12), luck.randint(0, 1)) for _ in range(40)]
    cap, share = luck.randint(1, 12), luck.random()
    well = sum(ok and turns <= cap for turns, ok in runs) / 40
    cut = sum(turns > cap for turns, _ in runs) / 40
    assert ends(decision(runs, max_turns=cap, share=share)) == (share * (1 - well), 0)
    assert ends(decision(runs, {"handoff_share": 0}, max_turns=cap, failures="wrong")) == (cut, 1 - well - cut)
    fallback = decision(runs, {"handoff_share": 0.5}, [{"shape": "single_call"}], max_turns=cap, rescues=0.9)
    assert ends(fallback) == (0.5 * (1 - well), 0)


def test_the_suggested_cap_cuts_the_runs_that_fail_anyway():
    rows, suggested = at_each_cap(AdjustableStep(Comparison.of(parsed(decision())), 0, 0))
    assert (suggested, rows[2]["capped"]) == (3, pytest.approx(0.3))
    assert rows[2]["lifetime"] < rows[-1]["lifetime"]


@pytest.mark.parametrize("failures", ["handed", "wrong"])
def test_each_cap_is_priced_as_if_it_were_typed(failures):
    runs = [*RUNS, (6, 1), (8, 0)]
    rows, _ = at_each_cap(AdjustableStep(Comparison.of(parsed(decision(runs, failures=failures))), 0, 0))
    for row in rows[1:9]:
        typed = result(decision(runs, failures=failures, max_turns=row["cap"]))
        assert row["lifetime"] == pytest.approx(typed["options"][0]["lifetime"])


@pytest.mark.parametrize("failures", ["handed", "wrong"])
def test_draws_and_workings_take_the_logs_share(failures):
    given = decision(failures=failures, max_spend="0.2 to 0.6", option={"handoff_share": "0% to 20%"})
    given["options"].append({"name": "Alike", "like": "Agent", "steps": [{"shape": "single_call"}]})
    assessment = assess(parsed(given))
    assert result(given, explore=True)["options"][0]["run"] == assessment.result["options"][0]["run"]
    assert "used in place of any that was typed" in str(assessment.workings())


def test_a_fallback_has_no_wrong_results_of_its_own():
    with pytest.raises(DocumentError, match="can't be wrong in a fallback"):
        parsed(decision(before=[{"shape": "single_call"}], rescues=0.5, failures="wrong"))
