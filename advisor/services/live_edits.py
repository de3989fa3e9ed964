"""Save what a page's fields hold.

Each field is posted with the text that it last agreed on with the server. Only a field that differs from that is an
edit, so two people keep their changes to different fields, and a clash on one field is seen.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from advisor.core.document.schema import DocumentError, Problem
from advisor.drafts.draft import Draft
from advisor.drafts.inputs import DraftInput, inputs_named, write_inputs
from advisor.models.decisions import Decision, check_draft
from advisor.services.editing import ready_to_edit, refresh_and_save
from advisor.services.keystrokes import edited_fields, take_back_burst


@dataclass(frozen=True)
class LiveFields:
    """What a page sent, by the names of its fields. Each optional name is of the field whose button was pressed."""

    typed: dict[str, str]
    was: dict[str, str]
    keep_mine: str | None = None
    take_theirs: str | None = None
    confirm: str | None = None
    bursts: dict[str, str] = field(default_factory=dict)  # see keystrokes.py

    @property
    def changed(self) -> list[str]:
        return [name for name, was in self.was.items() if self.typed[name] != was and name != self.take_theirs]


@dataclass
class Edits:
    """What became of them."""

    typed: dict[str, str] = field(default_factory=dict)
    was: dict[str, str] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)  # typed, and not saved
    errors: dict[str, str] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)  # errors that no change to another field could mend
    conflicts: set[str] = field(default_factory=set)
    gone: bool = False  # an edited table has been removed

    @property
    def all_saved(self) -> bool:
        return not (self.held or self.gone)


def save_edits(
    decision: Decision, sent: LiveFields, actor: str, also: Callable[[Draft], object] | None = None
) -> Edits:
    """Save every edit that can be saved, and hold the rest. `also` is a further change to make along with them."""
    edits = Edits(sent.typed, dict(sent.was))
    with decision.locked():
        shown = inputs_named(decision.draft, list(sent.was))
        edits.gone = any(name not in shown for name in sent.changed)
        values = _read_values([shown[name] for name in sent.changed if name in shown], sent, edits)
        confirmed = [sent.confirm] if sent.confirm in shown else []
        ready = ready_to_edit(decision.draft)
        while True:  # validate the whole draft, drop the values that it refuses, and try again
            draft = copy.deepcopy(ready)
            write_inputs(draft, values, confirmed)
            if also:
                also(draft)
            if draft == ready:
                break
            labels = [shown[name].input.label for name in dict.fromkeys([*values, *confirmed])]
            label, fields = ", ".join(labels) or "The starting options", edited_fields(values, sent.bursts)
            try:
                refresh_and_save(decision, label, actor, draft, check_draft(draft), fields)
                break
            except DocumentError as error:
                if not values:
                    break  # the draft was invalid before these edits, and the page lists its problems
                for name in _blame(error.problems[0], [shown[name] for name in values], shown, edits.errors):
                    del values[name]
        refused = [name for name in sent.changed if name in edits.errors and name in sent.bursts]
        for name in refused:
            if take_back_burst(decision, name, sent.bursts[name], actor):
                edits.was |= {key: restored.text for key, restored in inputs_named(decision.draft, [name]).items()}
    edits.held = {name for name in sent.changed if name not in values}
    return edits


def _read_values(changed: list[DraftInput], sent: LiveFields, edits: Edits) -> dict[str, Any]:
    """The values to write. A field that can't be read, or that a colleague changed too, is noted in `edits`."""
    values = {}
    for edited in changed:
        name = edited.name
        try:
            value = edited.read(sent.typed[name])
        except ValueError as error:
            edits.errors[name] = _sentence(f"{edited.input.label} {error}")
            edits.unreadable.add(name)
            continue
        # A guess follows other numbers by itself, so a change to one is nobody's edit.
        undisputed = edited.is_guess or edited.holds(sent.was[name]) or edited.holds(sent.typed[name])
        if undisputed or name == sent.keep_mine:
            values[name] = value
        else:
            edits.conflicts.add(name)
    return values


def _blame(
    problem: Problem, edited: list[DraftInput], shown: dict[str, DraftInput], errors: dict[str, str]
) -> list[str]:
    """Put the problem beside a field, and name the edits that have to wait for it."""
    table_path = problem.path[:-1]
    of_that_input = [one for one in edited if one.path == problem.path]
    in_that_table = [one for one in edited if one.path[: len(table_path)] == table_path]
    at_fault = of_that_input or in_that_table or edited
    if own := next((one for one in shown.values() if one.path == problem.path), None):
        errors.setdefault(own.name, _sentence(f"{own.input.label} {problem.cause}"))
    else:
        errors[at_fault[-1].name] = _sentence(f"{problem.key.rpartition('.')[2].capitalize()} {problem.cause}")
    return [one.name for one in at_fault]


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
