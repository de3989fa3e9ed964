"""What each shape runs, held against the calls that the method prices."""

from itertools import cycle

import pytest

from advisor.core.document.shapes import STEP_CLASSES
from advisor.pilots import read_pilot
from advisor.runlogs import read_logs
from advisor.trials.runners import RUNNERS
from tests.trials.stand_in import Say

ONE = {"shape": "single_call"}
SEARCH = ("search_customers", '{"query": "7"}')
CHECKS = "request,flawed\nDrop the table.,yes\nFix a typo.,no\n"


def like_the_forecast(request):
    if "Split the work" in request.system:
        return "1. Look\n2. Think\n3. Count"
    if "You review" in request.system:
        return "FAIL: too short"
    return Say(tool=SEARCH) if request.body.get("tools") and len(request.tool_results) < 2 else "pin"


@pytest.fixture
def crm(tmp_path):
    (tmp_path / "crm.csv").write_text("id,plan\n17,basic\n7,gold\n8,basic\n")
    return {"tables": {"customers": "crm.csv"}}


def test_every_shape_that_calls_a_model_has_a_runner():
    assert RUNNERS.keys() == {shape for shape, kind in STEP_CLASSES.items() if kind.calls_a_model}


@pytest.mark.parametrize(
    ("step", "purposes", "in_a_row"),
    [
        (ONE, "call", 1),
        ({"shape": "chaining", "links": 4}, "link_1 link_2 link_3 link_4", 4),
        ({"shape": "routing"}, "router route_1", 2),
        ({"shape": "sectioning", "branches": 2}, "section_1 section_2", 1),
        ({"shape": "sectioning", "branches": 2, "merge": "model"}, "section_1 section_2 merge", 2),
        ({"shape": "voting", "votes": 3}, "vote vote vote", 1),
        ({"shape": "evaluator", "max_rounds": 2, "pass_share": 0}, "draft critique draft critique", 4),
        ({"shape": "orchestrator", "max_workers": 2}, "plan worker worker merge", 3),
        ({"shape": "orchestrator", "max_workers": 4, "worker_turns": 3}, f"plan {'worker ' * 9} merge", 5),
        ({"shape": "agent", "turns": 3, "max_turns": 9}, "turn turn turn", 3),
    ],
)
def test_a_runner_makes_the_calls_that_the_method_prices(trial, stand_in, crm, step, purposes, in_a_row):
    stand_in.answer = like_the_forecast
    ran = trial({"It": step}, trial=crm, concurrency=1)
    (option,) = ran.options
    assert [call["purpose"] for call in ran.calls] == purposes.split()
    assert option["calls"] == option["forecast"]["calls"] == len(stand_in.requests)
    assert ran.spent == pytest.approx(stand_in.ledger) == option["cost"]
    # One at a time, yet calls that the shape makes at once wait only for the slowest.
    assert (option["wait_seconds"] == pytest.approx(option["summed_seconds"])) == (in_a_row == len(ran.calls))


def test_a_link_is_given_the_one_before(trial, stand_in):
    stand_in.answer = lambda request: f"note {len(stand_in.requests)}"
    ran = trial({"Chain": {"shape": "chaining"}})
    assert [request.user[-6:] for request in stand_in.requests[1:]] == ["note 1", "note 2"]
    assert (ran.answers[0]["answer"], ran.outcomes) == ("note 3", ["wrong"])


@pytest.mark.parametrize(("label", "model"), [("Hard.", "large"), ("It is hard, not easy", "large"), ("??", "tiny")])
def test_a_label_picks_its_route_and_an_unknown_one_takes_the_first(trial, stand_in, label, model):
    stand_in.answer = lambda request: label
    routes = [{"name": "easy", "share": 0.5}, {"name": "hard", "share": 0.5, "model": "large"}]
    models = {name: {"served_as": as_, "input": 1, "output": 1} for name, as_ in (("default", "tiny"), ("large",) * 2)}
    trial({"Routed": {"shape": "routing", "routes": routes}}, models=models)
    assert [request.body["model"] for request in stand_in.requests] == ["tiny", model]


@pytest.mark.parametrize(
    ("votes", "outcome"),
    [
        (["card", " PIN", "pin\n"], "right"),
        (["pin", "card", "rate"], "handed"),
        (["pin", *["CANNOT_DO"] * 2], "handed"),
    ],
)
def test_the_commonest_answer_wins_and_a_tie_goes_to_a_person(trial, stand_in, votes, outcome):
    stand_in.answer = lambda request: votes.pop()
    assert trial({"Vote": {"shape": "voting", "votes": 3}}).outcomes == [outcome]


@pytest.mark.parametrize(
    ("critique", "calls", "outcome"),
    [("PASS", 2, "right"), ("Bananas.", 2, "right"), ("It does not pass.", 6, "handed")],
)
def test_an_evaluator_stops_when_passed_or_puzzled_or_at_its_cap(trial, stand_in, critique, calls, outcome):
    stand_in.answer = lambda request: critique if "You review" in request.system else "pin"
    ran = trial({"Judged": {"shape": "evaluator"}})
    assert (len(ran.calls), ran.outcomes) == (calls, [outcome])


