"""An option's months, beside the baseline's. Every figure over the life comes from here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.figure import Figure, Num, derived, highest, larger, lowest, named, plain, raw, total
from advisor.core.pricing.fees import is_nothing
from advisor.core.pricing.money import Money, saving
from advisor.core.pricing.months import Horizon, Month, Stint, within_a_month
from advisor.core.pricing.time_limit import stop_if_out_of_time

PAYBACK_MONTHS = 120  # are looked through, and after them the last one repeats
MOST_MONTHS_WORKED = 60  # that have a working each
_MONTHS_AT_ONCE = 24  # since each is priced for 10,000 draws
_NO_MONTHS = np.empty((0, 1))


class Spent(NamedTuple):
    """A month with the option, and the same month without it."""

    own: Num
    baseline: Num


@dataclass(frozen=True)
class CashFlow:
    horizon: Horizon
    money: Money
    baseline: Money | None = None  # None for the baseline itself
    build_months: Num = 0
    rollout_months: Num = 0
    is_worked: bool = True  # whether its months have workings. A reference's would only bloat each record

    def month(self, k: Any, part: str = "cost") -> Spent:
        """`part` is the cost, or of it the cash, the fees or the upkeep, or people's hours. Nothing is discounted."""
        own = self._with_it(k, part)
        return Spent(own, own if self.baseline is None else self._without_it(k, part))

    def _with_it(self, k: Any, part: str) -> Num:
        timing = (self.build_months, self.rollout_months)
        own = getattr(Month(Stint(self.horizon, self.money.way, *timing), k), part)
        if self.baseline is not None and lowest(k) <= self._months_of_handover:
            own = own + getattr(Month(Stint(self.horizon, self.baseline.way, *timing, is_outgoing=True), k), part)
        return own

    def _without_it(self, k: Any, part: str) -> Num:
        assert self.baseline
        return getattr(Month(Stint(self.horizon, self.baseline.way), k), part)

    def series(self, part: str, count: int) -> Spent:
        """Of the first months, in bare numbers. Not for draws."""
        months = np.arange(1, count + 1)[:, None]
        return Spent(*(np.broadcast_to(each, months.shape)[:, 0] for each in self._bare.month(months, part)))

    @cached_property
    def _bare(self) -> "CashFlow":
        return plain(self) if self._is_traced else self

    @property
    def _is_traced(self) -> bool:
        return isinstance(self.horizon.life, Figure)

    @cached_property
    def _months_of_handover(self) -> int:
        """During which the baseline still costs something."""
        fees = self.baseline.way.fees if self.baseline else None
        rolled_out = highest(raw(self.build_months) + raw(self.rollout_months))
        return math.ceil(max(rolled_out, highest(raw(fees.committed_months)) if fees else 0, 0))

    @cached_property
    def _unsteady_months(self) -> float:
        """After these, every month is the one that `money` prices."""
        ways = [money.way for money in (self.money, self.baseline) if money]
        if self.horizon.grows or any(way.later for way in ways):
            return math.inf
        has_contract_years = any(way.fees and not is_nothing(way.fees.minimum_per_year) for way in ways)
        return self._months_of_handover + (12 if has_contract_years and self._months_of_handover else 0)

    @cached_property
    def life_in_months(self) -> int:
        """With one that it ends inside. In draws, the longest."""
        return math.ceil(round(float(highest(raw(self.horizon.life))), 9))

    @property
    def _steady(self) -> Spent:
        return Spent(self.money.total, (self.baseline or self.money).total)

    def costs(self, count: int) -> Spent:
        """Of the first months, in bare numbers: a row for each month, and a column for each draw."""
        own = self._bare._first_months("own", count)
        return Spent(own, own if self.baseline is None else self._bare._first_months("baseline", count))

    def _first_months(self, side: str, count: int) -> Any:
        """One side of `costs`. Each month is priced once."""
        price = self._with_it if side == "own" else self._without_it
        months, unsteady = self._priced.get(side, _NO_MONTHS), int(min(count, self._unsteady_months))
        while len(months) < unsteady:
            stop_if_out_of_time()
            k = _column(len(months) + 1, min(len(months) + _MONTHS_AT_ONCE, unsteady))
            months = self._priced[side] = _followed_by(months, price(k, "cost"), len(k))
        if count <= len(months):
            return months[:count]
        return _followed_by(months, getattr(self._steady, side), count - len(months))

    @cached_property
    def _priced(self) -> dict[str, Any]:
        return {}

    def worked_month(self, k: int) -> Spent:
        """A month's costs with their working, which is the same for every steady month."""
        if k > self._unsteady_months:
            return self._steady
        if k not in self._worked:
            own, baseline = self.month(k)
            self._worked[k] = Spent(
                named(own, f"Month {k}: cost", "money"), named(baseline, f"Month {k}: cost of the baseline", "money")
            )
        return self._worked[k]

    @cached_property
    def _worked(self) -> dict[int, Spent]:
        return {}

    @property
    def has_worked_months(self) -> bool:
        return self._is_traced and self.is_worked and self.life_in_months <= MOST_MONTHS_WORKED

    @cached_property
    def lifetime(self) -> Num:
        """The build, which is spent today, and every month of the life at what it is worth today."""
        count = int(min(self._unsteady_months, self.life_in_months))
        if self._is_traced and count and not self.has_worked_months:
            note = "The build and each month of the life, with any growth, handover and discount."
            return derived(self._bare.lifetime, "Lifetime cost", "money", note, *self._inputs)
        if self._is_traced:
            months = total(self.within_the_life(k, self.worked_month(k)) for k in range(1, count + 1))
        elif not count:
            months = 0
        elif count <= lowest(self.horizon.life):  # then the baseline's months needn't be priced
            months = _summed(self._first_months("own", count) * self.horizon.discount(_column(1, count)))
        else:
            months = _summed(self.within_the_life(_column(1, count), self.costs(count)))
        if count < self.life_in_months:
            months = months + self._months_after(count) * self.money.total
        return named(self.money.build + months, "Lifetime cost", "money")

    @property
    def _inputs(self) -> tuple[Num, ...]:
        horizon, timing = self.horizon, (self.build_months, self.rollout_months)
        return (self.money.build, *self._steady, *timing, horizon.life, horizon.growth, horizon.discount_rate)

    def within_the_life(self, k: Any, spent: Spent) -> Num:
        """A month that the life ends inside saves in proportion to how much of its live time is inside the life."""
        life, starts = raw(self.horizon.life), raw(self.build_months)
        if highest(k) <= lowest(life):
            return spent.own * self.horizon.discount(k)
        inside, live = np.clip(life - (k - 1), 0, 1), np.clip(k - starts, 0, 1)
        live_inside = np.where(inside == 1, 1, np.maximum(inside - (1 - live), 0) / np.where(live > 0, live, 1))
        if not np.ndim(k):
            note = "The life ends inside this month."
            inside = derived(float(inside), f"Month {k}: inside the life", "share", note, self.horizon.life)
            live_inside = derived(
                float(live_inside), f"Month {k}: live time inside the life", "share", note, self.horizon.life
            )
        return (spent.baseline * inside - (spent.baseline - spent.own) * live_inside) * self.horizon.discount(k)

    def _months_after(self, count: int) -> Num:
        """The rest of the life, in months at what each is worth today."""
        horizon = self.horizon
        if is_nothing(horizon.discount_rate):
            return (
                named(larger(horizon.life - count, 0), f"Months after month {count}", "months")
                if count
                else horizon.life
            )
        months, bare = _column(count + 1, self.life_in_months), plain(horizon)
        worth = _summed(np.clip(bare.life - (months - 1), 0, 1) * bare.discount(months))
        label = f"Months after month {count}, discounted" if count else "Months of the life, discounted"
        note = "Month k counts as 1 ÷ (1 + the rate) ^ (k ÷ 12)."
        return derived(worth, label, "months", note, horizon.life, horizon.discount_rate)

    def discounted(self, part: str) -> float:
        """The upkeep or the fees of the whole life, at what they are worth today. Not for draws."""
        spent = Spent(*(each[:, None] for each in self.series(part, self.life_in_months)))
        return float(_summed(self._bare.within_the_life(_column(1, self.life_in_months), spent)))

    def over_the_life(self, each: Callable[[Money], Num]) -> Num:
        """The sum of something that each task gives, whoever does it, discounted as money is. Not for draws."""
        bare, months = self._bare, _column(1, self.life_in_months)
        spent = Spent(*(Month(stint, months).tasks for stint in bare._own_and_all))
        tasks = _summed(bare.within_the_life(months, Spent(spent.baseline, spent.baseline)))
        left = _summed(bare.within_the_life(months, Spent(spent.baseline - spent.own, spent.baseline)))
        note = "Over the life, with any growth and discount."
        shared = (self.horizon.per_month, self.horizon.life, self.horizon.growth, self.horizon.discount_rate)
        timing = (self.build_months, self.rollout_months)
        taken = derived(tasks - left, "Tasks that it takes", "tasks", note, *shared, *timing)
        if not left:
            return taken * each(self.money)
        left = derived(left, "Tasks that are left to the baseline", "tasks", note, *shared, *timing)
        return taken * each(self.money) + left * each(self.baseline or self.money)

    @property
    def _own_and_all(self) -> tuple[Stint, Stint]:
        way = self.money.way
        return Stint(self.horizon, way, self.build_months, self.rollout_months), Stint(self.horizon, way)

    def savings(self, count: int, rival: "CashFlow | None" = None) -> Any:
        """Of the first months, against the baseline or a rival, as `costs` gives them."""
        costs = self.costs(count)
        return saving(rival.costs(count).own if rival else costs.baseline, costs.own)

    def ahead(self, count: int) -> Any:
        """At the end of each of the first months: the savings so far, less the build. Nothing is discounted."""
        return _running_total(self.savings(count)) - raw(self.money.build)

    def ahead_after(self, months: list[int]) -> Iterator[Any]:
        """The same after each of these months alone. Every steady month saves what the first of them does."""
        priced = int(min(max(months), self._unsteady_months + 1))
        saved = self.savings(priced)
        so_far = _running_total(saved) - raw(self.money.build)
        for k in months:
            yield so_far[k - 1] if k <= priced else so_far[-1] + (k - priced) * saved[-1]

    def payback(self, rival: "CashFlow | None" = None) -> Any:
        """In months from today, or NaN for never. Against a rival, it is of the extra build."""
        outlay = raw(self.money.build) - (raw(rival.money.build) if rival else 0)
        unsteady = max(self._unsteady_months, rival._unsteady_months if rival else 0)
        last = int(min(unsteady + 1, max(PAYBACK_MONTHS, math.ceil(self.life_in_months / 12) * 12)))
        count = min(last, max(self.life_in_months, _MONTHS_AT_ONCE))
        while True:  # most draws have paid back long before the last month
            saved = self.savings(count, rival)
            short = outlay - _running_total(saved)  # at the end of each month
            repaid = (saved > 0) & (short <= 0)
            if count == last or repaid.any(axis=0).all():
                break
            count = min(last, 2 * count)
        repaid[-1] = True  # until one is found, the last month goes on repeating
        row = repaid.argmax(axis=0)
        saved_then, short_then = _in_rows(saved, row), _in_rows(short, row)
        live = within_a_month(row + 1 - raw(self.build_months))
        to_go = np.maximum(short_then / np.where(saved_then > 0, saved_then, np.nan), -1)
        months = row + 1 + to_go * np.where((short_then <= 0) & (live > 0), live, 1)
        life = raw(self.horizon.life)
        ends = np.ceil(life).astype(int)
        at_the_end = _in_rows(short, np.minimum(ends, count) - 1) - np.maximum(ends - count, 0) * saved[-1]
        is_behind_again = at_the_end > 1e-9 * abs(outlay)
        return _one_or_all(np.where((months <= life) & is_behind_again, np.nan, months))

    def worked_payback(self, label: str, rival: "CashFlow | None" = None) -> Num:
        """With its working, where the numbers have one. Not for draws."""
        outlay, against = self.money.build, self._steady.baseline
        if rival:
            outlay = named(outlay - named(rival.money.build, "The rival's build", "money"), "Extra build", "money")
            against = named(rival.money.total, "A month of the rival", "money")
        saved = saving(against, self.money.total, "Extra saving a month" if rival else "Saving a month")
        if math.isnan(raw(saved)):
            return derived(math.nan, label, "months", "A model has no price.", outlay, saved)
        if not self._unsteady_months and not (rival and rival._unsteady_months):
            if raw(saved) > 0:
                return named(outlay / saved, label, "payback")
            return derived(
                math.nan, label, "payback", "It saves nothing each month, so it never pays back.", outlay, saved
            )
        months = self.payback(rival)
        note = "From today, until its months' savings reach the build. They are not discounted."
        if math.isnan(months):
            note = "Its months' savings never reach the build, or it is behind again when the life ends."
        timing = (self.build_months, self.rollout_months, self.horizon.growth)
        return derived(months, label, "payback", note, outlay, saved, *timing)


def _column(first: int, last: int) -> Any:
    return np.arange(first, last + 1)[:, None]


def _followed_by(months: Any, more: Any, count: int) -> Any:
    """`more` fills that many rows. Either may be the same in every draw."""
    joined = np.empty((len(months) + count, max([months.shape[1], *getattr(more, "shape", ())[-1:]])))
    joined[: len(months)], joined[len(months) :] = months, more
    return joined


def _summed(months: Any) -> Any:
    return _one_or_all(months.sum(axis=0))


def _running_total(months: Any) -> Any:
    if months.shape[1] == 1:
        return np.cumsum(months, axis=0)
    totals = months.copy()
    for k in range(1, len(totals)):  # on thousands of draws, several times as quick as cumsum
        totals[k] += totals[k - 1]
    return totals


def _in_rows(months: Any, rows: Any) -> Any:
    """Each draw's value in its own month. Either may be the same in every draw."""
    return months[rows, np.arange(months.shape[1])] if np.ndim(rows) else months[rows]


def _one_or_all(draws: Any) -> Any:
    return draws.item() if draws.size == 1 else draws
