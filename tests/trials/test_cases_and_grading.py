import io

import pytest

from advisor.trials.cases import Case, read_cases
from advisor.trials.graders import BY_CODE
from advisor.trials.refusal import TrialRefused

TWO = {
    "One": {"shape": "single_call"},
    "Other": {"shape": "single_call", "prompts": {"call": "{instructions} Or not."}},
}


@pytest.mark.parametrize(
    ("content", "case"),
    [
        ("request\nHello, there\n", Case("1", "Hello, there")),
        ('request\n"Two\nlines"\n', Case("1", "Two\nlines")),
        ("\ufeffID;Request;Expected\r\n7;Grüße, ja;x\r\n", Case("7", "Grüße, ja", expected="x")),
        ('request\tcontext\nA 5" disk\tB\n', Case("1", 'A 5" disk', "B")),
        ('case,request\n1,"1,2,3\n4,5,6\n7,8,9"\n', Case("1", "1,2,3\n4,5,6\n7,8,9")),
        ('{"request": "A", "expected": {"n": 1}}\n', Case("1", "A", expected='{"n": 1}')),
        ('request\r"Hello, there"\r', Case("1", "Hello, there")),
        ("# Exported: today\n\ncase;request\n7;A\n", Case("7", "A")),
        ("```csv\nrequest\nHello, there\n```\n", Case("1", "Hello, there")),
        ('"request"\n"Two, or\nmore"\n', Case("1", "Two, or\nmore")),
        ("case;request\n7;See the, text, below\n", Case("7", "See the, text, below")),
        ("request,flawed,expected\nA,TRUE,\n", Case("1", "A", flawed=True)),
    ],
)
def test_cases_are_read_as_they_were_written(content, case):
    assert read_cases("cases", io.BytesIO(content.encode())) == [case]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "needs a column called request"),
        ("request,expected\n", "no cases"),
        ("case,request\n1,A\n1,B\n", "twice, the second time on line 3"),
        ("request,expected\nA, and B,x\n", "more cells than its header on line 2"),
        ("request,\nA, and B,\n", "more cells than its header on line 2"),
        ("request,expected\nA,x\n,y\n", "no request on line 3"),
        ('case,request\n1,"A\nB"\n2,"C\n3,D\n', "line 4: a quotation mark is out of place"),
        ('{"request": "A"}\n7\n', "line 2: each row must be an object"),
        ("request,flawed\nA,maybe\n", "yes or no"),
        ("request\n" + "A\n" * 5001, "more than 5,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_cases_are_refused_with_the_cause(content, cause):
    with pytest.raises(TrialRefused, match=cause):
        read_cases("cases", io.BytesIO(content.encode()))


@pytest.mark.parametrize(
    ("grader", "answer", "expected", "right"),
    [
        ("exact", ' "PIN". ', "pin", True),
        ("exact", "the pin", "pin", False),
        ("contains", "The topic is **Top  Up**.", "top up", True),
        ("contains", "shipping", "pin", False),
        ("contains", "It is 12.5", "12", False),
        ("contains", "It is $12.00.", "12", True),
        ("contains", "这是退款问题", "退款", True),
        ("json", '```json\n{"b": 2.0, "a": [1]}\n```', '{"a": [1], "b": 2}', True),
        ("json", '{"a": true}', '{"a": 1}', False),
        ("json", "{a", '{"a": 1}', False),
    ],
)
def test_grading_by_code(grader, answer, expected, right):
    assert BY_CODE[grader](answer, expected) is right


def test_a_models_grades_are_marked_and_count_in_the_budget_but_not_in_the_option(trial, stand_in):
    verdicts = {"1": "PASS. Fine.", "2": "FAIL", "3": "Hmm."}
    stand_in.answer = lambda request: verdicts[request.user[8]] if "Is polite." in request.system else "pin"
    ran = trial(cases=3, trial={"grader": "model", "bar": "Is polite."})
    assert (ran.outcomes, ran.pilot[0]["note"]) == (["right", "wrong", ""], "model-labelled")
    assert ran.options[0]["calls"] == 1 and ran.spent == pytest.approx(stand_in.ledger)
    assert sum(call["option"] == "(grader)" for call in ran.calls) == 3


def test_by_hand_a_case_joins_once_graded_and_typed_grades_are_kept(trial, stand_in):
    stand_in.answer = lambda request: "CANNOT_DO" if request.system == "Name the topic. Or not." else "pin"
    ran = trial(TWO, cases=2, trial={"grader": "by_hand"})
    assert ran.outcomes == [""] * 4
    pilot = ran.out / "pilot.csv"
    pilot.write_text(pilot.read_text().replace("c1,One,1,,", "c1,One,1,pass,"))
    assert trial(TWO, cases=2, trial={"grader": "by_hand"}).outcomes == ["right", "handed", "", ""]
    assert len(stand_in.requests) == 4


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"options": {"A": {"shape": "agent"}}}, "options.A.steps.0 is an agent with no cap"),
        ({"options": {"A": {"shape": "orchestrator"}}}, "max_workers"),
        ({"options": {"A": {"shape": "script"}}}, "No option on the shortlist can be run"),
        ({"options": {"A": {"shape": "voting", "prompts": {"votes": "x"}}}}, "Did you mean 'vote'"),
        ({"models": {"default": {"served_as": "tiny"}}}, "has no price"),
        ({"models": {"default": {"input": 1, "output": 1}}}, "served_as"),
        ({"trial": {"grader": "model"}}, "trial.bar is missing"),
        ({"trial": {"grader": "json"}}, "is not JSON"),
        ({"trial": {"instructions": ""}}, "trial.instructions is missing"),
        ({"trial": {"url": "x"}}, "trial.url is not a known key"),
        ({"trial": {"tables": {"crm": "none.csv"}}}, "trial.tables.crm names none.csv"),
        ({"cases": "request\nA\n"}, "needs an expected answer"),
    ],
)
def test_bad_input_is_refused_before_any_call(trial, stand_in, given, cause):
    ran = trial(**given)
    assert (ran.status, stand_in.requests, ran.out.exists()) == (2, [], False)
    assert cause in ran.error


def test_without_an_address_or_the_extra_it_says_how_to_switch_trials_on(trial, monkeypatch):
    monkeypatch.delenv("ADVISOR_MODEL_URL")
    assert "set ADVISOR_MODEL_URL" in trial().error
    monkeypatch.setattr("advisor.trials.endpoints.find_spec", lambda name: None)
    assert ".[trials]" in trial().error


def test_the_pilot_that_it_will_write_can_be_named_already(trial):
    assert trial(pilot={"results": "out/pilot.csv"}).status == 0


@pytest.mark.parametrize(("declines", "is_noted"), [(1, False), (2, True)])
def test_a_model_that_often_repeats_the_way_out_gets_a_note(trial, stand_in, declines, is_noted):
    stand_in.answer = lambda request: "CANNOT_DO." if len(stand_in.requests) <= declines else "pin"
    assert any("repeating its prompt" in note for note in trial(cases=4).notes) == is_noted
