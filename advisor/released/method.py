"""Stand-ins for the released parts of the core that have changed their form."""

from typing import Any

from advisor.core.analysis import caps, sections, timeline, votes
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.exploration import with_uncertainty

DECIDING = ("build_hours", "handoff_share", "fee_per_task")


class Probe(AdjustableStep):
    cost_by_turns = caps.cost_by_turns
    dearest_tenth = caps.dearest_tenth
    cap_key = property(caps.cap_key)
    caps = caps.at_each_cap
    typical_outcome = property(timeline.typical_outcome)
    timeline = timeline.timeline
    race = sections.race
    guardrails = sections.guardrails
    thresholds = votes.thresholds


def add_uncertainty(result: Any, comparison: Comparison) -> None:
    result.update(with_uncertainty(result, comparison))
