"""Each option's net saving, month by month. Its line starts at minus its build, and crosses zero at its payback."""

from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.lines import margin_for_labels, spread_apart
from advisor.charts.options import leading_shape, net_saving_after
from advisor.charts.style import INK, MUTED, SURFACE, axis, colour, escaped, layout, money_axis
from advisor.core.display import money, number, payback, show
from advisor.core.questions.wording import RULED_OUT_WORDS
from advisor.core.report.result import Band, OptionResult, Result

MOST_LABELS = 10


def payback_chart(result: Result, focus: str | None) -> Chart:
    horizon = result["horizon_months"]
    options = [entry for entry in result["options"] if entry["lifetime"] is not None]
    stressed = next((entry for entry in options if entry["name"] == focus), None)
    band = stressed.get("saving_band") if stressed else None
    shown = [entry for entry in options if not entry["ruled_out"] or entry is stressed]
    hidden = [entry for entry in options if entry not in shown]
    labelled = sorted(shown, key=lambda entry: (entry is not stressed, entry["lifetime"]))[:MOST_LABELS]
    label_heights = _label_heights(labelled, hidden, horizon, gap=_height_of_chart(shown, band, horizon) / 15)

    data = []
    if stressed and band:
        data.append(_shaded_band(stressed, band))
    for entry in sorted(options, key=lambda entry: entry is stressed):  # the last is drawn on top
        data += _option_traces(entry, horizon, label_heights.get(entry["name"]), entry is stressed, entry in hidden)
    return Chart(
        "payback",
        "Net saving so far",
        {"data": data, "layout": _layout(result, labelled, stressed)},
        header=["Option", "Build", "Saving a month", "Payback", f"Net saving at month {number(result['life_months'])}"],
        rows=[_table_row(result, entry) for entry in options],
        lead="Shaded: 90% interval" if band else "",
        hides=f"Show {len(hidden)} that {RULED_OUT_WORDS}" if hidden else "",
    )


def _height_of_chart(shown: list[OptionResult], band: Band | None, horizon: float) -> float:
    amounts = [0.0]
    for entry in shown:
        amounts += [-entry["build"], net_saving_after(entry, horizon)]
    if band:
        amounts += band["low"] + band["high"]
    return max(amounts) - min(amounts) or 1


def _label_heights(
    labelled: list[OptionResult], hidden: list[OptionResult], horizon: float, gap: float
) -> dict[str, float]:
    """Where each name stands, by the end of its line."""

    def placed(entries: list[OptionResult]) -> dict[str, float]:
        heights = spread_apart([net_saving_after(entry, horizon) for entry in entries], gap)
        return {entry["name"]: height for entry, height in zip(entries, heights, strict=True)}

    # The shown labels are placed again on their own, so that none makes room for a label that is hidden.
    return placed(labelled + hidden[:MOST_LABELS]) | placed(labelled)


def _shaded_band(entry: OptionResult, band: Band) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "none",
        "x": band["months"] + band["months"][::-1],
        "y": band["low"] + band["high"][::-1],
        "fill": "toself",
        "fillcolor": colour(leading_shape(entry)),
        "opacity": 0.16,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _option_traces(
    entry: OptionResult, horizon: float, label_height: float | None, is_stressed: bool, is_hidden: bool
) -> list[dict[str, Any]]:
    """An option's line, its label and its payback point."""
    name, ink, months = escaped(entry["name"], 20), colour(leading_shape(entry)), entry["payback_months"]
    common = {
        "type": "scatter",
        "hoverinfo": "text",
        "visible": not is_hidden,
        "hovertext": f"{name}: payback {payback(months)}",
    }
    line = {
        "mode": "lines",
        "name": name,
        "x": [0, horizon],
        "y": [-entry["build"], net_saving_after(entry, horizon)],
        "line": {"color": ink, "width": 4 if is_stressed else 1.5, "dash": "dash" if entry["excluded"] else "solid"},
    }
    traces = [{**common, **line}]
    if label_height is not None:
        label = {
            "mode": "text",
            "x": [horizon],
            "y": [label_height],
            "textposition": "middle right",
            "cliponaxis": False,
            "text": [f" {name}"],
            "textfont": {"color": ink, "weight": 700 if is_stressed else 400},
        }
        traces.append({**common, **label})
    if months is not None and months <= horizon:
        outline = {"color": SURFACE, "width": 1.5 if is_stressed else 0.0}
        marker = {"color": ink, "size": 12 if is_stressed else 6, "line": outline}
        traces.append({**common, "mode": "markers", "x": [months], "y": [0], "marker": marker, "cliponaxis": False})
    return traces


def _layout(result: Result, labelled: list[OptionResult], stressed: OptionResult | None) -> dict[str, Any]:
    life, horizon = result["life_months"], result["horizon_months"]
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    life_line = {"type": "line", "x0": life, "x1": life, "y0": 0, "y1": 1, "yref": "paper", "line": dotted}
    life_label = {"x": life, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": MUTED}}
    annotations = [life_label | {"text": "End of life"}]
    months = stressed["payback_months"] if stressed else None
    if months is not None and months <= horizon:
        annotations.append(_payback_label(months, horizon))
    return layout(
        margin={"l": 8, "r": margin_for_labels(entry["name"] for entry in labelled), "t": 28, "b": 8},
        xaxis=axis("Months", range=[0, horizon], showgrid=False, zeroline=False),
        yaxis=money_axis(result["currency"], nticks=6),
        shapes=[life_line],
        annotations=annotations,
    )


def _payback_label(months: float, horizon: float) -> dict[str, Any]:
    """Below and to the right of the point, or above and to the left where it would run off the edge."""
    is_early = months < horizon * 0.6
    return {
        "text": f"Payback: {payback(months)}",
        "xanchor": "left" if is_early else "right",
        "yshift": -18 if is_early else 18,
        "x": months,
        "y": 0,
        "showarrow": False,
        "bgcolor": SURFACE,
        "font": {"color": INK, "weight": 700},
    }


def _table_row(result: Result, entry: OptionResult) -> list[str]:
    currency = result["currency"]
    assert entry["lifetime"] is not None
    return [
        f"{entry['name']} ({RULED_OUT_WORDS})" if entry["ruled_out"] else entry["name"],
        money(entry["build"], currency),
        show(entry["saving"], "money", currency),
        payback(entry["payback_months"]),
        money(result["today"]["lifetime"] - entry["lifetime"], currency),
    ]
