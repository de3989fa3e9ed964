"""What one month really came to, and how far a record has come."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div
from django import forms
from django.utils import timezone

from advisor.core.analysis.actuals import measured_in
from advisor.core.analysis.course import Course, month_at, position_of
from advisor.core.display import number
from advisor.core.document.inputs import Input
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.report.reading import is_new, is_pipeline
from advisor.drafts.field_text import to_text
from advisor.forms.confirming import confirmation, is_confirmed
from advisor.forms.conflicts import WAS
from advisor.forms.layout import laid_out
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.records.data import MONTH_PATTERN, ActualData, ProgressData, RevisionData


def this_month() -> str:
    return timezone.localdate().strftime("%Y-%m")


class MonthField(forms.RegexField):
    def __init__(self, label: str = "Month", **more: Any) -> None:
        super().__init__(
            MONTH_PATTERN,
            label=label,
            strip=True,
            widget=forms.TextInput({"type": "month"}),
            error_messages={"invalid": "Write the month as year-month, such as 2027-01."},
            initial=this_month,
            **more,
        )


class ActualForm(MergingForm):
    """It changes the month that was opened, or adds one. Adding one that exists merges with it."""

    MEASURES = {
        "volume": Input("Tasks", "tasks", "All that it took.", fixed=True),
        "model_bill": Input("Model bill", "money", "With any tool costs.", fixed=True),
        "fees": Input("Fees", "money", "The vendor's, for this month.", fixed=True),
        "handoffs": Input("Tasks handed to a person", "tasks", "A count.", fixed=True),
        "build_hours": Input("Build hours", "hours", "Spent in this month.", fixed=True),
    }
    month = MonthField()
    counts_as = forms.ChoiceField(
        label="Count it as",
        required=False,
        choices=[("", "A whole month"), ("partial", "A partial month"), ("left_out", "Left out: not typical")],
    )

    def __init__(
        self, data: Any, revision: RevisionData, course: Course, months: list[ActualData], month_to_change: str | None
    ) -> None:
        self.course = course
        self.revision, self.months = revision, {month.month: month for month in months}
        self.changing = self.months.get(month_to_change or "")
        self.stored_month = self.changing or self.months.get(data.get("month", "").strip() if data else "")
        own = self.changing if self.changing and self.changing.has_an_options_figures else None
        self.currency = (own and own.currency) or revision.currency
        if data and data.get("opened") and not self.changing:  # it has gone, so all that the form holds is new
            data = data.copy()
            data.update({WAS + key: "" for key in (*self.MEASURES, "counts_as")})
        stored = {key: to_text(each, getattr(self.stored_month, key, None)) for key, each in self.MEASURES.items()}
        counts_as = self.stored_month.counts_as if self.stored_month else "whole"
        stored["counts_as"] = "" if counts_as == "whole" else counts_as
        initial = stored | {"month": self._starting_month()}
        super().__init__(data, initial=initial, stored=stored, premises=self._premises(month_to_change, bool(own)))
        self.measures = [key for key in self.MEASURES if self._is_asked(key) or stored[key] or self.data.get(key)]
        for key in self.measures:
            self.fields[key] = TypedField(self.MEASURES[key], currency=self.currency)
        if "handoffs" in self.fields and is_new(revision.results):
            self.fields["handoffs"].label = "Tasks that it didn't finish"
        if "handoffs" in self.fields and revision.entry and is_pipeline(revision.entry):
            self.fields["handoffs"].label = "Tasks on which it interrupted someone"
            self.fields["handoffs"].help_text = "Count each task once. Steps that always stay with people don't count."

    def _is_asked(self, key: str) -> bool:
        """With no system there is only a volume, and a vendor's invoice is never a model bill."""
        if self.revision.entry is None:
            return key == "volume"
        option = self.course.saved.options[self.course.chosen].option
        return {"model_bill": not option.is_quote, "fees": option.has_fees}.get(key, True)

    @property
    def helper(self) -> FormHelper:
        fields = Div("month", *self.measures, "counts_as", css_class="fields roomy")
        return laid_out(fields, *confirmation(self))

    def _starting_month(self) -> str:
        if self.changing:
            return self.changing.month
        following = month_at(position_of(max(self.months)) + 1) if self.months else this_month()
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
        if (
            taken
            and not taken.is_like(self.revision)
            and {*self.figures(), *self.in_conflict} - {"volume", "counts_as"}
        ):
            raise forms.ValidationError(
                f"{month} holds the figures of {taken.option}, in {taken.currency}. Change that month, or remove it."
            )
        is_early = month > this_month() and month not in self.months
        if is_early and not is_confirmed(self, month, f"Yes, these are the real figures of {month}"):
            self.add_error("month", f"{month} hasn't begun. Correct it, or confirm it below.")
        else:
            self._question_the_tasks(month)
        return self.cleaned_data

    def _question_the_tasks(self, month: str) -> None:
        now = (dict(self.stored_month) if self.stored_month else {}) | self.figures()
        tasks, handoffs, course, position = now.get("volume"), now.get("handoffs"), self.course, position_of(month)
        measured = measured_in(course).volume
        expected = (self.revision.results["per_month"] if measured is None else measured) * course.share_in(position)
        if tasks is None and now.get("counts_as") == "partial":
            self.add_error("volume", "How many tasks were there? A partial month weighs as much as its tasks.")
        elif tasks is None and handoffs is not None and handoffs > expected:
            asked = f"That is more hand-offs than the {number(expected)} tasks expected. How many tasks were there?"
            self.add_error("volume", asked)
        elif tasks is not None and handoffs is not None and handoffs > tasks:
            self.add_error(None, "That is more hand-offs than tasks. Does Tasks count those that it handed off too?")

    def figures(self) -> dict[str, Any]:
        """The figures to set. A blank clears one only in the month that was opened to be changed."""
        figures = {key: self.cleaned_data[key] for key in self.measures if key in self.edited}
        if "counts_as" in self.edited:
            figures["counts_as"] = self.cleaned_data["counts_as"] or "whole"
        return {key: value for key, value in figures.items() if value is not None or self.changing}


