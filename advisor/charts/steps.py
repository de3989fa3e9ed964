"""Which charts explain one step of an option."""

import math

from advisor.charts import caps, sections, timeline, turns, votes
from advisor.charts.chart import Chart
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.document.calls import OpenLoop, Replay, Workflow
from advisor.core.document.shapes import Sectioning, Voting
from advisor.core.pricing.comparison import Comparison


def step_charts(comparison: Comparison, position: int, at: int) -> list[Chart]:
    adjustable, charts = AdjustableStep(comparison, position, at), []
    plan, step, check = adjustable.priced.plan, adjustable.step, adjustable.priced.check
    has_price = not math.isnan(comparison.options[position].money.lifetime)
    takes_a_cap = not isinstance(plan, Workflow) or plan.workers is not None
    if isinstance(plan, Replay):
        charts.append(turns.log_chart(adjustable))
    if isinstance(plan, OpenLoop) and has_price:
        charts += turns.turn_charts(adjustable)
    if takes_a_cap and has_price:
        charts.append(caps.cap_chart(adjustable))
    if isinstance(step, Voting) and check:
        charts.append(votes.voting_chart(adjustable))
    if isinstance(step, Sectioning):
        charts.append(sections.race_chart(adjustable))
        if check:
            charts.append(sections.guardrail_chart(adjustable))
    if adjustable.bill.usage and not math.isnan(adjustable.bill.wait):
        charts.append(timeline.timeline_chart(adjustable))
    return charts
