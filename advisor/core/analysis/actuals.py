"""What has been measured since a decision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from advisor.core.analysis.course import Course, Month
from advisor.core.analysis.price_history import PriceHistory, days_of
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Path
from advisor.core.pricing.comparison import BY_HAND

RECENT_MONTHS = 3
ENOUGH_OF_A_MONTH = 0.5  # for partial months to measure a rate alone


class Invoiced(NamedTuple):
    """A month's fees, and what the quote comes to for the same tasks."""

    real: float
    quoted: float


@dataclass(frozen=True)
class Measured:
    """What is now known, by the name of each change. None leaves the forecast as it was."""

    volume: float | None = None  # without its growth or rollout, so that it stands in for the task's `per_month`
    prices: Document | None = None
    log: Runs | None = None
    model_bill: float | None = None  # for one task
    handoffs: float | None = None  # a share
    build_hours: float | None = None
    fees: Invoiced | None = None


def agent_step(document: Document, chosen: str) -> Path | None:
    """Where a new log goes: the chosen option's first agent step."""
    for index, option in enumerate(document.options):
        if option.name == chosen and "agent" in option.shapes:
            return ("options", index, "steps", option.shapes.index("agent"))
    return None


def measured_in(course: Course, newest_log: Runs | None = None) -> Measured:
    """Rates are taken over the tasks of the latest live months that state them."""
    counted = [month for month in course.months if month.counts_as != "left_out"]
    live = [month for month in counted if course.is_in_service(month)]
    volume = _volume(course, live if course.progress.has_a_calendar else counted)
    usual = course.saved.document.task.per_month if volume is None else volume

    def per_task(key: str, among: Sequence[Month]) -> float | None:
        recent = _recent(key, among)
        tasks = sum(tasks_in(course, month, usual) for month in recent)
        is_too_few = all(month.counts_as == "partial" for month in recent) and tasks < ENOUGH_OF_A_MONTH * usual
        return sum(getattr(month, key) for month in recent) / tasks if tasks and not is_too_few else None

    logged = [month for month in counted if month.runs is not None][-1:]
    since_the_log = [] if newest_log else [month for month in live if not logged or month.month >= logged[0].month]
    handoffs = per_task("handoffs", live)
    measured = Measured(
        volume=volume,
        log=newest_log or (logged[0].runs if logged else None),
        model_bill=per_task("model_bill", since_the_log),
        handoffs=None if handoffs is None else min(handoffs, 1),
        build_hours=course.hours_spent,
    )
    return replace(measured, fees=_invoiced(course, _whole(_recent("fees", live)), usual, measured.handoffs))


def measured_at(course: Course, now: Document, newest_log: Runs | None = None, to_saving: bool = False) -> Measured:
    """With each bill carried from its own month's prices to those of `now`, or back to the record's."""
    if course.chosen != BY_HAND:
        history = PriceHistory(course.saved.document, now, course.saved.options[course.chosen].option)
        carried = [
            replace(month, model_bill=history.carried(month.model_bill, days_of(month.month), to_saving))
            if month.model_bill
            else month
            for month in course.months
        ]
        course = replace(course, months=carried)
    return measured_in(course, newest_log)


def tasks_in(course: Course, month: Month, volume: float) -> float:
    """As entered, or else what that volume comes to in that month."""
    return volume * course.share_in(month.position) if month.volume is None else month.volume


def _whole(months: Sequence[Month]) -> list[Month]:
    return [month for month in months if month.counts_as == "whole"]


def _recent(key: str, months: Sequence[Month]) -> list[Month]:
    """A partial month adds its tasks, and pushes no whole month out."""
    stating = [month for month in months if getattr(month, key) is not None]
    whole = _whole(stating)
    since = whole[-RECENT_MONTHS].month if len(whole) >= RECENT_MONTHS else ""
    return [month for month in stating if month.month >= since and (month in whole or month.volume is not None)]


def _volume(course: Course, months: Sequence[Month]) -> float | None:
    recent = _whole(_recent("volume", months))
    expected = sum(course.share_in(month.position) for month in recent)
    return sum(month.volume or 0 for month in recent) / expected if expected else None


def _invoiced(course: Course, months: Sequence[Month], volume: float, handoffs: float | None) -> Invoiced | None:
    if not months or course.chosen == BY_HAND:
        return None
    real, fees = fmean(month.fees or 0 for month in months), course.saved.flow(course.chosen).money.way.fees
    if fees is None:
        return Invoiced(real, 0)
    dues = []
    for month in months:
        tasks = tasks_in(course, month, volume)
        handed = handoffs if month.handoffs is None or not tasks else min(month.handoffs / tasks, 1)
        charged = fees if handed is None else replace(fees, finished_share=1 - handed)
        dues.append(float(charged.due(tasks, growth=course.grown_by(month.position))))
    # What falls short of a yearly commitment may be billed each month, or only when the year ends.
    return Invoiced(real, min(max(real, fmean(dues)), max(fmean(dues), fees.minimum_per_year / 12)))
