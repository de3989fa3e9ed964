"""A month at today's volume, fully rolled out: of an option, and of having no system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from advisor.core.document.board import Row, minutes_for_people
from advisor.core.document.schema import Option, Task
from advisor.core.figure import Figure, Num, derived, larger, named, raw
from advisor.core.pricing.fees import Fees
from advisor.core.pricing.later_prices import LaterCost, mean_over_life
from advisor.core.pricing.outcomes import Outcomes, outcomes
from advisor.core.pricing.pipeline import pipeline_outcomes, rows_done, share_of_the_job
from advisor.core.pricing.run import Run

TIE = 1e-12  # sums that differ by less than this share differ only by rounding


@dataclass(frozen=True)
class Way:
    """A way to get the work done, at any volume. It is all that the calendar needs to know of one."""

    run_cost: Num  # this and the next three are for one task
    other_costs: Num  # people, errors, value not earned and freed time not used
    hours: Num
    good_share: Num
    later: tuple[LaterCost, ...] = ()
    upkeep: Num = 0
    fees: Fees | None = None


@dataclass(frozen=True)
class Money:
    way: Way
    total: Num
    people: Num = 0
    errors: Num = 0
    lost: Num = 0  # the value that a new product doesn't earn
    unused: Num = 0  # the freed time that doesn't turn into money
    hours: Num = 0  # of people's time
    model: Num = 0
    fees: Num = 0
    upkeep: Num = 0
    build: Num = 0
    handoff_share: Num = 1

    @property
    def cash(self) -> Num:
        return named(self.model + self.fees, "Cash a month", "money")

    @property
    def good_share(self) -> Num:
        """Of all tasks."""
        return self.way.good_share


def without_a_system(task: Task, running: Money | None = None) -> Money:
    """What the task costs with no system: people's time, or for a new product the value that nobody earns."""
    volume = task.per_month
    if task.is_new:
        hours, good, each, label = 0, 0, worth_of_a_result(task), "Worth of every task a month"
        parts = {"lost": volume * each}
    else:
        hours, good, label = task.minutes_by_hand / 60, 1 - task.error_share_by_hand, "A month by hand"
        each = hours * task.hourly_rate + task.error_share_by_hand * task.error_cost
        parts = {
            "people": volume * hours * task.hourly_rate,
            "errors": named(volume * task.error_share_by_hand * task.error_cost, "Errors a month by hand", "money"),
            "hours": named(volume * hours, "Hours a month by hand", "hours"),
        }
    unused = _unused(task, hours, running)
    way = Way(0, named(each + unused, "One task with no system", "money"), hours, good)
    return Money(way, named(volume * (each + unused), label, "money"), unused=volume * unused, **parts)


def worth_of_a_result(task: Task) -> Num:
    """A subscription's revenue is shared out over the tasks, so heavier use makes each worth less."""
    label = "Worth of a good result"
    if task.revenue_per_month is not None and np.all(raw(task.per_month)):
        return named(task.revenue_per_month / task.per_month, label, "money")
    if task.value_per_task is not None:
        return task.value_per_task
    return derived(0.0, label, "money", "It has not been given yet.", task.per_month)


def _unused(task: Task, hours: Num, baseline: Money | None) -> Num:
    """For one task."""
    if baseline is None or not task.states("freed_time_used"):
        return 0
    freed = named(larger(0, baseline.way.hours - hours), "Hours freed for one task", "hours")
    return (1 - task.freed_time_used) * freed * task.hourly_rate


def handoff_minutes(task: Task, option: Option, board: Sequence[Row] = ()) -> Num:
    """Of an option that takes the whole job."""
    if option.handoff_minutes is not None:
        return option.handoff_minutes
    return task.minutes_by_hand - minutes_for_people(board) if board else task.minutes_by_hand


def _whole_job(task: Task, board: Sequence[Row], option: Option, run: Run) -> tuple[Outcomes, Num]:
    """With people's minutes for one task. On a board, they still do the rows that need a person."""
    shares = outcomes(task, option, run.gates)
    reviewing = (1 - shares.handed) * option.review_share * option.review_minutes
    minutes = shares.to_people * handoff_minutes(task, option, board) + reviewing
    if not board:
        return shares, minutes
    theirs = minutes_for_people(board)
    to_people = share_of_the_job(task, theirs + shares.handed * (task.minutes_by_hand - theirs))
    all_wrong = shares.wrong + to_people * task.error_share_by_hand
    return replace(shares, to_people=to_people, all_wrong=all_wrong, good=1 - all_wrong), theirs + minutes


def ending_of(
    task: Task, board: Sequence[Row], option: Option, run: Run, automated: Mapping[str, Num] | None = None
) -> tuple[Outcomes, Num]:
    """How its tasks end, and people's minutes for one. `automated` is as for `rows_done`."""
    if option.is_pipeline:
        return pipeline_outcomes(task, option, rows_done(board, option, run, automated))
    return _whole_job(task, board, option, run)


def option_costs(task: Task, option: Option, run: Run, ending: tuple[Outcomes, Num], baseline: Money | None) -> Money:
    """`baseline` is None for the option that runs today."""
    (shares, minutes), volume = ending, task.per_month
    handed, good = shares.handed, shares.good
    hours = named(volume * minutes / 60, "People's hours a month", "hours")
    each_lost = (1 - good) * worth_of_a_result(task) if task.is_new else 0
    each_unused = _unused(task, minutes / 60, baseline)
    charges = Fees.of(option, 1 - handed)

    model = named(volume * mean_over_life(run.cost, run.later, task.life_months), "Model bill a month", "money")
    people = named(hours * task.hourly_rate, "People a month", "money")
    errors = named(shares.errors(task, volume), "Errors a month", "money")
    fees = named(charges.in_a_whole_month(volume), "Fees a month", "money")
    lost = named(volume * each_lost, "Value not earned a month", "money")
    unused = named(volume * each_unused, "Freed time not used a month", "money")
    upkeep = option.upkeep_per_month
    total = named(model + people + errors + fees + upkeep + lost + unused, "Total a month", "money")

    other_costs = minutes / 60 * task.hourly_rate + shares.errors(task) + each_lost + each_unused
    way = Way(
        run.cost,
        named(other_costs, f"People and errors for one task of {option.name}", "money"),
        named(minutes / 60, f"People's hours for one task of {option.name}", "hours"),
        good,
        run.later,
        upkeep,
        charges if option.has_fees else None,
    )
    return Money(way, total, people, errors, lost, unused, hours, model, fees, upkeep, _build(task, option), handed)


def _build(task: Task, option: Option) -> Num:
    if option.running:
        return derived(0.0, "Build cost", "money", "It runs today, so its build is spent already.", option.build_hours)
    return named(option.build_hours * task.builder_rate, "Build cost", "money")


def saving(before: Num, after: Num, label: str = "Saving a month", unit: str = "money") -> Num:
    """One that is only the rounding of two equal sums is 0."""
    saved = named(before - after, label, unit)
    is_dust = abs(raw(saved)) <= TIE * abs(raw(before))
    if np.ndim(is_dust):
        return np.where(is_dust, 0.0, saved)
    if is_dust:
        return replace(saved, value=0.0) if isinstance(saved, Figure) else 0.0
    return saved
