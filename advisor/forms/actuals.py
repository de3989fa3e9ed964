"""What one month really came to."""

from typing import Any

from crispy_forms.layout import Div
from django import forms
from django.utils import timezone

from advisor.core.document.inputs import Input
from advisor.core.report.reading import is_new
from advisor.drafts.field_text import to_text
from advisor.forms.layout import laid_out
from advisor.forms.typed_field import TypedField
from advisor.records.data import MONTH_PATTERN, ActualData, RevisionData


class MonthField(forms.RegexField):
    def __init__(self, label: str = "Month") -> None:
        super().__init__(
            MONTH_PATTERN,
            label=label,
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

    def __init__(
        self, data: Any, revision: RevisionData, months: list[ActualData], month_to_change: str | None
    ) -> None:
        self.changing = next((month for month in months if month.month == month_to_change), None)
        super().__init__(data, initial=self._starting_values(months))
        for key in self.MEASURES if revision.entry else ["volume"]:  # a task done by hand has only a volume
            self.fields[key] = TypedField(self.MEASURES[key], currency=revision.results["currency"])
        if revision.entry and is_new(revision.results):
            self.fields["handoffs"].label = "Tasks that it didn't finish"
        self.helper = laid_out(Div(*self.fields, css_class="fields roomy"))

    def _starting_values(self, months: list[ActualData]) -> dict[str, str]:
        if self.changing:
            texts = {key: to_text(described, getattr(self.changing, key)) for key, described in self.MEASURES.items()}
            return texts | {"month": self.changing.month}
        return {"month": _month_after(months[-1].month)} if months else {}

    def clean(self) -> dict[str, Any]:
        if not self.errors and all(self.cleaned_data.get(key) is None for key in self.MEASURES):
            raise forms.ValidationError("Fill in at least one figure.")
        return self.cleaned_data

    def figures(self) -> dict[str, float | None]:
        """The figures to set. A blank clears one only in the month that was opened to be changed."""
        figures = {key: value for key, value in self.cleaned_data.items() if key != "month"}
        if self.changing and self.changing.month == self.cleaned_data["month"]:
            return figures
        return {key: value for key, value in figures.items() if value is not None}


def _month_after(month: str) -> str:
    year, number = map(int, month.split("-"))
    return f"{year + 1}-01" if number == 12 else f"{year}-{number + 1:02}"
