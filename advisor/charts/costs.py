"""The two main charts. They need only a result, so that a record draws them from what it stored."""

import datetime

from advisor.charts.chart import Chart
from advisor.charts.monthly import monthly_chart
from advisor.charts.payback import payback_chart
from advisor.core.report.result import Result


def main_charts(result: Result, focus: str | None = None, start: datetime.date | None = None) -> list[Chart]:
    """`focus` is the option to stress: unless given, the winner. While there is no winner, none is stressed.

    `start` is a day in the calendar's first month: unless given, today.
    """
    focus = focus or result["headline"]["winner"]
    return [monthly_chart(result, focus), payback_chart(result, focus, start or datetime.date.today())]
