"""What a team says when it saves a record, amends it, compares its revisions or shares one."""

import re
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div
from django import forms

from advisor.core.display import listed, show
from advisor.core.document.inputs import Input
from advisor.core.document.schema import TODAY
from advisor.core.report.objections import objections
from advisor.core.report.reading import candidates, lacks_a_fee, today_name
from advisor.core.report.result import Result, option_named
from advisor.forms.layout import Fold, laid_out, pair
from advisor.forms.typed_field import TypedField
from advisor.models import Record
from advisor.records.data import STATUSES, RevisionData, Safeguard
from advisor.records.freezing import advice, safeguards_of
from advisor.services.chains import refuse_a_circle
from advisor.services.refusals import NotSaved

_STILL_GUESSED = "Its build hours or hand-off share are still our guesses. The record will say so."


class TicksField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: Any) -> bool:
        """A page without scripts still posts the ticks of the option that it first showed. They are ignored."""
        return True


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
    ticked = TicksField(label="Safeguards that we commit to", required=False)

    def __init__(self, data: Any, results: Result, record: Record | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.record = record
        self.chosen = initial["chosen"]
        if data and "chosen" in self.fields:
            self.chosen = data.get("chosen", self.chosen)
        self.entry = option_named(results, self.chosen)
        self._ask_who_accepts(results["currency"])
        self.safeguards = initial.get("safeguards") or safeguards_of(results, self.chosen)
        self.fields["ticked"].choices = [(text, text) for text in self.safeguards]  # type: ignore[attr-defined]
        self.fields["deciders"].widget = forms.TextInput()
        self.fields["deciders"].error_messages["required"] = "Name at least one person."

    def _ask_who_accepts(self, currency: str) -> None:
        """Only of an agent, or a bill with no ceiling. What runs today is being paid for already."""
        entry, field = self.entry, self.fields["cost_accepted_by"]
        can_run_long = bool(entry and ("agent" in entry["shapes"] or not entry["bounded"]))
        self.needs_acceptance = bool(entry and can_run_long and not entry.get("running"))
        if not can_run_long:
            field.widget = forms.HiddenInput()
        elif entry and entry["bounded"]:
            field.label = "Who accepts its ceiling"
            a_run, a_month = entry["run"]["cost_max"], entry["run"].get("month_at_ceiling")
            if a_run is not None and a_month is not None:
                amounts = [show(amount, "money", currency) for amount in (a_run, a_month)]
                field.help_text = f"{amounts[0]} for a run, and {amounts[1]} for a month of such runs."

    @property
    def helper(self) -> FormHelper:
        return laid_out("revision", pair("status", "deciders"), *self._about_the_choice(), *self._more_details())

    def _about_the_choice(self) -> list[Any]:
        """The part of the layout that depends on which option is chosen."""
        parts: list[Any] = []
        if self.entry and not self.entry["confirmed"]:
            parts.append(HTML(f'<p class="notice warn">{_STILL_GUESSED}</p>'))
        parts.append("cost_accepted_by")
        if self.safeguards:
            parts.append(Div("ticked", css_class="ticks"))
        return parts

    def _more_details(self) -> list[Any]:
        return ["context", "consequences", pair("review_on", "supersedes")]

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
        try:
            refuse_a_circle(self.record, older)
        except NotSaved as error:
            raise forms.ValidationError(str(error)) from None
        return older

    def clean(self) -> dict[str, Any]:
        told = self.cleaned_data
        if self.needs_acceptance and told.get("status") == "accepted" and told.get("cost_accepted_by") == "":
            bill = "can run up to its ceiling" if self.entry and self.entry["bounded"] else "can't be forecast"
            self.add_error("cost_accepted_by", f"This option's bill {bill}, so name who accepts it.")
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
        label="We choose",
        error_messages={
            "required": "Choose an option.",
            "invalid_choice": "That option is not on the shortlist, or has no price. Choose again.",
        },
    )
    reason = TypedField(Input("Why overrule the advice?", "prose"))

    def __init__(
        self,
        data: Any,
        results: Result,
        record: Record | None,
        initial: dict[str, Any],
        ceilings_accepted: dict[str, str] | None = None,
    ) -> None:
        """`ceilings_accepted` gives who accepts the ceiling of an option, by its name."""
        super().__init__(data, results, record, initial)
        self.advised = advice(results)
        blank = {} if self.advised else {"": "Choose one"}
        self.fields["chosen"].choices = list((blank | _choices(results)).items())  # type: ignore[attr-defined]
        self.ceiling_accepted_by = (ceilings_accepted or {}).get(str(self.chosen), "")
        if self.ceiling_accepted_by:  # it was asked beside the option, and isn't asked twice
            self.fields["cost_accepted_by"].widget = forms.HiddenInput()

    def page_layout(self, address: str, presenting: bool) -> FormHelper:
        """Picking another option posts to `address`, which answers with `choice_layout`."""
        is_open = bool(self.errors or (self["supersedes"].value() and not presenting))
        return laid_out(
            "fingerprint",
            "revision",
            Div("chosen", hx_post=address, hx_trigger="change", hx_target="#choice", hx_sync="this:replace"),
            pair("deciders", "status"),
            Div(*self._about_the_choice(), css_id="choice"),
            Fold("Context, consequences and a date to look again", *self._more_details(), is_open=is_open),
        )

    def choice_layout(self) -> FormHelper:
        return laid_out(*self._about_the_choice())

    def _about_the_choice(self) -> list[Any]:
        parts = super()._about_the_choice()
        if self.ceiling_accepted_by:
            parts.insert(0, HTML('{% include "records/_ceiling_accepted.html" %}'))
        return ["reason", *parts] if self.overrules else parts

    @property
    def overrules(self) -> bool:
        return bool(self.advised and self.chosen != self.advised)

    def clean(self) -> dict[str, Any]:
        if self.ceiling_accepted_by:
            self.cleaned_data["cost_accepted_by"] = self.ceiling_accepted_by
        told = super().clean()
        if self.overrules and told.get("reason") == "":
            self.add_error("reason", "This is not the advised option, so say why.")
        return told if self.overrules else told | {"reason": ""}


