"""Today and each priced option, as their parts of the result. Every number is also kept as a Figure, under its key."""

import math
from typing import Any

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY, Task
from advisor.core.figure import Num, derived, known, named, raw
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced
from advisor.core.pricing.later_prices import changes_within_life, mean_over_life
from advisor.core.pricing.money import saving, worth_of_a_result
from advisor.core.pricing.run import is_paid_for_today
from advisor.core.pricing.ties import best_among
from advisor.core.report.batches import outdated_result
from advisor.core.report.board import with_their_rows
from advisor.core.report.calendar import calendar_result
from advisor.core.report.ledger import Figures, Ledger
from advisor.core.report.pilot import measured_result
from advisor.core.report.result import (
    Baseline,
    Calendar,
    CloseCall,
    ExtraPayback,
    Findings,
    Like,
    Monthly,
    OptionResult,
    TodayResult,
)
from advisor.core.report.run_result import peak_loads, run_result, step_result
from advisor.core.resolving.like import hours_ratio, taken_keys


def today_result(comparison: Comparison, figures: Figures) -> TodayResult:
    ledger, today, note = Ledger(figures, TODAY), comparison.today, "Nobody does the task today."
    label = "Value forgone by not building it" if comparison.document.task.is_new else "Lifetime cost by hand"
    return {
        "monthly": ledger.put("monthly", today.total) or 0.0,
        "lifetime": ledger.put("lifetime", comparison.flow(BY_HAND).lifetime, label) or 0.0,
        "gain": ledger.put("gain", _gain(comparison, BY_HAND)),
        "hours": ledger.put("hours", today.hours, unit="hours", note=note) or 0.0,
        "errors": ledger.put("errors", today.errors, "", note=note) or 0.0,
        "kind": "nothing" if comparison.document.task.is_new else "by_hand",
    }


def with_calendars(findings: Findings, comparison: Comparison, figures: Figures) -> Findings:
    """For today and each candidate. A chart's length rests on the paybacks, so these come after those."""

    def calendar_of(position: int) -> Calendar | None:
        owner = TODAY if position == BY_HAND else str(InputPath.option(comparison.name(position)))
        return calendar_result(comparison.flow(position), Ledger(figures, owner), findings["horizon_months"])

    options: list[OptionResult] = [
        entry if entry["reference"] else {**entry, "calendar": calendar_of(position)}
        for position, entry in enumerate(findings["options"])
    ]
    return {**findings, "today": {**findings["today"], "calendar": calendar_of(BY_HAND)}, "options": options}


def _gain(comparison: Comparison, position: int) -> Num:
    theirs = named(comparison.flow(comparison.baseline).lifetime, "Lifetime cost of the baseline", "money")
    return saving(theirs, comparison.flow(position).lifetime, "Gain over the life")


def cost_per_good_result(task: Task, flow: CashFlow) -> Num:
    """All that is spent over the life, the build too, for each good result. NaN when there is none. Not for draws."""
    label = "Cost of a good result"
    good_results = named(flow.over_the_life(lambda money: money.good_share), "Good results over the life", "tasks")
    if not raw(good_results) > 0:
        return derived(math.nan, label, "money", "It gives no good result.", flow.money.good_share)
    lost = 0
    if task.is_new:
        failed = flow.over_the_life(lambda money: 1 - money.good_share)
        lost = named(failed * worth_of_a_result(task), "Value not earned over the life", "money")
    return named((flow.lifetime - lost) / good_results, label, "money")


def baseline_result(comparison: Comparison) -> Baseline:
    position = comparison.baseline
    return {
        "name": comparison.name(position),
        "monthly": known(comparison.monthly(position)),
        "lifetime": known(comparison.cost(position).lifetime),
    }


def close_call(comparison: Comparison) -> CloseCall | None:
    """None unless the margin picked another option than the lowest lifetime cost would."""
    field = [BY_HAND, *comparison.field]
    lowest = field[best_among([comparison.cost(position) for position in field])]
    if lowest == comparison.best:
        return None
    theirs, ours = comparison.cost(lowest), comparison.cost(comparison.best)
    return {
        "lowest": comparison.name(lowest),
        "forgone": float(ours.lifetime - theirs.lifetime),
        "build_avoided": float(theirs.build - ours.build),
    }


