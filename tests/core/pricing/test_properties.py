import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.core.analysis.flips import each_flip
from advisor.core.assess import assess
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from tests.core.pricing import reference
from tests.helpers import decision, logged, option, parsed, result

seeded = settings(derandomize=True, max_examples=int(os.environ.get("EXAMPLES", 80)), deadline=None, database=None)
shares = st.sampled_from([0, 0.1, 0.5, 0.9, 1])
tokens = st.sampled_from([0, 50, 300, 1024, 2000, 9000])
prices = st.sampled_from([0, 0.1, 2, 15])
counts = st.integers(1, 30) | st.lists(st.integers(1, 30), min_size=1, max_size=4)
rates = {"input": prices, "output": prices}
cache_rates = {"cache_read": prices, "cache_write": prices}
sizes = st.fixed_dictionaries({}, optional=dict.fromkeys(reference.SIZES, tokens))
plain_models = st.fixed_dictionaries(rates)
models = st.fixed_dictionaries(
    rates,
    optional=cache_rates
    | {
        "cache_minimum": tokens,
        "context_window": st.sampled_from([3000, 8000, 50_000]),
        "long_context": st.fixed_dictionaries(
            rates | {"above": st.sampled_from([1500, 2250, 6000])}, optional=cache_rates
        ),
    },
)


def shape(name, optional=None, **required):
    common = {"cache_hit": shares, "warm_share": shares, "tool_cost": st.just(0.003), "tool_seconds": st.just(2)}
    return st.fixed_dictionaries(
        {"shape": st.just(name), "share": shares} | required, optional=common | (optional or {})
    )


agents = shape(
    "agent",
    {"max_turns": st.integers(1, 30), "max_spend": st.sampled_from([0.01, 0.1]), "keep_reasoning": st.booleans()},
    turns=counts,
)
steps = st.one_of(
    agents,
    shape("orchestrator", {"max_workers": st.integers(1, 8)}, workers=counts, worker_turns=st.integers(1, 5)),
    shape("evaluator", max_rounds=st.integers(1, 5), pass_share=shares),
    shape("voting", votes=st.integers(1, 7), voted_share=shares),
    shape("sectioning", branches=st.integers(1, 6), merge=st.sampled_from(["code", "model"])),
    shape("routing", routes=st.just([{"share": 0.7}, {"share": 0.3, "answer_tokens": 900}])),
    shape("chaining", links=st.integers(2, 5)),
    shape("single_call"),
    shape("script"),
)
several = st.lists(steps, min_size=1, max_size=3)


