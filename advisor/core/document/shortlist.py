"""Which options are on the team's shortlist, and which of those have numbers of their own."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from advisor.core.document.counted_share import FEWEST_CASES, CountedShare
from advisor.core.document.input_path import InputPath
from advisor.core.document.origins import STARTING
from advisor.core.document.schema import CHARGES, FEES, MINIMUMS, Document, Option
from advisor.core.document.stated_numbers import input_tables
from advisor.core.document.steps import Step
from advisor.core.figure import raw

Deciding = Literal["fee_per_task", "build_hours", "handoff_share", "rescues", "error_share", "catch_share"]
DECIDING: tuple[Deciding, ...] = ("build_hours", "handoff_share")  # our guess at either must never pick the winner


@dataclass(frozen=True)
class Role:
    reference: bool  # priced so that the team can see it, and never the winner
    unconfirmed: tuple[Deciding, ...]  # the inputs that the team has yet to give
    is_empty_quote: bool  # it has no fee yet, so it would be free

    @property
    def confirmed(self) -> bool:
        return not self.unconfirmed

    @property
    def may_compete(self) -> bool:
        return not self.reference and not self.is_empty_quote


def roles_of(document: Document) -> list[Role]:
    """One for each option."""
    verdicts_own = _verdicts_own(document)
    references = [_is_a_reference(option, verdicts_own) for option in document.options]
    answered = answered_by(
        document, [one for one, is_aside in zip(document.options, references, strict=True) if not is_aside]
    )
    roles = []
    for option, is_a_reference in zip(document.options, references, strict=True):
        lacks_a_fee = option.has_fees and not _has_a_price(option)
        unconfirmed: list[Deciding] = ["fee_per_task"] if lacks_a_fee else []
        if option.is_pipeline:
            unconfirmed += dict.fromkeys(key for _, key in unconfirmed_steps(document, option))
            roles.append(Role(is_a_reference, tuple(unconfirmed), False))
            continue
        unconfirmed += [key for key in DECIDING if _is_unconfirmed(document, option, key)]
        if guessed_fallback(option) is not None and not option.piloted:
            unconfirmed.append("rescues")
        if any(step.origin("catch_share") is STARTING for step in option.steps):
            unconfirmed.append("catch_share")
        unconfirmed += [key for key in answered if key not in unconfirmed and _leaves_blank(option, key)]
        roles.append(Role(is_a_reference, tuple(unconfirmed), lacks_a_fee and option.is_quote))
    return roles


def unconfirmed_steps(document: Document, option: Option) -> list[tuple[int, Deciding]]:
    """Of a pipeline: each step's position, with a number that the team has yet to give it."""
    shortlist = (other for other in document.options if not other.is_set_aside)
    tables = (table for other in shortlist for table in (other, *other.steps))
    errors_are_given = np.any(raw(document.task.error_cost)) and any(
        table.origin("error_share").is_the_teams for table in tables
    )

    def lacks(step: Step, key: Deciding) -> bool:
        if key == "error_share":  # neither a blank nor our guess may beat an answer
            return bool(errors_are_given) and step.calls_a_model and not step.origin(key).is_the_teams
        if key == "build_hours" and option.running:
            return False
        if key == "handoff_share" and option.may_answer_differently and step.logged_failures:
            return True  # the log shows how runs ended before the change
        value = getattr(step, key)
        return not step.origin(key).is_the_teams or (isinstance(value, CountedShare) and value.whole < FEWEST_CASES)

    keys: tuple[Deciding, ...] = (*DECIDING, "error_share")
    return [(at, key) for at, step in enumerate(option.steps) for key in keys if lacks(step, key)]


def _is_a_reference(option: Option, verdicts_own: set[str]) -> bool:
    if option.running or option.states("reference"):
        return option.is_set_aside
    # A document from before the `reference` key marks an untouched starting option by its guesses alone.
    is_untouched = all(option.is_guess(key) for key in DECIDING)
    return is_untouched and option.name not in verdicts_own and not (option.measured or option.outdated)


def _has_a_price(option: Option) -> bool:
    """A fee of 0 is an answer. A minimum of 0 is not, nor is a price for a seat with no count of seats.

    A yearly commitment is only a floor, so it doesn't stand in for a fee that a page has asked for.
    """
    given = {key for key in FEES if option.states(key) and not option.is_guess(key)}
    if option.states("seats") != ("fee_per_seat" in given):
        return False
    if given & set(CHARGES):
        return True
    if any(option.is_guess(key) for key in CHARGES):
        given.discard("fee_minimum_per_year")
    return any(np.any(raw(getattr(option, key))) for key in given & set(MINIMUMS))


