"""The fields on a guest's phone. What is typed in them is checked in `services/room/guests.py`."""

from typing import Any

from crispy_forms.bootstrap import AppendedText
from django import forms

from advisor.core.document.inputs import Input
from advisor.forms.layout import laid_out
from advisor.records.polls import STANCES
from advisor.services.room.limits import LONGEST_NAME, LONGEST_OBJECTION

_AFTER_THE_FIELD = {"share": "%", "tasks": "a month"}
_MEANINGS = {"agree": "I would choose it", "go_along": "I can live with it", "object": "we shouldn't do it"}


class CodeForm(forms.Form):
    code = forms.CharField(
        label="The code on the screen",
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}),
    )
    helper = laid_out("code")


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=LONGEST_NAME,
        help_text="The room sees that you have joined. Your answers are shown without your name.",
    )
    helper = laid_out("name")


class EstimateForm(forms.Form):
    answer = forms.CharField(
        label="Your best guess", widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    )

    def __init__(self, described: Input, **options: Any) -> None:
        super().__init__(**options)
        self.helper = laid_out(AppendedText("answer", _AFTER_THE_FIELD.get(described.unit, described.unit)))


class ObjectionForm(forms.Form):
    objection = forms.CharField(
        label="Your objection, if you have one",
        required=False,
        max_length=LONGEST_OBJECTION,
        widget=forms.Textarea({"rows": 3}),
        help_text=f"The room will see it, and the record keeps it. At most {LONGEST_OBJECTION} characters.",
    )
    signed = forms.BooleanField(label="Show my name with it", required=False)
    helper = laid_out("objection", "signed")


class StanceForm(ObjectionForm):
    answer = forms.ChoiceField(
        label="Where you stand",
        choices=[(key, f"{words}: {_MEANINGS[key]}") for key, words in STANCES.items()],
        widget=forms.RadioSelect,
    )
    helper = laid_out("answer", "objection", "signed")
