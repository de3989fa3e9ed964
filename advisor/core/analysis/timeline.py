"""A step's typical run, laid out in time."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.document.calls import Loop, Workflow
from advisor.core.pricing.percentiles import percentile_index

MOST_SPANS = 120
MOST_LANES = 8


@dataclass(frozen=True)
class Span:
    """One call, or one use of the tools, in a run's timeline."""

    lane: str
    start: float
    seconds: float
    is_tool: bool = False


def typical_outcome(adjustable: AdjustableStep) -> int:
    """The outcome with the median wait."""
    chances = adjustable.bill.chances()[:, 0]
    return percentile_index((adjustable.bill.waits(np.arange(len(chances)))[:, 0], chances), 0.5)


def timeline(adjustable: AdjustableStep) -> tuple[list[Span], float, float]:
    """The run with the median wait: its spans, its wait and the summed time of its calls."""
    plan, bill, outcome = adjustable.priced.plan, adjustable.bill, typical_outcome(adjustable)
    wait = bill.waits(np.array([outcome])).item()
    if isinstance(plan, Workflow):
        spans, summed = _workflow_spans(adjustable, plan, outcome)
        return spans, wait, summed
    turns = bill.turn_times(outcome)
    return _in_a_row("Turns", "Tools", 0, turns, adjustable.step.tool_seconds), wait, sum(turns)


def _workflow_spans(adjustable: AdjustableStep, plan: Workflow, outcome: int) -> tuple[list[Span], float]:
    spans: list[Span] = []
    clock = summed = 0.0
    tool_seconds, rates = adjustable.step.tool_seconds, adjustable.comparison.rates
    # Stages that repeat together, as a redraft and its critique do, take turns.
    for _, grouped in groupby(plan.stages, key=lambda stage: id(stage if stage.each is None else stage.each)):
        stages = list(grouped)
        passes = 1 if stages[0].each is None else int(stages[0].each[outcome])
        are_workers = plan.workers is not None and stages[0].together
        rounds, side_by_side = (1, passes) if are_workers else (passes, 1)
        for stage in stages * rounds:
            work, copies = stage.work, int(stage.copies) * side_by_side
            times = stage.seconds or [rates[work.model].seconds(work.output)] * copies
            turns, tools = (int(stage.turns), tool_seconds) if isinstance(work, Loop) else (1, 0)
            summed += sum(times) * turns
            if stage.together:
                for lane, seconds in _lanes(work.label, times):
                    spans += _in_a_row(lane, lane, clock, [seconds] * turns, tools)
                clock += turns * (max(times) + tools)
            else:
                spans += _in_a_row(work.label, "", clock, times, 0)
                clock += sum(times)
    if adjustable.bill.tools_once and tool_seconds:
        spans.append(Span("Tools", clock, tool_seconds, is_tool=True))
    return spans, summed


def _lanes(label: str, times: list[float]) -> list[tuple[str, float]]:
    """A lane for each call that runs at once. When there are too many, the last lane shows the slowest of the rest."""
    lanes = [(f"{label} {number}", seconds) for number, seconds in enumerate(times[:MOST_LANES], 1)]
    if len(times) > MOST_LANES:
        lanes[-1] = (f"{label}s {MOST_LANES} to {len(times)}", max(times[MOST_LANES - 1 :]))
    return lanes


def _in_a_row(lane: str, tool_lane: str, start: float, times: list[float], tools: float) -> list[Span]:
    if len(times) > MOST_SPANS:  # too many to tell apart
        times, tools = [sum(times)], tools * len(times)
    spans = []
    for seconds in times:
        spans.append(Span(lane, start, seconds))
        if tools:
            spans.append(Span(tool_lane, start + seconds, tools, is_tool=True))
        start += seconds + tools
    return spans
