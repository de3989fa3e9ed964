"""What each month really came to. A gap, or a figure left blank, is filled in at the measured rates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from advisor.core.analysis.actuals import Measured, measured_at, tasks_in
from advisor.core.analysis.course import Course, Month, month_at
from advisor.core.analysis.price_history import days_of
from advisor.core.analysis.repricing import repriced, volume_in
from advisor.core.figure import known
from advisor.core.pricing import months as calendar
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.money import Money


@dataclass(frozen=True)
class RealMonth:
    month: str
    k: int  # its number in the calendar. 0 or less before the start
    is_live: bool
    is_filled_in: bool  # nothing was entered for it
    cost: float | None  # None until it is live
    cash: float  # with what the old way still costs, as in the calendar
    hours_freed: float
    saving: float
    net: float = 0  # the savings so far, less the build


def so_far(course: Course) -> list[RealMonth]:
    """From the first month that was entered, or live, to the last that was entered."""
    saved, chosen = course.saved, course.chosen
    entered = {month.position: month for month in course.months if not month.is_of_another_option}
    if not entered or chosen == BY_HAND:
        return []
    if any(known(saved.monthly(position)) is None for position in (chosen, saved.baseline)):
        return []
    rates = measured_at(course, saved.document, to_saving=True)
    logs = {position: month.runs for position, month in entered.items() if month.runs}

    @cache
    def priced(handoffs: float | None, log_of: int | None) -> Comparison:
        own = replace(rates, handoffs=handoffs)
        if log_of is not None:
            own = replace(own, log=logs[log_of], model_bill=None)
        return repriced(course, own, volume_in(course, own, course.start))[0]

    rows, savings, hours = [], 0.0, 0.0
    for position in range(min(*entered, course.went_live or max(entered)), max(entered) + 1):
        month = entered.get(position) or Month(month_at(position))
        row = (_live if course.is_in_service(month) else _building)(course, month, rates, priced)
        savings, hours = savings + row.saving, hours + (month.build_hours or 0)
        build = _hours_counted(course, hours, row.is_live) * saved.document.task.builder_rate
        rows.append(replace(row, is_filled_in=position not in entered, net=float(savings - build)))
    return rows


def _hours_counted(course: Course, spent: float, is_live: bool) -> float:
    """Hours that nobody entered were still spent: the plan stands, unless a finished build's own are known."""
    option = course.saved.options[course.chosen].option
    is_known = course.is_built and course.hours_spent
    return spent if is_known or not is_live or option.running else max(spent, option.build_hours)


Pricing = Callable[[float | None, int | None], Comparison]  # at a share of hand-offs, and with a month's own log


def _building(course: Course, month: Month, rates: Measured, priced: Pricing) -> RealMonth:
    """Its bills are for tests, and it saves nothing yet."""
    k, paid = month.position - course.start + 1, (month.model_bill or 0) + (month.fees or 0)
    old_way = float(course.saved.flow(course.chosen).month(max(k, 1), "cash").baseline)
    return RealMonth(month.month, k, False, False, None, paid + old_way, 0, -paid)


def _live(course: Course, month: Month, rates: Measured, priced: Pricing) -> RealMonth:
    assert course.went_live is not None
    usual = course.saved.document.task.per_month if rates.volume is None else rates.volume
    tasks = tasks_in(course, month, usual)
    handoffs = min(month.handoffs / tasks, 1) if month.handoffs is not None and tasks else rates.handoffs
    planned = priced(handoffs, month.position if month.runs else None).flow(course.chosen)
    flow = CashFlow(
        replace(planned.horizon, per_month=tasks / (course.share_in(month.position) or 1)),
        _at_the_prices_of(month, planned.money),
        planned.baseline and _at_the_prices_of(month, planned.baseline),
        max(course.went_live - course.start, 0),
        planned.rollout_months,
    )
    k = month.position - course.start + 1
    cost, cash, hours = (flow.month(max(k, 1), part) for part in ("cost", "cash", "hours"))
    own = calendar.Month(
        calendar.Stint(flow.horizon, flow.money.way, flow.build_months, flow.rollout_months), max(k, 1)
    )
    billed = [(month.model_bill, own.model), (month.fees, own.fees)]
    more = sum(real - forecast for real, forecast in billed if real is not None)
    amounts = (cost.own + more, cash.own + more, hours.baseline - hours.own, cost.baseline - cost.own - more)
    return RealMonth(month.month, k, True, False, *map(float, amounts))


def _at_the_prices_of(month: Month, money: Money) -> Money:
    """Those that the record froze for its days."""
    way = money.way
    if not way.later:
        return money
    costs = [
        next((change.cost for change in reversed(way.later) if change.day <= day), way.run_cost)
        for day in days_of(month.month)
    ]
    return replace(money, way=replace(way, run_cost=fmean(costs), later=()))
