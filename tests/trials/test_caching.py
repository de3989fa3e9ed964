"""Each call caches as its step is priced."""

import json

import pytest

from tests.trials.stand_in import Say

PRICES = {"input": 2, "output": 8, "cache_read": 1, "cache_write": 3, "cache_write_1h": 4}
CLAUDE, GPT = {"catalogue": "anthropic/claude-haiku-5-5"}, {"catalogue": "openai/gpt-6.2-sol"}
BEHIND = {"served_as": "team-model"}
MARKERS = [
    (CLAUDE, "cache_control"),
    (CLAUDE | BEHIND, "cache_control"),
    (GPT, "prompt_cache_breakpoint"),
    (GPT | BEHIND, "prompt_cache_breakpoint"),
]


@pytest.fixture
def sent(trial, stand_in):
    def first_request(model, step=None, **settings):
        stand_in.requests.clear()
        ran = trial({"It": {"shape": "single_call"} | (step or {})}, models={"default": model | PRICES}, trial=settings)
        assert ran.outcomes == ["right"]
        return stand_in.requests[0].body

    return first_request


def marked(value, marker):
    """The text of each part that carries the marker."""
    if isinstance(value, dict):
        return [value.get("text")] if marker in value else marked(list(value.values()), marker)
    return [text for part in value for text in marked(part, marker)] if isinstance(value, list) else []


@pytest.mark.parametrize(("model", "marker"), MARKERS)
def test_only_a_step_that_caches_marks_its_instructions_and_never_the_case(sent, model, marker):
    assert marker not in json.dumps(sent(model))
    (text,) = marked(sent(model, {"cache_hit": 0.9}), marker)
    assert text.startswith("Name the topic.")


@pytest.mark.parametrize("model", [GPT, GPT | BEHIND])
@pytest.mark.parametrize("step", [{}, {"cache_hit": 0.9}])
def test_openai_is_told_not_to_write_what_has_no_marker(sent, model, step):
    assert sent(model, step)["prompt_cache_options"]["mode"] == "explicit"


@pytest.mark.parametrize("model", [CLAUDE, CLAUDE | BEHIND])
def test_a_loop_also_caches_its_transcript(sent, model, tmp_path):
    (tmp_path / "crm.csv").write_text("id,plan\n7,gold\n")
    body = sent(model, {"shape": "agent", "max_turns": 2, "cache_hit": 0.9}, tables={"crm": "crm.csv"})
    assert "cache_control" in body or "Request 1." in marked(body, "cache_control")


@pytest.mark.parametrize("model", [CLAUDE, CLAUDE | BEHIND])
@pytest.mark.parametrize(("share", "price"), [(0, 3), (1, 4)])
def test_a_write_is_kept_and_billed_for_as_long_as_the_step_says(trial, stand_in, model, share, price):
    stand_in.answer = lambda request: Say("pin", usage=(110, 5), written=100)
    step = {"shape": "single_call", "cache_hit": 0.9, "hour_write_share": share}
    ran = trial({"It": step}, models={"default": model | PRICES})
    assert ('"ttl": "1h"' in json.dumps(stand_in.requests[0].body)) == bool(share)
    assert ran.spent == pytest.approx((10 * 2 + 100 * price + 5 * 8) / 1e6)