def option_result(comparison: Comparison, priced: Priced, figures: Figures, gains: list[float]) -> OptionResult:
    """`gains` are those of a pipeline's steps."""
    document, option, money = comparison.document, priced.option, priced.money
    position = next(at for at, other in enumerate(document.options) if other.name == option.name)
    task, role = document.task, comparison.roles[position]
    ledger = Ledger(figures, str(InputPath.option(option.name)))
    saved = saving(_monthly_of(comparison, comparison.baseline), money.total)
    freed = saving(comparison.hours(comparison.baseline), money.hours, "Hours freed a month", "hours")
    entry: OptionResult = {
        "name": option.name,
        "id": option.lasting_id,
        "excluded": [cause for cause, holds in priced.run.excluded.items() if holds],
        "build": ledger.put("build", money.build) or 0.0,
        "saving": ledger.put("saving", saved),
        "payback_months": ledger.put("payback_months", _payback(priced, saved)),
        "lifetime": ledger.put("lifetime", priced.flow.lifetime),
        "gain": ledger.put("gain", _gain(comparison, position)),
        "extra_payback": _extra_payback(comparison, priced, ledger),
        "run": run_result(document, priced, ledger),
        "monthly": _monthly(comparison, priced, ledger),
        "steps": [
            step_result(step, task.flaw_share, ledger, f"steps.{at}") for at, step in enumerate(priced.run.steps)
        ],
        "rate_limits": peak_loads(comparison, priced, ledger),
        "shapes": option.shapes,
        "quote": option.is_quote,
        "ruled_out": document.rules_out(option),
        "confirmed": role.confirmed,
        "bounded": priced.run.bounded,
        "reference": role.reference,
        "running": option.running,
        "in_field": position in comparison.field,
        "unconfirmed": list(role.unconfirmed),
        "like": _like(comparison, position, ledger),
        "hours_freed": ledger.put("hours_freed", freed),
        "good_share": ledger.put("good_share", money.good_share),
        "cost_per_good_result": ledger.put("cost_per_good_result", cost_per_good_result(task, priced.flow)),
    }
    if base := document.changed_by_the_lever_of(option):
        name: Any = option.lever
        entry["lever"] = {"name": name, "of": base.name, "of_what_runs": is_paid_for_today(document, option)}
    if changes := changes_within_life(task.life_months, priced.run.cost, priced.run.later):
        mean = mean_over_life(priced.run.cost, priced.run.later, task.life_months)
        entry["run"]["cost_over_life"] = ledger.put("run.cost_over_life", mean)
        entry["price_changes"] = [
            {"day": change.day, "cost": ledger.put(f"price_changes.{at}.cost", change.cost)}
            for at, change in enumerate(changes)
        ]
    if option.is_pipeline:
        entry["steps"] = with_their_rows(comparison, priced, entry["steps"], gains, ledger)
    if option.measured:
        entry["measured"] = measured_result(option)
    if option.outdated:
        entry["outdated"] = outdated_result(option)
    if task.is_new:
        worth = named(comparison.backdrop.today.lifetime, "Worth of every task over the life", "money")
        earned = worth - priced.flow.lifetime
        entry["lifetime_earned"] = ledger.put("lifetime_earned", earned, "Earned over its life, after costs and build")
    return entry


def _payback(priced: Priced, saved: Num) -> Num:
    if math.isnan(raw(saved)):  # its own, or that of what runs today
        return derived(math.nan, "Payback", "months", "A model has no price.", priced.money.build, saved)
    return priced.flow.worked_payback("Payback")


def _monthly_of(comparison: Comparison, position: int) -> Num:
    monthly = comparison.monthly(position)
    return monthly if position == BY_HAND else named(monthly, f"A month of {comparison.name(position)}", "money")


def _monthly(comparison: Comparison, priced: Priced, ledger: Ledger) -> Monthly:
    money = priced.money
    monthly: Monthly = {
        "model": ledger.put("monthly.model", money.model),
        "people": ledger.put("monthly.people", money.people),
        "errors": ledger.put("monthly.errors", money.errors),
        "fees": ledger.put("monthly.fees", money.fees),
        "upkeep": ledger.put("monthly.upkeep", money.upkeep),
        "lost": ledger.put("monthly.lost", money.lost, note="It counts only where nobody does the task today."),
        "unused": ledger.put("monthly.unused", money.unused, note="All the freed time counts as money."),
        "total": ledger.put("monthly.total", money.total),
        "cash": ledger.put("monthly.cash", money.cash),
        "hours": ledger.put("monthly.hours", money.hours),
    }
    if comparison.document.task.is_new:
        monthly["earned"] = ledger.put("monthly.earned", comparison.today.total - money.lost, "Value earned a month")
        net = comparison.today.total - money.total
        monthly["net_earned"] = ledger.put("monthly.net_earned", net, "Earned a month, after its costs")
    return monthly


def _like(comparison: Comparison, position: int, ledger: Ledger) -> Like | None:
    option = comparison.options[position].option
    lender = comparison.document.lender_of(option)
    if lender is None:
        return None
    values = {key: getattr(option, key) for key in taken_keys(option)}
    return {
        "name": lender.name,
        "ratio": hours_ratio(option, lender),
        "taken": {
            key: None if value is None else ledger.put(f"like.taken.{key}", value) for key, value in values.items()
        },
    }


def _extra_payback(comparison: Comparison, priced: Priced, ledger: Ledger) -> ExtraPayback:
    """Against the best of today and the options in the field that are cheaper to build."""
    build = priced.money.build
    rival = comparison.best_of(at for at in comparison.field if comparison.cost(at).build < raw(build))
    months = priced.flow.worked_payback("Time to repay the extra build", comparison.flow(rival))
    return {"against": comparison.name(rival), "months": ledger.put("extra_payback.months", months)}
