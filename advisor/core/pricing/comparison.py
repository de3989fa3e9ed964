"""Price every option and pick the best, at the stated values or at any others."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from advisor.core.document.prices import Rates
from advisor.core.document.schema import TODAY, Document, Option, Path
from advisor.core.document.shortlist import Role, roles_of
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.figure import raw
from advisor.core.pricing.later_prices import mean_over_life
from advisor.core.pricing.money import TIE, Money, Today, option_costs, without_a_system
from advisor.core.pricing.run import Run, price_run, rates_of
from advisor.core.pricing.ties import Cost, best_among
from advisor.core.pricing.time_limit import stop_if_out_of_time
from advisor.core.resolving.resolve import with_values

BY_HAND = -1  # today's place among the options' positions
_CHANGES_EVERY_RUN = {*SIZE_KEYS, "dollar_rate", "wait_limit_seconds", "exchanges"}
_OF_A_RUN = ("steps", "run_cost", "measured")  # an option's keys


@dataclass(frozen=True)
class Priced:
    option: Option
    run: Run
    money: Money


def price_option(document: Document, option: Option, run: Run) -> Priced:
    run_cost = mean_over_life(run.cost, run.later, document.task.life_months)
    return Priced(option, run, option_costs(document.task, option, run_cost, run.gates))


@dataclass(frozen=True)
class Comparison:
    document: Document
    rates: dict[str, Rates]
    today: Today
    options: Sequence[Priced]
    contenders: list[int]  # the candidates that could be best, in their listed order
    known_roles: list[Role] | None = None  # handed on to a what-if, since other values change no role

    @classmethod
    def of(cls, document: Document) -> "Comparison":
        rates, roles = rates_of(document), roles_of(document)
        priced = [price_option(document, option, price_run(document, option, rates)) for option in document.options]
        contenders = [position for position, role in enumerate(roles) if role.may_compete]
        return cls(document, rates, without_a_system(document.task), priced, contenders, roles)

    @cached_property
    def roles(self) -> list[Role]:
        return self.known_roles or roles_of(self.document)

    def name(self, position: int) -> str:
        return TODAY if position == BY_HAND else self.document.options[position].name

    @cached_property
    def candidates(self) -> list[int]:
        """The team's shortlist: every option but the references."""
        return [position for position, role in enumerate(self.roles) if not role.reference]

    @cached_property
    def baseline(self) -> int:
        """What savings and payback are against: the option that is running, or else BY_HAND."""
        return next((at for at, option in enumerate(self.document.options) if option.running), BY_HAND)

    def monthly(self, position: int) -> Any:
        return self.today.monthly if position == BY_HAND else self.options[position].money.total

    def hours(self, position: int) -> Any:
        return self.today.hours if position == BY_HAND else self.options[position].money.hours

    def cost(self, position: int, allowed: Any = True) -> Cost:
        if position == BY_HAND:
            return Cost(raw(self.today.lifetime), 0)
        priced = self.options[position]
        return Cost(raw(priced.money.lifetime), raw(priced.money.build), allowed)

    def field_among(self, positions: Iterable[int], despite: str = "") -> dict[int, Any]:
        """Those of these options that can be in the field, each with whether it is (in each draw).

        The field is the confirmed candidates that aren't excluded. While there is none, the unconfirmed stand in.
        `despite` names an exclusion to overlook.
        """

        def allowed(position: int) -> Any:
            run = self.options[position].run
            return np.logical_not(run.excluded_but_for(despite)) if despite else run.is_allowed

        competing = [position for position in positions if self.roles[position].may_compete]
        field = {position: allowed(position) for position in competing if self.roles[position].confirmed}
        needs_stand_ins = np.logical_not(reduce(or_, field.values(), False))
        for position in [position for position in competing if position not in field]:
            if position == self.baseline:  # confirmed or not, nothing may win without beating what runs today
                field[position] = allowed(position)
            elif np.any(needs_stand_ins):
                field[position] = allowed(position) & needs_stand_ins
        return dict(sorted(field.items()))

    @cached_property
    def field(self) -> list[int]:
        """The options that, with today, the best is chosen from. Not for draws."""
        return [position for position, is_in in self.field_among(self.candidates).items() if is_in]

    @cached_property
    def best(self) -> Any:
        """The position of the best option (in each draw), or BY_HAND."""
        return self.best_of(self.contenders)

    def best_of(self, positions: Iterable[int], despite: str = "", with_margin: bool = True) -> Any:
        """The best of today and the field that these options make. `despite` names an exclusion to overlook."""
        field = self.field_among(positions, despite)
        costs = [self.cost(BY_HAND), *(self.cost(position, is_in) for position, is_in in field.items())]
        margin = raw(self.document.task.tie_margin) if with_margin else 0
        best = np.array([BY_HAND, *field])[best_among(costs, margin)]
        return best if np.ndim(best) else int(best)

    def with_values(self, values: Mapping[Path, Any]) -> "Comparison":
        """The comparison at other values, each a number or an array of draws. Only what they touch is repriced."""
        document, changed = with_values(self.document, values)
        task_keys = {path[1] for path in changed if path[0] == "task"}
        changes_prices = "dollar_rate" in task_keys or any(path[0] == "models" for path in changed)
        rates = rates_of(document) if changes_prices else self.rates
        edited, reruns = {int(path[1]) for path in changed if path[0] == "options"}, self._rerun_by(changed)
        changes_options_alone = not changes_prices and not task_keys & _CHANGES_EVERY_RUN
        touched = set(range(len(self.options))) if task_keys else edited | reruns

        def repriced(position: int) -> Priced:
            before = self.options[position]
            if position not in touched:
                return before
            stop_if_out_of_time()
            option, run = document.options[position], before.run
            if position in reruns:
                run = price_run(document, option, rates, earlier=run if changes_options_alone else None)
            return price_option(document, option, run)

        options = _PricedOnDemand(len(self.options), repriced)
        today = without_a_system(document.task) if task_keys else self.today
        return Comparison(document, rates, today, options, self._contenders_after(touched), self.roles)

    def _rerun_by(self, paths: set[Path]) -> set[int]:
        """The options whose run must be metered again."""
        options = self.document.options
        if any(path[0] == "task" and path[1] in _CHANGES_EVERY_RUN for path in paths):
            return set(range(len(options)))
        reruns = {int(path[1]) for path in paths if path[0] == "options" and path[2] in _OF_A_RUN}
        handoffs = {int(path[1]) for path in paths if path[0] == "options" and path[2] == "handoff_share"}
        reruns |= {position for position in handoffs if options[position].has_fallback}
        if models := {path[1] for path in paths if path[0] == "models"}:
            reruns |= {position for position, option in enumerate(options) if models & option.models_used}
        return reruns

    def _contenders_after(self, touched: set[int]) -> list[int]:
        """Of the options that keep their figures, only the cheapest and those close to it can still win."""
        kept = {position for position in touched if self.roles[position].may_compete}
        if len(touched) < len(self.options):
            reach = 1 + self.document.task.tie_margin + 4 * TIE
            lowest = {True: math.inf, False: math.inf}  # of the confirmed, and of those that could stand in
            for position in self._cheapest_first:
                lifetime, confirmed = self.options[position].money.lifetime, self.roles[position].confirmed
                if position not in touched and (lifetime <= lowest[confirmed] * reach or position == self.baseline):
                    kept.add(position)
                    lowest[confirmed] = min(lowest[confirmed], lifetime)
        return sorted(kept)

    @cached_property
    def _cheapest_first(self) -> list[int]:
        """The candidates that aren't excluded. Not for draws."""
        allowed = (at for at in self.candidates if self.roles[at].may_compete and not self.options[at].run.is_excluded)
        return sorted(allowed, key=lambda at: self.options[at].money.lifetime)


class _PricedOnDemand(Sequence[Priced]):
    """A search for a flip tries hundreds of values and never looks at the references, so each option waits its turn."""

    def __init__(self, count: int, price: Callable[[int], Priced]) -> None:
        self._positions, self._price = range(count), cache(price)

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._price(position) for position in self._positions[index]]
        return self._price(self._positions[index])
