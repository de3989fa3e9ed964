"""The two main charts. They need only a result, so that a record draws them from what it stored."""

from typing import Any

from advisor.charts.base import (
    INK,
    MUTED,
    SURFACE,
    Chart,
    able_first,
    apart,
    axis,
    colour,
    layout,
    leading_shape,
    money_axis,
    text,
)
from advisor.core.display import money, number, payback, show
from advisor.core.questions.wording import BY_HAND_NAME, RULED_OUT_WORDS

PARTS = {"model": "", "people": "", "errors": "/", "fees": ".", "upkeep": "\\"}  # with the pattern of each
MOST_LABELS = 10


def main_charts(result: dict[str, Any], focus: str | None = None) -> list[Chart]:
    """`focus` is the option to stress: unless given, the winner, or else the verdict's."""
    names = [entry["name"] for entry in result["options"]]
    wanted = (focus, result["headline"]["winner"], result["headline"]["verdict_option"], result["best"])
    focus = next((name for name in wanted if name in names), None)
    return [monthly_chart(result, focus), payback_chart(result, focus)]


def monthly_chart(result: dict[str, Any], focus: str | None) -> Chart:
    currency, today, options = result["currency"], result["today"]["monthly"], able_first(result["options"])
    places = list(range(1, len(options) + 1))
    priced = [
        entry["monthly"] if entry["lifetime"] is not None else dict.fromkeys(entry["monthly"]) for entry in options
    ]
    bar = {"type": "bar", "orientation": "h", "hoverinfo": "text", "textposition": "none"}
    data = [
        bar | {"x": [today], "y": [0], "showlegend": False, "marker": {"color": colour("today")}}
        | {"hovertext": [f"By hand: {money(today, currency)}"]}
    ]  # fmt: skip
    parts = [part for part in PARTS if any(month[part] for month in priced)]
    for part, pattern in PARTS.items():
        if part in parts:
            marker = {"color": f"var(--part-{part})", "line": {"color": SURFACE, "width": 0.5}}
            marker["pattern"] = {"shape": pattern, "fillmode": "overlay", "fgcolor": SURFACE, "size": 6}
            hover = [f"{part.title()}: {show(month[part], 'money', currency)}" for month in priced]
            data.append(bar | {"name": part.title(), "x": [m[part] for m in priced], "y": places, "marker": marker})
            data[-1]["hovertext"] = hover
    totals = [today, *(month["total"] for month in priced)]
    remarks = ["", *(" ✕" if entry["ruled_out"] or entry["excluded"] else "" for entry in options)]
    data.append(
        {
            "type": "scatter",
            "mode": "text",
            "x": [total or 0 for total in totals],
            "y": [0, *places],
            "text": [f" {show(total, 'money', currency)}{mark}" for total, mark in zip(totals, remarks, strict=True)],
            "textposition": "middle right",
            "cliponaxis": False,
            "showlegend": False,
            "hoverinfo": "skip",
        }
    )
    names = ["▸ " * (e["name"] == focus) + text(e["name"], 22) for e in options]
    rows = {"tickvals": [0, *places], "ticktext": ["By hand", *names], "range": [len(options) + 0.6, -0.6]}
    figure = layout(
        barmode="stack",
        margin={"l": 8, "r": 76, "t": 4, "b": 8},
        xaxis=money_axis(currency, range=[0, max(total or 0 for total in totals) or 1], nticks=3, tickangle=0),
        yaxis=axis(showgrid=False, zeroline=False, ticklabelstandoff=6, **rows),
        **({"height": 24 * len(options) + 90} if len(options) > 12 else {}),
    )
    table = [[BY_HAND_NAME, *[""] * len(PARTS), money(today, currency)]]
    table += [[e["name"], *(show(e["monthly"][p], "money", currency) for p in (*PARTS, "total"))] for e in options]
    header = ["Option", *map(str.title, PARTS), "Total"]
    lead = "✕ excluded, or can't do this task" if any(remarks) else ""
    return Chart("monthly", "Cost a month", {"data": data, "layout": figure}, header, table, lead, key=parts)


