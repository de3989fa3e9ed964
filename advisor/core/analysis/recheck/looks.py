"""Why a decision that holds may need a look all the same."""

import math

import numpy as np

from advisor.core.analysis.actuals import Measured
from advisor.core.analysis.recheck.standing import CLOSE, Standing
from advisor.core.analysis.so_far import so_far
from advisor.core.display import money, percent, show
from advisor.core.pricing.comparison import BY_HAND

FAR_OFF = 2  # times the forecast


def reasons_to_look(standing: Standing) -> list[str]:
    """A decision can hold against its rivals, and still be far from what was promised."""
    if standing.chosen == BY_HAND:
        return []
    forecast, now = standing.saved.options[standing.chosen].money, standing.now.options[standing.chosen].money
    measured, currency, reasons = standing.measured, standing.now.document.task.currency, []
    is_new = standing.now.document.task.is_new
    if standing.saved.backdrop.horizon.grows:  # it is held against the calendar's month
        forecast = standing.priced_with(Measured()).options[standing.chosen].money
    of_its_cash = (measured.volume, measured.model_bill, measured.log, measured.fees)
    is_cash_measured = any(measure is not None for measure in of_its_cash)
    if is_cash_measured and now.cash > FAR_OFF * forecast.cash * (1 + CLOSE):
        actual, expected = money(now.cash, currency), money(forecast.cash, currency)
        reasons.append(f"It spends {actual} a month in cash, more than twice the forecast of {expected}.")
    if measured.handoffs is not None and measured.handoffs > FAR_OFF * forecast.handoff_share * (1 + CLOSE):
        actual, expected = percent(measured.handoffs), percent(forecast.handoff_share)
        does = f"leaves {actual} of tasks unfinished" if is_new else f"hands off {actual} of tasks"
        if standing.now.options[standing.chosen].option.is_pipeline:
            does = f"interrupts someone on {actual} of tasks"
        reasons.append(f"It {does}, more than twice the forecast of {expected}.")
    return _not_said_to_be_live(standing) + _cannot_repay(standing) + reasons + outside_the_pilot(standing)


def outside_the_pilot(standing: Standing) -> list[str]:
    """Real hand-offs that a pilot's luck can't explain mean that its cases were unlike the real ones."""
    actual, results = standing.measured.handoffs, standing.results
    entry = None if standing.chosen == BY_HAND else results["options"][standing.chosen]
    if actual is None or entry is None or "measured" not in entry or "pilot" not in results:
        return []
    for option in results["pilot"]["options"]:
        interval = option.get("handed_range") if option["name"] == entry["measured"]["name"] else None
        if interval and not interval[0] <= actual <= interval[1]:
            return [
                f"Its hand-offs of {percent(actual)} are outside the interval of its pilot of {option['cases']:,} "
                f"cases, {percent(interval[0], 2)} to {percent(interval[1], 2)}. Those may be unlike the real work."
            ]
    return []


def _not_said_to_be_live(standing: Standing) -> list[str]:
    course = standing.course
    own = [month for month in course.months if not month.is_of_another_option and month.counts_as != "left_out"]
    with_tasks = [month.month for month in own if month.volume or month.handoffs]
    if course.is_live or not with_tasks or not course.progress.has_a_calendar:
        return []
    return [f"It took tasks in {with_tasks[0]}, but nobody has said that it went live, so they don't count yet."]


def _cannot_repay(standing: Standing) -> list[str]:
    """Its build is sunk, so going on can be right though the case that was signed has failed."""
    course, task = standing.course, standing.saved.document.task
    promised = standing.results["options"][standing.chosen]["payback_months"]
    if course.needs_no_launch or not course.progress.has_a_calendar or promised is None or promised > task.life_months:
        return []
    if not (real := so_far(course)):
        return []
    flow, left = standing.now.flow(standing.chosen), max(standing.months_left, 0)
    at_the_end = real[-1].net - (0 if real[-1].is_live else flow.money.build)
    if count := math.ceil(left):
        at_the_end += float(flow.savings(count)[:, 0] @ np.minimum(left - np.arange(count), 1))
    if not at_the_end < 0:
        return []
    life, short = show(task.life_months, "months"), money(-at_the_end, task.currency)
    return [f"At this rate it can't repay its build within its life of {life}: it ends {short} behind."]