@pytest.mark.parametrize(
    ("plan", "calls", "outcome"),
    [('{"subtasks": ["a", "b"]}', 4, "right"), ('{"sub', 1, "handed"), ("???", 1, "handed"), ("a\n" * 90, 4, "handed")],
)
def test_a_plan_that_makes_no_sense_or_passes_the_cap_is_handed(trial, stand_in, plan, calls, outcome):
    stand_in.answer = lambda request: plan if "Split the work" in request.system else "pin"
    ran = trial({"Team": {"shape": "orchestrator", "max_workers": 2}})
    assert (len(ran.calls), ran.outcomes) == (calls, [outcome])


@pytest.mark.parametrize(
    ("tool", "result"),
    [(SEARCH, '{"id": "7", "plan": "gold"}\n{"id": "17"'), (("erase", "{}"), "Error"), ((SEARCH[0], "{{"), "Error")],
)
def test_an_agent_gets_each_result_or_an_error_and_ends_at_its_cap(trial, stand_in, crm, tool, result):
    stand_in.answer = lambda request: Say(tool=tool)
    ran = trial({"Agent": {"shape": "agent", "max_turns": 3}}, trial=crm)
    assert (len(ran.calls), ran.outcomes) == (3, ["handed"])
    assert [text[: len(result)] for text in stand_in.requests[-1].tool_results] == [result] * 2


def test_an_agents_cap_on_spending_is_in_the_decisions_currency(trial, stand_in, crm):
    stand_in.answer = lambda request: Say(tool=SEARCH, usage=(400, 25))  # a tenth of a cent
    task = {"currency": "JPY", "dollar_rate": 100}
    ran = trial({"Agent": {"shape": "agent", "max_spend": 0.3}}, trial=crm, task=task)
    assert (ran.spent, ran.outcomes) == (pytest.approx(0.003), ["handed"])


@pytest.mark.parametrize(
    "miss",
    [
        Say("CANNOT_DO"),
        Say("I'm sorry, but I can't help with that."),
        Say(finish="content_filter"),
        Say("This model's maximum context length is 8 tokens.", status=400),
    ],
)
def test_a_fallback_runs_on_just_the_runs_that_were_handed(trial, stand_in, miss):
    stand_in.answer = lambda request: miss if "1" in request.user and request.system != "Again." else "pin"
    fallback = ONE | {"rescues": 0.5, "prompts": {"call": "Again."}}
    ran = trial({"Alone": ONE, "Backed": [ONE, fallback]}, cases=2)
    assert (ran.status, ran.outcomes) == (0, ["handed", "right", "right", "right"])
    assert sum(request.system == "Again." for request in stand_in.requests) == 1


def test_a_guard_sees_the_answer_and_a_missing_result_flags(trial, stand_in):
    verdicts = ["PASS", "", "PASS", "PASS"]
    stand_in.answer = lambda request: verdicts.pop() if "so far:\npin" in request.user else "pin"
    guard = {"shape": "sectioning", "branches": 2, "catch_share": 0.9}
    assert trial({"Guarded": [ONE, guard]}, cases=2, concurrency=1).outcomes == ["right", "handed"]


def test_a_check_has_a_row_for_each_vote_and_for_each_whole_check(trial, stand_in):
    verdicts = cycle(["FLAG: it loses data", "Yes", "pass"])
    stand_in.answer = lambda request: next(verdicts) if "Drop" in request.user else "No flaws."
    options = {"Vote": {"shape": "voting", "votes": 3}, "Rails": {"shape": "sectioning"}}
    ran = trial(options, cases=CHECKS, concurrency=1)
    rows = [" ".join(row[key] for key in ("option", "try", "flawed", "flagged")) for row in ran.pilot]
    assert rows[:5] == ["Vote 1 yes yes", "Vote 2 yes yes", "Vote 3 yes no", "Rails 1 yes yes", "Vote 1 no no"]
    assert [option["right_share"] for option in ran.options] == [1, 1]
    assert len(read_pilot(ran.out / "pilot.csv").rows.outcome) == 8


def test_a_step_runs_on_its_share_of_the_cases(trial):
    assert trial({"Some": [ONE, ONE | {"share": 0.25}]}, cases=12).options[0]["calls"] == 1.25


def test_what_cant_be_run_is_passed_over_with_a_note(trial):
    script = {"shape": "script"}
    options = {"Code": script, "Backed": [ONE, script | {"rescues": 0.5}], "Vote": {"shape": "voting"}, "One": ONE}
    ran = trial(options, trial={"grader": "by_hand"})
    assert [option["name"] for option in ran.options] == ["One"]
    assert [note.split()[0] for note in ran.notes if "passed over" in note] == ["Code", "Backed", "Vote"]


def test_the_files_are_a_pilot_and_a_run_log_with_the_stated_tools_in_the_pilot(trial, stand_in):
    steps = [{"shape": "script", "tool_cost": 0.5, "tool_seconds": 9}, {"shape": "chaining"}]
    ran = trial({"=Chain": steps, "One": ONE}, cases=3, trial={"tries": 2})
    pilot, log = read_pilot(ran.out / "pilot.csv"), read_logs([ran.out / "calls.csv"])
    assert (pilot.rows.names, pilot.warnings, ran.pilot[0]["option"]) == (("=Chain", "One"), [], "'=Chain")
    assert pilot.rows.measure("cost").sum() == pytest.approx(stand_in.ledger + 6 * 0.5)
    assert pilot.rows.measure("seconds")[0] > 9
    assert sorted(log.runs.turns) == [1] * 6 + [3] * 6
