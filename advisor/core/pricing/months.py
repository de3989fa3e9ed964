"""One month of a way of working, while it comes in or goes out. Month k runs from time k − 1 to time k.

`k` is a month's number, or a column of them with draws along the rows. Only one month at a time leaves a working.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.document.schema import Task
from advisor.core.figure import Figure, Num, derived, highest, larger, named, plain, raw, total
from advisor.core.pricing.fees import is_nothing
from advisor.core.pricing.money import Way

MOST_GROWTH = 1e30  # in all, which keeps the most absurd rate within what a float holds


@dataclass(frozen=True)
class Horizon:
    """What all the options' months share."""

    per_month: Num
    growth: Num  # the factor from one month's volume to the next's
    discount_rate: Num
    life: Num

    @classmethod
    def of(cls, task: Task) -> "Horizon":
        growth = 1 + task.growth
        if task.states("growth") and task.growth_per == "year":
            growth = growth ** (1 / 12)
        return cls(
            task.per_month, named(growth, "Growth from month to month", "number"), task.discount_rate, task.life_months
        )

    @cached_property
    def grows(self) -> bool:
        return bool(highest(raw(self.growth) != 1))

    def grown_by(self, k: Any) -> Num:
        """A month's volume, over today's."""
        if not self.grows:
            return 1
        with np.errstate(over="ignore"):
            value = np.power(raw(self.growth), k - 1.0)
        if np.ndim(value) or value > MOST_GROWTH:
            return np.minimum(value, MOST_GROWTH)
        return self.growth ** (k - 1)

    def discount(self, k: Any) -> Num:
        """What money at the end of a month is worth today."""
        if is_nothing(self.discount_rate):
            return 1
        return _of_month(k, 1 / (1 + self.discount_rate) ** (k / 12), "worth today", "share")


@dataclass(frozen=True)
class Stint:
    """One way's share of the work: all that it has taken on by then, or else all that it has yet to give up."""

    horizon: Horizon
    way: Way
    starts: Num = 0  # the time at which the newcomer takes its first task. Below 0 for one that is live already
    rollout: Num = 0
    is_outgoing: bool = False


