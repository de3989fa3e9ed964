"""One record's months as the portfolio adds them up: those of its calendar, and the real ones beside them."""

from itertools import pairwise
from typing import Any

from advisor.core.analysis.course import Course, month_at, position_of
from advisor.core.analysis.so_far import so_far
from advisor.core.pricing.months import Horizon
from advisor.records.chain_saving import Gained
from advisor.records.data import RevisionData

Forecast = list[tuple[float, float]]  # each month's cash and hours freed. The last goes on for good


def forecast_months(data: RevisionData, flat: tuple[float | None, float | None], earlier: Gained) -> Forecast:
    """`flat` is its month of cash and hours, which is all that a revision without a calendar has."""
    stored: Any = data.entry or data.results["today"]
    if not (calendar := stored.get("calendar")):
        return [(flat[0] or 0, (flat[1] or 0) + earlier.hours)]
    earlier_hours = [0.0] * len(calendar["cash"])
    if earlier.hours:
        horizon = Horizon.of(data.as_saved().task)
        earlier_hours = [earlier.hours * float(horizon.grown_by(k + 1)) for k in range(len(earlier_hours))]
    months = zip(calendar["cash"], calendar["hours_freed"], earlier_hours, strict=True)
    return [(cash, hours + more) for cash, hours, more in months]


def steps_of(forecast: Forecast, start: str) -> list[dict[str, Any]]:
    """Each month that differs from the one before, and by how much. A steady record has only one or two."""
    return [
        {"month": month_at(position), "cash": after[0] - before[0], "hours_freed": after[1] - before[1]}
        for position, (before, after) in enumerate(pairwise([(0.0, 0.0), *forecast]), position_of(start))
        if after != before
    ]


def real_months(data: RevisionData, course: Course, flat: tuple[float | None, float | None]) -> list[dict[str, Any]]:
    """Each beside the calendar's month. The hours are against the record's own baseline."""
    forecast, rows = forecast_months(data, flat, Gained()), []
    for real in so_far(course):
        cash, hours = forecast[min(real.k, len(forecast)) - 1] if real.k > 0 else (0, 0)
        row = {"month": real.month, "cash": real.cash, "hours_freed": real.hours_freed}
        rows.append(row | {"forecast_cash": cash, "forecast_hours_freed": hours})
    return rows
