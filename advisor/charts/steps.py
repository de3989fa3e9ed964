"""Which charts explain one step of an option."""

import math
from dataclasses import replace

from advisor.charts import caps, sections, summaries, timeline, turns, votes
from advisor.charts.chart import Chart
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import takes_a_cap
from advisor.core.display import money, number, percent
from advisor.core.document.calls import OpenLoop, Replay
from advisor.core.document.measured import cost_basis
from advisor.core.document.shapes import Agent, Sectioning, Voting
from advisor.core.pricing.comparison import Comparison


def step_charts(comparison: Comparison, position: int, at: int) -> list[Chart]:
    adjustable, charts = AdjustableStep(comparison, position, at), []
    plan, step, check = adjustable.priced.plan, adjustable.step, adjustable.priced.check
    has_price = not math.isnan(comparison.options[position].flow.lifetime)
    one_exchange, known_cost = _one_exchange(adjustable), _known_cost(adjustable)
    if isinstance(plan, Replay):
        charts.append(_noting(turns.log_chart(adjustable), known_cost))
    if isinstance(plan, OpenLoop) and has_price:
        charts += [_noting(chart, one_exchange, known_cost) for chart in turns.turn_charts(adjustable)]
    is_piloted = adjustable.option.piloted is not None  # another cap or check is a design that nothing has measured
    if takes_a_cap(adjustable) and has_price and not is_piloted:
        charts.append(_noting(caps.cap_chart(adjustable), _fallback(adjustable)))
    if isinstance(step, Agent) and has_price and (chart := summaries.summaries_chart(adjustable)):
        charts.append(_noting(chart, one_exchange, known_cost))
    if isinstance(step, Voting) and check and not is_piloted:
        charts.append(votes.voting_chart(adjustable))
    if isinstance(step, Sectioning):
        charts.append(_noting(sections.race_chart(adjustable), one_exchange))
        if check and not is_piloted:
            charts.append(_noting(sections.guardrail_chart(adjustable), one_exchange, known_cost))
    if adjustable.bill.usage and not math.isnan(adjustable.bill.wait):
        charts.append(_noting(timeline.timeline_chart(adjustable), one_exchange, _fallback(adjustable)))
    return charts


def _noting(chart: Chart, *notes: str) -> Chart:
    return replace(chart, lead=" ".join(filter(None, [chart.lead, *notes])))


def _one_exchange(adjustable: AdjustableStep) -> str:
    exchanges = len(adjustable.priced.bills)
    return f"This shows one exchange, the last of {number(exchanges)}." if exchanges > 1 else ""


def _fallback(adjustable: AdjustableStep) -> str:
    if not adjustable.step.is_fallback or math.isnan(adjustable.priced.share):
        return ""
    return f"As a fallback, it runs on only {percent(adjustable.priced.share)} of tasks."


def _known_cost(adjustable: AdjustableStep) -> str:
    known = adjustable.option.run_cost
    if known is None:
        return ""
    cost = money(known, adjustable.comparison.document.task.currency)
    source = "the log" if isinstance(adjustable.priced.plan, Replay) else "the token sizes"
    whose = "the pilot's cost" if cost_basis(adjustable.option) else "your known cost"
    return f"This comes from {source}. The comparison uses {whose} of {cost} a run."