class Month:
    def __init__(self, stint: Stint, k: Any) -> None:
        self.stint, self.k, self.way = stint, k, stint.way

    def _share(self, value: Any, label: str, note: str, *more: Num) -> Num:
        """A whole or an empty month needs no line in the working."""
        if np.ndim(value):
            return value
        if value in (0, 1):
            return int(value)
        return derived(float(value), f"Month {self.k}: {label}", "share", note, self.stint.starts, *more)

    @cached_property
    def part(self) -> Num:
        """Of the month, during which it is in service."""
        starts, rollout = raw(self.stint.starts), raw(self.stint.rollout)
        if self.stint.is_outgoing:
            note = "The part of the month before the rollout ends."
            return self._share(within_a_month(starts + rollout - (self.k - 1)), "old way", note, self.stint.rollout)
        return self._share(within_a_month(self.k - starts), "live", "The part of the month after the build.")

    @cached_property
    def growth(self) -> Num:
        return self.stint.horizon.grown_by(self.k)

    @cached_property
    def tasks(self) -> Num:
        starts, rollout = raw(self.stint.starts), raw(self.stint.rollout)
        if is_nothing(rollout):
            taken = within_a_month(self.k - starts)
        else:
            taken = _taken_by(self.k - starts, rollout) - _taken_by(self.k - 1 - starts, rollout)
            taken = np.where(self.k - 1 >= starts + rollout, 1, taken)[()]
        note = "The month's mean of a share that rises evenly from none, when the build ends, to all."
        taken = self._share(taken, "rolled out", note, self.stint.rollout)
        volume = self.stint.horizon.per_month
        if self.stint.horizon.grows:
            volume = _of_month(self.k, volume * self.growth, "tasks", "tasks")
        return volume * (1 - taken if self.stint.is_outgoing else taken)

    @cached_property
    def model(self) -> Num:
        """At the mean of the prices that are in force during the month."""
        if not self.way.later:
            return self.tasks * self.way.run_cost
        cost, parts, left = self.way.run_cost, [], 1
        for change in self.way.later:
            after = within_a_month(self.k - change.months_away)
            parts.append(cost * (left - after))
            cost, left = change.cost, after
        return self.tasks * total([*parts, cost * left])

    @cached_property
    def part_under_contract(self) -> Num:
        """A contract can't be left early."""
        assert self.way.fees
        committed = self.way.fees.committed_months
        if not self.stint.is_outgoing or is_nothing(committed):
            return self.part
        still_bound = within_a_month(raw(committed) - (self.k - 1))
        return larger(self.part, self._share(still_bound, "under contract", "The part before it ends.", committed))

    @cached_property
    def fees_due(self) -> Num:
        assert self.way.fees
        return self.way.fees.due(self.tasks, self.part_under_contract, self.growth)

    @cached_property
    def fees(self) -> Num:
        if self.way.fees is None:
            return 0
        fees = self.fees_due
        if not is_nothing(committed := self.way.fees.minimum_per_year):
            shortfall = _shortfall(plain(self.stint), self.k)
            if not np.ndim(self.k):
                note = "What its contract year's fees fall short of the commitment, spread over that year's months."
                shortfall = derived(shortfall.item(), f"Month {self.k}: shortfall", "money", note, committed)
            fees = fees + shortfall
        return _of_month(self.k, fees, "fees of the old way" if self.stint.is_outgoing else "fees", "money")

    @cached_property
    def cash(self) -> Num:
        return self.model + self.fees

    @cached_property
    def upkeep(self) -> Num:
        return self.way.upkeep * self.part

    @cached_property
    def hours(self) -> Num:
        return self.tasks * self.way.hours

    @cached_property
    def cost(self) -> Num:
        return total([self.model, self.tasks * self.way.other_costs, self.upkeep, self.fees])


def within_a_month(time: Any) -> Any:
    return np.minimum(np.maximum(time, 0), 1)


def _taken_by(since_live: Any, rollout: Any) -> Any:
    """The months' worth of all tasks that it has taken, by that time."""
    rising = np.minimum(np.maximum(since_live, 0), rollout)
    return rising**2 / (2 * np.where(rollout > 0, rollout, 1)) + np.maximum(since_live - rollout, 0)


def _shortfall(stint: Stint, k: Any) -> Any:
    """Each month's part of it. A contract's years start with its first month in service, and run on past the life."""
    assert stint.way.fees
    k = np.reshape(k, (-1, 1))
    first = 1 if stint.is_outgoing else np.floor(stint.starts).astype(int) + 1  # in the past, once it is live
    around = np.arange(max(k.min() - 11, min(np.min(first), 1)), k.max() + 12)[:, None]
    months = Month(stint, around)
    part = months.part_under_contract
    owed = stint.way.fees.minimum_per_year * part / 12 - months.fees_due
    part, owed, _ = np.broadcast_arrays(part, owed, first)
    year_starts = np.broadcast_to(first + (k - first) // 12 * 12 - around[0], (len(k), owed.shape[1]))

    def over_its_year(monthly: Any) -> Any:
        so_far = np.concatenate([np.zeros_like(monthly[:1]), np.cumsum(monthly, axis=0)])
        start, end = (np.take_along_axis(so_far, np.clip(year_starts + more, 0, len(around)), 0) for more in (0, 12))
        return end - start

    in_service = over_its_year(part)
    own_part = part[k[:, 0] - around[0]]
    return np.maximum(over_its_year(owed), 0) * own_part / np.where(in_service > 0, in_service, 1)


def _of_month(k: Any, amount: Num, label: str, unit: str) -> Num:
    return named(amount, f"Month {k}: {label}", unit) if isinstance(amount, Figure) else amount
