"""A burst is one spell of typing in one field. The page saves it at each rest, so 15 may be saved on the way to 150.

Each save of a burst takes the place of the one before. So a burst is one edit, it never conflicts with itself, and
nothing is left of one that ends in a value that is refused. An edit's `fields` say which bursts made it.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from advisor.drafts.draft import Draft
from advisor.models import Decision, Edit
from advisor.models.actors import identity
from advisor.services import history


class Burst(NamedTuple):
    id: str
    keys: int  # how many had been pressed, which tells a later save from an earlier one


@dataclass(frozen=True)
class LiveFields:
    """What a page sent, by the names of its fields."""

    typed: dict[str, str]
    was: dict[str, str]  # what each field showed before it was typed in
    confirm: str | None = None  # a field whose text counts as typed, even if it is as it was
    bursts: dict[str, Burst] = field(default_factory=dict)
    what_if: str = ""  # the token of the what-if that the page showed
    preview: str = ""  # a field that is still being typed in. Nothing is stored then

    @property
    def changed(self) -> list[str]:
        retyped = {*self.bursts, self.confirm}
        return [name for name, text in self.typed.items() if text != self.was.get(name) or name in retyped]

    def marks(self, names: Iterable[str]) -> str:
        """The `fields` of an edit that writes these."""
        bursts = {name: self.bursts[name] for name in names if name in self.bursts}
        return " ".join(f"{name}@{burst.id}.{burst.keys}" for name, burst in bursts.items())


def take_back_earlier_saves(
    decision: Decision, sent: LiveFields, actor: str, texts_of: Callable[[Draft], Mapping[str, str]]
) -> LiveFields:
    """Inside `locked`. Returns what is still to be saved. `texts_of` gives the fields' texts in a draft."""
    was, bursts = dict(sent.was), dict(sent.bursts)
    for name, burst in sent.bursts.items():
        mark = f"{name}@{burst.id}."
        edit = decision.edits.filter(author=identity(actor), fields__contains=mark).first()
        if edit is None:
            continue
        if int(re.findall(rf"{re.escape(mark)}(\d+)", edit.fields)[0]) >= burst.keys:
            # This request is a repeat, or a later one has overtaken it.
            was[name] = sent.typed[name]
            del bursts[name]
        elif edit.after is None and not _erased(decision, edit):
            own_text = texts_of(history.draft_after(decision, edit)).get(name, "")
            if own_text == texts_of(decision.draft).get(name):
                was[name] = own_text
    return replace(sent, was=was, bursts=bursts)


def _erased(decision: Decision, edit: Edit) -> bool:
    if len(edit.fields.split()) > 1:  # it holds another field's value too
        return False
    try:
        history.erase(decision, edit)
    except history.Entangled:
        return False
    return True
