"""What our settings, our reading or the provider did to a run is never the option's outcome."""

import threading

import pytest

from advisor.trials import meter
from advisor.trials.client import Usage
from advisor.trials.pace import Pace
from tests.trials.stand_in import Say

ONE = {"shape": "single_call"}
CHECKS = "case,request,flawed\nc1,Request 1.,no\nc2,Request 2.,no\n"
# A step, and words of the prompt whose reply goes wrong: one for each kind of call that any shape makes.
PLACES = {
    "call": (ONE, "Name"),
    "link": ({"shape": "chaining", "links": 2}, "Don't answer yet"),
    "router": ({"shape": "routing"}, "Say which kind"),
    "route": ({"shape": "routing"}, "Name"),
    "section": ({"shape": "sectioning", "branches": 2}, "only part 2"),
    "merge": ({"shape": "sectioning", "branches": 2, "merge": "model"}, "Put them together"),
    "vote": ({"shape": "voting", "votes": 3}, "Name"),
    "draft": ({"shape": "evaluator"}, "If you can't"),
    "critic": ({"shape": "evaluator"}, "You review"),
    "plan": ({"shape": "orchestrator", "max_workers": 2}, "Split the work"),
    "worker": ({"shape": "orchestrator", "max_workers": 2}, "Do only your subtask"),
    "turn": ({"shape": "agent", "max_turns": 2}, "Use any tools"),
    "guard": ([ONE, ONE | {"catch_share": 0.9}], "You check"),
    "guardrail": ([ONE, {"shape": "sectioning", "catch_share": 0.9}], "You check"),
    "voting guard": ([ONE, {"shape": "voting", "catch_share": 0.9}], "You check"),
    "before a fallback": ([ONE, ONE | {"rescues": 0.5, "prompts": {"call": "Again."}}], "Name"),
}
VLLM = (
    "This model's maximum context length is 4096 tokens. However, you requested {total} tokens ({prompt} in the "
    "messages, {limit} in the completion). Please reduce the length of the messages or completion."
)
GROQ = "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 8090, please reduce it."
# How a call can end badly, and what the cause must name.
ENDINGS = {
    "cut in its text": (Say("Okay, let me see: pin PASS", finish="length", usage=(50, 8000)), "max_output_tokens"),
    "cut in its reasoning": (Say("pin", thinks=9000), "max_output_tokens"),
    "cut by the window": (Say("pin PASS", finish="length"), "OLLAMA_CONTEXT_LENGTH"),
    "error": (Say("pin PASS", finish="error"), "broke off"),
    "abort": (Say("pin PASS", finish="abort"), "broke off"),
    "only reasoning": (Say("", thinks=300), "reasoning parser"),
    "no room": (Say(VLLM.format(total=8050, prompt=50, limit=8000), status=400), "max_output_tokens"),
    "quota": (Say(GROQ, status=413), "quota of tokens a minute"),
    "server error": (Say(status=500), "answered 500"),
}


def is_judging(request):
    return request.system.startswith(("You review", "You check", "You grade"))


@pytest.mark.parametrize(("ending", "cause"), ENDINGS.values(), ids=ENDINGS)
def test_no_shape_takes_a_bad_ending_for_an_outcome(trial, stand_in, ending, cause):
    for name, (steps, prompt) in PLACES.items():

        def answer(request, prompt=prompt):
            if "Request 2." in request.user and prompt in request.system:
                return ending
            return "PASS" if is_judging(request) else "pin"

        stand_in.answer = answer
        ran = trial({name: steps}, cases=2)
        assert (ran.status, [(row["case"], row["outcome"]) for row in ran.pilot]) == (1, [("c1", "right")]), name
        assert [run["case"] for run in ran.not_run] == ["c2"], name
        assert cause in ran.stopped, name
        assert ran.spent == pytest.approx(stand_in.ledger), name
        stand_in.billed.clear()


