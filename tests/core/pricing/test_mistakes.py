"""Ways in which other calculators have priced a call wrongly."""

import pytest

from advisor.core.display import money, payback
from advisor.core.document.schema import DocumentError
from tests.helpers import decision, logged, option, parsed

TIERED = {"input": 2, "output": 12, "long_context": {"above": 200_000, "input": 4, "output": 18}}
NOTHING = dict.fromkeys(["instruction_tokens", "request_tokens", "context_tokens", "answer_tokens", "note_tokens"], 0)
NOTHING |= {"tool_schema_tokens": 0, "tool_result_tokens": 0}


def ways_to_make_one_call(cached, plain, output, read_share=None):
    """As a workflow's call, as a loop's turn and as a logged call. Each is priced by its own code."""
    cache = {} if read_share is None else {"cache_hit": 1, "warm_share": read_share}
    sizes = NOTHING | {"instruction_tokens": cached, "request_tokens": plain}
    yield {"shape": "single_call"} | sizes | cache | {"answer_tokens": output}
    yield {"shape": "voting", "votes": 1} | sizes | cache | {"answer_tokens": output}
    if read_share is None:
        yield {"shape": "agent", "turns": 1} | sizes | {"note_tokens": output}
    read, written = (0, 0) if read_share is None else (cached * read_share, cached * (1 - read_share))
    yield {"shape": "agent", "runs": logged([(cached + plain, output, read, written)])}


@pytest.mark.parametrize(
    ("model", "call", "cost"),
    [
        ({"input": 3, "cache_write": 3.75, "output": 15}, (12_304, 3, 550, 0), 0.054399),
        ({"input": 2, "cache_read": 0.2, "output": 9}, (8000, 2000, 0, 1), 0.0056),
        (TIERED, (0, 250_000, 1000), 1.018),
        (TIERED, (0, 200_000, 0), 0.40),
        (TIERED, (0, 200_001, 0), 0.800004),
        (TIERED | {"cache_read": 0.2}, (240_000, 10_000, 0, 1), 1.0),
    ],
    ids=[
        "written once",
        "read once",
        "the whole call moves",
        "at the tier",
        "just above",
        "cached input counts to the tier",
    ],
)
def test_each_token_is_billed_once_at_its_calls_tier(model, call, cost):
    for step in ways_to_make_one_call(*call):
        assert option(step, model=model)["run"]["cost"] == pytest.approx(cost, rel=1e-12), step


@pytest.mark.parametrize(
    "steps",
    [
        [{"shape": "chaining", "links": 3}],
        [{"shape": "voting", "votes": 3}],
        [{"shape": "agent", "turns": 3}],
        [{"shape": "single_call"}] * 3,
        [{"shape": "agent", "runs": logged([(100_000, 0)] * 3)}],
    ],
)
def test_sums_of_calls_reach_no_tier(steps):
    assert option(*steps, task=NOTHING | {"request_tokens": 100_000}, model=TIERED)["run"]["cost"] == pytest.approx(
        0.60
    )


@pytest.mark.parametrize("step", [{"shape": "single_call"}, {"shape": "agent", "turns": 1}])
def test_reasoning_is_billed_and_once(step):
    task = NOTHING | {"answer_tokens": 100, "note_tokens": 100, "reasoning_tokens": 900}
    assert option(step, task=task, model={"input": 5, "output": 10})["run"]["cost"] == pytest.approx(0.01)


def test_nothing_is_rounded_before_the_sum():
    for step in ways_to_make_one_call(0, 200, 0):
        entry = option(step, task={"per_month": 1_000_000}, model={"input": 0.1, "output": 1})
        assert (money(entry["run"]["cost"]), money(entry["monthly"]["model"])) == ("$0.00002", "$20")


@pytest.mark.parametrize("model", [{}, {"input": 2}, {"output": 8}, {"cache_read": 0.1}])
@pytest.mark.parametrize("shape", ["single_call", "routing", "evaluator", "orchestrator", "agent"])
def test_no_price_is_never_zero(model, shape):
    entry = option({"shape": shape}, model=model)
    assert "no_price" in entry["excluded"]
    assert [entry["run"]["cost"], entry["monthly"]["total"], entry["lifetime"], entry["payback_months"]] == [None] * 4


@pytest.mark.parametrize("typo", ["openai/gpt-4oo", "OpenAI/gpt-4o", "gpt-4o", "openai/gpt-4o-2031-01-01"])
def test_an_id_that_resembles_a_known_one_gets_no_price(typo):
    with pytest.raises(DocumentError, match=r"not in the catalogue\. Did you mean '\w+/gpt-4o"):
        parsed(decision({"shape": "single_call"}, model={"catalogue": typo}))


def test_payback_is_never_for_a_loss_and_at_once_for_no_build():
    step = {"shape": "single_call"}
    assert payback(option(step, build_hours=0, upkeep_per_month=5000)["payback_months"]) == "never"
    assert payback(option({"shape": "script"}, build_hours=1, handoff_share=1)["payback_months"]) == "never"
    assert payback(option(step, build_hours=0)["payback_months"]) == "at once"