def answered_by(document: Document, candidates: list[Option]) -> list[Deciding]:
    """The numbers that could decide, and that some candidate gives. A blank must never beat such an answer."""
    task = document.task
    deciding: list[Deciding] = ["handoff_share"]
    if np.any(raw(task.error_cost)) or task.is_new:
        deciding.append("error_share")
    if np.any(raw(task.flaw_share)):
        deciding.append("catch_share")
    return [key for key in deciding if any(_gives(option, key) for option in candidates)]


def _gives(option: Option, key: Deciding) -> bool:
    if key == "catch_share":
        checks = (step.states("catch_share") or step.states("false_flag_share") for step in option.steps)
        return bool(option.measured) or option.checks_for_flaws or any(checks)
    return option.states(key) or any(step.states(key) for step in option.steps)


def _leaves_blank(option: Option, key: Deciding) -> bool:
    is_code_alone = set(option.shapes) == {"script"} and not option.has_fees  # it makes no errors, and judges nothing
    return not _gives(option, key) and (key == "handoff_share" or not is_code_alone)


def guessed_fallback(option: Option) -> InputPath | None:
    """The path of a share of rescues that is still our guess. It sets the hand-offs as much as `handoff_share` does."""
    guessed = (position for position, step in enumerate(option.steps) if step.origin("rescues").kind == "guess")
    return next((InputPath.option(option.name) / "steps" / position / "rescues" for position in guessed), None)


def _is_unconfirmed(document: Document, option: Option, key: str) -> bool:
    if key == "build_hours" and option.running:
        return False  # it is spent already
    is_taken_on_trust = option.may_answer_differently and option.origin(key).kind == "taken"
    if key == "handoff_share" and not is_taken_on_trust and (cases := cases_behind_handoffs(option)) is not None:
        return cases < FEWEST_CASES
    if (
        key == "handoff_share"
        and (base := document.changed_by_the_lever_of(option))
        and not option.origin(key).is_stored
    ):
        return option.may_answer_differently or _is_unconfirmed(document, base, key)
    if option.states(key):
        return option.origin(key).kind in ("guess", "taken")
    # With no hand-off share, an option would finish every task, and a new product would earn its whole value.
    return option.like is not None or (key == "handoff_share" and document.task.is_new)


def cases_behind_handoffs(option: Option) -> int | None:
    """None unless its hand-off share was counted, in a pilot or by the team."""
    if option.piloted:
        return len(option.piloted.cases)
    return option.handoff_share.whole if isinstance(option.handoff_share, CountedShare) else None


def has_shapes(option: Option, shapes: list[str]) -> bool:
    """These shapes, with nothing else but scripts."""
    return not option.is_quote and set(shapes) <= set(option.shapes) <= {*shapes, "script"}


def _verdicts_own(document: Document) -> set[str]:
    shapes = document.walk.shapes
    fitting = [option for option in document.options if shapes and has_shapes(option, shapes)]
    return {option.name for option in [option for option in fitting if option.shapes == shapes] or fitting}


def without_references(document: Document) -> Document:
    """For a page that shows only the shortlist. It gives the same advice, and keeps a reference that lends numbers."""
    candidates = [
        option for option, role in zip(document.options, roles_of(document), strict=True) if not role.reference
    ]
    needed = with_those_they_follow(document, candidates)
    return document.model_copy(update={"options": [option for option in document.options if option.name in needed]})


def with_those_they_follow(document: Document, options: list[Option]) -> set[str]:
    """Their names, and those of the options whose numbers they take."""
    names, waiting = set(), list(options)
    while waiting:
        option = waiting.pop()
        if option.name not in names:
            names.add(option.name)
            waiting += filter(None, (document.lender_of(option), document.base_of(option)))
    return names


def has_guesses(document: Document) -> bool:
    """Whether any number is ours. A reference's don't count, so that adding one changes no advice."""
    set_aside = {("options", index) for index, option in enumerate(document.options) if option.is_set_aside}
    tables = (table for path, _, table in input_tables(document) if path[:2] not in set_aside)
    return any(table.is_guess(key) for table in tables for key in table.origins)
