"""The hard cap, a provider's failures, and going on from a stop."""

import subprocess
import sys
import time

import pytest

from tests.fixtures.trials import KEY
from tests.trials.stand_in import Say

OPTIONS = {"One": {"shape": "single_call"}, "Vote": {"shape": "voting", "votes": 3}, "Chain": {"shape": "chaining"}}


@pytest.mark.parametrize("concurrency", [1, 5, 64])
@pytest.mark.parametrize("usage", [(40, 500), (2000, 30)], ids=["the longest replies", "a prompt of its own"])
def test_the_budget_holds_and_going_on_pays_for_nothing_twice(trial, stand_in, concurrency, usage):
    stand_in.answer, stand_in.seconds = lambda request: Say("pin", usage=usage), 0.005
    ran = trial(OPTIONS, cases=5, budget=0.07, concurrency=concurrency)
    assert (ran.status, "budget" in ran.stopped) == (1, True)
    assert 0.06 < stand_in.ledger == pytest.approx(ran.spent) and ran.spent <= 0.07
    assert len({option["runs"] for option in ran.options}) == 1 and ran.options[0]["runs"] >= 1
    assert trial(OPTIONS, cases=5, budget=0.07).spent == pytest.approx(ran.spent)
    ran = trial(OPTIONS, cases=5, budget=1, concurrency=concurrency)
    assert (ran.status, ran.stopped, len(ran.calls), len(stand_in.requests)) == (0, None, 35, 35)
    assert ran.spent == pytest.approx(stand_in.ledger)
    assert stand_in.most_at_once <= max(concurrency, 4)


def test_no_call_starts_unless_its_dearest_cost_fits(trial, stand_in):
    ran = trial(budget=0.003)
    assert (ran.status, ran.spent, stand_in.requests, ran.options[0]["cost"]) == (1, 0, [], None)


def test_further_cases_go_on_and_a_changed_prompt_is_a_new_trial(trial, stand_in):
    trial(cases=2)
    assert len(trial(cases=3).pilot) == len(stand_in.requests) == 3
    ran = trial(cases=3, trial={"instructions": "Name it."})
    assert ran.spent == pytest.approx(sum(stand_in.billed[3:])) and len(stand_in.requests) == 6
    assert (ran.out / "earlier-1" / "pilot.csv").exists()


def test_retry_after_is_honoured(trial, stand_in):
    says = ["pin", Say(status=429, headers={"Retry-After": "0.3"})]
    stand_in.answer = lambda request: says.pop()
    ran = trial()
    assert stand_in.requests[1].at - stand_in.requests[0].at >= 0.3
    assert (ran.outcomes, ran.spent) == (["right"], pytest.approx(stand_in.ledger))


@pytest.mark.parametrize(
    ("failure", "attempts", "is_in_doubt"),
    [
        (Say(f"Broken for {KEY}", status=500), 4, False),
        (Say(status=429), 8, False),
        (Say("No such parameter", status=400), 1, False),
        (Say("pin", seconds=30), 2, True),
        (Say("pin", fault="cut"), 2, True),
        (Say("pin", fault="no usage"), 2, True),
        (Say("pin", usage=(0, 0)), 2, True),
    ],
)
def test_a_providers_failure_is_retried_and_is_no_outcome(trial, stand_in, failure, attempts, is_in_doubt):
    stand_in.answer = lambda request: failure if "2" in request.user else "pin"
    settings = {"timeout_seconds": 1 if failure.seconds else 30}
    ran = trial(cases=3, trial=settings)
    assert (ran.status, [row["case"] for row in ran.pilot], ran.not_run[0]["case"]) == (1, ["c1", "c3"], "c2")
    assert len(stand_in.requests) == 2 + attempts
    assert (ran.spent_in_doubt > attempts * 500 * 8e-6) == is_in_doubt
    assert ran.spent - ran.spent_in_doubt == pytest.approx(sum(float(call["cost"]) for call in ran.calls))
    assert KEY not in ran.printed + "".join(file.read_text() for file in ran.out.iterdir())
    stand_in.answer = lambda request: "pin"
    assert (trial(cases=3, trial=settings).status, len(stand_in.requests)) == (0, 3 + attempts)


def test_a_refused_key_stops_it_at_once_and_is_never_shown(trial, stand_in):
    stand_in.answer = lambda request: Say(f"Incorrect key: {KEY[:12]}***", status=401)
    ran = trial(cases=20, concurrency=1, as_json=False)
    assert (ran.status, len(stand_in.requests)) == (1, 1)
    assert "Check ADVISOR_MODEL_KEY" in ran.printed and KEY[:12] not in ran.printed + ran.error


def test_a_provider_that_is_down_stops_it_early(trial, stand_in):
    stand_in.answer = lambda request: Say(status=503)
    ran = trial(cases=50, concurrency=1)
    assert ("5 cases in a row" in ran.stopped, len(stand_in.requests), ran.spent) == (True, 20, 0)


def test_a_kill_loses_nothing_and_the_call_under_way_counts_at_its_dearest(trial, stand_in, tmp_path):
    chain = {"Chain": {"shape": "chaining"}}
    trial(chain, cases=2, budget=0)
    stand_in.answer = lambda request: Say("pin", seconds=60 if len(stand_in.requests) == 5 else 0)
    command = ["trial", "decision.toml", "--budget", "1", "--out", "out", "--concurrency", "1"]
    with subprocess.Popen([sys.executable, "-m", "advisor", *command], cwd=tmp_path) as process:
        while len(stand_in.requests) < 5 and process.poll() is None:
            time.sleep(0.02)
        second = trial(chain, cases=2)
        process.kill()
    assert (second.status, "Another trial is running" in second.error) == (2, True)
    with (tmp_path / "out" / "journal.jsonl").open("a") as journal:
        journal.write('{"started": "cut')
    ran = trial(chain, cases=2)
    assert (ran.status, len(ran.calls), len(stand_in.requests)) == (0, 6, 7)
    assert ran.spent - ran.spent_in_doubt == pytest.approx(stand_in.ledger - stand_in.billed[4])
    assert ran.spent > stand_in.ledger
