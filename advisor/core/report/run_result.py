"""One task through an option, as its part of the result: the run, each step, and the load at the peak."""

import math

import numpy as np

from advisor.core.document.measured import dearest_run
from advisor.core.document.pilot import Measured
from advisor.core.document.schema import Document
from advisor.core.figure import Figure, Num, derived, larger, named, raw, total
from advisor.core.pricing.ceiling import known_cost_scale, step_ceiling
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.distributions import wait_table, with_share
from advisor.core.pricing.meter.bill import Usage
from advisor.core.pricing.percentiles import Table, percentile, percentile_index
from advisor.core.pricing.run import PricedStep, over_exchanges, over_steps
from advisor.core.report.ledger import Ledger
from advisor.core.report.result import PeakLoad, RunResult, StepResult

_NOTHING_TO_SCALE = "Its cost of a run is given as a mean, and its steps have no cost to scale to that."


def run_result(document: Document, priced: Priced, ledger: Ledger) -> RunResult:
    """Tokens, cost and the ceiling are the whole conversation's. The times are the last reply's."""
    task, steps = document.task, priced.run.steps

    def mean(key: str, label: str, unit: str, figures: list[Num]) -> float | None:
        found = over_steps(steps, figures, label, unit)
        return ledger.put(f"run.{key}", found, "" if isinstance(found, Figure) else label, unit)

    def used(key: str, label: str, unit: str) -> float | None:
        return mean(key, label, unit, [_used(step, key, label, unit) for step in steps])

    costs = [with_share(bill.costs(), bill.chances()[:, 0], raw(step.share)) for step in steps for bill in step.bills]
    run: RunResult = {
        "calls": used("calls", "Calls in a run", "number"),
        "input_tokens": used("input_tokens", "Input tokens of a run", "tokens"),
        "output_tokens": used("output_tokens", "Output tokens of a run", "tokens"),
        "cost": ledger.put("run.cost", priced.run.cost),
        "cost_p50": _put_cost_percentile(ledger, "run.cost_p50", "Cost of a typical run", priced, costs, 0.5),
        "cost_p95": _put_cost_percentile(ledger, "run.cost_p95", "Cost of a p95 run", priced, costs, 0.95),
        "cost_max": _put_ceiling(ledger, priced, dearest_run(document, priced.option)),
        "wait_seconds": mean("wait_seconds", "Mean wait", "seconds", [step.bill.wait for step in steps]),
        "wait_p95_seconds": _put_p95_wait(ledger, steps),
        "summed_seconds": mean(
            "summed_seconds", "Summed time of the calls", "seconds", [step.bill.summed for step in steps]
        ),
        "handoff_share": ledger.put("run.handoff_share", priced.money.handoff_share),
        "token_multiple": None,
    }
    if priced.option.piloted and "seconds" in priced.option.piloted.means:
        run["wait_seconds"], run["wait_p95_seconds"] = _put_measured_waits(ledger, priced.option.piloted)
    model = next((step.model for step in priced.option.steps if step.calls_a_model), "")
    reasoning = task.on_models(document.models).reasoning_on(model)
    one_call = named(task.prompt + task.answer_tokens + reasoning, "Tokens of a single call", "tokens")
    if raw(one_call):
        taken = ledger.get("run.input_tokens", run["input_tokens"])
        given = ledger.get("run.output_tokens", run["output_tokens"])
        label = "Times a single call's tokens"
        run["token_multiple"] = ledger.put("run.token_multiple", (taken + given) / one_call, label, "number")
    if priced.run.bounded:
        month = task.per_month * ledger.get("run.cost_max", run["cost_max"])
        run["month_at_ceiling"] = ledger.put("run.month_at_ceiling", month, "A month of runs at the ceiling")
    return run


def _put_measured_waits(ledger: Ledger, measured: Measured) -> tuple[float | None, float | None]:
    note = "The smallest that 95% of the pilot's runs stayed within."
    p95 = derived(measured.cases.p95_seconds, "Wait of a p95 run", "seconds", note, measured.size)
    return ledger.put("run.wait_seconds", measured.means["seconds"]), ledger.put("run.wait_p95_seconds", p95)


def _used(step: PricedStep, key: str, label: str, unit: str) -> Num:
    each = (total(getattr(usage, key) for usage in bill.usage.values()) for bill in step.bills)
    return over_exchanges(step, each, label, unit)


def _is_one_bill(steps: list[PricedStep]) -> bool:
    """Then a percentile is one outcome of that bill, and can show that outcome's own working."""
    return len(steps) == 1 and not (steps[0].step.states("share") or steps[0].step.is_fallback)


def _combined(value: float, label: str, unit: str, note: str, steps: list[PricedStep], means: list[Num]) -> Num:
    note += " Every combination of the steps' outcomes is weighted by its chance."
    named_means = (named(mean, f"Mean of step {at}", unit) for at, mean in enumerate(means, 1))
    return derived(value, label, unit, note, *named_means, *(step.share for step in steps))


def _put_p95_wait(ledger: Ledger, steps: list[PricedStep]) -> float | None:
    label, note = "Wait of a p95 run", "The smallest that 95% of runs stay within."
    tables = [(values[:, 0], chances[:, 0]) for values, chances in (wait_table(step.bill) for step in steps)]
    if _is_one_bill(steps) and not np.isnan(tables[0][0]).any():
        _, wait = steps[0].bill.outcome(percentile_index(tables[0], 0.95))
        return ledger.put("run.wait_p95_seconds", wait, label, "seconds", note)
    wait = _combined(percentile(tables, 0.95), label, "seconds", note, steps, [step.bill.wait for step in steps])
    return ledger.put("run.wait_p95_seconds", wait, "" if isinstance(wait, Figure) else label, "seconds", note)


