"""A record's real months against its forecast."""

from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.lines import Series, labelled_lines, shaded_band, whole_ticks
from advisor.charts.options import net_saving_after
from advisor.charts.style import ACCENT, MUTED, axis, money_axis, signed_money_axis
from advisor.core.display import money, number, payback
from advisor.core.report.reading import is_new
from advisor.core.report.result import Interval, OptionResult, Result

Row = dict[str, Any]  # one month


def actuals_charts(result: Result, entry: OptionResult | None, months: list[Row], real: list[Row]) -> list[Chart]:
    """`entry` is the chosen option, or None for doing it by hand. `months` are as entered; `real` is from `so_far`."""
    charts: list[Chart | None] = []
    if entry and real:
        charts.append(_net_saving(result, entry, real))
    charts.append(_by_month("volume", "Tasks a month", months, result["per_month"]))
    if entry and entry["lifetime"] is not None:
        bill, handoff_share = entry["monthly"]["model"], entry["run"]["handoff_share"]
        assert bill is not None and handoff_share is not None
        interval = entry["monthly"]["model_range"]
        charts.append(_by_month("model_bill", "Model bill", months, bill, interval, result["currency"]))
        unfinished = "Tasks that it didn't finish" if is_new(result) else "Tasks handed to a person"
        charts.append(_by_month("handoffs", unfinished, months, handoff_share * result["per_month"]))
    return [chart for chart in charts if chart]


def _by_month(
    measure: str, title: str, months: list[Row], forecast: float, interval: Interval = None, currency: str = ""
) -> Chart | None:
    """None when no month states the measure. Without a currency, it is a count."""
    stated = [month for month in months if month[measure] is not None]
    if not stated:
        return None

    def words(value: float) -> str:
        return money(value, currency) if currency else number(value)

    places, edges = list(range(len(stated))), [-0.5, len(stated) - 0.5]
    every = len(stated) // 5 + 1  # at most five months are named on the axis
    names = [month["month"] for month in stated]
    figure = labelled_lines(
        [
            Series("Forecast", edges, [forecast, forecast], MUTED, "dash"),
            Series("Real", places, [month[measure] for month in stated], ACCENT, dots=True),
        ],
        xaxis=axis(tickvals=places[::every], ticktext=names[::every], showgrid=False, zeroline=False),
        yaxis=money_axis(currency, rangemode="tozero") if currency else axis(rangemode="tozero"),
    )
    lead = f"Forecast: {words(forecast)}."
    if interval and interval[0] != interval[1]:
        low, high = interval
        figure["data"].insert(0, shaded_band(edges, [low, low], [high, high]))
        lead += f" Shaded: its 90% interval, {words(low)} to {words(high)}."
    rows = [[month["month"], words(month[measure]), words(forecast)] for month in stated]
    return Chart(measure, title, figure, ["Month", "Real", "Forecast"], rows, lead)


def _net_saving(result: Result, entry: OptionResult, real: list[Row]) -> Chart:
    currency, latest = result["currency"], real[-1]
    horizon = max(result["horizon_months"], latest["served"])
    forecast = [net_saving_after(entry, 0), net_saving_after(entry, horizon)]
    band = entry["saving_band"]
    amounts = [*forecast, *(row["net"] for row in real), *(band["low"] + band["high"] if band else [])]
    figure = labelled_lines(
        [
            Series("Forecast", [0, horizon], forecast, MUTED, "dash"),
            Series("Real", [row["served"] for row in real], [row["net"] for row in real], ACCENT, dots=True),
        ],
        xaxis=axis("Months in service", showgrid=False, **whole_ticks(horizon)),
        yaxis=signed_money_axis(currency, amounts),
    )
    for line in figure["data"]:
        line |= {"hoverinfo": "text", "hovertext": [money(amount, currency) for amount in line["y"]]}
    # The real line stops short of the right edge, so its label moves to its last point.
    _, real_label = figure["layout"]["annotations"]
    real_label.update(x=latest["served"], xref="x", y=latest["net"], xshift=8)
    lead = "The forecast fills in what wasn't measured."
    if band:
        figure["data"].insert(0, shaded_band(band["months"], band["low"], band["high"]))
        lead += " Shaded: its 90% interval."
    rows = [_net_saving_table_row(row, entry, currency) for row in real]
    return Chart("net", "Net saving so far", figure, ["Month", "Cost", "Saving", "Net saving", "Forecast"], rows, lead)


def _net_saving_table_row(row: Row, entry: OptionResult, currency: str) -> list[str]:
    amounts = [row["total"], row["saving"], row["net"], net_saving_after(entry, row["served"])]
    return [row["month"], *("building" if amount is None else money(amount, currency) for amount in amounts)]


def payback_so_far(result: Result, real: list[Row]) -> str:
    if not real:
        return ""
    last = real[-1]
    amount = money(abs(last["net"]), result["currency"])
    if last["net"] >= 0 and last["served"]:
        return f"It paid back in {_ahead_since(real)}, and is {amount} ahead so far."
    if last["saving"] is None:
        return f"It hasn't paid back: it is {amount} behind."
    if last["saving"] <= 0:
        return f"It hasn't paid back: it is {amount} behind, and its last month saved nothing."
    still_to_go = payback(-last["net"] / last["saving"])
    return f"It hasn't paid back yet: it is {amount} behind. At its last month's saving, that takes {still_to_go} more."


def _ahead_since(real: list[Row]) -> str:
    """The first month in service from which the net saving has stayed at zero or above."""
    since: str = real[-1]["month"]
    for row in reversed(real):
        if row["net"] < 0 or not row["served"]:
            break
        since = row["month"]
    return since