def payback_chart(result: dict[str, Any], focus: str | None) -> Chart:
    currency, life, horizon = result["currency"], result["life_months"], result["horizon_months"]
    options = [entry for entry in result["options"] if entry["lifetime"] is not None]
    ends = {entry["name"]: entry["saving"] * horizon - entry["build"] for entry in options}
    shown = [entry for entry in options if not entry["ruled_out"] or entry["name"] == focus]
    reach = [0, *(ends[entry["name"]] for entry in shown), *(-entry["build"] for entry in shown)]
    data = []
    for entry in options:
        if entry["name"] == focus and (band := entry.get("saving_band")):
            data.append(_band(entry, band))
            reach += band["low"] + band["high"]
    labelled = sorted(shown, key=lambda entry: (entry["name"] != focus, entry["lifetime"]))[:MOST_LABELS]
    hidden = [entry for entry in options if entry not in shown]
    gap = (max(reach) - min(reach) or 1) / 15
    label_at: dict[str, float] = {}
    for named in (labelled + hidden[:MOST_LABELS], labelled):  # a hidden line's label mustn't move a shown one's
        names = [entry["name"] for entry in named]
        label_at |= zip(names, apart([ends[name] for name in names], gap), strict=True)
    for entry in sorted(options, key=lambda entry: entry["name"] == focus):
        name = entry["name"]
        data += _line(entry, result, ends[name], label_at.get(name), name == focus, entry in hidden)
    life_label = {"x": life, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": MUTED}}
    life_line = {"type": "line", "x0": life, "x1": life, "y0": 0, "y1": 1, "yref": "paper"}
    longest = max((len(entry["name"]) for entry in labelled), default=0)
    figure = layout(
        margin={"l": 8, "r": 16 + 7 * min(longest, 20), "t": 28, "b": 8},
        xaxis=axis("Months", range=[0, horizon], showgrid=False, zeroline=False),
        yaxis=money_axis(currency, nticks=6),
        shapes=[life_line | {"line": {"color": MUTED, "width": 1, "dash": "dot"}}],
        annotations=[life_label | {"text": "End of life"}, *_payback_label(options, focus, horizon)],
    )
    header = ["Option", "Build", "Saving a month", "Payback", f"Net saving at month {number(life)}"]
    table = [
        [
            entry["name"] + (f" ({RULED_OUT_WORDS})" if entry["ruled_out"] else ""),
            money(entry["build"], currency),
            money(entry["saving"], currency),
            payback(entry["payback_months"]),
            money(result["today"]["lifetime"] - entry["lifetime"], currency),
        ]
        for entry in options
    ]
    reveal = f"Show {len(hidden)} that {RULED_OUT_WORDS}" if hidden else ""
    lead = "Shaded: 90% interval" if data and data[0].get("fill") else ""
    return Chart("payback", "Net saving so far", {"data": data, "layout": figure}, header, table, lead, hides=reveal)


def _payback_label(options: list[dict[str, Any]], focus: str | None, horizon: float) -> list[dict[str, Any]]:
    months = next((entry["payback_months"] for entry in options if entry["name"] == focus), None)
    if months is None or months > horizon:
        return []
    is_early = months < horizon * 0.6
    place = {"xanchor": "left" if is_early else "right", "yshift": -18 if is_early else 18, "x": months, "y": 0}
    look = {"showarrow": False, "bgcolor": SURFACE, "font": {"color": INK, "weight": 700}}
    return [{"text": f"Payback: {payback(months)}"} | place | look]


def _band(entry: dict[str, Any], band: dict[str, list[float]]) -> dict[str, Any]:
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


def _line(
    entry: dict[str, Any], result: dict[str, Any], end: float, label_at: float | None, stressed: bool, hidden: bool
) -> list[dict[str, Any]]:
    """An option's line, its label and its payback point."""
    horizon, months, ink = result["horizon_months"], entry["payback_months"], colour(leading_shape(entry))
    name = text(entry["name"], 20)
    common: dict[str, Any] = {"type": "scatter", "hoverinfo": "text"}
    common |= {"visible": not hidden, "hovertext": f"{name}: payback {payback(months)}"}
    style = {"color": ink, "width": 4 if stressed else 1.5, "dash": "dash" if entry["excluded"] else "solid"}
    line = {"mode": "lines", "name": name, "x": [0, horizon], "y": [-entry["build"], end], "line": style}
    traces = [common | line]
    if label_at is not None:
        label = {"mode": "text", "x": [horizon], "y": [label_at], "textposition": "middle right", "cliponaxis": False}
        traces.append(
            common | label | {"text": [f" {name}"], "textfont": {"color": ink, "weight": 700 if stressed else 400}}
        )
    if months is not None and months <= horizon:
        marker = {"color": ink, "size": 12 if stressed else 6, "line": {"color": SURFACE, "width": 1.5 * stressed}}
        traces.append(common | {"mode": "markers", "x": [months], "y": [0], "marker": marker, "cliponaxis": False})
    return traces
