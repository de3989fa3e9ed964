"""What one month really came to."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div
from django import forms
from django.utils import timezone

from advisor.core.document.inputs import Input
from advisor.core.report.reading import is_new
from advisor.drafts.field_text import to_text
from advisor.forms.confirming import confirmation, is_confirmed
from advisor.forms.conflicts import WAS
from advisor.forms.layout import laid_out
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.records.data import MONTH_PATTERN, ActualData, RevisionData


def this_month() -> str:
    return timezone.localdate().strftime("%Y-%m")


class MonthField(forms.RegexField):
    def __init__(self, label: str = "Month") -> None:
        super().__init__(
            MONTH_PATTERN,
            label=label,
            strip=True,
            initial=this_month,
            widget=forms.TextInput({"type": "month"}),
            error_messages={"invalid": "Write the month as year-month, such as 2027-01."},
        )


class ActualForm(MergingForm):
    """It changes the month that was opened, or adds one. Adding one that exists merges with it."""

    MEASURES = {
        "volume": Input("Tasks", "tasks", fixed=True),
        "model_bill": Input("Model bill", "money", "With any tool costs.", fixed=True),
        "handoffs": Input("Tasks handed to a person", "tasks", "A count.", fixed=True),
        "build_hours": Input("Build hours", "hours", "Spent in this month.", fixed=True),
    }
    month = MonthField()

    def __init__(
        self, data: Any, revision: RevisionData, months: list[ActualData], month_to_change: str | None
    ) -> None:
        self.revision, self.months = revision, {month.month: month for month in months}
        self.changing = self.months.get(month_to_change or "")
        self.stored_month = self.changing or self.months.get(data.get("month", "").strip() if data else "")
        own = self.changing if self.changing and self.changing.has_an_options_figures else None
        self.currency = (own and own.currency) or revision.currency
        if data and data.get("opened") and not self.changing:  # it has gone, so all that the form holds is new
            data = data.copy()
            data.update({WAS + key: "" for key in self.MEASURES})
        stored = {key: to_text(each, getattr(self.stored_month, key, None)) for key, each in self.MEASURES.items()}
        initial = stored | {"month": self._starting_month()}
        super().__init__(data, initial=initial, stored=stored, premises=self._premises(month_to_change, bool(own)))
        self.measures = list(self.MEASURES) if revision.entry or own else ["volume"]  # no system has only a volume
        for key in self.measures:
            self.fields[key] = TypedField(self.MEASURES[key], currency=self.currency)
        if "handoffs" in self.fields and is_new(revision.results):
            self.fields["handoffs"].label = "Tasks that it didn't finish"

    @property
    def helper(self) -> FormHelper:
        fields = Div("month", *self.measures, css_class="fields roomy")
        return laid_out(fields, *confirmation(self))

    def _starting_month(self) -> str:
        if self.changing:
            return self.changing.month
        following = _month_after(max(self.months)) if self.months else this_month()
        return following if following <= this_month() else ""

    def _premises(self, opened: str | None, has_its_own_option: bool) -> dict[str, Premise]:
        revision = self.revision
        is_gone = f"Someone has moved or removed {opened}, so nothing was saved. Save again to add it anew."
        is_anothers = (
            f"The record now chooses {revision.chosen_name}, in {revision.currency}, so nothing was saved. "
            "Check the figures, then save again."
        )
        return {
            "opened": Premise(self.changing.month if self.changing else "", is_gone if opened else ""),
            "choice": Premise(f"{revision.chosen_id} {revision.currency}", "" if has_its_own_option else is_anothers),
        }

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        if all(self.cleaned_data[key] is None for key in self.measures) and not (self.changing and self.changing.runs):
            raise forms.ValidationError("Fill in at least one figure.")
        month = self.cleaned_data["month"]
        taken = None if self.changing else self.stored_month
        if taken and not taken.is_like(self.revision) and {*self.figures(), *self.in_conflict} - {"volume"}:
            raise forms.ValidationError(
                f"{month} holds the figures of {taken.option}, in {taken.currency}. Change that month, or remove it."
            )
        is_early = month > this_month() and month not in self.months
        if is_early and not is_confirmed(self, month, f"Yes, these are the real figures of {month}"):
            self.add_error("month", f"{month} hasn't begun. Correct it, or confirm it below.")
        return self.cleaned_data

    def figures(self) -> dict[str, float | None]:
        """The figures to set. A blank clears one only in the month that was opened to be changed."""
        figures = {key: self.cleaned_data[key] for key in self.measures if key in self.edited}
        return {key: value for key, value in figures.items() if value is not None or self.changing}


class RestoreMonthForm(forms.Form):
    restore = forms.IntegerField(min_value=1, max_value=2**62)  # the change to take back
    last_change = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def _month_after(month: str) -> str:
    year, number = map(int, month.split("-"))
    return f"{year + 1}-01" if number == 12 else f"{year}-{number + 1:02}"
