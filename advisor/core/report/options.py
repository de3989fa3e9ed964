"""One priced option as its part of the JSON result. Every number in it is also kept as a Figure, under its key."""

import math

import numpy as np

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY, Task
from advisor.core.figure import Figure, Num, derived, known, named, raw, total
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced, PricedStep, over_steps
from advisor.core.pricing.distributions import Table, percentile, percentile_index, wait_table, with_share
from advisor.core.pricing.meter.bill import Usage
from advisor.core.pricing.money import Money, payback, saving
from advisor.core.questions.rule import walk
from advisor.core.report.headline import is_confirmed
from advisor.core.report.result import ExtraPayback, Monthly, OptionResult, PeakLoad, RunResult, StepResult, TodayResult


class Ledger:
    """Turns Figures into JSON numbers, and files each under the key at which the result shows it."""

    def __init__(self, figures: dict[str, Figure] | None, prefix: str) -> None:
        self.figures, self.prefix = figures, prefix

    def put(self, key: str, number: Num, label: str = "", unit: str = "money", note: str = "") -> float | None:
        if self.figures is None:
            return known(number)
        if not isinstance(number, Figure):
            fixed = "A model has no price." if math.isnan(number) else "It follows from the steps' shapes alone."
            number = Figure(number, label or _LABELS[key.rpartition(".")[2]], unit, note=note or fixed)
        elif label:
            number = named(number, label, unit, note)
        self.figures[f"{self.prefix}.{key}"] = number
        return known(number)

    def get(self, key: str, value: float | None) -> Num:
        """A number that was put, as its Figure where those are kept."""
        if self.figures is not None:
            return self.figures[f"{self.prefix}.{key}"]
        return math.nan if value is None else value


_LABELS = {"cost": "Mean cost of a run", "model": "Model bill a month"}


def today_result(comparison: Comparison, figures: dict[str, Figure] | None) -> TodayResult:
    ledger, today = Ledger(figures, TODAY), comparison.today
    return {
        "monthly": ledger.put("monthly", today.monthly) or 0.0,
        "lifetime": ledger.put("lifetime", today.lifetime) or 0.0,
    }


def option_result(comparison: Comparison, priced: Priced, figures: dict[str, Figure] | None) -> OptionResult:
    document, option, money = comparison.document, priced.option, priced.money
    task, ledger = document.task, Ledger(figures, str(InputPath.option(option.name)))
    saved = saving(comparison.today.monthly, money.total)
    return {
        "name": option.name,
        "excluded": [cause for cause, holds in priced.run.excluded.items() if holds],
        "build": ledger.put("build", money.build) or 0.0,
        "saving": ledger.put("saving", saved),
        "payback_months": _put_payback(ledger, "payback_months", money.build, saved, "Payback"),
        "lifetime": ledger.put("lifetime", money.lifetime),
        "extra_payback": _extra_payback(comparison, priced, ledger),
        "run": _run(task, priced, ledger),
        "monthly": _monthly(money, ledger),
        "steps": [_step(step, task.flaw_share, ledger, f"steps.{at}") for at, step in enumerate(priced.run.steps)],
        "rate_limits": _rate_limits(comparison, priced, ledger) if task.peak_per_minute is not None else [],
        "shapes": option.shapes,
        "quote": option.is_quote,
        "ruled_out": not option.is_quote and walk(document.answers).rules_out(option.shapes),
        "confirmed": is_confirmed(document, option.name),
        "bounded": priced.run.bounded,
    }


def _monthly(money: Money, ledger: Ledger) -> Monthly:
    return {
        "model": ledger.put("monthly.model", money.model),
        "people": ledger.put("monthly.people", money.people),
        "errors": ledger.put("monthly.errors", money.errors),
        "fees": ledger.put("monthly.fees", money.fees),
        "upkeep": ledger.put("monthly.upkeep", money.upkeep),
        "total": ledger.put("monthly.total", money.total),
    }


def _put_payback(ledger: Ledger, key: str, outlay: Num, saved: Num, label: str) -> float | None:
    if math.isnan(raw(saved)):
        return ledger.put(key, derived(math.nan, label, "months", "A model has no price.", outlay, saved))
    return ledger.put(key, payback(outlay, saved, label))


def _extra_payback(comparison: Comparison, priced: Priced, ledger: Ledger) -> ExtraPayback:
    build = priced.money.build
    simpler = (at for at, other in enumerate(comparison.options) if raw(other.money.build) < raw(build))
    rival = comparison.best_of(simpler)
    if rival == BY_HAND:
        extra, monthly = build, comparison.today.monthly
    else:
        name, theirs = comparison.name(rival), comparison.options[rival].money
        extra = named(build - named(theirs.build, f"Build of {name}", "money"), "Extra build", "money")
        monthly = named(theirs.total, f"A month of {name}", "money")
    saved = saving(monthly, priced.money.total, "Extra saving a month")
    months = _put_payback(ledger, "extra_payback.months", extra, saved, "Payback of the extra build")
    return {"against": comparison.name(rival), "months": months}


