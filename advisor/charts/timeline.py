"""A step's typical run, with a lane for each call and the totals below."""

from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.style import MUTED, SURFACE, axis, colour, layout, wrapped
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.timeline import Span, timeline
from advisor.core.display import duration

_HOUR = 3600


def timeline_chart(adjustable: AdjustableStep) -> Chart:
    spans, wait, summed = timeline(adjustable)
    unit, unit_seconds = ("Hours", _HOUR) if wait >= 2 * _HOUR else ("Seconds", 1)
    lanes = list(dict.fromkeys(span.lane for span in spans))
    total_rows = [len(lanes) + 0.3, len(lanes) + 1.3]  # set a little apart from the lanes
    data = [
        _span_bars(spans, lanes, unit_seconds, colour(adjustable.step.shape)),
        _total_bars([wait, summed], total_rows, unit_seconds),
    ]
    arranged = layout(
        barmode="overlay",
        margin={"l": 8, "r": 56, "t": 8, "b": 8},
        xaxis=axis(unit, range=[0, max(wait, summed) / unit_seconds or 1]),
        yaxis=axis(
            autorange="reversed",
            showgrid=False,
            zeroline=False,
            ticklabelstandoff=6,
            tickvals=[*range(len(lanes)), *total_rows],
            ticktext=[*("<br>".join(wrapped(lane, 18)) for lane in lanes), "Wait", "Summed time"],
        ),
    )
    return Chart(
        f"timeline-{adjustable.at}",
        "A typical run",
        {"data": data, "layout": arranged},
        header=["Call", "Starts", "Takes"],
        rows=[*map(_table_row, spans), ["Wait", "", duration(wait)], ["Summed time", "", duration(summed)]],
        lead=f"It waits {duration(wait)}, and its calls sum to {duration(summed)}.",
    )


def _span_bars(spans: list[Span], lanes: list[str], unit_seconds: int, ink: str) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": [lanes.index(span.lane) for span in spans],
        "base": [span.start / unit_seconds for span in spans],
        "x": [span.seconds / unit_seconds for span in spans],
        "marker": {"color": [MUTED if span.is_tool else ink for span in spans], "line": {"color": SURFACE, "width": 1}},
        "hovertext": [duration(span.seconds) for span in spans],
        "hoverinfo": "text",
    }


def _total_bars(totals: list[float], rows: list[float], unit_seconds: int) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "x": [seconds / unit_seconds for seconds in totals],
        "marker": {"color": colour("today")},
        "hoverinfo": "skip",
        "cliponaxis": False,
        "constraintext": "none",
        "text": [duration(seconds) for seconds in totals],
        "textposition": "outside",
    }


def _table_row(span: Span) -> list[str]:
    name = f"{span.lane} (tools)" if span.is_tool else span.lane
    return [name, duration(span.start), duration(span.seconds)]