def _choices(results: Result) -> dict[str, str]:
    """Today and each candidate that has a price, with its label. Nobody has estimated a reference."""
    names, remarks = {TODAY: today_name(results)}, {}
    for entry in candidates(results):
        if entry["lifetime"] is not None and not lacks_a_fee(entry):
            names[entry["name"]] = entry["name"]
            remarks[entry["name"]] = listed(objections(entry))
    remarks[advice(results)] = "advised"
    return {key: f"{name} ({remarks[key]})" if remarks.get(key) else name for key, name in names.items()}


def saved_values(record: Record, data: RevisionData) -> dict[str, Any]:
    """A revision's details as a form's starting values."""
    kept = data.model_dump(
        include={"status", "chosen", "reason", "cost_accepted_by", "review_on", "context", "consequences"}
    )
    return kept | {
        "revision": data.number,
        "deciders": ", ".join(data.deciders),
        "ticked": [safeguard.text for safeguard in data.safeguards if safeguard.ticked],
        "supersedes": record.supersedes_id,
    }


class CompareRevisionsForm(forms.Form):
    use_required_attribute = False

    def __init__(self, latest: int, before: int, after: int) -> None:
        super().__init__(initial={"from": before, "to": after}, auto_id="%s")
        numbers = [(number, number) for number in range(1, latest + 1)]
        for name in ("from", "to"):  # `from` is a Python keyword, so it can't be declared
            self.fields[name] = forms.ChoiceField(label=name.title(), choices=numbers, required=False)
        self.helper = laid_out("from", "to")


class ShareForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    revoke = forms.CharField(required=False)  # a link's token, posted by its Revoke button
