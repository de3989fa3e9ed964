"""A question's answer and note, and who accepts an open-ended bill."""

from typing import Any

from django import forms

from advisor.core.questions.rule import ANSWERS
from advisor.forms.unchecked import TextField, UncheckedForm


class AnswerForm(UncheckedForm):
    answer = TextField()  # the page draws it as three buttons
    note = TextField(widget=forms.Textarea, rows=2)
    cost_accepted_by = TextField("Who accepts it? A yes needs a name.", id="who", maxlength=200, autocomplete="off")

    def __init__(self, data: Any, address: str) -> None:
        """The note and the name are posted to `address` as they are typed."""
        super().__init__(data)
        self.fields["note"].widget.attrs["aria-label"] = "Note"
        for name in ("note", "cost_accepted_by"):
            self.fields[name].widget.attrs |= {"hx-post": address, "hx-trigger": "input delay:400ms", "hx-swap": "none"}

    def ask_for_the_name(self) -> None:
        attributes = {"autofocus": True, "aria-invalid": "true", "aria-describedby": "refusal"}
        self.fields["cost_accepted_by"].widget.attrs |= attributes

    @property
    def chosen(self) -> str | None:
        return self.typed("answer") if self.typed("answer") in ANSWERS else None