class ProgressForm(MergingForm):
    start_month = MonthField("Start month", help_text="The first month of its calendar.")
    went_live = MonthField("Went live in", required=False, help_text="Blank until it takes real tasks.")
    build_finished = forms.ChoiceField(
        label="The build is", required=False, choices=[("", "Not finished"), ("yes", "Finished")]
    )

    def __init__(self, data: Any, revision: RevisionData, course: Course, said: ProgressData) -> None:
        self.course, self.said = course, said
        stored = {
            "start_month": said.start_month,
            "went_live": said.went_live,
            "build_finished": "yes" if said.build_finished else "",
        }
        is_anothers = f"The record now chooses {revision.chosen_name}, so nothing was saved. Check, then save again."
        premises = {"progress_of": Premise(revision.chosen_id, is_anothers)}
        super().__init__(data, stored=stored, premises=premises)
        if course.needs_no_launch:
            del self.fields["went_live"], self.fields["build_finished"]
        if not revision.has_a_calendar:  # its life runs from going live
            del self.fields["start_month"]
        self.asked = list(self.fields)

    @property
    def helper(self) -> FormHelper:
        return laid_out(Div(*self.asked, css_class="fields roomy"), *confirmation(self))

    def clean(self) -> dict[str, Any]:
        start, live = self.cleaned_data.get("start_month"), self.cleaned_data.get("went_live")
        if live and start and live < start:
            self.add_error("went_live", f"That is before its start month, {start}. Move the start month back too.")
        elif live and live > this_month() and "went_live" in self.edited:
            self.add_error("went_live", f"{live} hasn't begun. Leave this blank until it is live.")
        if self.changes().get("build_finished") and self.course.chosen != BY_HAND:
            spent = self.course.hours_spent or 0
            planned = self.course.saved.options[self.course.chosen].option.build_hours
            is_few = 0 < spent < planned / 2
            if is_few and not is_confirmed(self, number(spent), f"Yes, the whole build took {number(spent)} hours"):
                told = f"Only {number(spent)} of its {number(planned)} hours are entered. Add the rest, or confirm."
                self.add_error("build_finished", told)
        return self.cleaned_data

    def changes(self) -> dict[str, Any]:
        typed = {key: self.cleaned_data[key] for key in self.edited if key in self.cleaned_data}
        return {key: bool(value) if key == "build_finished" else value or None for key, value in typed.items()}


class RestoreMonthForm(forms.Form):
    restore = forms.IntegerField(min_value=1, max_value=2**62)  # the change to take back
    last_change = forms.IntegerField(required=False, min_value=0, max_value=2**62)
