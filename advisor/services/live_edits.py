"""Save what a page's fields hold.

Each field is posted with the text that it last agreed on with the server. Only a field that differs from that is an
edit, so two people keep their changes to different fields, and a clash on one field is seen.
"""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from advisor.core.document.prices import Model
from advisor.core.document.schema import DocumentError, Problem
from advisor.core.document.starting import FIRST_PRICES
from advisor.drafts.draft import Draft, keeping_guesses
from advisor.drafts.inputs import DraftInput, inputs_named
from advisor.models.decisions import Decision, check_draft

WAS = "was-"


@dataclass
class Edits:
    typed: dict[str, str] = field(default_factory=dict)
    was: dict[str, str] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)  # typed, and not saved
    errors: dict[str, str] = field(default_factory=dict)
    conflicts: set[str] = field(default_factory=set)
    gone: bool = False  # an edited table has been removed

    @property
    def all_saved(self) -> bool:
        return not (self.held or self.gone)


def save_edits(
    decision: Decision, posted: Mapping[str, Any], actor: str, also: Callable[[Draft], object] | None = None
) -> Edits:
    """`also` is a further change to make along with them."""
    was = {key.removeprefix(WAS): _lines(posted[key]) for key in posted if key.startswith(WAS)}
    edits = Edits({name: _lines(posted.get(name, "")) for name in was}, was)
    changed = [name for name in was if edits.typed[name] != was[name] and name != posted.get("take_theirs")]
    with decision.locked():
        slots = inputs_named(decision.draft, list(was))
        edits.gone = any(name not in slots for name in changed)
        values = {}
        for slot in (slots[name] for name in changed if name in slots):
            try:
                value = slot.read(edits.typed[slot.name])
            except ValueError as error:
                edits.errors[slot.name] = _sentence(f"{slot.input.label} {error}")
                continue
            # A guess follows other numbers by itself, so a change to one is nobody's edit.
            undisputed = slot.is_guess or slot.holds(was[slot.name]) or slot.holds(edits.typed[slot.name])
            if undisputed or slot.name == posted.get("keep_mine"):
                values[slot.name] = value
            else:
                edits.conflicts.add(slot.name)
        confirmed = [name for name in [posted.get("confirm")] if name in slots]
        while not _stored(decision, actor, values, confirmed, also, slots, edits):
            pass
    edits.held = {name for name in changed if name not in values}
    return edits


def _stored(
    decision: Decision,
    actor: str,
    values: dict[str, Any],
    confirmed: list[str],
    also: Callable[[Draft], object] | None,
    shown: dict[str, DraftInput],
    edits: Edits,
) -> bool:
    """Try to save the values. When the document refuses, take those at fault out of `values`."""
    draft = copy.deepcopy(decision.draft)
    slots = inputs_named(draft, [*values, *confirmed])
    with keeping_guesses(draft) as guessed:
        for slot in sorted(slots.values(), key=lambda slot: slot.key != "catalogue"):
            if slot.name in values:
                slot.write(values[slot.name])
            guessed.discard((slot.place.key, slot.key))
            if slot.place.kind is Model and slot.key == "catalogue":
                guessed |= {(slot.place.key, price) for price in FIRST_PRICES}
    if also:
        also(draft)
    try:
        document = check_draft(draft)
    except DocumentError as error:
        if not values:
            return True  # it was already so, and the page lists the problems
        for name in _blame(error.problems[0], [shown[name] for name in values], shown, edits.errors):
            del values[name]
        return False
    label = ", ".join(slot.input.label for slot in slots.values()) or "The starting options"
    decision.store(label, actor, draft, document, fields=" ".join(values))
    return True


def _blame(
    problem: Problem, edited: list[DraftInput], shown: dict[str, DraftInput], errors: dict[str, str]
) -> list[str]:
    """Put the problem beside a field, and name the edits that have to wait for it."""
    table = problem.path[:-1]
    at_fault = [slot for slot in edited if slot.path == problem.path]
    at_fault = at_fault or [slot for slot in edited if slot.path[: len(table)] == table] or edited
    if own := next((slot for slot in shown.values() if slot.path == problem.path), None):
        errors.setdefault(own.name, _sentence(f"{own.input.label} {problem.cause}"))
    else:
        errors[at_fault[-1].name] = _sentence(f"{problem.key.rpartition('.')[2].capitalize()} {problem.cause}")
    return [slot.name for slot in at_fault]


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
