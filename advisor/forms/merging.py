"""The base of every form that is saved when it is sent, and that a colleague may have open too."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from advisor.forms.conflicts import WAS, Conflict, with_the_choice_made
from advisor.merging import merge

Text = str | frozenset[str]  # what a field holds. A list of ticks holds a set


class Premise(NamedTuple):
    """Something that an author goes by but doesn't edit, such as the figures that a record will freeze."""

    value: object
    if_changed: str  # what to tell them, when it is no longer as their page showed it. Empty if that doesn't matter


class MergingForm(forms.Form):
    """What was sent is merged with what is `stored`, and then validated. Its page includes templates/_merging.html.

    It is not valid while a field is in conflict or a premise has changed. It then holds what its author typed, with
    their colleague's values in the other fields. A program may send no twins or premises, and is taken at its word.
    """

    def __init__(
        self,
        data: QueryDict | None,
        files: Any = None,
        *,
        stored: Mapping[str, Any] | None = None,
        premises: Mapping[str, Premise] | None = None,
        **options: Any,
    ) -> None:
        self.stored = {name: _text(value) for name, value in (stored or {}).items()}
        self.premises, self.twins = premises or {}, dict(self.stored)
        self.edited: list[str] = []  # the fields to write
        self.in_conflict: list[str] = []
        self.changed_by_others: list[str] = []
        self.changed_premises: list[str] = []
        if data is not None:
            data = with_the_choice_made(data)
            self._merge(data)
            self._check_premises(data)
        options.setdefault("initial", dict(stored or {}))
        super().__init__(data, files, **options)

    def _merge(self, data: QueryDict) -> None:
        shown, typed = {}, {}
        for name, stored in self.stored.items():
            is_ticks = isinstance(stored, frozenset)
            if WAS + name in data:
                twin = data.get(WAS + name, "")
                shown[name] = _text(twin.splitlines() if is_ticks else twin)
            if name in data or (is_ticks and name in shown):  # a browser sends nothing for no ticks
                typed[name] = _text(data.getlist(name) if is_ticks else data[name])
        merged = merge(shown, typed, self.stored)
        self.edited, self.in_conflict = list(merged.changes), list(merged.conflicts)
        for name, was in shown.items():
            if isinstance(was, str) and name in (*self.edited, *self.in_conflict):
                self.twins[name] = was
                continue
            data.setlist(name, _values(merged.changes.get(name, self.stored[name])))
            if self.stored[name] != was:
                self.changed_by_others.append(name)

    def _check_premises(self, data: QueryDict) -> None:
        for name, (value, if_changed) in self.premises.items():
            if if_changed and data.get(name, str(value)) != str(value):
                self.changed_premises.append(if_changed)

    def is_valid(self) -> bool:
        return super().is_valid() and not self.in_conflict and not self.changed_premises

    @property
    def hidden_values(self) -> dict[str, object]:
        twins = {WAS + name: "\n".join(_values(was)) for name, was in self.twins.items()}
        return twins | {name: premise.value for name, premise in self.premises.items()}

    @property
    def conflicts(self) -> list[Conflict]:
        return [
            Conflict(
                name,
                theirs=str(self.stored[name]),
                theirs_in_words=self._in_words(name, self.stored[name]),
                label=self.label_of(name),
                mine_in_words=self._in_words(name, self.data[name]),
                can_keep_both=name in self.fields and isinstance(self.fields[name].widget, forms.Textarea),
            )
            for name in self.in_conflict
        ]

    @property
    def their_changes(self) -> list[tuple[str, str]]:
        """The label and value of each field that has taken a colleague's value."""
        names = [name for name in self.changed_by_others if name in self.fields]
        return [(self.label_of(name), self._in_words(name, self.stored[name])) for name in names]

    def label_of(self, name: str) -> str:
        return str(self[name].label) if name in self.fields else name

    def _in_words(self, name: str, text: Text) -> str:
        choices = getattr(self.fields[name].widget, "choices", []) if name in self.fields else []
        words = {str(value): str(label) for value, label in choices}
        return " ".join(words.get(each, each) for each in _values(text))


def _text(value: Any) -> Text:
    if isinstance(value, list):
        return frozenset(value)
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _values(text: Text) -> list[str]:
    return [text] if isinstance(text, str) else sorted(text)
