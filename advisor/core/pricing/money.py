"""A run's figures to the month, the payback and the lifetime cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from advisor.core.document.schema import Option, Task
from advisor.core.figure import Figure, Num, derived, larger, named, raw
from advisor.core.pricing.outcomes import Gate, outcomes

TIE = 1e-12  # sums that differ by less than this share differ only by rounding


@dataclass(frozen=True)
class Today:
    monthly: Num
    lifetime: Num
    hours: Num = 0  # of people's time, a month
    errors: Num = 0  # the part of `monthly` that people's errors cost


@dataclass(frozen=True)
class Money:
    handoff_share: Num
    model: Num
    people: Num
    errors: Num
    fees: Num
    upkeep: Num
    total: Num
    build: Num
    lifetime: Num
    lost: Num = 0  # the value that a new product doesn't earn
    hours: Num = 0  # of people's time, a month
    good_share: Num = 1  # of all tasks

    @property
    def cash(self) -> Num:
        return named(self.model + self.fees, "Cash a month", "money")


def without_a_system(task: Task) -> Today:
    """What the task costs with no system: people's time, or for a new product the value that nobody earns."""
    if task.is_new:
        monthly = named(task.per_month * _value(task), "Worth of every task a month", "money")
        return Today(monthly, named(task.life_months * monthly, "Value forgone by not building it", "money"))
    each = task.minutes_by_hand / 60 * task.hourly_rate + task.error_share_by_hand * task.error_cost
    monthly = named(task.per_month * each, "A month by hand", "money")
    hours = named(task.per_month * task.minutes_by_hand / 60, "Hours a month by hand", "hours")
    errors = named(task.per_month * task.error_share_by_hand * task.error_cost, "Errors a month by hand", "money")
    return Today(monthly, named(task.life_months * monthly, "Lifetime cost by hand", "money"), hours, errors)


def _value(task: Task) -> Num:
    if task.value_per_task is not None:
        return task.value_per_task
    return derived(0.0, "Worth of a good result", "money", "It has not been given yet.", task.per_month)


def handoff_minutes(task: Task, option: Option) -> Num:
    return task.minutes_by_hand if option.handoff_minutes is None else option.handoff_minutes


def option_costs(task: Task, option: Option, run_cost: Num, gates: Sequence[Gate]) -> Money:
    shares, volume = outcomes(task, option, gates), task.per_month
    handed, good = shares.handed, shares.good
    reviewing = (1 - handed) * option.review_share * option.review_minutes
    minutes = shares.to_people * handoff_minutes(task, option) + reviewing
    hours = named(volume * minutes / 60, "People's hours a month", "hours")

    model = named(volume * run_cost, "Model bill a month", "money")
    people = named(hours * task.hourly_rate, "People a month", "money")
    errors = named(volume * shares.all_wrong * task.error_cost, "Errors a month", "money")
    fees = named(larger(option.fee_minimum, volume * (1 - handed) * option.fee_per_task), "Fees a month", "money")
    lost = named(volume * (1 - good) * _value(task), "Value not earned a month", "money") if task.is_new else 0
    total = named(model + people + errors + fees + option.upkeep_per_month + lost, "Total a month", "money")
    build = _build(task, option)
    lifetime = named(build + task.life_months * total, "Lifetime cost", "money")
    return Money(
        handed, model, people, errors, fees, option.upkeep_per_month, total, build, lifetime, lost, hours, good
    )


def _build(task: Task, option: Option) -> Num:
    if option.running:
        return derived(0.0, "Build cost", "money", "It runs today, so its build is spent already.", option.build_hours)
    return named(option.build_hours * task.builder_rate, "Build cost", "money")


def cost_per_good_result(task: Task, priced: Money) -> Num:
    """All that is spent over the life, the build too, for each good result. NaN when there is none. Not for draws."""
    label, good_results = "Cost of a good result", task.life_months * task.per_month * priced.good_share
    if raw(good_results) > 0:
        return named((priced.lifetime - task.life_months * priced.lost) / good_results, label, "money")
    return derived(math.nan, label, "money", "It gives no good result.", priced.good_share)


def saving(before: Num, after: Num, label: str = "Saving a month", unit: str = "money") -> Num:
    saved = named(before - after, label, unit)
    if not np.ndim(raw(saved)) and abs(raw(saved)) <= TIE * raw(before):
        return replace(saved, value=0.0) if isinstance(saved, Figure) else 0.0
    return saved


def months_to_repay(outlay: Num, saved: Num, label: str = "Payback") -> Num:
    """In months, or NaN for never. Not for draws."""
    if raw(saved) > 0:
        return named(outlay / saved, label, "payback")
    return derived(math.nan, label, "payback", "It saves nothing each month, so it never pays back.", outlay, saved)