def _put_cost_percentile(
    ledger: Ledger, key: str, label: str, priced: Priced, tables: list[Table], level: float
) -> float | None:
    steps, note = priced.run.steps, f"The smallest that {level:.0%} of runs stay within."
    bills = [bill for step in steps for bill in step.bills]
    if len(bills) == 1 and _is_one_bill(steps) and not np.isnan(tables[0][0]).any():
        cost, _ = bills[0].outcome(percentile_index(tables[0], level))
        cost = named(cost, label, "money", note)
    else:
        value = percentile(tables, level)
        cost = _combined(
            value, label, "money", note, steps, [total(bill.cost for bill in step.bills) for step in steps]
        )
    if priced.option.run_cost is None:
        return ledger.put(key, cost, "" if isinstance(cost, Figure) else label, "money", note)
    if (scale := known_cost_scale(priced.run)) is None:
        return ledger.put(key, math.nan, label, "unknown", _NOTHING_TO_SCALE)
    return ledger.put(key, named(cost, f"{label}, from its steps", "money") * scale, label)


def _put_ceiling(ledger: Ledger, priced: Priced, dearest_measured: Num) -> float | None:
    key, label = "run.cost_max", "Ceiling of a run"
    if not priced.run.bounded:
        how = "An agent needs a turn or spend cap, and an orchestrator a worker cap, to have one."
        return ledger.put(key, math.nan, label, "ceiling", how)
    known_cost = priced.option.run_cost
    scale = known_cost_scale(priced.run) if raw(known_cost) else 1
    if scale is None:
        return ledger.put(key, math.nan, label, "unknown", _NOTHING_TO_SCALE)
    ceilings = [
        named(step_ceiling(step, scale), f"Longest run of step {at}", "money")
        for at, step in enumerate(priced.run.steps, 1)
    ]
    ceiling = total(ceilings) if known_cost is None else larger(total(ceilings), known_cost)
    if dearest_measured is not None:
        ceiling = larger(ceiling, dearest_measured)
    how = "Every step, the dearest route, and all the votes, rounds and turns that the caps allow."
    return ledger.put(key, ceiling, label, "money", how)


def step_result(priced: PricedStep, flaw_share: Num, ledger: Ledger, key: str) -> StepResult:
    entry: StepResult = {"shape": priced.step.shape}
    if priced.bill.capped_share is not None:
        capped = priced.bill.capped_share
        if priced.earlier:  # in any of the exchanges
            capped = 1 - math.prod(1 - bill.capped_share for bill in priced.bills)
        entry["capped_share"] = ledger.put(f"{key}.capped_share", capped, "Capped runs", "share")
    if check := priced.check:
        flagged = flaw_share * check.caught_share + (1 - flaw_share) * check.false_flagged_share
        entry["caught_share"] = ledger.put(f"{key}.caught_share", check.caught_share)
        entry["false_flagged_share"] = ledger.put(f"{key}.false_flagged_share", check.false_flagged_share)
        entry["flagged_share"] = ledger.put(f"{key}.flagged_share", flagged, "Tasks flagged", "share")
    if priced.step.is_fallback:
        entry["reached_share"] = ledger.put(f"{key}.reached_share", priced.share)
    if runs := getattr(priced.step, "runs", None):
        entry["measured_runs"] = len(runs.turns)
        if getattr(priced.step, "replays", False) or priced.step.states("trim_tokens"):
            entry["is_replayed"] = True
    return entry


def peak_loads(comparison: Comparison, priced: Priced, ledger: Ledger) -> list[PeakLoad]:
    if comparison.document.task.peak_per_minute is None:
        return []
    models = dict.fromkeys(name for step in priced.run.steps for name in step.bill.usage)
    return [_peak_load(comparison, priced.run.steps, name, ledger) for name in models]


def _peak_load(comparison: Comparison, steps: list[PricedStep], name: str, ledger: Ledger) -> PeakLoad:
    peak, model, key = comparison.document.task.peak_per_minute, comparison.document.models[name], f"rate_limits.{name}"
    used = [[bill.usage.get(name, Usage(0, 0, 0)) for bill in step.bills] for step in steps]
    calls = over_steps(steps, (total(usage.calls for usage in step) for step in used), "Calls in a run", "number")
    each_step = (total(usage.input_tokens + usage.output_tokens for usage in step) for step in used)
    tokens = over_steps(steps, each_step, "Tokens of a run", "tokens")
    asked = {
        "requests": ledger.put(f"{key}.requests_per_minute", peak * calls, "Requests a minute at the peak", "number"),
        "tokens": ledger.put(f"{key}.tokens_per_minute", peak * tokens, "Tokens a minute at the peak", "number"),
    }
    limits = {"requests": raw(model.requests_per_minute), "tokens": raw(model.tokens_per_minute)}
    return {
        "model": name,
        "over": [kind for kind, limit in limits.items() if limit is not None and (asked[kind] or 0) > limit],
        "requests_per_minute": asked["requests"],
        "requests_limit": limits["requests"],
        "tokens_per_minute": asked["tokens"],
        "tokens_limit": limits["tokens"],
    }