def _run(task: Task, priced: Priced, ledger: Ledger) -> RunResult:
    steps = priced.run.steps
    bills = [step.bill for step in steps]

    def mean(key: str, label: str, unit: str, figures: list[Num]) -> float | None:
        found = over_steps(steps, figures, label, unit)
        return ledger.put(f"run.{key}", found, "" if isinstance(found, Figure) else label, unit)

    def used(key: str, label: str, unit: str) -> float | None:
        return mean(key, label, unit, [total(getattr(usage, key) for usage in bill.usage.values()) for bill in bills])

    costs = [with_share(bill.costs(), bill.chances()[:, 0], raw(bill.terms.share)) for bill in bills]
    waits = [(values[:, 0], chances[:, 0]) for values, chances in map(wait_table, bills)]
    if priced.run.bounded:
        ceilings = [named(bill.ceiling(), f"Longest run of step {at}", "money") for at, bill in enumerate(bills, 1)]
        ceiling, how = (
            total(ceilings),
            "Every step, the dearest route, and all the votes, rounds and turns that the caps allow.",
        )
    else:
        ceiling, how = math.nan, "An agent needs a turn or spend cap, and an orchestrator a worker cap, to have one."
    run: RunResult = {
        "calls": used("calls", "Calls in a run", "number"),
        "input_tokens": used("input_tokens", "Input tokens of a run", "tokens"),
        "output_tokens": used("output_tokens", "Output tokens of a run", "tokens"),
        "cost": ledger.put("run.cost", priced.run.cost),
        "cost_p50": _put_percentile(ledger, "cost_p50", "Cost of a typical run", steps, costs, 0.5),
        "cost_p95": _put_percentile(ledger, "cost_p95", "Cost of a p95 run", steps, costs, 0.95),
        "cost_max": ledger.put(
            "run.cost_max", ceiling, "Ceiling of a run", "money" if priced.run.bounded else "ceiling", how
        ),
        "wait_seconds": mean("wait_seconds", "Mean wait", "seconds", [bill.wait for bill in bills]),
        "wait_p95_seconds": _put_percentile(ledger, "wait_p95_seconds", "Wait of a p95 run", steps, waits, 0.95),
        "summed_seconds": mean(
            "summed_seconds", "Summed time of the calls", "seconds", [bill.summed for bill in bills]
        ),
        "handoff_share": ledger.put("run.handoff_share", priced.money.handoff_share),
        "token_multiple": None,
    }
    one_call = named(task.prompt + task.answer_tokens + task.reasoning_tokens, "Tokens of a single call", "tokens")
    if raw(one_call):
        tokens = ledger.get("run.input_tokens", run["input_tokens"]) + ledger.get(
            "run.output_tokens", run["output_tokens"]
        )
        run["token_multiple"] = ledger.put(
            "run.token_multiple", tokens / one_call, "Times a single call's tokens", "number"
        )
    return run


def _put_percentile(
    ledger: Ledger, key: str, label: str, steps: list[PricedStep], tables: list[Table], level: float
) -> float | None:
    is_cost = key.startswith("cost")
    unit, note = "money" if is_cost else "seconds", f"The smallest that {level:.0%} of runs stay within."
    if len(steps) == 1 and not steps[0].step.states("share") and not np.isnan(tables[0][0]).any():
        figure = steps[0].bill.outcome(percentile_index(tables[0], level))[0 if is_cost else 1]
        return ledger.put(f"run.{key}", figure, label, unit, note)
    means = (
        named(step.bill.cost if is_cost else step.bill.wait, f"Mean of step {at}", unit)
        for at, step in enumerate(steps, 1)
    )
    note += " Every combination of the steps' outcomes is weighted by its chance."
    figure = derived(percentile(tables, level), label, unit, note, *means, *(step.step.share for step in steps))
    return ledger.put(f"run.{key}", figure, "" if isinstance(figure, Figure) else label, unit, note)


def _step(priced: PricedStep, flaw_share: Num, ledger: Ledger, key: str) -> StepResult:
    entry: StepResult = {"shape": priced.step.shape}
    if priced.bill.capped_share is not None:
        entry["capped_share"] = ledger.put(f"{key}.capped_share", priced.bill.capped_share, "Capped runs", "share")
    if check := priced.check:
        flagged = flaw_share * check.caught_share + (1 - flaw_share) * check.false_flagged_share
        entry["caught_share"] = ledger.put(f"{key}.caught_share", check.caught_share)
        entry["false_flagged_share"] = ledger.put(f"{key}.false_flagged_share", check.false_flagged_share)
        entry["flagged_share"] = ledger.put(f"{key}.flagged_share", flagged, "Tasks flagged", "share")
    if runs := getattr(priced.step, "runs", None):
        entry["measured_runs"] = len(runs.turns)
    return entry


def _rate_limits(comparison: Comparison, priced: Priced, ledger: Ledger) -> list[PeakLoad]:
    """What the peak asks of each model in a minute, beside its limits."""
    peak, steps = comparison.document.task.peak_per_minute, priced.run.steps
    entries: list[PeakLoad] = []
    for name in dict.fromkeys(name for step in steps for name in step.bill.usage):
        used = [step.bill.usage.get(name, Usage(0, 0, 0)) for step in steps]
        calls = over_steps(steps, (usage.calls for usage in used), "Calls in a run", "number")
        tokens = over_steps(
            steps, (usage.input_tokens + usage.output_tokens for usage in used), "Tokens of a run", "tokens"
        )
        model, key = comparison.document.models[name], f"rate_limits.{name}"
        requests = ledger.put(f"{key}.requests_per_minute", peak * calls, "Requests a minute at the peak", "number")
        tokens = ledger.put(f"{key}.tokens_per_minute", peak * tokens, "Tokens a minute at the peak", "number")
        limits = {"requests": raw(model.requests_per_minute), "tokens": raw(model.tokens_per_minute)}
        asked = {"requests": requests or 0, "tokens": tokens or 0}
        entries.append(
            {
                "model": name,
                "over": [kind for kind, limit in limits.items() if limit is not None and asked[kind] > limit],
                "requests_per_minute": requests,
                "requests_limit": limits["requests"],
                "tokens_per_minute": tokens,
                "tokens_limit": limits["tokens"],
            }
        )
    return entries
