"""A question's answer and note, and who accepts an open-ended bill."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms

from advisor.core.questions.rule import ANSWERS
from advisor.forms.live import WAS
from advisor.forms.unchecked import TextField, UncheckedForm
from advisor.services.answering import WHO

TEXTS = ("note", WHO)


class AnswerForm(UncheckedForm):
    """Each field has a hidden twin, which holds what it last agreed on with the server."""

    answer = TextField()  # the page draws it as three buttons
    note = TextField(widget=forms.Textarea, rows=2)
    cost_accepted_by = TextField("Who accepts it? A yes needs a name.", id="who", maxlength=200, autocomplete="off")

    def __init__(self, data: Mapping[str, Any], address: str) -> None:
        """The note and the name are posted to `address` as they are typed."""
        super().__init__(_with_the_conflict_settled({key: data[key] for key in data}))
        self.address = address
        self.fields["note"].widget.attrs["aria-label"] = "Note"
        for name in ("answer", *TEXTS):
            self.fields[WAS + name] = forms.Field(required=False, widget=forms.HiddenInput)
        for name in TEXTS:
            self.fields[name].widget.attrs |= {
                "hx-post": address,
                "hx-trigger": "input delay:400ms, send",
                "hx-swap": "none",
                "hx-sync": "closest form:queue last",
                "autocomplete": "off",  # a browser that refilled it on Back would seem to have typed in it
            }

    def redrawn(self, stored: dict[str, str], unsaved: Collection[str] = ()) -> "AnswerForm":
        """With the stored values, but for what was typed in the `unsaved` fields."""
        data = stored | {WAS + name: value for name, value in stored.items()}
        for name in TEXTS:
            if name in unsaved and name in self.data and self.typed(name) != self.shown.get(name):
                data |= {name: self.typed(name), WAS + name: self.shown.get(name, stored[name])}
        return AnswerForm(data, self.address)

    def ask_for_the_name(self) -> None:
        attributes = {"autofocus": True, "aria-invalid": "true", "aria-describedby": "refusal"}
        self.fields[WHO].widget.attrs |= attributes

    @property
    def chosen(self) -> str | None:
        return self.typed("answer") if self.typed("answer") in ANSWERS else None

    @property
    def shown(self) -> dict[str, str]:
        """A program may not say what it was shown. Its values are then simply written."""
        return {name: self.data[WAS + name] for name in ("answer", *TEXTS) if WAS + name in self.data}


def _with_the_conflict_settled(data: dict[str, Any]) -> dict[str, Any]:
    """A conflict's buttons name their field. Its author has now seen the other value, which comes back with them."""
    for name in TEXTS:
        theirs = data.get(f"theirs-{name}", "")
        choices = {
            "keep_mine": data.get(name, ""),
            "take_theirs": theirs,
            "keep_both": f"{theirs}\n{data.get(name, '')}",
        }
        for button, text in choices.items():
            if data.get(button) == name:
                data |= {name: text, WAS + name: theirs}
    return data
