"""The portfolio's two charts: where the cash goes, and the time freed against its forecast."""

from collections.abc import Sequence
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.style import ACCENT, LINE_PIXELS, axis, colour, layout, money_axis, wrapped
from advisor.core.display import money, number
from advisor.records.portfolio import Totals, model_words

MOST_BARS = 6


def _named_bars(
    names: Sequence[str], series: list[tuple[str, list[float | None], list[str]]], xaxis: Any
) -> dict[str, Any]:
    """Each name stands whole above its bars. A series is a colour, its values and their texts."""
    labels, rows, top = [], [], 0.0
    for name in names:
        for line in wrapped(name, 48):
            labels.append({"text": line, "x": 0, "xref": "paper", "xanchor": "left", "y": top, "showarrow": False})
            top += 1
        rows.append(top)
        top += len(series) + 0.4
    bar = {"type": "bar", "orientation": "h", "width": 0.85, "textposition": "outside", "cliponaxis": False}
    traces = [
        bar
        | {"x": values, "y": [row + at for row in rows], "text": texts, "marker": {"color": ink}, "hoverinfo": "skip"}
        for at, (ink, values, texts) in enumerate(series)
    ]
    drawn = [value or 0 for _, values, _ in series for value in values]
    xaxis |= {"range": [min(0, *drawn) * 1.4, max(*drawn, 0) * 1.4 or 1], "visible": False}
    yaxis = axis(range=[top - 0.5, -0.6], visible=False)
    height = LINE_PIXELS * top + 24
    return {
        "data": traces,
        "layout": layout(xaxis=xaxis, yaxis=yaxis, annotations=labels, height=height, barmode="overlay"),
    }


def spending_chart(totals: Totals) -> Chart | None:
    spent = [(model_words(label), amount) for label, amount in totals.by_model.most_common() if amount > 0]
    if not spent:
        return None
    drawn = spent[:MOST_BARS]
    if others := spent[MOST_BARS:]:
        drawn.append((f"{len(others)} more", sum(amount for _, amount in others)))
    amounts: list[float | None] = [amount for _, amount in drawn]
    texts = [money(amount, totals.currency) for _, amount in drawn]
    figure = _named_bars([name for name, _ in drawn], [(ACCENT, amounts, texts)], money_axis(totals.currency))
    providers = ", ".join(f"{provider} {money(amount, totals.currency)}" for provider, amount in totals.by_provider)
    rows = [[name, money(amount, totals.currency)] for name, amount in spent]
    return Chart("spending", "Cash a month, by model", figure, ["Model", "A month"], rows, f"By provider: {providers}.")


def hours_chart(records: Sequence[tuple[str, Any, float | None]]) -> Chart | None:
    """Each is a title, the hours that it was to free, and those that it does."""
    if not records:
        return None
    titles, forecasts, actuals = map(list, zip(*records, strict=True))
    series: list[Any] = [(colour("today"), forecasts, [f"{number(hours)} forecast" for hours in forecasts])]
    if any(hours is not None for hours in actuals):
        texts = ["not measured" if hours is None else f"{number(hours)} actual" for hours in actuals]
        series.append((ACCENT, [hours or 0 for hours in actuals], texts))
    rows = [[title, number(said), "" if real is None else number(real)] for title, said, real in records]
    figure = _named_bars(titles, series, axis())
    return Chart("hours", "Hours freed a month", figure, ["Record", "Forecast", "Actual"], rows, "The largest records.")
