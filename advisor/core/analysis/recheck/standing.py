"""Where the chosen option stands now, among those that it beat when it was saved."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from advisor.core.analysis.actuals import Measured, Month, measured_in, repriced
from advisor.core.analysis.price_history import PriceHistory, days_of
from advisor.core.document.runs import Runs
from advisor.core.document.schema import TODAY, Document, Path
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.ties import Cost, best_among
from advisor.core.report.result import Result

CLOSE = 1e-9


@dataclass(frozen=True)
class Standing:
    saved: Comparison  # at the prices that it was saved with
    results: Result  # as they were stored
    chosen: int
    measured: Measured
    months_left: float  # of its planned life; 0 or less once that is over
    is_built: bool
    bill_as_saved: float | None = None  # `measured.model_bill` is at today's prices, and this at the record's

    @classmethod
    def of(
        cls,
        as_saved: Document,
        at_todays_prices: Document,
        results: Result,
        chosen_name: str,
        months: Sequence[Month],
        newest_log: Runs | None,
    ) -> Self:
        task, months = as_saved.task, sorted(months, key=lambda month: month.month)
        names = [option.name for option in as_saved.options]
        chosen = BY_HAND if chosen_name == TODAY else names.index(chosen_name)
        serving = [month.position for month in months if month.in_service]
        months_served = months[-1].position - serving[0] + 1 if serving else 0
        saved, history = Comparison.of(as_saved), None
        if chosen != BY_HAND:
            history = PriceHistory(as_saved, at_todays_prices, saved.options[chosen].option)

        def measured(to_saving: bool) -> Measured:
            carried = [
                replace(month, model_bill=history.carried(month.model_bill, days_of(month.month), to_saving))
                if history and month.model_bill
                else month
                for month in months
            ]
            return replace(measured_in(carried, task.per_month, newest_log), prices=at_todays_prices)

        months_left, bill_as_saved = task.life_months - months_served, measured(to_saving=True).model_bill
        return cls(saved, results, chosen, measured(to_saving=False), months_left, bool(serving), bill_as_saved)

    @property
    def life(self) -> float:
        """The months that are compared. A decision past its planned life is held to one more."""
        return max(self.months_left, min(self.saved.document.task.life_months, 1))

    def priced_with(self, measured: Measured) -> Comparison:
        return repriced(self.saved, self.chosen, measured, self.life, self.is_built)[0]

    @cached_property
    def repricing(self) -> tuple[Comparison, dict[Path, Any]]:
        """The options with all that has been measured in place, and the values that this changed."""
        return repriced(self.saved, self.chosen, self.measured, self.life, self.is_built)

    @property
    def now(self) -> Comparison:
        return self.repricing[0]

    def earned(self, position: int) -> float:
        """What a new product now earns over the months that are left, after its costs and any build."""
        return float(self.now.backdrop.today.lifetime - self.now.cost(position).lifetime)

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
