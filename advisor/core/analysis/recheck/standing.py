"""Where the chosen option stands now, among those that it beat when it was saved."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from advisor.core.analysis.actuals import Measured, measured_at
from advisor.core.analysis.course import Course
from advisor.core.analysis.repricing import Values, repriced, taken_over, time_gone_by, volume_in
from advisor.core.cached import cached_property
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.ties import Cost, best_among
from advisor.core.report.result import Result

CLOSE = 1e-9


@dataclass(frozen=True)
class Standing:
    course: Course
    results: Result  # as they were stored
    measured: Measured
    bill_as_saved: float | None = None  # `measured.model_bill` is at today's prices, and this at the record's

    @classmethod
    def of(cls, course: Course, at_todays_prices: Document, results: Result, newest_log: Runs | None = None) -> Self:
        measured = replace(measured_at(course, at_todays_prices, newest_log), prices=at_todays_prices)
        bill_as_saved = measured_at(course, at_todays_prices, newest_log, to_saving=True).model_bill
        return cls(course, results, measured, bill_as_saved)

    @property
    def saved(self) -> Comparison:
        return self.course.saved

    @property
    def chosen(self) -> int:
        return self.course.chosen

    @property
    def months_left(self) -> float:
        """Of its planned life; 0 or less once that is over."""
        return float(self.saved.document.task.life_months - self.course.elapsed)

    @property
    def life(self) -> float:
        """The months that are compared. A decision past its planned life is held to one more."""
        return max(self.months_left, min(self.saved.document.task.life_months, 1))

    def _repriced(self, measured: Measured) -> tuple[Comparison, Values]:
        course = self.course
        values = volume_in(course, measured, course.start + course.elapsed) | time_gone_by(course)
        return repriced(course, measured, values | {("task", "life_months"): self.life})

    def priced_with(self, measured: Measured) -> Comparison:
        return taken_over(self._repriced(measured)[0], self.course)

    @cached_property
    def repricing(self) -> tuple[Comparison, Values]:
        """The options with all that has been measured in place, and the values that this changed."""
        return self._repriced(self.measured)

    @cached_property
    def now(self) -> Comparison:
        return taken_over(self.repricing[0], self.course)

    def earned(self, position: int) -> float:
        """What a new product now earns over the months that are left, after its costs and any build."""
        return float(self.repricing[0].backdrop.today.lifetime - self.now.cost(position).lifetime)

    @cached_property
    def beaten(self) -> list[int]:
        """Those that the chosen option beat when it was saved, by the stored figures."""
        if self._stored_cost(self.chosen).lifetime is None:
            return []
        entries = enumerate(self.results["options"])
        rivals = {
            at for at, entry in entries if entry.get("in_field", not entry["excluded"] and not entry["ruled_out"])
        }
        left = sorted({BY_HAND, self.chosen, *rivals})
        # A team may have overruled the advice. Those that won then can't overturn its choice now.
        while (winner := self._best_of(left, self._stored_cost)) != self.chosen:
            left.remove(winner)
        return [position for position in left if position != self.chosen]

    def _best_of(self, positions: list[int], cost: Callable[[int], Cost]) -> int:
        return positions[best_among([cost(position) for position in positions], self.saved.document.task.tie_margin)]

    def _stored_cost(self, position: int) -> Cost:
        if position == BY_HAND:
            return Cost(self.results["today"]["lifetime"], 0)
        entry = self.results["options"][position]
        return Cost(entry["lifetime"], entry["build"])

    @cached_property
    def _allowed_rivals(self) -> list[int]:
        return [at for at in self.beaten if at == BY_HAND or not self.now.options[at].run.is_excluded]

    @cached_property
    def _winner(self) -> int | None:
        """Of the chosen option and those that it beat. None when it has no rival left."""
        contenders = self._allowed_rivals if self.new_exclusions(self.now) else [self.chosen, *self._allowed_rivals]
        return self._best_of(sorted(contenders), self.now.cost) if self._allowed_rivals else None

    @cached_property
    def rival(self) -> int | None:
        """The one that now wins in its place, or else the cheapest of those that it beat."""
        if self._winner != self.chosen:
            return self._winner
        return min(self._allowed_rivals, key=lambda at: self.now.cost(at).lifetime)

    def new_exclusions(self, comparison: Comparison) -> list[str]:
        """What excludes the chosen option in that comparison, and didn't when it was saved."""
        if self.chosen == BY_HAND:
            return []
        known_then = self.results["options"][self.chosen]["excluded"]
        excluded = comparison.options[self.chosen].run.excluded
        return [cause for cause, holds in excluded.items() if holds and cause not in known_then]

    @property
    def is_overturned(self) -> bool:
        if self.new_exclusions(self.now):
            return True
        if self.rival is None:
            return False
        own, theirs = self.now.cost(self.chosen), self.now.cost(self.rival)
        is_a_dead_heat = math.isclose(own.lifetime, theirs.lifetime, rel_tol=CLOSE)  # which is no reason to change
        return self._winner != self.chosen and not is_a_dead_heat
