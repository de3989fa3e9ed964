"""What a team says when it saves a record, changes its status, or adds a month's actuals."""

import re
from typing import Any

from django import forms
from django.utils import timezone

from advisor.core.display import show
from advisor.core.document.inputs import Input
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import BY_HAND_NAME
from advisor.drafts.field_text import from_text
from advisor.models import Record
from advisor.records.data import MONTH_PATTERN, STATUSES, Safeguard
from advisor.records.freezing import advice, safeguards_of


class TypedField(forms.CharField):
    """Read and checked as a decision's inputs are."""

    def __init__(self, described: Input, required: bool = False, currency: str = "USD") -> None:
        widget = forms.Textarea({"rows": 2}) if described.unit == "prose" else forms.TextInput({"autocomplete": "off"})
        widget.attrs |= {"inputmode": "decimal"} if described.is_number else {}
        super().__init__(label=described.label, help_text=described.help, required=required, widget=widget)
        self.described, self.currency = described, currency

    def clean(self, value: Any) -> Any:
        try:
            value = from_text(self.described, super().clean(value), self.currency)
        except ValueError as error:
            raise forms.ValidationError(f"This {str(error).rstrip('.')}.") from None
        return "" if value is None and not self.described.is_number else value


class DetailsForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)  # the latest that its author saw
    status = forms.ChoiceField(choices=[(status, status.title()) for status in STATUSES])
    deciders = TypedField(Input("Deciders", "prose", "Names, with commas between them."), required=True)
    cost_accepted_by = TypedField(Input("Who accepts the open-ended bill", "text"))
    review_on = forms.DateField(
        label="Look again on",
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write the date as year-month-day, such as 2027-06-30."},
    )
    context = TypedField(Input("Context", "prose", "What a reader will need to know a year from now."))
    consequences = TypedField(Input("Consequences", "prose"))
    supersedes = forms.IntegerField(
        label="Supersedes record number", required=False, min_value=1, max_value=2**31, widget=forms.TextInput
    )
    ticked = forms.MultipleChoiceField(
        label="Safeguards that we commit to", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, results: dict[str, Any], record: Record | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.record = record
        self.chosen = (data or {}).get("chosen", initial["chosen"]) if "chosen" in self.fields else initial["chosen"]
        self.entry = next((entry for entry in results["options"] if entry["name"] == self.chosen), None)
        self.is_open_ended = bool(self.entry and ("agent" in self.entry["shapes"] or not self.entry["bounded"]))
        self.safeguards = initial.get("safeguards") or safeguards_of(results, self.chosen)
        self.fields["ticked"].choices = [(text, text) for text in self.safeguards]  # type: ignore[attr-defined]
        self.fields["ticked"].valid_value = lambda value: True  # type: ignore[attr-defined]  # one of another option's is ignored
        self.fields["deciders"].widget = forms.TextInput()
        self.fields["deciders"].error_messages["required"] = "Name at least one person."

    def clean_deciders(self) -> list[str]:
        names = [name.strip() for name in re.split(r"[,;\n、，]", self.cleaned_data["deciders"]) if name.strip()]
        if not names or max(map(len, names)) > 200:
            raise forms.ValidationError("Name at least one person, each in up to 200 characters.")
        return names

    def clean_supersedes(self) -> Record | None:
        if (number := self.cleaned_data["supersedes"]) is None:
            return None
        if (older := Record.objects.filter(pk=number).first()) is None:
            raise forms.ValidationError(f"There is no record {number}.")
        if self.record and self.record.pk in older.lineage():
            raise forms.ValidationError("A record can't supersede itself, or one that supersedes it.")
        return older

    def clean(self) -> dict[str, Any]:
        told = self.cleaned_data
        if self.is_open_ended and told.get("status") == "accepted" and told.get("cost_accepted_by") == "":
            self.add_error("cost_accepted_by", "This option's bill can't be forecast, so name who accepts it.")
        return told

    def details(self) -> dict[str, Any]:
        """The keys of a revision that this form sets."""
        told = {
            key: value
            for key, value in self.cleaned_data.items()
            if key not in ("revision", "supersedes", "ticked", "fingerprint")
        }
        ticked = self.cleaned_data["ticked"]
        return told | {"safeguards": [Safeguard(text=text, ticked=text in ticked) for text in self.safeguards]}


class SaveForm(DetailsForm):
    fingerprint = forms.CharField(widget=forms.HiddenInput)
    chosen = forms.ChoiceField(
        label="We choose (with its lifetime cost)",
        error_messages={"invalid_choice": "That option has gone. Choose again."},
    )
    reason = TypedField(Input("Why overrule the advice?", "prose"))

    def __init__(self, data: Any, results: dict[str, Any], record: Record | None, initial: dict[str, Any]) -> None:
        super().__init__(data, results, record, initial)
        self.advised = advice(results)
        priced = [(TODAY, BY_HAND_NAME, results["today"]["lifetime"])]
        priced += [(e["name"], e["name"], e["lifetime"]) for e in results["options"] if e["lifetime"] is not None]
        self.fields["chosen"].choices = [  # type: ignore[attr-defined]
            (key, f"{name}{' (advised)' * (key == self.advised)}: {show(lifetime, 'money', results['currency'])}")
            for key, name, lifetime in priced
        ]

    @property
    def overrules(self) -> bool:
        return bool(self.chosen != self.advised)

    def clean(self) -> dict[str, Any]:
        told = super().clean()
        if self.overrules and told.get("reason") == "":
            self.add_error("reason", "This is not the advised option, so say why.")
        return told if self.overrules else told | {"reason": ""}


class MonthField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(
            MONTH_PATTERN,
            label="Month",
            strip=True,
            initial=lambda: timezone.localdate().strftime("%Y-%m"),
            widget=forms.TextInput({"type": "month"}),
            error_messages={"invalid": "Write the month as year-month, such as 2027-01."},
        )


class ActualForm(forms.Form):
    MEASURES = {
        "volume": Input("Tasks", "tasks", fixed=True),
        "model_bill": Input("Model bill", "money", "With any tool costs.", fixed=True),
        "handoffs": Input("Tasks handed to a person", "tasks", "A count.", fixed=True),
        "build_hours": Input("Build hours", "hours", "Spent in this month.", fixed=True),
    }
    month = MonthField()

    def __init__(self, data: Any, currency: str, by_hand: bool, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        for key in ["volume"] if by_hand else self.MEASURES:
            self.fields[key] = TypedField(self.MEASURES[key], currency=currency)

    def clean(self) -> dict[str, Any]:
        if not self.errors and all(self.cleaned_data.get(key) is None for key in self.MEASURES):
            raise forms.ValidationError("Fill in at least one figure.")
        return self.cleaned_data
