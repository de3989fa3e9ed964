"""The most that a month of a record's choice can cost in cash, and a real month that cost more."""

from advisor.core.analysis.actuals import RECENT_MONTHS
from advisor.core.analysis.course import Course
from advisor.core.display import money
from advisor.core.document.schema import Option
from advisor.core.pricing.fees import Fees
from advisor.core.report.result import OptionResult


def cash_at_ceiling(entry: OptionResult, option: Option, per_month: float, grown: float = 1) -> float | None:
    """Every run costs its most, and earns its fee. None when it has no ceiling."""
    if (a_run := entry["run"]["cost_max"]) is None:
        return None
    fees = Fees.of(option, finished_share=1)
    most_fees = max(fees.due(per_month * grown, growth=grown), fees.minimum_per_year / 12)
    return float((entry["run"].get("month_at_ceiling") or a_run * per_month) * grown + most_fees)


def above_the_ceiling(course: Course, entry: OptionResult, accepted_by: str) -> list[str]:
    """The latest such month of the last few, in words. The ceiling grows with the calendar's volume."""
    task, option = course.saved.document.task, course.saved.options[course.chosen].option
    billed = [month for month in course.months if month.counts_as != "left_out" and (month.model_bill or month.fees)]
    for month in reversed(billed[-RECENT_MONTHS:]):
        ceiling = cash_at_ceiling(entry, option, task.per_month, course.grown_by(month.position))
        cash = (month.model_bill or 0) + (month.fees or 0)
        if ceiling is not None and round(cash, 2) > round(ceiling, 2):
            real, most = money(cash, task.currency), money(ceiling, task.currency)
            return [
                f"In {month.month} it spent {real} in cash, above the ceiling of {most} that {accepted_by} accepted."
            ]
    return []
