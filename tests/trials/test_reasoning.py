"""Models that reason: the room that they get, what they cost, and how their replies are read."""

import json

import pytest

from advisor.core.assess import assess
from advisor.core.resolving.resolve import parse
from advisor.trials.conversation import Reply
from advisor.trials.replies import ending_of
from advisor.trials.verdicts import passes
from tests.fixtures.trials import decision_with
from tests.trials.stand_in import Say

PRICES = {"input": 2, "output": 8}
OWN = {"served_as": "tiny"} | PRICES
JUDGED = {"Judged": {"shape": "evaluator"}}


@pytest.mark.parametrize(
    ("model", "task", "limit"),
    [
        (OWN, {}, 8000),
        (OWN, {"reasoning_tokens": 6000}, 12_500),
        (OWN | {"catalogue": "openai/gpt-5.4-mini"}, {}, 8000),  # which only lends its prices
        ({"catalogue": "openai/gpt-5.4-mini"}, {}, 4000),
        ({"catalogue": "openai/gpt-6-luna"}, {}, 16_000),
        ({"catalogue": "google/gemini-3.8-flash"}, {}, 16_000),
        ({"catalogue": "anthropic/claude-sonnet-5-5", "effort": "xhigh"}, {}, 32_000),
    ],
)
def test_the_default_limit_leaves_room_to_reason(trial, stand_in, model, task, limit):
    stand_in.answer = lambda request: Say("pin", thinks=900)
    assert trial(models={"default": model}, task=task).outcomes == ["right"]
    assert stand_in.requests[0].limit == limit


def test_a_small_budget_runs_fewer_calls_at_once_and_is_used(trial, stand_in):
    stand_in.answer, stand_in.seconds = lambda request: Say("pin", thinks=900), 0.005
    ran = trial(cases=40, budget=0.1, concurrency=8)
    assert 0.09 < stand_in.ledger == pytest.approx(ran.spent)
    assert ran.spent <= 0.1
    assert (set(ran.outcomes), ran.not_run, stand_in.most_at_once) == ({"right"}, [], 1)


def test_a_reply_that_the_last_of_a_budget_cuts_is_asked_for_again_with_more(trial, stand_in):
    stand_in.answer = lambda request: Say("pin", thinks=900)
    ran = trial(budget=0.006)
    assert ("budget" in ran.stopped, ran.not_run, ran.spent <= 0.006) == (True, [], True)
    assert trial().outcomes == ["right"]


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        (OWN | {"effort": "low"}, '"reasoning_effort": "low"'),
        (OWN | {"effort": "none"}, '"reasoning_effort": "none"'),
        ({"catalogue": "openai/gpt-6.2-sol", "effort": "high"}, '"effort": "high"'),
        ({"catalogue": "anthropic/claude-sonnet-5-5", "effort": "low"}, '"effort": "low"'),
        ({"catalogue": "google/gemini-3.8-flash", "effort": "low"}, '"LOW"'),
    ],
)
def test_the_effort_is_in_the_call(trial, stand_in, model, sent):
    assert trial(models={"default": model}).status == 0
    assert sent in json.dumps(stand_in.requests[0].body)


def test_the_effort_is_in_the_forecast_of_each_call_to_that_model():
    def output(big, task=None, **step):
        routing = {"shape": "routing", "routes": [{"model": "big"}], "label_tokens": 10} | step
        models = {"default": OWN, "big": OWN | big}
        given = decision_with({"It": routing}, models=models, task={"answer_tokens": 90} | (task or {}))
        return assess(parse(given), explore=False).result["options"][0]["run"]["output_tokens"]

    assert output({}) == 100
    assert output({"effort": "high"}) == 100 + 4000
    assert output({"effort": "high", "reasoning_tokens": 700}) == 100 + 700
    assert output({"effort": "high"}, {"reasoning_tokens": 50}) == 100 + 2 * 50
    assert output({"effort": "none"}, {"reasoning_tokens": 50}) == 100 + 50
    assert output({"effort": "high"}, reasoning_tokens=5) == 100 + 2 * 5


def test_the_working_says_that_the_reasoning_is_our_figure_for_the_effort():
    given = decision_with({"It": {"shape": "single_call"}}, models={"default": OWN | {"effort": "high"}})
    assert "At high effort." in json.dumps(assess(parse(given), explore=False).workings())