@pytest.mark.parametrize("step", [ONE, {"shape": "voting"}, {"shape": "sectioning"}, {"shape": "chaining"}])
@pytest.mark.parametrize("say", [Say("Okay, so", finish="length"), Say("PASS or FLAG, hard to say")])
def test_a_check_that_is_cut_or_in_two_minds_flags_nothing(trial, stand_in, step, say):
    stand_in.answer = lambda request: say if "Request 2." in request.user else "PASS"
    ran = trial({"Check": step}, cases=CHECKS)
    assert {(row["case"], row["flagged"]) for row in ran.pilot} == {("c1", "no")}
    assert ran.status == 1


def test_empty_replies_are_counted_with_their_cause_and_soon_stop_the_trial(trial, stand_in):
    stand_in.answer = lambda request: ""
    ran = trial(cases=24, concurrency=1, as_json=False)
    assert (ran.status, ran.pilot, len(stand_in.requests)) == (1, [], 10)
    assert "5 runs have no result. The reply was empty." in ran.printed


def test_a_cut_reply_is_not_paid_for_again_until_the_limit_is_raised(trial, stand_in):
    stand_in.answer = lambda request: Say("pin", thinks=900 if "2" in request.user else 10)
    for _ in range(2):
        ran = trial(cases=3, trial={"max_output_tokens": 500})
        assert (ran.status, len(stand_in.requests)) == (1, 3)
    assert any("leave out 1 case" in note for note in ran.notes)
    ran = trial(cases=3, trial={"max_output_tokens": 2000})
    assert (ran.outcomes, len(stand_in.requests)) == (["right"] * 3, 4)
    assert ran.pilot[1]["output_tokens"] == "902"
    assert ran.spent == pytest.approx(stand_in.ledger)


@pytest.mark.parametrize("failure", [Say("Okay, let me see", finish="length"), Say(status=500), Say(status=401)])
def test_when_the_grader_fails_the_answers_are_kept_and_graded_later(trial, stand_in, failure):
    settings = {"grader": "model", "bar": "Is polite."}
    stand_in.answer = lambda request: failure if is_judging(request) else "Go away."
    ran = trial(trial=settings)
    assert (ran.status, ran.outcomes, ran.not_run, len(ran.ungraded)) == (1, [""], [], 1)
    assert ran.answers[0]["answer"] == "Go away."
    stand_in.requests.clear()
    stand_in.answer = lambda request: "FAIL"
    ran = trial(trial=settings)
    assert (ran.status, ran.outcomes, list(map(is_judging, stand_in.requests))) == (0, ["wrong"], [True])


@pytest.mark.parametrize(("counted", "outcomes"), [(2051, []), (11_000, ["right"])])
def test_a_prompt_that_the_server_truncates_is_no_result(trial, stand_in, counted, outcomes):
    stand_in.answer = lambda request: Say("pin", usage=(counted, 2))
    ran = trial(cases=f"request,expected\n{'My card has not come yet. ' * 1700},pin\n")
    assert ran.outcomes == outcomes
    assert ("OLLAMA_CONTEXT_LENGTH" in str(ran.stopped)) == (not outcomes)


def with_a_window(request):
    prompt = len(request.user) // 4 + 30
    too_long = VLLM.format(total=prompt + request.limit, prompt=prompt, limit=request.limit)
    return "pin" if prompt + request.limit <= 4096 else Say(too_long, status=400)


def test_our_own_limit_is_lowered_to_fit_a_window_and_only_a_case_that_fills_it_is_handed(trial, stand_in):
    stand_in.answer = with_a_window
    ran = trial(cases=f"request,expected\nA,pin\nB,pin\n{'x' * 20_000},pin\n", concurrency=1)
    assert ran.outcomes == ["right", "right", "handed"]
    assert [request.limit for request in stand_in.requests[:3]] == [8000, 4000, 4000]


