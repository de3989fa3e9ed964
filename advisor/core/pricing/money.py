"""A run's figures to the month, the payback and the lifetime cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from advisor.core.document.calls import Check
from advisor.core.document.schema import Option, Task
from advisor.core.figure import Figure, Num, derived, larger, named, raw, where

TIE = 1e-12  # sums that differ by less than this share differ only by rounding


@dataclass(frozen=True)
class Today:
    monthly: Num
    lifetime: Num


@dataclass(frozen=True)
class Gate:
    """How one step sends tasks to a person."""

    share: Num
    capped_share: Num
    check: Check | None


@dataclass(frozen=True)
class Outcomes:
    """How an option's tasks end. The first two are shares of the flawed and of the sound, and the rest of all."""

    flaws_passing: Num
    sound_passing: Num
    missed: Num
    sound: Num
    handed: Num
    wrong: Num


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


def by_hand(task: Task) -> Today:
    each = task.minutes_by_hand / 60 * task.hourly_rate + task.error_share_by_hand * task.error_cost
    monthly = named(task.per_month * each, "A month by hand", "money")
    return Today(monthly, named(task.life_months * monthly, "Lifetime cost by hand", "money"))


def outcomes(task: Task, option: Option, gates: Sequence[Gate]) -> Outcomes:
    finished = 1 - option.handoff_share
    flaws_passing: Num = 1
    sound_passing: Num = 1
    for gate in gates:
        if gate.capped_share is not None:
            finished = finished * (1 - gate.share * gate.capped_share)
        if gate.check:
            flaws_passing = flaws_passing * (1 - gate.share * gate.check.caught_share)
            sound_passing = sound_passing * (1 - gate.share * gate.check.false_flagged_share)
    finished = named(finished, "Tasks that it finishes", "share")
    missed = named(finished * task.flaw_share * flaws_passing, "Flawed tasks that pass", "share")
    sound = named(finished * (1 - task.flaw_share) * sound_passing, "Sound tasks that pass", "share")
    handed = named(_without_rounding_dust(1 - missed - sound), "Tasks that go to a person", "share")
    wrong = (missed + sound * option.error_share) * (1 - option.review_share * option.review_catch_share)
    wrong = named(wrong, "Wrong results that get through", "share")
    return Outcomes(flaws_passing, sound_passing, missed, sound, handed, wrong)


def handoff_minutes(task: Task, option: Option) -> Num:
    return task.minutes_by_hand if option.handoff_minutes is None else option.handoff_minutes


def money(task: Task, option: Option, run_cost: Num, gates: Sequence[Gate]) -> Money:
    shares = outcomes(task, option, gates)
    volume, handed, wrong = task.per_month, shares.handed, shares.wrong
    minutes = handed * handoff_minutes(task, option) + (1 - handed) * option.review_share * option.review_minutes

    model = named(volume * run_cost, "Model bill a month", "money")
    people = named(volume * minutes / 60 * task.hourly_rate, "People a month", "money")
    errors = named(volume * (wrong + handed * task.error_share_by_hand) * task.error_cost, "Errors a month", "money")
    fees = named(larger(option.fee_minimum, volume * (1 - handed) * option.fee_per_task), "Fees a month", "money")
    total = named(model + people + errors + fees + option.upkeep_per_month, "Total a month", "money")
    build = named(option.build_hours * task.builder_rate, "Build cost", "money")
    lifetime = named(build + task.life_months * total, "Lifetime cost", "money")
    return Money(handed, model, people, errors, fees, option.upkeep_per_month, total, build, lifetime)


def _without_rounding_dust(share: Num) -> Num:
    """1 − 0.01 − 0.99 is 0, though not in binary."""
    if isinstance(share, Figure):
        return replace(share, value=0.0) if share.value < 1e-15 else share
    return where(share < 1e-15, 0.0, share)


def saving(before: Num, after: Num, label: str = "Saving a month") -> Num:
    saved = named(before - after, label, "money")
    if not np.ndim(raw(saved)) and abs(raw(saved)) <= TIE * raw(before):
        return replace(saved, value=0.0) if isinstance(saved, Figure) else 0.0
    return saved


def payback(outlay: Num, saved: Num, label: str = "Payback") -> Num:
    """In months, or NaN for never. Not for draws."""
    if raw(saved) > 0:
        return named(outlay / saved, label, "payback")
    return derived(math.nan, label, "payback", "It saves nothing each month, so it never pays back.", outlay, saved)
