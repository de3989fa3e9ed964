"""Price every option and pick the best, at the stated values or at any others."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.document.board import Row
from advisor.core.document.prices import Rates
from advisor.core.document.schema import TODAY, Document, Option, Path, Task
from advisor.core.document.shortlist import Role, roles_of
from advisor.core.document.stated_numbers import Stated, stated_numbers
from advisor.core.document.steps import OF_A_ROW, SIZE_KEYS
from advisor.core.figure import Num, highest, raw
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.money import Money, ending_of, option_costs, without_a_system
from advisor.core.pricing.months import Horizon
from advisor.core.pricing.run import Run, awaits_acceptance, price_run, rates_of
from advisor.core.pricing.ties import Cost, best_among, reach_of
from advisor.core.pricing.time_limit import stop_if_out_of_time
from advisor.core.resolving.resolve import with_values

BY_HAND = -1  # today's place among the options' positions
_CHANGES_EVERY_BILL = {*SIZE_KEYS, "dollar_rate", "exchanges"}
_CHANGES_EVERY_RUN = {*_CHANGES_EVERY_BILL, "wait_limit_seconds"}
_OF_A_RUN = ("steps", "run_cost", "measured")  # an option's keys


@dataclass(frozen=True)
class Priced:
    option: Option
    run: Run
    money: Money
    flow: CashFlow

    @property
    def cost(self) -> Cost:
        return Cost(raw(self.flow.lifetime), raw(self.money.build))


@dataclass(frozen=True)
class Backdrop:
    """What every option is priced against: the task over time, and the baseline that does the work until it is live."""

    task: Task
    horizon: Horizon
    baseline: Money
    today: CashFlow  # of having no system
    board: Sequence[Row]

    @classmethod
    def of(cls, document: Document, running: tuple[Option, Run] | None) -> "Backdrop":
        task, board = document.task, document.board
        horizon = Horizon.of(task)
        money = option_costs(task, *running, ending_of(task, board, *running), None) if running else None
        if money is None or np.isnan(raw(money.total)).any():  # no winner is named while it has no price
            by_hand = without_a_system(task)
            return cls(task, horizon, by_hand, CashFlow(horizon, by_hand), board)
        return cls(task, horizon, money, CashFlow(horizon, without_a_system(task, money), money), board)

    def priced(self, option: Option, run: Run, automated: Mapping[str, Num] | None = None) -> Priced:
        """`automated` leaves out steps of a pipeline: see `rows_done`."""
        ending = ending_of(self.task, self.board, option, run, automated)
        if option.running:
            money = option_costs(self.task, option, run, ending, None)
            return Priced(option, run, money, CashFlow(self.horizon, money))
        money = option_costs(self.task, option, run, ending, self.baseline)
        timing = (option.build_months, option.rollout_months)
        return Priced(
            option, run, money, CashFlow(self.horizon, money, self.baseline, *timing, not option.is_set_aside)
        )


@dataclass(frozen=True)
class Comparison:
    document: Document
    rates: dict[str, Rates]
    backdrop: Backdrop
    options: Sequence[Priced]
    contenders: list[int]  # the candidates that could be best, in their listed order
    known_roles: list[Role] | None = None  # handed on to a what-if, since other values change no role

    @classmethod
    def of(cls, document: Document, known_runs: Mapping[int, Run] | None = None) -> "Comparison":
        """`known_runs` stand in for those that the options at those positions would be metered at."""
        rates, roles, known_runs = rates_of(document), roles_of(document), known_runs or {}
        runs = [
            (option, known_runs.get(position) or price_run(document, option, rates))
            for position, option in enumerate(document.options)
        ]
        backdrop = Backdrop.of(document, next((pair for pair in runs if pair[0].running), None))
        contenders = [position for position, role in enumerate(roles) if role.may_compete]
        return cls(document, rates, backdrop, [backdrop.priced(*pair) for pair in runs], contenders, roles)

    @property
    def today(self) -> Money:
        """Of having no system."""
        return self.backdrop.today.money

    @cached_property
    def roles(self) -> list[Role]:
        return self.known_roles or roles_of(self.document)

    def name(self, position: int) -> str:
        return TODAY if position == BY_HAND else self.document.options[position].name

    @cached_property
    def stated_numbers(self) -> list[Stated]:
        return list(stated_numbers(self.document))

    @cached_property
    def candidates(self) -> list[int]:
        """The team's shortlist: every option but the references."""
        return [position for position, role in enumerate(self.roles) if not role.reference]

    @cached_property
    def baseline(self) -> int:
        """What savings and payback are against: the option that is running, or else BY_HAND."""
        return next((at for at, option in enumerate(self.document.options) if option.running), BY_HAND)

    def flow(self, position: int) -> CashFlow:
        return self.backdrop.today if position == BY_HAND else self.options[position].flow

    def monthly(self, position: int) -> Any:
        return self.flow(position).money.total

    def hours(self, position: int) -> Any:
        return self.flow(position).money.hours

    def cost(self, position: int, allowed: Any = True) -> Cost:
        flow = self.flow(position)
        return Cost(raw(flow.lifetime), raw(flow.money.build), allowed)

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
            elif highest(needs_stand_ins):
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
        field = {at: is_in for at, is_in in self.field_among(positions, despite).items() if highest(is_in)}
        costs = [self.cost(BY_HAND), *(self.cost(position, is_in) for position, is_in in field.items())]
        margin = raw(self.document.task.tie_margin) if with_margin else 0
        positions, index = [BY_HAND, *field], best_among(costs, margin)
        return np.array(positions)[index] if np.ndim(index) else positions[index]

    def with_values(self, values: Mapping[Path, Any]) -> "Comparison":
        """The comparison at other values, each a number or an array of draws. Only what they touch is repriced."""
        document, changed = with_values(self.document, values)
        task_keys = {path[1] for path in changed if path[0] == "task"}
        changes_prices = "dollar_rate" in task_keys or any(path[0] == "models" for path in changed)
        rates = rates_of(document) if changes_prices else self.rates
        edited, reruns = {int(path[1]) for path in changed if path[0] == "options"}, self._rerun_by(changed)
        changes_the_board = any(path[0] == "board" for path in changed)
        keeps_bills = not changes_prices and not task_keys & _CHANGES_EVERY_BILL
        moves_the_backdrop = bool(task_keys) or changes_the_board or self.baseline in edited | reruns
        touched = set(range(len(self.options))) if moves_the_backdrop else edited | reruns

        def run_of(position: int) -> Run:
            run = self.options[position].run
            if position not in reruns:
                return run
            return price_run(document, document.options[position], rates, run if keeps_bills else None)

        backdrop, run_today = self.backdrop, None if self.baseline == BY_HAND else run_of(self.baseline)
        if moves_the_backdrop:
            backdrop = Backdrop.of(document, (document.options[self.baseline], run_today) if run_today else None)

        def repriced(position: int) -> Priced:
            if position not in touched:
                return self.options[position]
            stop_if_out_of_time()
            run = run_today if run_today and position == self.baseline else run_of(position)
            return backdrop.priced(document.options[position], run)

        options = _PricedOnDemand(len(self.options), repriced)
        return Comparison(document, rates, backdrop, options, self._contenders_after(touched), self.roles)

    def _rerun_by(self, paths: set[Path]) -> set[int]:
        """The options whose run must be metered again."""
        options = self.document.options
        if any(path[0] == "task" and path[1] in _CHANGES_EVERY_RUN for path in paths):
            return set(range(len(options)))
        metered = (path for path in paths if path[0] == "options" and path[-1] not in OF_A_ROW)
        reruns = {int(path[1]) for path in metered if path[2] in _OF_A_RUN}
        handoffs = {int(path[1]) for path in paths if path[0] == "options" and path[2] == "handoff_share"}
        reruns |= {position for position in handoffs if options[position].has_fallback}
        if models := {path[1] for path in paths if path[0] == "models"}:
            reruns |= {position for position, option in enumerate(options) if models & option.models_used}
        return reruns

    def _contenders_after(self, touched: set[int]) -> list[int]:
        """Of the options that keep their figures, only the cheapest and those close to it can still win."""
        competing = (position for position in touched if self.roles[position].may_compete)
        kept = {at for at in competing if not awaits_acceptance(self.document, self.document.options[at])}
        if len(touched) < len(self.options):
            margin = self.document.task.tie_margin
            lowest = {True: math.inf, False: math.inf}  # of the confirmed, and of those that could stand in
            for position in self._cheapest_first:
                lifetime, confirmed = self.options[position].flow.lifetime, self.roles[position].confirmed
                could_win = lifetime <= reach_of(lowest[confirmed], margin) or position == self.baseline
                if could_win and position not in touched:
                    kept.add(position)
                    lowest[confirmed] = min(lowest[confirmed], lifetime)
        return sorted(kept)

    @cached_property
    def _cheapest_first(self) -> list[int]:
        """The candidates that aren't excluded. Not for draws."""
        allowed = (at for at in self.candidates if self.roles[at].may_compete and not self.options[at].run.is_excluded)
        return sorted(allowed, key=lambda at: self.options[at].flow.lifetime)


class _PricedOnDemand(Sequence[Priced]):
    """A search for a flip tries hundreds of values and never looks at the references, so each option waits its turn."""

    def __init__(self, count: int, price: Callable[[int], Priced]) -> None:
        self._positions, self._price, self._priced = range(count), price, dict[int, Priced]()

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in self._positions[index]]
        if (position := self._positions[index]) not in self._priced:
            self._priced[position] = self._price(position)
        return self._priced[position]
