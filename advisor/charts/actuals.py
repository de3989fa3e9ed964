"""A record's real months against its forecast."""

from typing import Any

from advisor.charts.base import ACCENT, MUTED, Chart, axis, money_axis
from advisor.charts.lines import Series, labelled_lines, whole_ticks
from advisor.core.display import money, number, payback


def _band(x: list[Any], low: list[float], high: list[float]) -> dict[str, Any]:
    outline = {"x": x + x[::-1], "y": low + high[::-1], "fill": "toself", "fillcolor": MUTED, "opacity": 0.18}
    return {"type": "scatter", "mode": "none", "hoverinfo": "skip"} | outline


def actuals_charts(
    result: dict[str, Any], entry: dict[str, Any] | None, months: list[dict[str, Any]], real: list[dict[str, Any]]
) -> list[Chart]:
    """`real` is what `so_far` gives."""
    currency, charts = result["currency"], []
    if entry and real:
        charts.append(_net_saving(result, entry, real))
    measures = [("volume", "Tasks a month", result["per_month"], None)]
    if entry and entry["lifetime"] is not None:
        measures += [
            ("model_bill", "Model bill", entry["monthly"]["model"], entry["monthly"]["model_range"]),
            ("handoffs", "Tasks handed to a person", entry["run"]["handoff_share"] * result["per_month"], None),
        ]
    for key, title, forecast, interval in measures:
        if stated := [month for month in months if month[key] is not None]:
            charts.append(_by_month(key, title, stated, forecast, interval, currency if key == "model_bill" else ""))
    return charts


def _by_month(
    key: str, title: str, months: list[dict[str, Any]], forecast: float, interval: Any, currency: str
) -> Chart:
    def words(value: float) -> str:
        return money(value, currency) if currency else number(value)

    places, edges = list(range(len(months))), [-0.5, len(months) - 0.5]
    series = [
        Series("Forecast", edges, [forecast] * 2, MUTED, "dash"),
        Series("Real", places, [month[key] for month in months], ACCENT, dots=True),
    ]
    every = len(months) // 5 + 1
    figure = labelled_lines(
        series,
        xaxis=axis(
            tickvals=places[::every],
            ticktext=[month["month"] for month in months[::every]],
            showgrid=False,
            zeroline=False,
        ),
        yaxis=money_axis(currency, rangemode="tozero") if currency else axis(rangemode="tozero"),
    )
    lead = f"Forecast: {words(forecast)}."
    if interval and interval[0] != interval[1]:
        figure["data"].insert(0, _band(edges, [interval[0]] * 2, [interval[1]] * 2))
        lead += f" Shaded: its 90% interval, {words(interval[0])} to {words(interval[1])}."
    return Chart(
        key,
        title,
        figure,
        ["Month", "Real", "Forecast"],
        [[m["month"], words(m[key]), words(forecast)] for m in months],
        lead,
    )


def _net_saving(result: dict[str, Any], entry: dict[str, Any], real: list[dict[str, Any]]) -> Chart:
    currency, horizon = result["currency"], max(result["horizon_months"], real[-1]["served"])

    def forecast(months: float) -> float:
        return float(entry["saving"] * months - entry["build"])

    series = [
        Series("Forecast", [0, horizon], [forecast(0), forecast(horizon)], MUTED, "dash"),
        Series("Real", [row["served"] for row in real], [row["net"] for row in real], ACCENT, dots=True),
    ]
    figure = labelled_lines(
        series, xaxis=axis("Months in service", showgrid=False, **whole_ticks(horizon)), yaxis=money_axis(currency)
    )
    figure["layout"]["annotations"][1] |= {"x": real[-1]["served"], "xref": "x", "y": real[-1]["net"], "xshift": 8}
    if band := entry["saving_band"]:
        figure["data"].insert(0, _band(band["months"], band["low"], band["high"]))
    rows = [
        [
            row["month"],
            *("building" if row[key] is None else money(row[key], currency) for key in ("total", "saving", "net")),
            money(forecast(row["served"]), currency),
        ]
        for row in real
    ]
    lead = "The forecast fills in what wasn't measured." + " Shaded: its 90% interval." * bool(band)
    return Chart("net", "Net saving so far", figure, ["Month", "Cost", "Saving", "Net saving", "Forecast"], rows, lead)


def payback_so_far(result: dict[str, Any], real: list[dict[str, Any]]) -> str:
    if not real:
        return ""
    last, amount = real[-1], money(abs(real[-1]["net"]), result["currency"])
    if last["net"] >= 0 and last["served"]:
        since = next(
            row for at, row in enumerate(real) if row["served"] and all(later["net"] >= 0 for later in real[at:])
        )
        return f"It paid back in {since['month']}, and is {amount} ahead so far."
    if not last["saving"] or last["saving"] < 0:
        return (
            f"It hasn't paid back: it is {amount} "
            f"behind{', and its last month saved nothing' * (last['saving'] is not None)}."
        )
    return (
        f"It hasn't paid back yet: it is {amount} behind. At its last month's saving, that takes "
        f"{payback(-last['net'] / last['saving'])} more."
    )
