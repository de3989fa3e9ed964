"""What has been measured since a decision, and the options priced with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from advisor.core.analysis.price_history import days_of, known_costs_now
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Path
from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.later_prices import DAYS_A_MONTH, models_on
from advisor.core.resolving.like import taken_keys
from advisor.core.resolving.resolve import fixed

RECENT_MONTHS = 3


@dataclass(frozen=True)
class Month:
    month: str  # such as 2027-01
    volume: float | None = None
    model_bill: float | None = None
    handoffs: float | None = None
    build_hours: float | None = None
    runs: Runs | None = None
    is_of_another_option: bool = False  # then only its volume is given

    @property
    def position(self) -> int:
        return int(self.month[:4]) * 12 + int(self.month[5:])

    @property
    def in_service(self) -> bool:
        """A month with build hours and nothing but a volume is still a month of building."""
        has_run = any(measure is not None for measure in (self.model_bill, self.handoffs, self.runs))
        return not self.is_of_another_option and (has_run or (self.volume is not None and not self.build_hours))


@dataclass(frozen=True)
class Measured:
    """What is now known, by the name of each change. None leaves the forecast as it was."""

    volume: float | None = None
    prices: Document | None = None
    log: Runs | None = None
    model_bill: float | None = None  # for one task
    handoffs: float | None = None  # a share
    build_hours: float | None = None


def agent_step(document: Document, chosen: str) -> Path | None:
    """Where a new log goes: the chosen option's first agent step."""
    for index, option in enumerate(document.options):
        if option.name == chosen and "agent" in option.shapes:
            return ("options", index, "steps", option.shapes.index("agent"))
    return None


def measured_in(months: Sequence[Month], forecast_volume: float, newest_log: Runs | None = None) -> Measured:
    """Rates are taken over the latest months that state them."""

    def recent(key: str, among: Sequence[Month]) -> list[Month]:
        return [month for month in among if getattr(month, key) is not None][-RECENT_MONTHS:]

    volumes = [month.volume or 0 for month in recent("volume", months)]
    volume = fmean(volumes) if volumes else None

    def per_task(key: str, among: Sequence[Month]) -> float | None:
        usual = forecast_volume if volume is None else volume
        tasks = sum(usual if month.volume is None else month.volume for month in recent(key, among))
        return sum(getattr(month, key) for month in recent(key, among)) / tasks if tasks else None

    logged = recent("runs", months)[-1:]
    since_the_log = [] if newest_log else [month for month in months if not logged or month.month >= logged[0].month]
    handoffs, hours = per_task("handoffs", months), [month.build_hours for month in months]
    return Measured(
        volume=volume,
        log=newest_log or (logged[0].runs if logged else None),
        model_bill=per_task("model_bill", since_the_log),
        handoffs=None if handoffs is None else min(handoffs, 1),
        build_hours=sum(filter(None, hours)) if any(each is not None for each in hours) else None,
    )


def repriced(
    saved: Comparison, chosen: int, measured: Measured, life: float, is_built: bool
) -> tuple[Comparison, dict[Path, Any]]:
    """The options with these measurements in place, and the values that were changed."""
    stated = measured.prices or saved.document
    document = fixed(stated)  # or a sunk build would make those that are like it free to build
    values: dict[Path, Any] = {("task", "life_months"): life}
    for position, cost in known_costs_now(saved.document, document).items():
        document = with_value(document, ("options", position, "run_cost"), cost)
        if not stated.options[position].piloted:
            values["options", position, "run_cost"] = cost
    if measured.volume is not None:
        values["task", "per_month"] = measured.volume

    def priced() -> Comparison:
        changed = document
        for path, value in values.items():
            changed = with_value(changed, path, value)
        return Comparison.of(changed)

    def scale_rivals(key: str, overrun: float, most: float) -> None:
        """What we got wrong about the chosen option, we most likely got wrong about a rival that we only guessed."""
        for index, rival in enumerate(stated.options):
            if rival.reference:
                continue
            is_guessed = rival.origin(key).kind in ("guess", "taken") or key in taken_keys(rival)
            if overrun > 1 and index != chosen and is_guessed:
                values["options", index, key] = min(getattr(document.options[index], key) * overrun, most)

    if chosen == BY_HAND:
        return priced(), values
    option = document.options[chosen]
    if measured.log and (step := agent_step(document, option.name)):
        values[(*step, "runs")] = measured.log
        document = with_value(document, ("options", chosen, "run_cost"), None)  # the log is the newer measure
        values.pop(("options", chosen, "run_cost"), None)
    spent = measured.build_hours or 0
    values["options", chosen, "build_hours"] = 0 if is_built else max(option.build_hours - spent, 0)
    scale_rivals("build_hours", spent / option.build_hours if option.build_hours else 1, 1e6)
    if measured.handoffs is not None:
        forecast = saved.options[chosen].money.handoff_share
        scale_rivals("handoff_share", measured.handoffs / forecast if forecast > 0 else 1, 1)
        # Caps, checks and fallbacks move tasks too, so find the option's own share that gives the measured total.
        # The total is a straight line in it.
        own = ("options", chosen, "handoff_share")
        ends = []
        for share in (0, 1):
            values[own] = share
            ends.append(priced().options[chosen].money.handoff_share)
        values[own] = (measured.handoffs - ends[0]) / (ends[1] - ends[0]) if ends[1] > ends[0] else 1
    now = priced()
    if measured.model_bill is not None:
        now = Comparison.of(now.document, {chosen: now.options[chosen].run.costing(measured.model_bill)})
    return now, values


def so_far(as_saved: Document, chosen_name: str, months: Sequence[Month]) -> list[dict[str, Any]]:
    """Each month's real cost and saving, and the net saving up to it. The forecast fills in what wasn't measured."""
    saved, task, rows = Comparison.of(as_saved), as_saved.task, []
    chosen = next((at for at, option in enumerate(as_saved.options) if option.name == chosen_name), None)
    if chosen is None or known(saved.options[chosen].money.total) is None:
        return []
    months = [month for month in months if not month.is_of_another_option]
    has_hours = any(month.build_hours is not None for month in months)
    net, served = 0.0 if has_hours else -saved.options[chosen].money.build, 0
    for month in sorted(months, key=lambda month: month.month):
        row: dict[str, Any] = {"month": month.month, "total": None, "saving": None}
        if month.in_service:
            total, before = _month_in_service(saved, chosen, month)
            row |= {"total": float(total), "saving": known(before - total)}
            served += 1
        net += (row["saving"] or 0) - (month.build_hours or 0) * task.builder_rate
        rows.append(row | {"served": served, "net": float(net)})
    return rows


def _month_in_service(saved: Comparison, chosen: int, month: Month) -> tuple[float, float]:
    """What it cost, and what the baseline would have. A forecast is at the prices frozen for that month."""
    days, document = days_of(month.month), saved.document
    then, length = with_value(document, ("models",), models_on(document.models, days[0])), len(days) / DAYS_A_MONTH
    measured = replace(measured_in([month], document.task.per_month), prices=then)
    money = repriced(saved, chosen, measured, length, True)[0].options[chosen].money
    unchanged = repriced(saved, BY_HAND, Measured(measured.volume, then), length, True)[0]
    total = money.total if month.model_bill is None else money.total - money.model + month.model_bill
    return total, unchanged.monthly(saved.baseline)
