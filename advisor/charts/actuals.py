"""A record's real months against its forecast."""

import math
from collections.abc import Callable

from advisor.charts.chart import Chart
from advisor.charts.lines import Series, labelled_lines, shaded_band
from advisor.charts.style import ACCENT, MUTED, axis, money_axis, signed_money_axis
from advisor.core.analysis.course import Course, month_at
from advisor.core.analysis.so_far import RealMonth
from advisor.core.display import money, number
from advisor.core.pricing import months as calendar
from advisor.core.report.reading import is_new, is_pipeline
from advisor.core.report.result import Band, Interval, OptionResult, Result

MOST_MONTHS_NAMED = 4  # on an axis
MONTHS_TO_COME = 12  # of the forecast, since more would dwarf the real ones


def actuals_charts(result: Result, entry: OptionResult | None, course: Course, real: list[RealMonth]) -> list[Chart]:
    """`entry` is the chosen option, or None for doing it by hand."""
    flow, currency = course.saved.flow(course.chosen), result["currency"]
    planned = calendar.Stint(flow.horizon, flow.money.way, flow.build_months, flow.rollout_months)

    def month(position: int) -> calendar.Month:
        return calendar.Month(planned, max(position - course.start + 1, 1))

    charts: list[Chart | None] = [_net_saving(result, entry, course, real) if entry and real else None]
    charts.append(_by_month("volume", "Tasks a month", course, lambda at: month(at).tasks))
    if entry and entry["lifetime"] is not None:
        handoff_share, interval = entry["run"]["handoff_share"], entry["monthly"]["model_range"]
        unfinished = "Tasks that it didn't finish" if is_new(result) else "Tasks handed to a person"
        unfinished = "Tasks on which it interrupted someone" if is_pipeline(entry) else unfinished
        steady = (entry["monthly"]["model"], interval)
        charts += [
            _by_month("model_bill", "Model bill", course, lambda at: month(at).model, currency, steady),
            _by_month("fees", "Fees", course, lambda at: month(at).fees, currency),
            _by_month("handoffs", unfinished, course, lambda at: month(at).tasks * handoff_share),
        ]
    return [chart for chart in charts if chart]


def _month_axis(first: int, last: int) -> dict[str, object]:
    """Of months by their positions."""
    named = list(range(first, last + 1, (last - first) // MOST_MONTHS_NAMED + 1))
    return axis(tickvals=named, ticktext=[month_at(at) for at in named], showgrid=False, zeroline=False)


def _by_month(
    measure: str,
    title: str,
    course: Course,
    forecast_at: Callable[[int], float],
    currency: str = "",
    steady: tuple[float | None, Interval] = (None, None),
) -> Chart | None:
    """None when no month states the measure. Without a currency, it is a count.

    `steady` is a whole month's forecast and its interval, which a smaller or larger month has in proportion.
    """
    stated = {month.position: value for month in course.months if (value := getattr(month, measure)) is not None}
    if not stated:
        return None

    def words(value: float) -> str:
        return money(value, currency) if currency else number(value)

    places, forecasts = list(stated), [float(forecast_at(at)) for at in stated]
    edges, line = [places[0] - 0.5, *places, places[-1] + 0.5], [forecasts[0], *forecasts, forecasts[-1]]
    figure = labelled_lines(
        [
            Series("Forecast", edges, line, MUTED, "dash"),
            Series("Real", places, list(stated.values()), ACCENT, dots=True),
        ],
        xaxis=_month_axis(places[0], places[-1]),
        yaxis=money_axis(currency, rangemode="tozero") if currency else axis(rangemode="tozero"),
    )
    lead, (whole, interval) = f"Forecast for {month_at(places[-1])}: {words(forecasts[-1])}.", steady
    if whole and interval and interval[0] != interval[1]:
        low, high = ([amount / whole * end for amount in line] for end in interval)
        figure["data"].insert(0, shaded_band(edges, low, high))
        lead += f" Shaded: its 90% interval, {words(low[-1])} to {words(high[-1])}."
    rows = [[month_at(at), words(stated[at]), words(due)] for at, due in zip(places, forecasts, strict=True)]
    return Chart(measure, title, figure, ["Month", "Real", "Forecast"], rows, lead)


def _net_saving(result: Result, entry: OptionResult, course: Course, real: list[RealMonth]) -> Chart:
    """Each month stands where it ends."""
    currency, latest, before_the_start = result["currency"], real[-1], course.start - 1
    count = max(min(math.ceil(result["horizon_months"]), max(latest.k, 0) + MONTHS_TO_COME), latest.k)
    ahead = [-entry["build"], *course.saved.flow(course.chosen).ahead(count)[:, 0].tolist()]
    band = _band_until(entry["saving_band"], count)
    amounts = [*ahead, *(row.net for row in real), *(band["low"] + band["high"] if band else [])]
    places = [before_the_start + row.k for row in real]
    figure = labelled_lines(
        [
            Series("Forecast", range(before_the_start, course.start + count), ahead, MUTED, "dash"),
            Series("Real", places, [row.net for row in real], ACCENT, dots=True),
        ],
        xaxis=_month_axis(min(course.start, places[0]), before_the_start + count),
        yaxis=signed_money_axis(currency, amounts),
    )
    for line in figure["data"]:
        line |= {"hoverinfo": "text", "hovertext": [money(amount, currency) for amount in line["y"]]}
    # The real line stops short of the right edge, so its label moves to its last point.
    _, real_label = figure["layout"]["annotations"]
    real_label.update(x=places[-1], xref="x", y=latest.net, xshift=8)
    lead = "What wasn't entered is filled in, at the measured rates."
    if band:
        months = [before_the_start + month for month in band["months"]]
        figure["data"].insert(0, shaded_band(months, band["low"], band["high"]))
        lead += " Shaded: the forecast's 90% interval."
    rows = [
        [
            f"{row.month}, filled in" if row.is_filled_in else row.month,
            "building" if row.cost is None else money(row.cost, currency),
            *(money(amount, currency) for amount in (row.saving, row.net, ahead[max(row.k, 0)])),
        ]
        for row in real
    ]
    return Chart("net", "Net saving so far", figure, ["Month", "Cost", "Saving", "Net saving", "Forecast"], rows, lead)


def _band_until(band: Band | None, last_month: int) -> Band | None:
    if band is None:
        return None
    count = sum(month <= last_month for month in band["months"])
    return {"months": band["months"][:count], "low": band["low"][:count], "high": band["high"][:count]}


def payback_so_far(result: Result, real: list[RealMonth]) -> str:
    if not real:
        return ""
    last = real[-1]
    amount = money(abs(last.net), result["currency"])
    if not last.is_live:
        return f"Still building, and {amount} behind." if last.net else "Still building."
    if last.net >= 0:
        return f"It paid back in {_ahead_since(real)}, and is {amount} ahead so far."
    if last.saving <= 0:
        return f"It hasn't paid back: it is {amount} behind, and its last month saved nothing."
    saved = money(last.saving, result["currency"])
    return f"It hasn't paid back yet: it is {amount} behind. Its last month saved {saved}."


def _ahead_since(real: list[RealMonth]) -> str:
    """The first live month from which the net saving has stayed at zero or above."""
    since = real[-1].month
    for row in reversed(real):
        if row.net < 0 or not row.is_live:
            break
        since = row.month
    return since
