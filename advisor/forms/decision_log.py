"""The decision log's search and filters."""

from typing import Any

from django import forms

from advisor.core.questions.wording import SHAPE_WORDS
from advisor.forms.layout import laid_out
from advisor.records.data import STATUSES
from advisor.records.search import folded

KINDS = {shape: words.name for shape, words in SHAPE_WORDS.items()} | {"quote": "A vendor", "today": "No system"}
_ANY = ("", "Any")


class WordsField(forms.Field):
    """Any text is a search, so none is refused."""

    widget = forms.SearchInput

    def to_python(self, value: str | None) -> list[str]:
        return folded((value or "")[:200].replace("\0", "")).split()


class LogFilterForm(forms.Form):
    q = WordsField(label="Search", required=False)
    status = forms.ChoiceField(
        required=False, choices=[_ANY, *((status, status.title()) for status in (*STATUSES, "archived"))]
    )
    shape = forms.ChoiceField(required=False, choices=[_ANY, *KINDS.items()])
    due = forms.BooleanField(label="Needs a look", required=False)
    open_bill = forms.BooleanField(label="No ceiling", required=False)
    helper = laid_out("q", "status", "shape", "due", "open_bill")

    def __init__(self, data: Any) -> None:
        super().__init__(data, auto_id="%s")
        self.errors.clear()  # this reads the data. A filter that doesn't exist is ignored, and not complained of

    @property
    def is_filtered(self) -> bool:
        return any(self.data.get(name) for name in self.fields)
