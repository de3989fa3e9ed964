"""What a team says of a record when it saves or amends it, compares its revisions or shares one."""

import re
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div
from django import forms

from advisor.core.display import show
from advisor.core.document.inputs import Input
from advisor.core.report.reading import is_paid_for
from advisor.core.report.result import Result, option_named
from advisor.forms.confirming import confirmation, is_confirmed
from advisor.forms.conflicts import WAS
from advisor.forms.layout import laid_out, pair
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.models import Record, Revision
from advisor.records.data import STATUSES, RevisionData, Safeguard
from advisor.records.freezing import safeguards_of
from advisor.records.risks import obliged_by
from advisor.records.statuses import UNSAVED, can_move
from advisor.services.chains import refuse_a_circle
from advisor.services.records import FIGURES_CHANGED, RECORD_CHANGED
from advisor.services.refusals import NotSaved

_STILL_GUESSED = "Its build hours or hand-off share are still our guesses. The record will say so."
_DETAILS = ("status", "deciders", "cost_accepted_by", "review_on", "context", "consequences")
_FIGURES = ("chosen", "document", "prices")
RECORDS_OFFERED = 500  # the newest. Any other is superseded from its own page


class TicksField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: Any) -> bool:
        """A page without scripts still posts the ticks of the option that it first showed. They are ignored."""
        return True


class DetailsForm(MergingForm):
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
        label="Supersedes", required=False, min_value=1, max_value=2**31, widget=forms.Select
    )
    ticked = TicksField(label="Safeguards that we commit to", required=False)

    def __init__(
        self, data: Any, results: Result, record: Record | None, initial: dict[str, Any], **merging: Any
    ) -> None:
        super().__init__(data, initial=initial, **merging)
        self.record = record
        self.chosen = initial["chosen"]
        if "chosen" in self.fields:
            self.chosen = self.data.get("chosen", self.chosen)
        self.entry = option_named(results, self.chosen)
        self._ask_who_accepts(results["currency"])
        self.safeguards = initial.get("safeguards") or safeguards_of(results, self.chosen) + obliged_by(self.its_risks)
        self.fields["ticked"].choices = [(text, text) for text in self.safeguards]  # type: ignore[attr-defined]
        self.fields["deciders"].widget = forms.TextInput()
        self.fields["deciders"].error_messages["required"] = "Name at least one person."
        now = record.status if record else UNSAVED  # the service refuses any other move, with its reason
        self.fields["status"].widget.choices = [(each, each.title()) for each in STATUSES if can_move(now, each)]
        self.fields["supersedes"].widget.choices = self._records_to_supersede()

    @property
    def its_risks(self) -> list[str]:
        """Those that are ticked on this page. Having no system has none."""
        return list(self["risks"].value() or []) if "risks" in self.fields and self.entry else []

    def _records_to_supersede(self) -> list[tuple[Any, str]]:
        listed = Record.objects.order_by("-pk").values_list("pk", "title", "status")
        others = listed.exclude(pk=self.record.pk) if self.record else listed
        offered = list(others.filter(archived=False).exclude(status="superseded")[:RECORDS_OFFERED])
        picked = str(self["supersedes"].value() or "")
        if picked.isdecimal() and len(picked) < 10:
            offered += [row for row in others.filter(pk=picked) if row not in offered]
        return [("", "No record"), *((pk, f"{title} (record {pk}, {status})") for pk, title, status in offered)]

    def _ask_who_accepts(self, currency: str) -> None:
        """Only of an agent, or a bill with no ceiling. What runs today is being paid for already."""
        entry, field = self.entry, self.fields["cost_accepted_by"]
        can_run_long = self.can_run_long = bool(entry and ("agent" in entry["shapes"] or not entry["bounded"]))
        self.needs_acceptance = bool(entry and can_run_long and not is_paid_for(entry))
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
        return laid_out(pair("status", "deciders"), *self._about_the_choice(), *self._more_details())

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
        return ["context", "consequences", pair("review_on", "supersedes"), *confirmation(self)]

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
        self._confirm_another_predecessor(told.get("supersedes"))
        return told

    def _confirm_another_predecessor(self, older: Record | None) -> None:
        """A program was shown nothing, and is taken at its word."""
        if older is None or older.pk == self.initial.get("supersedes") or f"{WAS}supersedes" not in self.data:
            return
        if not is_confirmed(self, str(older.pk), f"Yes, this replaces record {older.pk}: {older.title}"):
            self.add_error("supersedes", "Accepting this record retires that one. Confirm it below.")

    def details(self) -> dict[str, Any]:
        """The keys of a revision that this form sets."""
        told = {key: self.cleaned_data[key] for key in _DETAILS}
        ticked = self.cleaned_data["ticked"]
        return told | {"safeguards": [Safeguard(text=text, ticked=text in ticked) for text in self.safeguards]}


class AmendForm(DetailsForm):
    reason = TypedField(Input("Why the advice was overruled", "prose"))

    def __init__(self, data: Any, record: Record) -> None:
        latest = record.latest()
        self.latest = saved = latest.data()
        seen = _revision_seen(record, data)
        self.seen = seen.data() if seen and seen != latest else saved
        has_other_figures = any(getattr(self.seen, key) != getattr(saved, key) for key in _FIGURES)
        values = saved_values(latest, saved)
        super().__init__(
            data,
            saved.results,
            record,
            initial=values | {"safeguards": [safeguard.text for safeguard in saved.safeguards]},
            stored={key: value for key, value in values.items() if key in self.base_fields},
            premises={"revision": Premise(saved.number, RECORD_CHANGED if has_other_figures else "")},
        )
        self.has_a_reason = saved.overrules or bool(saved.reason)
        self.corrects_the_reason = self.has_a_reason and "reason" in self.data  # a program may not know of the field

    def _about_the_choice(self) -> list[Any]:
        return [*(["reason"] if self.has_a_reason else []), *super()._about_the_choice()]

    def clean_reason(self) -> str:
        if self.corrects_the_reason and self.initial["reason"] and not self.cleaned_data["reason"]:
            raise forms.ValidationError("This is not the advised option, so say why.")
        return str(self.cleaned_data["reason"])

    def details(self) -> dict[str, Any]:
        return super().details() | ({"reason": self.cleaned_data["reason"]} if self.corrects_the_reason else {})


def _revision_seen(record: Record, data: Any) -> Revision | None:
    number = data.get("revision", "") if data else ""
    return record.revisions.filter(number=number).first() if number.isdecimal() and len(number) < 7 else None


def nothing_saved() -> dict[str, Any]:
    """The `saved_values` of a decision that has no record."""
    return dict.fromkeys(("chosen", "reason", "supersedes", *_DETAILS)) | {"risks": [], "ticked": []}


def saved_values(revision: Revision, data: RevisionData) -> dict[str, Any]:
    """A revision's details as a form's starting values. `data` is its own."""
    kept = data.model_dump(include={"chosen", "reason", "risks", *_DETAILS})
    return kept | {
        "deciders": ", ".join(data.deciders),
        "ticked": [safeguard.text for safeguard in data.safeguards if safeguard.ticked],
        "supersedes": revision.supersedes_id,
    }


def figures_as_shown(fingerprint: str, revision: int) -> dict[str, Premise]:
    """The premises of a form that freezes a decision's figures as the revision after this one."""
    return {"fingerprint": Premise(fingerprint, FIGURES_CHANGED), "revision": Premise(revision, RECORD_CHANGED)}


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
