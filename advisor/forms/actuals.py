"""What one month really came to."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div
from django import forms
from django.utils import timezone
from pydantic import ValidationError

from advisor.core.document.inputs import Input
from advisor.core.report.reading import is_new
from advisor.drafts.field_text import to_text
from advisor.forms.confirming import confirmation, is_confirmed
from advisor.forms.layout import laid_out
from advisor.forms.typed_field import TypedField
from advisor.records.data import MONTH_PATTERN, ActualData, RevisionData

_A_NEW_MONTH = "new"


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


class ActualForm(forms.Form):
    """It adds a month, or changes the one that was opened. `data` must be a copy, which `catch_up` may change."""

    MEASURES = {
        "volume": Input("Tasks", "tasks", fixed=True),
        "model_bill": Input("Model bill", "money", "With any tool costs.", fixed=True),
        "handoffs": Input("Tasks handed to a person", "tasks", "A count.", fixed=True),
        "build_hours": Input("Build hours", "hours", "Spent in this month.", fixed=True),
    }
    month = MonthField()
    shown = forms.CharField(widget=forms.HiddenInput, required=False)  # the stored month that its author saw, as JSON
    revision = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=1, max_value=10**6)

    def __init__(
        self, data: Any, revision: RevisionData, months: list[ActualData], month_to_change: str | None
    ) -> None:
        self.months, self.opened = {month.month: month for month in months}, month_to_change
        self.changing = self.months.get(month_to_change or "")
        super().__init__(data, initial=self._starting_values() | {"revision": revision.number})
        own = self.changing if self.changing and self.changing.has_an_options_figures else None
        self.currency = (own and own.currency) or revision.currency
        self.measures = list(self.MEASURES) if revision.entry or own else ["volume"]  # no system has only a volume
        for key in self.measures:
            self.fields[key] = TypedField(self.MEASURES[key], currency=self.currency)
        if "handoffs" in self.fields and is_new(revision.results):
            self.fields["handoffs"].label = "Tasks that it didn't finish"

    @property
    def helper(self) -> FormHelper:
        fields = Div("month", *self.measures, css_class="fields roomy")
        return laid_out("shown", "revision", fields, *confirmation(self))

    def _starting_values(self) -> dict[str, str]:
        if self.changing:
            texts = {key: self._text(self.changing, key) for key in self.MEASURES}
            return texts | {"month": self.changing.month, "shown": self._carried(self.changing)}
        following = _month_after(max(self.months)) if self.months else this_month()
        return {"month": following if following <= this_month() else "", "shown": _A_NEW_MONTH}

    def _text(self, month: ActualData | None, key: str) -> str:
        return to_text(self.MEASURES[key], getattr(month, key, None))

    def _carried(self, month: ActualData | None) -> str:
        return month.model_dump_json(include={"month", *self.MEASURES}) if month else _A_NEW_MONTH

    def clean_shown(self) -> ActualData | None:
        month, carried = self.cleaned_data.get("month"), self.cleaned_data["shown"]
        if not carried:  # a program, which was shown nothing and means to replace what is there
            return self.changing or self.months.get(month or "")
        if carried == _A_NEW_MONTH:
            return None
        try:
            shown = ActualData.model_validate_json(carried)
        except ValidationError:
            raise forms.ValidationError("Open this page again: part of its form was lost.") from None
        return shown if shown.month in (self.opened, month) else None  # only a month that was opened is moved

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        if all(self.cleaned_data[key] is None for key in self.measures) and not (self.changing and self.changing.runs):
            raise forms.ValidationError("Fill in at least one figure.")
        month = self.cleaned_data["month"]
        is_early = month > this_month() and month not in self.months
        if is_early and not is_confirmed(self, month, f"Yes, these are the real figures of {month}"):
            self.add_error("month", f"{month} hasn't begun. Correct it, or confirm it below.")
        return self.cleaned_data

    def figures(self) -> dict[str, float | None]:
        """The figures to set. A blank clears one only in the month that was opened to be changed."""
        shown = self.cleaned_data["shown"]
        figures = {key: self.cleaned_data[key] for key in self.measures}
        if not (shown and shown.month == self.opened):
            return {key: value for key, value in figures.items() if value is not None}
        return {key: value for key, value in figures.items() if self._is_touched(key)}

    def _is_touched(self, key: str) -> bool:
        return bool(self.data.get(key, "").strip() != self._text(self.cleaned_data["shown"], key))

    def catch_up(self, stored: ActualData | None, revision: int) -> None:
        """Keep what was typed, so that sending the form again writes it over the month as it is `stored` now."""
        data: Any = self.data
        if stored and stored.month == self.opened:
            for key in self.measures:
                if not self._is_touched(key):
                    data[key] = self._text(stored, key)
        data["shown"], data["revision"] = self._carried(stored), revision


class RestoreMonthForm(forms.Form):
    restore = forms.IntegerField(min_value=1, max_value=2**62)  # the change to take back
    last_change = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def _month_after(month: str) -> str:
    year, number = map(int, month.split("-"))
    return f"{year + 1}-01" if number == 12 else f"{year}-{number + 1:02}"
