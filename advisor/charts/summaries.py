"""The cost of a run against the size at which its agent summarises the transcript."""

import math

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.lines import Series, upright_marks
from advisor.charts.style import MUTED, axis, colour, layout, money_axis
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.summaries import ROOM_IN_SUMMARIES, sizes_to_try
from advisor.core.display import money, number, percent

_ROUND_SIZES = [digit * 10**power for power in range(2, 8) for digit in (1, 2, 5)]
_LEAST_ROOM = 1.25  # in summaries. The chart starts early, to show what too early a summary costs


def summaries_chart(adjustable: AdjustableStep) -> Chart | None:
    """None when its transcripts stay too short for a size with room."""
    roomy = sizes_to_try(adjustable, ROOM_IN_SUMMARIES)
    if not roomy:
        return None
    early = [size for size in sizes_to_try(adjustable, _LEAST_ROOM) if size < roomy[0]]
    sizes, currency = [*early, *roomy], adjustable.comparison.document.task.currency
    *costs, never = adjustable.step_with(compact_at=np.array([*sizes, math.inf])).cost.tolist()
    best = min(range(len(early), len(sizes)), key=costs.__getitem__)
    marks = {f"suggested {number(sizes[best])}": sizes[best]} if costs[best] < never else {}
    if (own := adjustable.step.compact_at) and own != sizes[best] and sizes[0] <= own <= sizes[-1]:
        marks[f"now {number(own)}"] = own
    lines = [
        Series("Summarising", sizes, costs, colour("agent")),
        Series("Never summarising", [sizes[0], sizes[-1]], [never, never], MUTED, "dash"),
    ]
    arranged = layout(
        margin={"l": 8, "r": 16, "t": 24, "b": 8},
        xaxis=axis("Summarise above (tokens)", type="log", showgrid=False, tickformat="~s", tickvals=_ROUND_SIZES),
        yaxis=money_axis(currency, rangemode="tozero"),
        **upright_marks(marks, math.log10),
    )
    arranged["annotations"].append(
        {"text": "never summarising", "x": 1, "xref": "paper", "xanchor": "right", "y": never, "yanchor": "bottom"}
        | {"showarrow": False, "font": {"color": MUTED}}
    )
    return Chart(
        f"summaries-{adjustable.at}",
        "When to summarise",
        {"data": [line.trace() for line in lines], "layout": arranged},
        header=["Summarise above", "Cost of a run"],
        rows=[
            *([number(size), money(cost, currency)] for size, cost in zip(sizes, costs, strict=True)),
            ["Never", money(never, currency)],
        ],
        lead=_lead(sizes, costs, best, never, currency),
    )


def _lead(sizes: list[float], costs: list[float], best: int, never: float, currency: str) -> str:
    if not costs[best] < never * 0.999:
        return f"No summary pays here: without any, a run costs {money(never, currency)}."
    lead = (
        f"Summarising above {number(sizes[best])} tokens takes {percent(1 - costs[best] / never, 2)} off the cost of a "
        "run, and leaves it room for four summaries. A summary can change the answers."
    )
    pays_from = next(size for size, cost in zip(sizes, costs, strict=True) if cost < never)
    return f"{lead} Below about {number(pays_from)} it costs more than it saves." if pays_from > sizes[0] else lead
