"""The save page: what is chosen, and why when that is not the advice."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div
from django import forms

from advisor.core.display import listed
from advisor.core.document.inputs import Input
from advisor.core.document.schema import TODAY
from advisor.core.report.objections import objections
from advisor.core.report.reading import lacks_a_fee, shown_name, today_name
from advisor.core.report.result import Result
from advisor.forms.layout import Fold, laid_out
from advisor.forms.records import DetailsForm, saved_values
from advisor.forms.typed_field import TypedField
from advisor.models import Record, Revision
from advisor.records.freezing import advice
from advisor.records.risks import LEAK_WARNING, RISKS, can_leak


class SaveForm(DetailsForm):
    chosen = forms.ChoiceField(
        label="We choose",
        error_messages={
            "required": "Choose an option.",
            "invalid_choice": "That option is not in the comparison, or has no price. Choose again.",
        },
    )
    reason = TypedField(Input("Why overrule the advice?", "prose"))
    risks = forms.MultipleChoiceField(
        label="Tick whatever is true of it. Each adds its safeguards",
        choices=[(risk, words.label) for risk, words in RISKS.items()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    deciders_of = forms.CharField(widget=forms.HiddenInput, required=False)  # the choice whose deciders were filled in

    def __init__(
        self,
        data: Any,
        results: Result,
        record: Record | None,
        initial: dict[str, Any],
        ceilings_accepted: dict[str, str] | None = None,
        **merging: Any,
    ) -> None:
        """`ceilings_accepted` gives who accepts the ceiling of an option, by its name."""
        super().__init__(data, results, record, initial, **merging)
        self.results, self.advised = results, advice(results)
        blank = {} if self.advised else {"": "Choose one"}
        self.fields["chosen"].choices = list((blank | _choices(results, str(self.chosen))).items())  # type: ignore[attr-defined]
        if self.is_a_reference and not self.advised:
            self.fields["reason"].label = "Why choose a shape that nobody has estimated?"
        self.ceiling_accepted_by = (ceilings_accepted or {}).get(str(self.chosen), "")
        if self.ceiling_accepted_by:  # it was asked beside the option, and isn't asked twice
            self.fields["cost_accepted_by"].widget = forms.HiddenInput()

    @property
    def is_a_reference(self) -> bool:
        return bool(self.entry and self.entry.get("reference"))

    @property
    def needs_a_reason(self) -> bool:
        return self.is_a_reference or bool(self.advised and self.chosen != self.advised)

    @property
    def change_of_choice(self) -> str:
        """A sentence, when the record last chose something else."""
        last = self.initial.get("last_chosen")
        if not last or not self.chosen or last == self.chosen:
            return ""
        before, after = (shown_name(self.results, name) for name in (last, str(self.chosen)))
        by = f", which {self.initial['last_deciders']} decided on," if self.initial["last_deciders"] else ""
        return f"This changes the choice from {before}{by} to {after}. Say who decided this time."

    def _names_the_last_deciders(self) -> bool:
        """Only because the page filled them in, for another choice."""
        is_untouched = self["deciders"].value() == self.initial.get("last_deciders")
        return bool(self.change_of_choice and self["deciders_of"].value() and is_untouched)

    def page_layout(self, address: str, presenting: bool) -> FormHelper:
        """Picking another option posts to `address`, which answers with `choice_layout`."""
        is_open = bool(self.errors or (self["supersedes"].value() and not presenting))
        redraws = {
            "hx_post": address,
            "hx_trigger": "change",
            "hx_target": "#choice",
            "hx_sync": "closest form:replace",
        }
        risks = Div("risks", css_class="ticks", **redraws)
        return laid_out(
            Div("chosen", **redraws),
            Div(Div("deciders", css_id="who-decided"), "status", css_class="pair"),
            Fold("What money doesn't show", risks, is_open=bool(self.its_risks) or not presenting),
            Div(*self._about_the_choice(), css_id="choice"),
            Fold("Context, consequences and a date to look again", *self._more_details(), is_open=is_open),
        )

    def choice_layout(self) -> FormHelper:
        """For an unbound form. It also empties the deciders, when they are those of another choice."""
        if not self._names_the_last_deciders():
            return laid_out(*self._about_the_choice())
        self["deciders"].initial = self["deciders_of"].initial = ""
        return laid_out(*self._about_the_choice(), Div("deciders", css_id="who-decided", hx_swap_oob="true"))

    def _about_the_choice(self) -> list[Any]:
        parts = [HTML('{% include "records/_change_of_choice.html" %}'), "deciders_of"]
        if self.needs_a_reason:
            parts.append("reason")
        if self.ceiling_accepted_by:
            parts.append(HTML('{% include "records/_ceiling_accepted.html" %}'))
        if can_leak(self.its_risks):
            parts.append(HTML(f'<p class="notice warn" role="alert"><strong>{LEAK_WARNING}</strong></p>'))
        return parts + super()._about_the_choice()

    def clean(self) -> dict[str, Any]:
        if self.ceiling_accepted_by:
            self.cleaned_data["cost_accepted_by"] = self.ceiling_accepted_by
        elif not self.can_run_long:  # it wasn't asked, so what was posted is of another option
            self.cleaned_data["cost_accepted_by"] = self.initial.get("document_cost_accepted_by") or ""
        told = super().clean()
        if self._names_the_last_deciders():
            self.add_error("deciders", "These decided on the last choice. Change them, or save again if they agree.")
            self.data["deciders_of"] = ""  # type: ignore[index]
        if self.needs_a_reason and told.get("reason") == "":
            self.add_error("reason", "This is not the advised option, so say why.")
        return told if self.needs_a_reason else told | {"reason": ""}

    def details(self) -> dict[str, Any]:
        told = {key: self.cleaned_data[key] for key in ("chosen", "reason")}
        return super().details() | told | {"risks": [risk for risk in RISKS if risk in self.its_risks]}


def _choices(results: Result, chosen: str) -> dict[str, str]:
    """Today and each candidate that has a price, with its label. A reference is listed only once it is chosen."""
    names, remarks = {TODAY: today_name(results)}, {}
    for entry in results["options"]:
        is_reference = entry.get("reference")
        if entry["lifetime"] is not None and not lacks_a_fee(entry) and (entry["name"] == chosen or not is_reference):
            names[entry["name"]] = entry["name"]
            remarks[entry["name"]] = listed([*(["not on the shortlist"] if is_reference else []), *objections(entry)])
    remarks[advice(results)] = "advised"
    return {key: f"{name} ({remarks[key]})" if remarks.get(key) else name for key, name in names.items()}


def values_from(revision: Revision, results: Result, first_values: dict[str, Any]) -> dict[str, Any]:
    """The starting values of a later save. `first_values` are those of a decision that has no record."""
    data = revision.data()
    saved = saved_values(revision, data)
    if data.waits_for:  # it chose nothing, and its date was the pilot's deadline
        saved |= {"review_on": None, "deciders": "" if data.deciders == [data.waits_for.owner] else saved["deciders"]}
    names = {entry["id"]: entry["name"] for entry in results["options"]}
    last = names.get(data.chosen_id, TODAY if data.entry is None else "")  # as it is called now, if it is still there
    values = first_values | saved | {"last_chosen": last, "last_deciders": saved["deciders"]}
    advised = advice(results)
    # A choice that only followed the advice follows new advice too.
    if last in _choices(results, last) and (data.reason or advised in ("", last)):
        accepts = saved["cost_accepted_by"] or first_values["cost_accepted_by"]
        return values | {"chosen": last, "deciders_of": last, "cost_accepted_by": accepts}
    of_the_new_choice = {"chosen": advised, "cost_accepted_by": first_values["cost_accepted_by"]}
    return values | of_the_new_choice | {"deciders": "", "reason": "", "ticked": []}