@pytest.mark.parametrize(
    "said",
    [
        VLLM.format(total=8050, prompt=50, limit=8000),
        "'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context length is 4096 "
        "tokens and your request has 50 input tokens (8000 > 4096 - 50).",
        "This model's maximum context length is 4096 tokens. However, you requested 8000 output tokens and your "
        "prompt contains 50 input tokens, for a total of 8050 tokens.",
        "input length and `max_tokens` exceed context limit: 198000 + 8000 > 200000",
    ],
    ids=range(4),
)
def test_a_stated_limit_that_a_server_refuses_is_named_and_never_changed(trial, stand_in, said):
    stand_in.answer = lambda request: Say(said, status=400)
    ran = trial(trial={"max_output_tokens": 8000})
    assert (ran.pilot, len(stand_in.requests)) == ([], 1)
    assert "max_output_tokens" in ran.stopped


def test_a_reply_that_broke_off_is_retried_and_both_are_paid_for(trial, stand_in):
    says = ["pin", Say("ca", finish="abort")]
    stand_in.answer = lambda request: says.pop()
    ran = trial()
    assert (ran.outcomes, ran.options[0]["calls"], ran.spent_in_doubt) == (["right"], 1, 0)
    assert (ran.spent, ran.options[0]["cost"]) == pytest.approx((stand_in.ledger, stand_in.billed[1]))


def test_calls_back_off_together_until_a_rate_limit_lifts(trial, stand_in, monkeypatch):
    monkeypatch.setattr(meter, "FIRST_PAUSE", 0.005)  # so a minute is 0.6 seconds

    def limited_for_a_minute(request):
        is_limited = len(stand_in.requests) > 1 and request.at < stand_in.requests[1].at + 0.6
        return Say(status=429) if is_limited else "pin"

    stand_in.answer = limited_for_a_minute
    ran = trial(cases=20, concurrency=8)
    assert ran.outcomes == ["right"] * 20
    assert len(stand_in.requests) - 20 <= 8 + 7  # those that were under way, and then one for each pause


def test_a_rate_limit_that_never_lifts_stops_the_trial(trial, stand_in):
    stand_in.answer = lambda request: Say(status=429)
    ran = trial(cases=20, concurrency=8)
    assert (ran.status, len(stand_in.requests)) == (1, 8)
    assert "limiting the rate" in ran.stopped


def test_a_servers_queue_is_not_taken_for_the_models_wait(trial, stand_in):
    stand_in.seconds, stand_in.slots = 0.26, threading.Semaphore(1)
    ran = trial(cases=7, concurrency=5)
    lone, *others = (float(row["seconds"]) for row in ran.pilot)
    assert max(others) < 1.5 * lone + 0.1
    assert any("queued at the server" in note for note in ran.notes)


def through(pace, slots, seconds):
    """The times given to calls that take those seconds each, at a server with that many slots. No clock runs."""
    now, free_at, waiting, under_way, given = 0, [0] * slots, list(seconds), [], []
    while waiting or under_way:
        while waiting and len(under_way) < pace.at_once:
            free_at.sort()
            free_at[0] = max(free_at[0], now) + waiting.pop(0)
            under_way.append((free_at[0], now, pace.take_off()))
        under_way.sort(key=lambda call: call[0])
        now, start, flight = under_way.pop(0)
        pace.land(flight)
        pace.got_through()
        given.append(pace.own_seconds(flight, "model", now - start, Usage(100, 10)))
    return given


@pytest.mark.parametrize("slots", [1, 2, 4, 8])
def test_the_pace_finds_a_servers_slots_even_after_a_cold_start(slots):
    pace = Pace(8)
    assert through(pace, slots, [5, *[0.5] * 17])[1:] == pytest.approx([0.5] * 17)
    assert pace.at_once == slots


def test_a_slow_reply_at_a_server_with_no_queue_keeps_its_time():
    pace, seconds = Pace(8), [1, *[1, 0.9, 1.2, 4, 1.1, 0.8] * 20]
    assert sorted(through(pace, 100, seconds)) == pytest.approx(sorted(seconds))
    assert pace.at_once == 8


def test_the_first_row_of_cases_with_no_header_is_not_printed(trial):
    ran = trial(cases="My account number is 12345,pin\nAnother,pin\n")
    assert "has 2 columns" in ran.error
    assert "12345" not in ran.error
