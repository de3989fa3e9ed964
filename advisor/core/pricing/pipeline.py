"""How the tasks of a board end. A step that hands off costs a person's minutes, and the pipeline goes on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from advisor.core.document.board import Row, in_quotes
from advisor.core.document.schema import Option, Task
from advisor.core.document.steps import Step
from advisor.core.figure import Num, named, raw, total, where
from advisor.core.pricing.outcomes import Gate, Outcomes, finished_share
from advisor.core.pricing.run import Run


@dataclass(frozen=True)
class RowDone:
    """What becomes of one row. Each share is of the tasks that need it."""

    row: Row
    step: Step | None
    is_automated: Num  # 1 or 0, or an array of those while several choices of steps are priced at once
    handed: Num  # by its step

    @property
    def left(self) -> Num:
        """To people."""
        return 1 - self.is_automated + self.is_automated * self.handed

    @property
    def wrong(self) -> Num:
        """Of all tasks, those that its step gets wrong, before any review."""
        return self.row.share * (1 - self.left) * self.step.error_share if self.step else 0

    @property
    def minutes(self) -> Num:
        """Of people's time, for one task of all."""
        by_hand = self.row.minutes
        if self.step is None:
            return self.row.minutes_a_task
        picked_up = by_hand if self.step.handoff_minutes is None else self.step.handoff_minutes
        each = (1 - self.is_automated) * by_hand + self.is_automated * self.handed * picked_up
        return named(self.row.share * each, f"People's minutes for {in_quotes(self.row.name)}", "minutes")


def rows_done(
    board: Sequence[Row], option: Option, run: Run, automated: Mapping[str, Num] | None = None
) -> list[RowDone]:
    """`automated` is 0 for a row whose step is to be left out."""
    steps = {step.does: (step, priced) for step, priced in zip(option.steps, run.steps, strict=True)}
    done = []
    for row in board:
        if row.name not in steps:
            done.append(RowDone(row, None, 0, 0))
            continue
        step, priced = steps[row.name]
        caps_are_inside = option.handoff_includes_caps and step.logged_failures != "handed"
        handed = 1 - finished_share(step.handoff_share, [Gate(1, priced.gates[-1].capped_share, None)], caps_are_inside)
        handed = named(handed, f"Handed off at {in_quotes(row.name)}", "share")
        done.append(RowDone(row, step, (automated or {}).get(row.name, 1), handed))
    return done


def pipeline_outcomes(task: Task, option: Option, rows: Sequence[RowDone]) -> tuple[Outcomes, Num]:
    """With people's minutes for one task."""
    steps = [(one, one.step) for one in rows if one.step]
    uninterrupted = math.prod(1 - one.row.share * one.is_automated * one.handed for one, _ in steps)
    handed = named(1 - uninterrupted, "Tasks on which it interrupts someone", "share")
    right = math.prod(1 - one.wrong for one, _ in steps)
    wrong = named(1 - right, "Tasks with a wrong step, before any review", "share")
    wrong = named(
        wrong * (1 - option.review_share * option.review_catch_share), "Wrong results that get through", "share"
    )
    left = named(
        total(one.row.minutes_a_task * one.left for one in rows), "Minutes of the job left to people", "minutes"
    )
    to_people = share_of_the_job(task, left)
    all_wrong = wrong + to_people * task.error_share_by_hand
    minutes = total(one.minutes for one in rows) + option.review_share * option.review_minutes
    errors = _errors_by_step(task, option, steps, to_people)
    return Outcomes(1, 1, 0, 1 - handed, handed, wrong, to_people, all_wrong, 1 - all_wrong, errors), minutes


def _errors_by_step(task: Task, option: Option, steps: Sequence[tuple[RowDone, Step]], to_people: Num) -> Num:
    """A misfiled email and a missed fraud can't share one cost. None unless some step has its own."""
    if all(step.error_cost is None for _, step in steps):
        return None
    at_the_jobs = 1 - math.prod(1 - one.wrong for one, step in steps if step.error_cost is None)
    at_their_own = total(one.wrong * step.error_cost for one, step in steps if step.error_cost is not None)
    passing = 1 - option.review_share * option.review_catch_share
    of_steps = named(
        (at_the_jobs * task.error_cost + at_their_own) * passing, "The steps' errors, for one task", "money"
    )
    return of_steps + to_people * task.error_share_by_hand * task.error_cost


def share_of_the_job(task: Task, minutes: Num) -> Num:
    """People's errors go by how much of the job they do."""
    whole = where(raw(task.minutes_by_hand) > 0, task.minutes_by_hand, 1)
    return named(minutes / whole, "Share of the job that people do", "share")
