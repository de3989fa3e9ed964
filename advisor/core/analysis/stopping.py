"""Decide now, or test more? What further cases of a pilot are worth, against what they cost."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from advisor.core.analysis.pilot_draws import pilot_values
from advisor.core.analysis.uncertainty import evidence_for
from advisor.core.figure import Num, derived, named, raw
from advisor.core.pricing.comparison import BY_HAND, Comparison

FURTHER_CASES = (10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Doubt:
    """How the lifetime cost of one rival differs from the best option's, over the draws of the pilot alone."""

    rival: int
    lead: Num  # the mean, with what the margin of a close call allows
    deviation: Num
    cases: Num  # so far
    cost_of_a_case: Num

    def worth(self, more: Num) -> Num:
        """What knowing that many more cases is expected to save, by changing the choice."""
        movement = named(self.deviation * (more / (self.cases + more)) ** 0.5, "How far the lead could move", "money")
        if not raw(movement) > 0:
            return movement
        z = abs(raw(self.lead)) / raw(movement)
        loss = max(NormalDist().pdf(z) - z * NormalDist().cdf(-z), 0)
        note = "φ(z) − z × (1 − Φ(z)), where z is the lead over how far it could move."
        return movement * derived(loss, "Expected gain, as a share of that move", "share", note, self.lead, movement)

    def cost(self, more: Num) -> Num:
        return more * self.cost_of_a_case

    @property
    def best_count(self) -> int:
        """Of FURTHER_CASES, whether or not it gains anything."""
        return max(FURTHER_CASES, key=self.gain)

    def gain(self, more: int) -> float:
        return float(raw(self.worth(more) - self.cost(more)))


def greatest_doubt(comparison: Comparison) -> Doubt | None:
    """Of the rival that more cases are most worth testing against, or else the nearest. None without a pilot."""
    rivals = [rival for rival in _rivals(comparison) if measured_of(comparison, rival)]
    if not rivals:
        return None
    draws = comparison.with_values(pilot_values(comparison.document))
    doubts = [_doubt(comparison, draws, rival) for rival in rivals]
    doubts = [doubt for doubt in doubts if np.isfinite(doubt.lead + doubt.cost_of_a_case)]

    def rank(doubt: Doubt) -> tuple[float, float, float]:
        return max(doubt.gain(doubt.best_count), 0), doubt.worth(FURTHER_CASES[-1]), -abs(doubt.lead)

    return max(doubts, key=rank, default=None)


def _rivals(comparison: Comparison) -> list[int]:
    """Today and the field. A measured candidate counts too, since more cases may be all that it lacks."""
    measured = [
        position
        for position in comparison.candidates
        if comparison.options[position].option.measured and not comparison.options[position].run.is_excluded
    ]
    return sorted({BY_HAND, *comparison.field, *measured} - {comparison.best})


def measured_of(comparison: Comparison, rival: int) -> list[int]:
    """The options that would be run on further cases, to tell the best from this rival."""
    evidence = (evidence_for(comparison, position) for position in (comparison.best, rival))
    return sorted({position for position in evidence if position is not None})


def _doubt(comparison: Comparison, draws: Comparison, rival: int) -> Doubt:
    best = comparison.best
    difference = draws.cost(rival).lifetime - draws.cost(best).lifetime
    ours, theirs = comparison.cost(best), comparison.cost(rival)
    allowed = min(
        comparison.document.task.tie_margin * min(ours.lifetime, theirs.lifetime), abs(ours.build - theirs.build)
    )
    lead = float(np.mean(difference)) + (allowed if ours.build < theirs.build else -allowed)
    tested = measured_of(comparison, rival)
    cases = min(len(measured.cases) for at in tested if (measured := comparison.options[at].option.measured))
    return Doubt(rival, lead, float(np.std(difference)), cases, cost_of_a_case(comparison, tested))


def cost_of_a_case(comparison: Comparison, tested: list[int]) -> Num:
    """To run one more case on each of these measured options, as often as before, and grade each result."""
    task, pilot = comparison.document.task, comparison.document.pilot
    assert pilot is not None
    grading = named(pilot.grading_minutes / 60 * task.hourly_rate, "Grading one result", "money")
    cost: Num = 0
    for position in tested:
        priced = comparison.options[position]
        assert priced.option.measured is not None
        run = named(priced.run.cost, f"A run of {priced.option.name}", "money")
        cost = cost + float(priced.option.measured.cases.tries.mean()) * (run + grading)
    return named(cost, "One more case, with every try", "money")
