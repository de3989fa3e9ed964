"""What the portfolio sums up of one record. Forecasts are as they were stored, under any method."""

import json
from collections.abc import Iterable
from typing import Any

from advisor.core.analysis.actuals import Measured, measured_in
from advisor.core.analysis.course import Course
from advisor.core.analysis.recheck.shock import at_times_the_price
from advisor.core.analysis.repricing import repriced, volume_in
from advisor.core.document.schema import TODAY, Path
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced
from advisor.core.report.reading import baseline
from advisor.core.resolving.evidence import OVERRUNS
from advisor.records.ceiling import cash_at_ceiling
from advisor.records.data import RevisionData

OWN_PRICES, TOOLS = "Own prices", "Tools"
_ACTUAL_COLUMNS = (
    *("actual_cash", "actual_hours_freed", "actual_handoffs", "grown_cash", "grown_hours_freed"),
    *("build_overrun", "estimated_handoffs"),
)


def forecast_columns(data: RevisionData) -> dict[str, Any]:
    """By the names of a record's columns."""
    entry = data.entry
    monthly: Any = entry["monthly"] if entry else {"model": 0, "fees": 0}
    is_priced = monthly["model"] is not None and monthly["fees"] is not None
    return {
        "cash": monthly["model"] + monthly["fees"] if is_priced else None,
        "model_bill": monthly["model"],
        "model_shares": json.dumps(_model_shares(data), sort_keys=True),
        "hours_freed": _hours_freed(data),
        "handoffs": entry["run"]["handoff_share"] if entry else None,
        "ceiling": month_at_ceiling(data),
        "has_no_ceiling": bool(entry and not entry["bounded"]),
        "accepted_by": data.cost_accepted_by,
        "owner": data.waits_for.owner if data.waits_for else ", ".join(data.deciders)[:200],
        "waits_for_a_pilot": data.waits_for is not None,
    }


def month_at_ceiling(data: RevisionData) -> float | None:
    """The cash of a month in which every run cost its most and earned its fee, at the forecast volume."""
    if (entry := data.entry) is None:
        return 0
    if entry["monthly"]["fees"] is None:
        return None
    option = next(option for option in data.as_saved().options if option.name == data.chosen)
    return cash_at_ceiling(entry, option, data.results["per_month"])


def _hours_freed(data: RevisionData) -> float | None:
    """None under the first method, which stored no hours."""
    if data.entry:
        return data.entry.get("hours_freed")
    running = next(
        (entry for entry in data.results["options"] if entry["name"] == baseline(data.results)["name"]), None
    )
    return (running["monthly"]["hours"] or 0) - data.results["today"]["hours"] if running else 0


def model_label(name: str, model: dict[str, Any]) -> str:
    """As provider/model. `model` is from a revision's prices."""
    return str(model.get("catalogue") or f"{OWN_PRICES}/{name}")


def _model_shares(data: RevisionData) -> dict[str, float]:
    """Of its model bill. Each model's share is what a run would cost if all the others were free."""
    if data.entry is None or not data.entry["steps"]:
        return {}
    comparison, position = _as_saved(data)
    used = sorted(comparison.options[position].option.models_used)

    def cost_of(only: str | None) -> float:
        free = at_times_the_price(comparison, {name: 0 for name in used if name != only})
        return known(free.options[position].run.metered_cost) or 0

    tools = cost_of(None)
    shares = {f"{TOOLS}/{TOOLS}": tools} if tools or not used else {}
    for name in used:
        label = model_label(name, data.prices.get(name, {}))
        shares[label] = shares.get(label, 0) + max(cost_of(name) - tools, 0)
    whole = sum(shares.values())
    return {label: round(cost / whole if whole else 1 / len(shares), 4) for label, cost in shares.items()}


def _as_saved(data: RevisionData) -> tuple[Comparison, int]:
    comparison = Comparison.of(data.as_saved())
    names = [option.name for option in comparison.document.options]
    return comparison, BY_HAND if data.chosen == TODAY else names.index(data.chosen)


def actual_columns(
    data: RevisionData, course: Course, accepted: Iterable[RevisionData] = ()
) -> dict[str, float | None]:
    """What really came of it, by the names of a record's columns. Each is None until what it needs is measured.

    `accepted` are the record's accepted revisions, oldest first. The first with this choice holds the team's estimates.
    """
    found: dict[str, float | None] = dict.fromkeys(_ACTUAL_COLUMNS)
    if data.entry is None or not any(map(course.is_in_service, course.months)):
        return found
    measured, chosen, latest = measured_in(course), course.chosen, course.start + course.elapsed - 1
    now = repriced(course, measured, volume_in(course, measured, latest))[0]
    run, money = now.options[chosen].run, now.options[chosen].money
    if measured.model_bill is not None or measured.log or measured.fees:
        found["actual_cash"] = known(run.cost * now.document.task.per_month + money.fees)
    if measured.handoffs is not None:
        found["actual_handoffs"] = measured.handoffs
        found["actual_hours_freed"] = known(now.hours(now.baseline) - money.hours)
        if now.options[chosen].option.is_quote:
            found["actual_cash"] = known(money.cash)  # its fees follow from the tasks that it finished
    if course.grown_by(latest) != 1:
        then = repriced(course, Measured(), volume_in(course, Measured(), latest))[0]
        found["grown_cash"] = known(then.options[chosen].money.cash)
        found["grown_hours_freed"] = known(then.hours(then.baseline) - then.hours(chosen))
    if course.is_built:  # until then, it adds nothing to the track record
        estimated = _as_estimated(next((first for first in accepted if first.chosen_id == data.chosen_id), data))
        if measured.handoffs is not None:
            found["estimated_handoffs"] = known(estimated.money.handoff_share)
        if measured.build_hours and estimated.option.build_hours and not estimated.option.running:
            found["build_overrun"] = measured.build_hours / estimated.option.build_hours
    return found


def _as_estimated(data: RevisionData) -> Priced:
    """The choice without the track record, which would otherwise feed on itself."""
    saved, chosen = _as_saved(data)
    scaled = [position for position, option in enumerate(saved.document.options) if option.has_overruns]
    unscaled: dict[Path, float] = {("options", position, key): 1.0 for position in scaled for key in OVERRUNS.values()}
    return saved.with_values(unscaled).options[chosen]
