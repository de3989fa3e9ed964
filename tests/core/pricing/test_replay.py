"""Logs and loops with a cache, a trim or summaries, against a plain loop over their calls."""

import random
from itertools import pairwise

import numpy as np
import pytest

from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError
from advisor.core.pricing.comparison import Comparison
from tests.helpers import decision, logged, option, parsed

PRICES = {"input": 2, "output": 10, "cache_read": 0.2, "cache_write": 2.5}
LONG = {"above": 9000, "input": 4, "output": 15, "cache_read": 0.4, "cache_write": 5}


def own_rate(runs):
    pairs = [(before, call) for run in runs for before, call in pairwise(run)]
    read = sum(call[2] for _, call in pairs)
    return min(read / sum(min(before[0], call[0]) for before, call in pairs), 1) if read else None


def price(model, size, output, read, written):
    rates = model["long_context"] if "long_context" in model and size > model["long_context"]["above"] else model
    plain = size - read - written
    return (
        plain * rates["input"] + read * rates["cache_read"] + written * rates["cache_write"] + output * rates["output"]
    ) / 1e6


def one_run(run, step, model, rate):
    """Its calls, input, cost and wait, and whether it was cut."""
    trim, summary, least = step.get("trim_tokens", 0), step.get("summary_tokens", 2000), model["cache_minimum"]
    first = size = max(run[0][0] - trim, 0)
    calls = taken_in = cost = wait = 0
    for turn, (as_logged, output, logged_read, _) in enumerate(run):
        before = size
        if turn == 0:
            due = [(size, output, max(logged_read - trim, 0), 1)]
        else:
            growth = as_logged - run[turn - 1][0]
            size = size + growth if growth >= 0 else min(size, max(as_logged - trim, 0))
            due = [(size, output, min(size, before), rate)]
            if size > step.get("compact_at", np.inf) and size > first + summary:
                due = [(size, summary, min(size, before), rate), (first + summary, output, first, rate)]
                size = first + summary
            overflows = any(call[0] + call[1] > model.get("context_window", np.inf) for call in due)
            if overflows or turn >= step.get("max_turns", np.inf) or cost >= step.get("max_spend", np.inf):
                return calls, taken_in, cost, wait, 1
        for takes, gives, shared, hits in due:
            read = hits * shared if rate is not None and shared >= least else 0
            written = takes - read if rate is not None and takes >= least else 0
            calls, taken_in, wait = calls + 1, taken_in + takes, wait + 0.5 + gives / 60
            cost += price(model, takes, gives, read, written)
        cost, wait = cost + step["tool_cost"], wait + step["tool_seconds"]
    return calls, taken_in, cost, wait, 0


def some_of(rng, **choices):
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}


def a_setting(rng):
    model = PRICES | {"cache_minimum": rng.choice([0, 1024, 4096])}
    model |= some_of(rng, long_context=[LONG], context_window=[9000, 14000, 40000])
    step = {"shape": "agent", "tool_cost": 0.001, "tool_seconds": 2}
    step |= some_of(rng, max_turns=[1, 4, 11], max_spend=[0.0213, 0.0871], summary_tokens=[300, 1500])
    return model, step


def a_run(rng, is_cached):
    size, run = rng.randint(200, 5000), []
    for _ in range(rng.randint(1, 25)):
        read = rng.randint(0, size) if is_cached else 0
        run.append((size, rng.randint(0, 400), read, rng.randint(0, size - read) if is_cached else 0))
        size = max(size + rng.randint(-1200, 2500), 50)
    return run


def assert_agrees(step, model, outcomes, task=None):
    given = decision(step, model=model, task=task)
    assessment = assess(parsed(given), explore=False)
    bill = assessment.comparison.options[0].run.steps[0].bill
    usage = bill.usage["default"]
    found = (usage.calls, usage.input_tokens, bill.cost, bill.wait, bill.capped_share)
    assert found == pytest.approx(tuple(np.mean(outcomes, axis=0)), rel=1e-9, abs=1e-9)
    chances = bill.chances()[:, 0]
    assert bill.costs() @ chances == pytest.approx(bill.cost)
    assert bill.waits(np.arange(len(chances)))[:, 0] @ chances == pytest.approx(bill.wait)
    assert assessment.figures["options.A.run.cost"].value == pytest.approx(bill.cost)


