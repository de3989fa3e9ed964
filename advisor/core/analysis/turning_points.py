"""Before a pilot: the counts of hand-offs, wrong results or caught flaws at which another option would win."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from advisor.core.document.calls import Check
from advisor.core.document.shapes import Voting
from advisor.core.document.stated_numbers import with_value
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.outcomes import outcomes
from advisor.core.pricing.ties import Cost, best_among

Counted = Literal["handed", "wrong", "caught"]


@dataclass(frozen=True)
class TurningPoint:
    position: int  # of the option that is measured
    counted: Counted
    count: int  # the nearest to the forecast at which the answer changes
    out_of: int
    is_above: bool  # the forecast
    winner: int


def vote_of(comparison: Comparison, position: int) -> Voting | None:
    """The step that checks for flaws by a vote. A pilot of such an option counts flags, and not outcomes."""
    steps = comparison.options[position].run.steps
    return next((each.step for each in reversed(steps) if isinstance(each.step, Voting) and each.check), None)


@dataclass(frozen=True)
class Contest:
    """Today, and options that each compete whether or not they are confirmed, since the pilot is to measure them."""

    comparison: Comparison
    options: list[int]

    def winner_with(self, changed: int | None = None, cost: Cost | None = None) -> Any:
        positions = [BY_HAND, *self.options]
        costs = [cost if cost and at == changed else self.comparison.cost(at) for at in positions]
        return np.array(positions)[best_among(costs, self.comparison.document.task.tie_margin)]

    @property
    def leader(self) -> int:
        return int(self.winner_with())

    def turning_points(self, position: int, cases: int) -> list[TurningPoint]:
        """The leader's for a worse result than forecast, and a rival's for a better one. The others are held."""
        found = []
        for counted, out_of, forecast, priced_at in self._measures(position, cases):
            is_above = (position == self.leader) != (counted == "caught")
            counts = np.arange(out_of + 1)
            counts = counts[counts > forecast * out_of] if is_above else counts[counts < forecast * out_of][::-1]
            if not len(counts):
                continue
            earlier = self._counted_so_far(position, counted)  # further cases join those, and don't replace them
            shares = (earlier * forecast + counts) / (earlier + out_of)
            winners = np.broadcast_to(self.winner_with(position, priced_at(shares)), counts.shape)
            if len(changed := np.flatnonzero(winners != self.leader)):
                first = changed[0]
                found.append(TurningPoint(position, counted, int(counts[first]), out_of, is_above, int(winners[first])))
        return found

    def _counted_so_far(self, position: int, counted: Counted) -> int:
        measured = self.comparison.options[position].option.measured
        if measured is None or measured.cases.is_check != (counted == "caught"):
            return 0
        return measured.cases.flawed_count if counted == "caught" else len(measured.cases)

    def _measures(self, position: int, cases: int) -> list[tuple[Counted, int, float, Callable[[Any], Cost]]]:
        """What is counted, out of how many, its forecast share, and the option's cost at other shares."""
        task, priced = self.comparison.document.task, self.comparison.options[position]
        option, run, gates, backdrop = priced.option, priced.run, priced.run.gates, self.comparison.backdrop
        if vote_of(self.comparison, position):
            at, check = [(at, step.check) for at, step in enumerate(run.steps) if step.check][-1]

            def catching(shares: Any) -> Cost:
                step = replace(run.steps[at], check=Check(shares, check.false_flagged_share))
                return backdrop.priced(option, replace(run, steps=[*run.steps[:at], step, *run.steps[at + 1 :]])).cost

            return [("caught", cases // 2, float(check.caught_share), catching)]
        unreviewed = outcomes(task, with_value(option, ("review_share",), 0), gates)
        handed, wrong = float(unreviewed.handed), float(unreviewed.wrong)

        def measuring(handed: Any, wrong: Any) -> Cost:
            """As a pilot's shares are priced: with caps, checks and flaws inside them already."""
            errors = np.minimum(wrong / np.maximum(1 - handed, 1e-12), 1)
            changed = option
            for key, value in {
                "measured": None,
                "handoff_share": handed,
                "error_share": errors,
                "false_flag_share": 0,
            }.items():
                changed = with_value(changed, (key,), value)
            flawless = replace(backdrop, task=with_value(task, ("flaw_share",), 0))
            return flawless.priced(changed, replace(run, steps=[])).cost

        return [
            ("handed", cases, handed, lambda shares: measuring(shares, wrong)),
            ("wrong", cases, wrong, lambda shares: measuring(handed, shares)),
        ]