@seeded
@given(sizes, models, several)
def test_the_core_agrees_with_pricing_every_call_one_by_one(task, model, steps):
    run, expected = option(*steps, task=task, model=model)["run"], reference.run_figures(task, model, steps)
    assert {key: run[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=1e-9)


@seeded
@given(sizes, plain_models, steps, st.sampled_from(list(reference.SIZES)), st.integers(1, 5000))
def test_cost_never_falls_as_tokens_rise(task, model, step, key, more):
    step = {name: value for name, value in step.items() if name != "max_spend"}  # a dearer turn ends such a run sooner
    larger = task | {key: (reference.SIZES | task)[key] + more}
    assert (
        option(step, task=larger, model=model)["run"]["cost"]
        >= option(step, task=task, model=model)["run"]["cost"] - 1e-12
    )


@seeded
@given(sizes, models, agents, st.integers(1, 60), st.integers(1, 60))
def test_cost_never_falls_as_turns_rise(task, model, step, turns, more):
    fewer, longer = (option(step | {"turns": n}, task=task, model=model)["run"]["cost"] for n in (turns, turns + more))
    assert longer >= fewer - 1e-12


@seeded
@given(sizes, models, several)
def test_wait_never_exceeds_summed_time_plus_tools_and_no_run_exceeds_the_ceiling(task, model, steps):
    run = option(*steps, task=task, model=model)["run"]
    assert run["wait_seconds"] <= run["summed_seconds"] + 2 * (run["calls"] + len(steps)) + 1e-9
    assert (
        run["cost_p50"]
        <= run["cost_p95"]
        <= (run["cost_max"] if run["cost_max"] is not None else run["cost_p95"]) + 1e-9
    )


@seeded
@given(several, shares, shares, st.sampled_from([0, 1, 900]))
def test_the_parts_add_up_to_the_total(steps, handoff, flaws, volume):
    task = {"per_month": volume, "flaw_share": flaws, "error_cost": 40, "life_months": 18}
    entry = option(
        *steps, task=task, handoff_share=handoff, fee_per_task=0.2, fee_minimum=5, upkeep_per_month=9, build_hours=3
    )
    month = entry["monthly"]
    assert month["total"] == pytest.approx(sum(month[part] for part in ("model", "people", "errors", "fees", "upkeep")))
    assert month["model"] == pytest.approx(volume * entry["run"]["cost"])
    assert entry["lifetime"] == pytest.approx(300 + 18 * month["total"])
    assert entry["payback_months"] is None or entry["payback_months"] >= 0


@seeded
@given(sizes, models | st.just({}), several)
def test_a_working_gives_the_figure_that_is_shown_and_each_formula_its_own_value(task, model, steps):
    assessment = assess(parsed(decision(*steps, task=task, model=model, build_hours=5)), explore=False)
    for key, figure in assessment.figures.items():
        shown = {"today": assessment.result["today"], "options": {"A": assessment.result["options"][0]}}
        for part in key.split("."):
            shown = shown[int(part) if isinstance(shown, list) else part]
        assert known(figure) == (shown and pytest.approx(shown, rel=1e-12)), key
    lines = assessment.workings()["lines"]
    for line in lines:
        values = [lines[at]["value"] for at in line["operands"]]
        if line.get("formula") and None not in (*values, line["value"]):
            sum_text = line["formula"].format(*(f"({value!r})" for value in values))
            for sign, python in {"×": "*", "÷": "/", "−": "-", "^": "**"}.items():
                sum_text = sum_text.replace(sign, python)
            assert eval(sum_text) == pytest.approx(line["value"], rel=1e-9, abs=1e-9), line["label"]


@settings(seeded, max_examples=seeded.max_examples // 5)
@given(models, steps, steps)
def test_a_flip_is_where_the_answer_changes(model, first, second):
    given = decision(first, task={"per_month": "200 to 800", "wait_limit_seconds": 30}, model=model, build_hours=60)
    given["options"].append({"name": "B", "steps": [second], "build_hours": 10, "handoff_share": 0.2})
    json.dumps(result(given, explore=True), allow_nan=False)
    comparison = Comparison.of(parsed(given))
    found = list(each_flip(comparison))
    # At a hundredth of the volume nothing repays its build, so any option that wins has a flip on that.
    assert comparison.best == BY_HAND or "task.per_month" in [flip.stated.key for flip in found]
    for flip in found:
        if flip.stated.input.unit != "counts":
            there = comparison.with_values(
                {flip.stated.path: int(flip.value) if flip.stated.input.unit == "count" else flip.value}
            )
            assert Comparison.of(there.document).best == flip.best != comparison.best


def test_draws_do_not_depend_on_the_order_of_options():
    given = decision(
        {"shape": "agent"}, task={"per_month": "200-800"}, build_hours="20 to 90", handoff_share="5% to 15%"
    )
    given["options"].append(
        {"name": "B", "steps": [{"shape": "single_call"}], "build_hours": "10 to 30", "handoff_share": 0.2}
    )
    forwards, backwards = (
        {entry["name"]: entry for entry in result(given | {"options": order}, explore=True)["options"]}
        for order in (given["options"], given["options"][::-1])
    )
    assert forwards == backwards
    assert 0 < forwards["A"]["chance_best"] < 1


logged_calls = st.tuples(st.integers(900, 9000), st.integers(0, 500), st.integers(0, 500), st.integers(1, 400))
logs = st.lists(st.lists(logged_calls, min_size=1, max_size=9), min_size=1, max_size=6)


@seeded
@given(logs, models, st.integers(1, 10), st.sampled_from([0.002, 0.02, 9]))
def test_a_log_is_priced_call_by_call_and_cut_by_the_caps(runs, model, cap, spend):
    costs, capped = [], 0
    for run in runs:
        spent = made = 0
        for call in run[:cap]:
            if made and (spent >= spend - 1e-9 or call[0] + call[1] > model.get("context_window", 1e9)):
                break
            spent, made = spent + reference.bill(model, *call)[2] + 0.001, made + 1
        costs.append(spent)
        capped += made < len(run)
    step = {"shape": "agent", "runs": logged(*runs), "max_turns": cap, "max_spend": spend, "tool_cost": 0.001}
    found = option(step, model=model)["run"]
    assert (found["cost"], found["handoff_share"]) == pytest.approx(
        (sum(costs) / len(runs), capped / len(runs)), abs=1e-12
    )
    assert found["cost_max"] >= max(costs) - 1e-12
    at_every_cap = Comparison.of(parsed(decision(step, model=model))).with_values(
        {("options", 0, "steps", 0, "max_turns"): np.arange(1, 11)}
    )
    assert at_every_cap.options[0].run.cost[cap - 1] == pytest.approx(found["cost"])