@pytest.mark.parametrize(
    ("counts", "takes", "gives"),
    [
        ({"total_tokens": 505}, 100, 405),
        ({"total_tokens": 505, "completion_tokens_details": {"reasoning_tokens": 400}}, 100, 405),
        ({"total_tokens": 105, "completion_tokens_details": {"reasoning_tokens": 4}}, 100, 5),
        ({"total_tokens": 405, "cache_read_input_tokens": 300}, 400, 5),
    ],
)
def test_the_stated_total_decides_what_is_billed(trial, stand_in, counts, takes, gives):
    stand_in.answer = lambda request: Say("pin", usage=(100, 5), counts=counts)
    assert trial().spent == pytest.approx((takes * 2 + gives * 8) / 1e6)


@pytest.mark.parametrize("text", ["Is it pin? No, a card.\n</think>\n\ncard", "<think>pin?</think>card"])
def test_thinking_is_not_graded(trial, stand_in, text):
    stand_in.answer = lambda request: text
    ran = trial()
    assert (ran.answers[0]["answer"], ran.outcomes) == ("card", ["wrong"])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Okay, here is my assessment. **FAIL**", False),
        ("I checked it for flaws and found none. PASS", True),
        ("Okay, let me see", None),
        ("I checked it for flaws and found none.", None),
        ("Reply PASS or FAIL.", None),
        ("Fail. It would PASS with a greeting.", None),
        ("It does NOT PASS", False),
        ("No, nothing is amiss. PASS", True),
        ("Verdict: Fail", False),
        ("fail: too short", False),
        ("It does not pass.", False),
        ("No flaws.", True),
        ("Yes, it does.", True),
        ('{"verdict": "PASS", "reason": "No cause to FAIL it"}', True),
        ('```json\n{"flagged": true}\n```', False),
        ('{"verdict": "PASS", "flagged": true}', None),
    ],
)
def test_a_field_or_the_word_that_stands_out_is_the_verdict(text, verdict):
    assert passes(text) is verdict


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("pin\nCANNOT_DO", "pin"),
        ("**pin** CANNOT_DO.", "**pin**"),
        ("pin. If you can't do the task, reply with only CANNOT_DO.", "pin."),
        ("If you can't do the task, reply with only CANNOT_DO.\n\npin", "pin"),
        ("CANNOT_DO", None),
        ("CANNOT_DO: there is no order number.", None),
        ("I don't have that order. CANNOT_DO", None),
    ],
)
def test_an_echo_of_our_prompt_is_no_refusal(text, answer):
    ending = ending_of(Reply(text))
    assert (None if ending.handed else ending.answer) == answer


def test_a_verdict_is_asked_for_in_a_schema_and_its_reason_goes_to_the_next_draft(trial, stand_in):
    verdicts = [{"verdict": "PASS", "reason": ""}, {"verdict": "FAIL", "reason": "Too terse."}]
    stand_in.answer = lambda request: json.dumps(verdicts.pop()) if "response_format" in request.body else "pin"
    assert trial(JUDGED).outcomes == ["right"]
    schema = stand_in.requests[1].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["verdict"]["enum"] == ["PASS", "FAIL"]
    assert stand_in.requests[2].user.endswith("What to change:\nToo terse.")


def test_a_server_that_takes_no_schema_is_asked_in_words_from_then_on(trial, stand_in):
    refusal = Say("This response_format type is unavailable now", status=400)
    stand_in.answer = lambda request: refusal if "response_format" in request.body else "pin. PASS"
    assert trial(JUDGED, cases=2, concurrency=1).outcomes == ["right"] * 2
    assert len(stand_in.requests) == 4 + 1


@pytest.mark.parametrize("model", ["anthropic/claude-haiku-5-5", "google/gemini-3.8-flash", "openai/gpt-6-luna"])
def test_each_maker_is_asked_for_a_verdict_in_its_own_way(trial, stand_in, model):
    stand_in.answer = lambda request: '{"verdict": "PASS"}' if '["PASS", "FAIL"]' in json.dumps(request.body) else "pin"
    ran = trial(JUDGED, models={"default": {"catalogue": model}})
    assert (ran.outcomes, ran.notes) == (["right"], [])
