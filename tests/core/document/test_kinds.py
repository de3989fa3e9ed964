import pytest

from advisor.core.document.kinds import KINDS
from tests.helpers import decision, option, parsed, result

PRICES = {"input": 2, "output": 8, "cache_read": 0.2}


def agent_of(kind):
    turns = {"median": kind.typical_turns, "p95": kind.typical_turns * kind.p95_ratio}
    return {"shape": "agent", "turns": turns, "cache_hit": kind.cache_hit}


@pytest.mark.parametrize(
    ("key", "measured"),
    [
        ("support_conversation", 0.170),
        ("coding_task", 0.416),
        ("coding_conversation", 2.49),
        ("searching_documents", 0.292),
    ],
)
def test_the_agent_of_a_measured_kind_costs_within_a_quarter_of_the_logged_runs(key, measured):
    kind = KINDS[key]
    run = option(agent_of(kind), task=kind.sizes | {"exchanges": kind.exchanges}, model=PRICES)["run"]
    assert run["cost"] == pytest.approx(measured, rel=0.25)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_no_kinds_agent_looks_cheap_by_skipping_the_work(kind):
    warnings = result(decision(agent_of(kind), task=kind.sizes, model=PRICES, handoff_share=0.1))["warnings"]
    assert not [warning for warning in warnings if "skipping" in warning]


def test_pages_become_tokens_and_an_agent_fetches_in_proportion():
    start = parsed(decision({"shape": "script"}) | {"start": {"reads": "15 to 60"}}).start
    sizes = [
        KINDS["searching_documents"].size(key, start.words_read) for key in ("context_tokens", "tool_result_tokens")
    ]
    assert [(size.low, size.high) for size in sizes] == [(10_000, 40_000), (5000, 20_000)]
    assert KINDS["one_document"].size("request_tokens", 300) == 400
