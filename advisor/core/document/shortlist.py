"""Which options are on the team's shortlist, and which of those have numbers of their own."""

from dataclasses import dataclass
from typing import Literal

from advisor.core.document.counted_share import FEWEST_CASES, CountedShare
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import Document, Option
from advisor.core.document.stated_numbers import input_tables
from advisor.core.questions.rule import walk

Deciding = Literal["fee_per_task", "build_hours", "handoff_share", "rescues"]
DECIDING: tuple[Deciding, ...] = ("build_hours", "handoff_share")  # our guess at either must never pick the winner
FEES = ("fee_per_task", "fee_minimum")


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
    roles = []
    for option in document.options:
        guessed = {key for key in (*DECIDING, *FEES) if option.is_guess(key)}
        # A document from before the `reference` key marks an untouched starting option by its guesses alone.
        untouched = guessed >= set(DECIDING) and option.name not in verdicts_own and not option.measured
        reference = option.reference if option.states("reference") else untouched
        lacks_a_fee = option.has_fees and all(key in guessed for key in FEES if option.states(key))
        unconfirmed: list[Deciding] = ["fee_per_task"] if lacks_a_fee else []
        unconfirmed += [key for key in DECIDING if _is_unconfirmed(document, option, key)]
        if guessed_fallback(option) is not None and not option.piloted:
            unconfirmed.append("rescues")
        roles.append(Role(bool(reference) and not option.running, tuple(unconfirmed), lacks_a_fee and option.is_quote))
    return roles


def guessed_fallback(option: Option) -> InputPath | None:
    """The path of a share of rescues that is still our guess. It sets the hand-offs as much as `handoff_share` does."""
    guessed = (position for position, step in enumerate(option.steps) if step.is_guess("rescues"))
    return next((InputPath.option(option.name) / "steps" / position / "rescues" for position in guessed), None)


def _is_unconfirmed(document: Document, option: Option, key: str) -> bool:
    if key == "build_hours" and option.running:
        return False  # it is spent already
    if key == "handoff_share" and (cases := cases_behind_handoffs(option)) is not None:
        return cases < FEWEST_CASES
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
    shapes = walk(document.answers).shapes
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
