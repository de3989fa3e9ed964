"""Does a saved decision still hold, given what has been measured since and today's prices?

`standing` decides, `cause` finds what overturned it, and `sentences` says so. `looks` finds what is amiss
with one that holds.
"""

from dataclasses import dataclass, field
from typing import Any

from advisor.core.analysis.course import Course
from advisor.core.analysis.recheck.cause import cause_of
from advisor.core.analysis.recheck.looks import outside_the_pilot, reasons_to_look
from advisor.core.analysis.recheck.sentences import (
    changes_in_words,
    deprecations,
    notes_on_the_course,
    outcome_sentence,
)
from advisor.core.analysis.recheck.standing import Standing
from advisor.core.analysis.repricing import months_still_bound
from advisor.core.display import show
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Path
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.report.result import Result


@dataclass(frozen=True)
class Recheck:
    overturned: bool
    sentence: str
    cause: str | None  # a field of Measured, or "remaining_life"
    loses_to: str | None
    remaining_months: float
    changes: dict[str, str]  # in words
    options: list[dict[str, Any]]
    values: dict[Path, Any]  # what a superseding decision should start from
    notes: list[str]
    needs_a_look: list[str] = field(default_factory=list)  # why, though it holds


def recheck(course: Course, at_todays_prices: Document, results: Result, newest_log: Runs | None = None) -> Recheck:
    standing, as_saved = Standing.of(course, at_todays_prices, results, newest_log), course.saved.document
    changes, sentence = changes_in_words(standing), outcome_sentence(standing)
    newly_deprecated, notes = deprecations(standing)
    if standing.is_overturned:
        notes += newly_deprecated
    cause = cause_of(standing, list(changes))
    if cause:
        sentence += f" The cause: {changes.get(cause, 'less of its life is left')}."
    if standing.is_overturned:  # while it holds, this is a reason to look
        notes += outside_the_pilot(standing)
    if standing.months_left <= 0:
        planned = show(as_saved.task.life_months, "months")
        notes.append(f"Its planned life of {planned} is over, so one more month is compared.")
    notes += notes_on_the_course(standing, cause)
    return Recheck(
        overturned=standing.is_overturned,
        sentence=sentence,
        cause=cause,
        loses_to=standing.now.name(standing.rival) if cause and standing.rival is not None else None,
        remaining_months=standing.life,
        changes=changes,
        options=[_row(standing, position) for position in (BY_HAND, *range(len(as_saved.options)))],
        values=_with_builds_by_step(_for_a_successor(standing), standing),
        notes=notes,
        needs_a_look=[] if standing.is_overturned else reasons_to_look(standing) + newly_deprecated,
    )


def _for_a_successor(standing: Standing) -> dict[Path, Any]:
    """What was measured. An option in service is what the next decision is compared with."""
    values, chosen, saved = dict(standing.repricing[1]), standing.chosen, standing.saved
    course = standing.course
    if course.is_live and saved.baseline not in (BY_HAND, chosen):
        values["options", saved.baseline, "running"] = False
        values["options", saved.baseline, "build_hours"] = 0
    if chosen == BY_HAND:
        return values
    if standing.measured.model_bill is not None:
        values["options", chosen, "run_cost"] = standing.measured.model_bill
    if course.is_live:
        # It keeps the hours that it took, so that an option which is like it still has a build.
        del values["options", chosen, "build_hours"]
        values.pop(("options", chosen, "build_months"), None)
        if bound := months_still_bound(course):
            values["options", chosen, "committed_months"] = bound
        spent, planned = standing.measured.build_hours, saved.document.options[chosen].build_hours
        if spent and (course.is_built or spent > planned):
            values["options", chosen, "build_hours"] = standing.measured.build_hours
        values["options", chosen, "running"] = True
        if saved.document.options[chosen].reference:
            values["options", chosen, "reference"] = False
    return values


def _with_builds_by_step(values: dict[Path, Any], standing: Standing) -> dict[Path, Any]:
    """A pipeline states only the hours that join its steps, so its whole build is shared out as it was planned."""
    shared: dict[Path, Any] = {}
    for position in {standing.chosen, standing.saved.baseline} - {BY_HAND}:
        option, path = standing.saved.document.options[position], ("options", position)
        if not option.is_pipeline or (whole := values.get((*path, "build_hours"))) is None:
            continue
        planned: dict[Path, float] = {(*path, "steps", at): step.build_hours for at, step in enumerate(option.steps)}
        planned[path] = option.own("build_hours").value
        if in_all := sum(planned.values()):
            shared |= {(*table, "build_hours"): whole * hours / in_all for table, hours in planned.items()}
        if option.states("build_overrun"):  # these hours are no estimate
            shared[*path, "build_overrun"] = None
    return values | shared


def _row(standing: Standing, position: int) -> dict[str, Any]:
    now, results = standing.now, standing.results
    saved_monthly: float | None
    if position == BY_HAND:
        saved_monthly, monthly = results["today"]["monthly"], now.today.total
    else:
        saved_monthly, monthly = results["options"][position]["monthly"]["total"], now.options[position].money.total
    row = {
        "name": now.name(position),
        "chosen": position == standing.chosen,
        "beaten": position in standing.beaten,
        "saved_monthly": saved_monthly,
        "monthly": known(monthly),
        "build": known(now.cost(position).build),
        "lifetime": known(now.cost(position).lifetime),
    }
    if now.document.task.is_new:  # its costs count the value not earned, which means little to a reader
        row["saved_net_earned"] = None if saved_monthly is None else results["today"]["monthly"] - saved_monthly
        row["net_earned"] = known(now.today.total - monthly)
        row["lifetime_earned"] = known(standing.earned(position))
    return row
