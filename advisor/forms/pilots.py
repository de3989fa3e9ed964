"""A pilot's forms: its plan, its results, what the team says of them, and its settings."""

from typing import Any

import numpy as np
from crispy_forms.layout import Div, Fieldset
from django import forms
from django.utils import timezone

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.pilot import Pilot, loosely
from advisor.core.document.pilot_rows import Outcome
from advisor.core.document.schema import Task, stated_currency
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import lenders
from advisor.drafts.draft import KEY
from advisor.drafts.inputs import is_new
from advisor.drafts.pilots import NEW
from advisor.forms.layout import laid_out, pair
from advisor.forms.live import LiveForm, grid
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.models import Decision
from advisor.models.stored_numbers import NO_RESULTS_YET, stored_or_awaited_pilot
from advisor.pilots import Results
from advisor.services.pilots import PILOT_CHANGED, Intake, results_of

LEAVE_OUT = "none"


class IntakeForm(MergingForm):
    """It asks only what these results leave open."""

    note = TypedField(inputs_of(Pilot)["note"])

    def __init__(self, data: Any, decision: Decision, results: Results, *, replacing: str = "") -> None:
        rows = results.rows
        self.seen = results_of(decision)
        super().__init__(data, premises={"seen": Premise(self.seen, PILOT_CHANGED)})
        self.draft, self.rows = decision.draft, rows
        self.fields["note"].label = "Where the cases come from (optional)"
        targets = [self._add_target(position, name) for position, name in enumerate(rows.names)]
        asked = [self._ask_about_failures(), self._ask_for_a_pass_mark(), self._ask_for_the_cost_of_an_error()]
        asked += [self._ask_for_the_graders_rate(), self._ask_whether_it_adds(self.seen)]
        matching = Fieldset("Which option is which?", Div(*targets, css_class="fields roomy"))
        self.helper = laid_out(matching, *filter(None, asked), "note")

    def _add_target(self, position: int, name: str) -> str:
        options = sorted(self.draft.get("options", []), key=lenders.is_reference)
        candidates = [option for option in options if not lenders.is_reference(option)]
        matching = [option for option in options if loosely(option["name"]) == loosely(name)]
        likely = matching if name else candidates if len(candidates) == 1 else []
        new_shapes = [(f"{NEW}{shape}", f"New: {words.name}") for shape, words in SHAPE_WORDS.items()]
        self.fields[f"option-{position}"] = forms.ChoiceField(
            label=f"The rows of {name}" if name else "These rows",
            choices=[
                ("", "Choose one…"),
                ("In this decision", [(option[KEY], option["name"]) for option in options]),
                ("Add as a candidate", [*new_shapes, (f"{NEW}quote", "New: A vendor's quote")]),
                (LEAVE_OUT, "Leave them out"),
            ],
            initial=likely[0][KEY] if likely else "",
            error_messages={"required": "Choose their option.", "invalid_choice": "That option is gone. Choose again."},
        )
        return f"option-{position}"

    def _ask_about_failures(self) -> str:
        if not self.rows.has_plain_failures:
            return ""
        noticed = "left unfinished" if is_new(self.draft) else "handed to a person"
        self.fields["failures"] = forms.ChoiceField(
            label="Some runs failed. In real use, would you notice a failure?",
            choices=[("handed", f"Yes, so it is {noticed}"), ("wrong", "No, so it goes out wrong")],
            widget=forms.RadioSelect,
            error_messages={"required": "Say whether you would notice a failure."},
        )
        return "failures"

    def _ask_for_a_pass_mark(self) -> str:
        scores = self.rows.measure("score")
        if np.isin(scores[np.isfinite(scores)], (0, 1)).all():
            return ""
        field = self.fields["pass_at"] = TypedField(inputs_of(Pilot)["pass_at"], self.rows.needs_a_pass_mark)
        field.help_text = f"The scores run from {np.nanmin(scores):g} to {np.nanmax(scores):g}."
        if not field.required:
            field.help_text += " Leave it blank to keep each row's own pass or fail."
        field.error_messages["required"] = "Say which score is good enough."
        return "pass_at"

    def _ask_for_the_cost_of_an_error(self) -> str:
        may_be_wrong = self.rows.has_plain_failures or (self.rows.outcome == Outcome.WRONG).any()
        if not may_be_wrong or self.draft.get("task", {}).get("error_cost"):
            return ""
        field = TypedField(inputs_of(Task)["error_cost"], currency=stated_currency(self.draft))
        field.label = f"What does a wrong result cost, in {stated_currency(self.draft)}?"
        field.help_text = "Nothing is recommended while wrong results would be free. It takes a range."
        if is_new(self.draft):
            field.help_text = "Beyond earning nothing: a refund's handling, say. Blank means no harm. It takes a range."
        self.fields["error_cost"] = field
        return "error_cost"

    def _ask_for_the_graders_rate(self) -> str:
        if not is_new(self.draft) or "hourly_rate" in self.draft.get("task", {}):
            return ""
        field = TypedField(inputs_of(Task)["hourly_rate"], currency=stated_currency(self.draft))
        field.label = f"What does an hour of grading cost, in {stated_currency(self.draft)}?"
        field.help_text = "It says whether more cases are worth their cost."
        self.fields["hourly_rate"] = field
        return "hourly_rate"

    def _ask_whether_it_adds(self, stored: str) -> str:
        if not stored or stored_or_awaited_pilot(stored) is NO_RESULTS_YET:
            return ""
        self.fields["adds"] = forms.ChoiceField(
            label="This decision has a pilot already",
            choices=[("yes", "These are further cases: add them"), ("no", "These are all the results: replace it")],
            widget=forms.RadioSelect,
            help_text="No ids are kept. To compare a new option on the earlier cases, bring all the files together.",
            error_messages={"required": "Say whether to add these cases or replace the pilot."},
        )
        return "adds"

    @property
    def targets(self) -> dict[str, str]:
        chosen = {name: self.cleaned_data.get(f"option-{at}", "") for at, name in enumerate(self.rows.names)}
        return {name: target for name, target in chosen.items() if target != LEAVE_OUT}

    def clean(self) -> dict[str, Any]:
        keys = [target for target in self.targets.values() if target and not target.startswith(NEW)]
        if not self.targets:
            raise forms.ValidationError("Every row is left out. Choose an option for some of them.")
        if len(set(keys)) < len(keys):
            raise forms.ValidationError("Two sets of rows have the same option. Give each its own, or leave one out.")
        return self.cleaned_data

    def intake(self) -> Intake:
        told = self.cleaned_data
        stated = {key: told.get(key) for key in ("failures", "pass_at", "error_cost", "hourly_rate")}
        return Intake(self.targets, self.seen, told.get("adds") == "yes", note=told["note"], **stated)


class PilotSettingsForm(LiveForm):
    def layout(self) -> list[Any]:
        pilot = self.draft["pilot"]
        rows = stored_or_awaited_pilot(pilot["results"])
        names = self.inputs("pilot", ["failures"] if rows.has_plain_failures else [])
        names += self.inputs("pilot", ["pass_at"] if "score" in rows.measures else [])
        names += self.inputs(
            "task", ["error_cost", "hourly_rate"] if is_new(self.draft) else ["error_cost", "error_share_by_hand"]
        )
        if is_new(self.draft):
            self.reword(names[-1], "Hourly rate", "Of whoever grades or reviews the results.")
        return [grid(*names, *self.inputs("pilot", ["grading_minutes", "note"]))]


class AwaitForm(MergingForm):
    owner = TypedField(Input("Who runs the pilot", "text"), required=True)
    due = forms.DateField(
        label="By when",
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write the date as year-month-day, such as 2027-06-30."},
    )
    helper = laid_out(pair("owner", "due"))

    def clean_due(self) -> Any:
        if self.cleaned_data["due"] < timezone.localdate():
            raise forms.ValidationError("That day has passed.")
        return self.cleaned_data["due"]
