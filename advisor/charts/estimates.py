"""A dot for each estimate, in the row of the answer that it gives, with each flip drawn across them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.lines import upright_line
from advisor.charts.style import ACCENT, SURFACE, WARN, axis, escaped, layout
from advisor.core.analysis.spread import Crossing
from advisor.core.display import rounded, show

_COLUMNS = 45  # dots that share one of these across the chart are stacked
_WIDE = 30  # past this many times the lowest value, the axis is logarithmic


def estimates_chart(
    label: str, unit: str, estimates: Sequence[float], answers: Mapping[float, str], flips: Sequence[Crossing]
) -> Chart:
    drawn = [*estimates, *(flip.value for flip in flips)]
    is_log = unit != "share" and min(drawn) > 0 and max(drawn) > _WIDE * min(drawn)
    place = math.log10 if is_log else float  # Plotly places labels and ranges on a log axis by their logarithms
    low, high = place(min(drawn)), place(max(drawn))
    margin = (high - low or high or 1) * 0.08
    rows = list(dict.fromkeys(answers.get(value, "") for value in estimates))
    stacks = defaultdict(list)
    for value in estimates:
        column = round((place(value) - low) / (high - low or 1) * _COLUMNS)
        stacks[rows.index(answers.get(value, "")), column].append(value)
    step = min(0.2 * len(rows), 0.8 / max(map(len, stacks.values())))
    dots = [
        (value, row + (at - (len(stack) - 1) / 2) * step)
        for (row, _), stack in stacks.items()
        for at, value in enumerate(stack)
    ]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [value for value, _ in dots],
        "y": [height for _, height in dots],
        "text": [show(value, unit) for value, _ in dots],
        "hoverinfo": "text",
        "marker": {"size": 22 if len(dots) <= 15 else 14, "color": ACCENT, "line": {"color": SURFACE, "width": 1.5}},
    }
    ticks: dict[str, Any] = {"tickformat": ".3~%" if unit == "share" else ",~r"}
    if is_log:
        ticks |= {"type": "log", "dtick": "D2" if high - low < 2 else 1}
    names = [escaped(name[:1].upper() + name[1:], 24) for name in rows]
    look = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": WARN}}
    arranged = layout(
        margin={"l": 8, "r": 40, "t": 30 if len(flips) > 1 else 20, "b": 8},
        xaxis=axis(label, range=[low - margin, high + margin], zeroline=False, **ticks),
        yaxis=axis(range=[-0.5, len(rows) - 0.5], tickvals=list(range(len(rows))), ticktext=names, zeroline=False),
        shapes=[upright_line(flip.value, WARN, 2.5, "dash") for flip in flips],
        annotations=[
            look
            | {"text": f"Flips at {show(rounded(flip.value), unit)}", "x": place(flip.value), "yshift": at % 2 * 14}
            for at, flip in enumerate(flips)
        ],
    )
    return Chart(
        "estimates",
        "Each estimate, and the answer that it gives" if answers else "Each estimate",
        {"data": [trace], "layout": arranged},
        header=["Estimate", "The answer"],
        rows=[[show(value, unit, digits=6), answers.get(value, "not known")] for value in estimates],
    )
