"""Each provider's wire format, through its own library."""

import json

import pytest

from tests.fixtures.trials import KEY
from tests.trials.stand_in import Say

PRICES = {"input": 2, "output": 8, "cache_read": 1}
WIRES = [
    ({"served_as": "tiny"}, "/v1/chat/completions", '"max_tokens": 77'),
    ({"catalogue": "openai/gpt-4o-mini"}, "/v1/chat/completions", '"max_completion_tokens": 77'),
    ({"catalogue": "openai/gpt-6.2-sol"}, "/v1/responses", '"max_output_tokens": 77'),
    ({"catalogue": "anthropic/claude-haiku-5-5"}, "/v1/messages", '"max_tokens": 77'),
    ({"catalogue": "google/gemini-3.8-flash"}, "gemini-3.8-flash:generateContent", '"maxOutputTokens": 77'),
]


@pytest.mark.parametrize(("model", "path", "limit"), WIRES)
def test_a_tool_loop_is_metered_by_the_providers_own_counts(trial, stand_in, tmp_path, model, path, limit):
    (tmp_path / "crm.csv").write_text("id,plan\n7,gold\n")
    says = [
        Say(status=429),
        Say(tool=("search_crm", '{"query": "7"}'), usage=(100, 10)),
        Say("pin", usage=(200, 5), cached=100),
    ]
    stand_in.answer = lambda request: says.pop(0)
    settings = {"tables": {"crm": "crm.csv"}, "max_output_tokens": 77}
    ran = trial({"Agent": {"shape": "agent", "max_turns": 3}}, trial=settings, models={"default": model | PRICES})
    last = stand_in.requests[-1]
    assert ran.outcomes == ["right"]
    assert [ran.pilot[0][key] for key in ("input_tokens", "output_tokens", "cached_tokens")] == ["300", "15", "100"]
    assert ran.spent == pytest.approx((200 * 2 + 100 * 1 + 15 * 8) / 1e6)
    assert path in last.path and limit in json.dumps(last.body) and "gold" in json.dumps(last.body)
    assert KEY in str(last.headers)
    assert ("c2lnbmVk" in json.dumps(last.body)) == ("gemini" in path)


@pytest.mark.parametrize("model", [model for model, _, _ in WIRES])
@pytest.mark.parametrize(("say", "attempts"), [(Say(status=500), 4), (Say("pin", fault="no usage"), 2)])
def test_no_library_retries_by_itself_or_takes_missing_counts_for_none(trial, stand_in, model, say, attempts):
    stand_in.answer = lambda request: say
    assert (trial(models={"default": model | PRICES}).pilot, len(stand_in.requests)) == ([], attempts)


def test_openais_key_never_goes_to_another_address(trial, stand_in, monkeypatch):
    monkeypatch.delenv("ADVISOR_MODEL_KEY")
    assert trial().status == 0 and KEY not in str(stand_in.requests[0].headers)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Unknown parameter", "answered 400: Unknown parameter."),
        (f"Bad header {KEY}", "answered 400: Bad header [key]."),
        ("Bad input: 'My account number is 12", "answered 400."),
    ],
)
def test_a_providers_complaint_is_passed_on_without_the_key_or_the_case(trial, stand_in, said, shown):
    stand_in.answer = lambda request: Say(said, status=400)
    assert trial(cases="request,expected\nMy account number is 12345,pin\n").stopped.endswith(shown)
