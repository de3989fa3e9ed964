"""The charts that explain one step of an option."""

import math
from typing import Any

from advisor.charts.base import MUTED, SURFACE, Chart, axis, colour, layout, text
from advisor.charts.loops import cap_chart, log_chart, turn_charts
from advisor.charts.parallel import guardrail_chart, race_chart, voting_chart
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.timeline import timeline
from advisor.core.display import duration
from advisor.core.document.calls import OpenLoop, Replay, Workflow
from advisor.core.document.shapes import Sectioning, Voting
from advisor.core.pricing.comparison import Comparison


def step_charts(comparison: Comparison, position: int, at: int) -> list[Chart]:
    probe, charts = AdjustableStep(comparison, position, at), []
    plan, step = probe.priced.plan, probe.step
    has_price = not math.isnan(comparison.options[position].money.lifetime)
    if isinstance(plan, Replay):
        charts.append(log_chart(probe))
    if isinstance(plan, OpenLoop) and has_price:
        charts += turn_charts(probe)
    if has_price and (not isinstance(plan, Workflow) or plan.workers is not None):
        charts.append(cap_chart(probe))
    if isinstance(step, Voting) and probe.priced.check:
        charts.append(voting_chart(probe))
    if isinstance(step, Sectioning):
        charts += [race_chart(probe), *([guardrail_chart(probe)] if probe.priced.check else [])]
    if probe.bill.usage and not math.isnan(probe.bill.wait):
        charts.append(timeline_chart(probe))
    return charts


def timeline_chart(probe: AdjustableStep) -> Chart:
    spans, wait, summed = timeline(probe)
    lanes = list(dict.fromkeys(span.lane for span in spans))
    scale, unit = (3600, "Hours") if wait >= 7200 else (1, "Seconds")
    ink = colour(probe.step.shape)
    bar: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "y": [lanes.index(span.lane) for span in spans],
        "base": [span.start / scale for span in spans],
        "x": [span.seconds / scale for span in spans],
        "marker": {"color": [MUTED if span.is_tool else ink for span in spans], "line": {"color": SURFACE, "width": 1}},
        "hovertext": [duration(span.seconds) for span in spans],
        "hoverinfo": "text",
    }
    totals: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "y": [len(lanes) + 0.3, len(lanes) + 1.3],
        "x": [wait / scale, summed / scale],
    }
    totals |= {"marker": {"color": colour("today")}, "hoverinfo": "skip", "cliponaxis": False, "constraintext": "none"}
    totals |= {"text": [duration(wait), duration(summed)], "textposition": "outside"}
    ticks = {
        "tickvals": [*range(len(lanes)), *totals["y"]],
        "ticktext": [*(text(lane, 18) for lane in lanes), "Wait", "Summed time"],
    }
    figure = layout(
        barmode="overlay",
        margin={"l": 8, "r": 56, "t": 8, "b": 8},
        xaxis=axis(unit, range=[0, max(wait, summed) / scale or 1]),
        yaxis=axis(autorange="reversed", showgrid=False, zeroline=False, ticklabelstandoff=6, **ticks),
    )
    rows = [[f"{span.lane}{' (tools)' * span.is_tool}", duration(span.start), duration(span.seconds)] for span in spans]
    rows += [["Wait", "", duration(wait)], ["Summed time", "", duration(summed)]]
    lead = f"It waits {duration(wait)}, and its calls sum to {duration(summed)}."
    return Chart(
        f"timeline-{probe.at}",
        "A typical run",
        {"data": [bar, totals], "layout": figure},
        ["Call", "Starts", "Takes"],
        rows,
        lead,
    )
