"""Conversations, fallbacks and a known cost of a run."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.pricing import reference
from tests.core.pricing.test_properties import models, seeded, shares, sizes, steps
from tests.helpers import CALL, logged, option

AGENT = {"shape": "agent", "turns": [2, 4, 30], "max_turns": 10}


def at_exchange(task, step, before):
    stated = reference.SIZES | task
    request = stated["request_tokens"] + before * (stated["request_tokens"] + stated["answer_tokens"])
    warm = {"warm_share": step["cache_hit"]} if before and "cache_hit" in step else {}
    return step | {"request_tokens": request} | warm


@seeded
@given(sizes, models, steps, st.integers(1, 3))
def test_a_conversation_is_its_exchanges_priced_one_by_one(task, model, step, exchanges):
    each = [at_exchange(task, step, before) for before in range(exchanges)]
    expected, last = reference.run_figures(task, model, each), reference.run_figures(task, model, each[-1:])
    expected |= {key: last[key] for key in ("wait_seconds", "wait_p95_seconds", "summed_seconds")}
    run = option(step, task=task | {"exchanges": exchanges}, model=model)["run"]
    assert {key: run[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=1e-9)


def test_a_routes_own_request_grows_too_and_a_log_runs_once():
    routing = {"shape": "routing", "routes": [{"request_tokens": 1000}]}
    grown = option(routing, task={"exchanges": 2})["run"]["input_tokens"]
    assert grown == 2 * option(routing)["run"]["input_tokens"] + 2 * 500
    log = {"shape": "agent", "runs": logged([(1000, 100)])}
    assert option(log, task={"exchanges": 9})["run"]["cost"] == option(log)["run"]["cost"]


def test_a_check_counts_once_in_a_conversation():
    check = CALL | {"catch_share": 0.5, "false_flag_share": 0.1}
    assert option(check, task={"exchanges": 5})["run"]["handoff_share"] == pytest.approx(0.1)


def test_the_percentiles_of_a_long_conversation_agree_with_every_combination():
    step, task = {"shape": "agent", "turns": [1, 2, 3, 9], "share": 1}, {"exchanges": 9}
    model = {"input": 2, "output": 8}
    each = [[one.cost for one in reference.outcomes({}, model, at_exchange({}, step, before))] for before in range(9)]
    costs = sorted(map(sum, itertools.product(*each)))
    run = option(step, task=task)["run"]
    expected = [costs[math.ceil(level * len(costs)) - 1] for level in (0.5, 0.95)]
    assert [run["cost_p50"], run["cost_p95"]] == pytest.approx(expected, rel=1e-3)


@seeded
@given(shares, shares, shares, shares)
def test_each_fallback_is_billed_on_what_is_left_and_rescues_its_share(handoff, share, rescues, second):
    fallbacks = [AGENT | {"share": share, "rescues": rescues}, CALL | {"rescues": second}]
    run = option(AGENT, *fallbacks, handoff_share=handoff)["run"]
    an_agent, a_call = option(AGENT)["run"]["cost"], option(CALL)["run"]["cost"]
    left = 1 - (1 - handoff) * 2 / 3
    then = left * (1 - share * rescues * 2 / 3)
    assert run["cost"] == pytest.approx(an_agent + left * share * an_agent + then * a_call)
    assert run["handoff_share"] == pytest.approx(then * (1 - second), abs=1e-12)


def test_a_fallback_runs_once_at_the_last_exchanges_size():
    alone = option(CALL, task={"exchanges": 3})["run"]["cost"]
    both = option(CALL, CALL | {"rescues": 1}, task={"exchanges": 3}, handoff_share=1)["run"]["cost"]
    assert both - alone == pytest.approx(option(CALL | {"request_tokens": 250 + 2 * 500})["run"]["cost"])


@pytest.mark.parametrize(("times", "ceiling_times"), [(0.5, 1), (3, 3)])
def test_a_known_cost_scales_the_percentiles_and_only_ever_raises_the_ceiling(times, ceiling_times):
    metered = option(AGENT)["run"]
    run = option(AGENT, run_cost=metered["cost"] * times)["run"]
    assert run["cost_p95"] == pytest.approx(metered["cost_p95"] * times)
    assert run["cost_max"] == pytest.approx(metered["cost_max"] * ceiling_times)


def test_a_known_cost_does_not_raise_a_ceiling_that_a_spend_cap_sets():
    step = {"shape": "agent", "turns": 3, "max_spend": 0.5}
    assert option(step, run_cost=0.1)["run"]["cost_max"] == option(step)["run"]["cost_max"]


@pytest.mark.parametrize(("step", "model"), [({"shape": "script"}, None), (CALL, {})])
def test_a_known_cost_needs_no_price_and_has_no_percentiles_with_nothing_to_scale(step, model):
    entry = option(step, model=model, run_cost="0.1 to 0.4")
    assert (entry["excluded"], entry["run"]["cost_p50"], entry["run"]["cost_max"]) == ([], None, None)
    assert entry["monthly"]["model"] == pytest.approx(400 * 0.2)
