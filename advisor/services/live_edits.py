"""Save what was typed in the fields that stand for a draft's inputs. Each is saved or held back on its own."""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from advisor.core.document.schema import DocumentError, Problem
from advisor.drafts.draft import Draft
from advisor.drafts.inputs import DraftInput, inputs_named, write_inputs
from advisor.merging import merge
from advisor.models.decisions import Decision
from advisor.services import what_if
from advisor.services.bursts import LiveFields, take_back_earlier_saves
from advisor.services.edit_log import save_with_undo
from advisor.services.editing import change_draft, follow_the_edit, ready_to_edit


@dataclass
class Edits:
    """What became of the fields that a page sent."""

    typed: dict[str, str] = field(default_factory=dict)
    was: dict[str, str] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)  # typed, and not saved
    errors: dict[str, str] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)  # errors that no change to another field could mend
    conflicts: set[str] = field(default_factory=set)
    gone: bool = False  # an edited table has been removed
    ended_what_if: str = ""  # the token of the what-if in which they were typed, when that is over

    @classmethod
    def after_the_what_if(cls, sent: LiveFields) -> "Edits":
        return cls(sent.typed, sent.was, held=set(sent.changed), ended_what_if=sent.what_if)

    @property
    def all_saved(self) -> bool:
        return not (self.held or self.gone or self.ended_what_if)


def save_edits(
    decision: Decision, sent: LiveFields, actor: str, also: Callable[[Draft], object] | None = None
) -> Edits:
    """Save every edit that can be saved, and hold the rest. `also` gives a draft its starting options first.

    A preview is left in `decision.draft`, and is not stored.
    """

    def texts_of(draft: Draft) -> dict[str, str]:
        return {name: shown.text for name, shown in inputs_named(draft, list(sent.typed)).items()}

    with decision.locked():
        if what_if.has_ended(decision, sent.what_if):
            return Edits.after_the_what_if(sent)
        if also and not decision.draft.get("options"):
            with suppress(DocumentError):  # the page lists the draft's problems
                change_draft(decision, "The starting options", actor, also)
        edits = _save(decision, take_back_earlier_saves(decision, sent, actor, texts_of), actor)
        if sent.preview:
            transaction.set_rollback(True)
    return edits


def _save(decision: Decision, sent: LiveFields, actor: str) -> Edits:
    shown = inputs_named(decision.draft, list(sent.typed))
    edits = Edits(sent.typed, sent.was, gone=any(name not in shown for name in sent.changed))
    values = _values_to_write({name: shown[name] for name in sent.changed if name in shown}, sent, edits)
    ready = ready_to_edit(decision.draft)
    while values:  # validate the whole draft, drop the values that it refuses, and try again
        draft = copy.deepcopy(ready)
        write_inputs(draft, values)
        if draft == ready:
            break
        label = ", ".join(shown[name].input.label for name in values)
        try:
            follow_the_edit(draft, decision.draft)
            save_with_undo(decision, label, actor, draft, sent.marks(values))
            break
        except DocumentError as error:
            for name in _blame(error.problems[0], [shown[name] for name in values], shown, edits.errors):
                del values[name]
    edits.held = {name for name in sent.changed if name in shown and name not in values}
    return edits


def _values_to_write(changed: dict[str, DraftInput], sent: LiveFields, edits: Edits) -> dict[str, Any]:
    """A field that can't be read, or that a colleague changed too, is noted in `edits`."""
    values, was, typed = {}, {}, {}
    for name, edited in changed.items():
        try:
            values[name] = edited.read(sent.typed[name])
        except ValueError as error:
            edits.errors[name] = _sentence(f"{edited.input.label} {error}")
            edits.unreadable.add(name)
            continue
        typed[name] = _as_stored(edited, sent.typed[name])
        if not edited.is_guess:  # a guess follows other numbers by itself, so a change to one is nobody's edit
            was[name] = _as_stored(edited, sent.was[name])
    merged = merge(was, typed, {name: edited.text for name, edited in changed.items()}, retyped=changed)
    edits.conflicts = set(merged.conflicts)
    return {name: values[name] for name in merged.changes}


def _as_stored(edited: DraftInput, text: str) -> str:
    """Two spellings of one value, such as 2k and 2000, don't conflict."""
    return edited.text if edited.holds(text) else text


def _blame(
    problem: Problem, edited: list[DraftInput], shown: dict[str, DraftInput], errors: dict[str, str]
) -> list[str]:
    """Put the problem beside a field, and name the edits that have to wait for it."""
    table_path = problem.path[:-1]
    of_that_input = [one for one in edited if one.path == problem.path]
    if not of_that_input and problem.path[-1] == "name":  # of two tables with one name, the later is the one refused
        namesakes = [one for one in edited if one.key == "name" and one.path[0] == problem.path[0]]
        if namesakes:
            errors[namesakes[-1].name] = _sentence(f"{namesakes[-1].input.label} {problem.cause}")
            return [namesakes[-1].name]
    in_that_table = [one for one in edited if one.path[: len(table_path)] == table_path]
    at_fault = of_that_input or in_that_table or edited
    if own := next((one for one in shown.values() if one.path == problem.path), None):
        errors.setdefault(own.name, _sentence(f"{own.input.label} {problem.cause}"))
    else:
        errors[at_fault[-1].name] = _sentence(f"{problem.key.rpartition('.')[2].capitalize()} {problem.cause}")
    return [one.name for one in at_fault]


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