@pytest.mark.parametrize("seed", range(60))
def test_a_replay_is_a_plain_loop_over_the_calls(seed):
    rng = random.Random(seed)
    model, step = a_setting(rng)
    is_cached = rng.random() < 0.5
    runs = [a_run(rng, is_cached) for _ in range(rng.randint(1, 8))]
    step |= some_of(rng, trim_tokens=[150, 3000], compact_at=[500, 6000, 12000], replay_cache_hit=[0, 0.6, 1])
    if "compact_at" not in step:
        step.setdefault("replay_cache_hit", 0.9)
    rate = step.get("replay_cache_hit", own_rate(runs))
    assert_agrees(step | {"runs": logged(*runs)}, model, [one_run(run, step, model, rate) for run in runs])


@pytest.mark.parametrize("seed", range(60))
def test_a_typed_loop_summarises_as_its_log_would(seed):
    rng = random.Random(seed)
    model, step = a_setting(rng)
    step |= {"compact_at": rng.choice([500, 6100, 12000])} | some_of(rng, cache_hit=[0, 0.6, 1])
    turns, fetched = [rng.randint(1, 40) for _ in range(5)], rng.choice([0, 700, 2600])
    runs = [[(2250 + turn * (100 + fetched), 100, 0, 0) for turn in range(count)] for count in turns]
    outcomes = [one_run(run, step, model, step.get("cache_hit")) for run in runs]
    assert_agrees(step | {"turns": turns}, model, outcomes, {"tool_result_tokens": fetched})


@pytest.mark.parametrize(
    ("step", "key", "values"),
    [
        ({"turns": {"median": 20, "p95": 60}, "cache_hit": 0.9}, "tool_result_tokens", [0, 300, 1500, 9000]),
        ({"turns": 30, "max_spend": 0.3}, "summary_tokens", [100, 2000, 7000]),
        ({"runs": logged(*(a_run(random.Random(at), True) for at in range(6)))}, "trim_tokens", [0, 500, 4000]),
        ({"runs": logged(*(a_run(random.Random(at), False) for at in range(6)))}, "replay_cache_hit", [0, 0.5, 1]),
    ],
)
def test_draws_are_priced_as_each_would_be_alone(step, key, values):
    given = decision({"shape": "agent", "compact_at": 8000} | step, model=PRICES, task={"wait_limit_seconds": 150})
    comparison, path = Comparison.of(parsed(given)), ("options", 0, "steps", 0, key)
    at_once = comparison.with_values({path: np.array(values, float)}).options[0].run
    alone = [comparison.with_values({path: float(value)}).options[0].run for value in values]
    assert at_once.cost == pytest.approx([run.cost for run in alone])
    assert list(np.broadcast_to(at_once.is_excluded, len(values))) == [run.is_excluded for run in alone]


def test_a_trim_alone_comes_off_the_reads_then_the_writes_then_the_rest():
    runs = logged([(1000, 0, 0, 0), (1000, 0, 100, 150), (1000, 0, 700, 300), (200, 0, 0, 0)])
    run = option({"shape": "agent", "runs": runs, "trim_tokens": 300}, model=PRICES)["run"]
    assert run["input_tokens"] == 2100
    assert run["cost"] == pytest.approx((700 * 2 + 700 * 2 + 400 * 0.2 + 300 * 2.5) / 1e6)


def test_the_ceiling_allows_for_summaries():
    step = {"shape": "agent", "turns": 60, "max_turns": 60, "compact_at": 30000}
    run = option(step, task={"tool_result_tokens": 1500})["run"]
    assert (run["calls"], run["cost_max"]) == (63, pytest.approx(run["cost"]))


@pytest.mark.parametrize(("key", "instead"), [("replay_cache_hit", "cache_hit"), ("trim_tokens", "instruction_tokens")])
def test_a_change_to_a_log_needs_a_log(key, instead):
    with pytest.raises(DocumentError, match=f"{key} is for a step that is priced from a log.*change {instead}"):
        parsed(decision({"shape": "agent", key: 0.5}))
