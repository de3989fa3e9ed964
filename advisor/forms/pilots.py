"""A pilot's forms: its plan, its results, what the team says of them, and its settings."""

from typing import Any

from crispy_forms.layout import HTML, Div, Fieldset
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
from advisor.forms.batches import Placing, failures_field, pass_mark_field
from advisor.forms.layout import laid_out, pair
from advisor.forms.live import LiveForm, grid
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.models import Decision
from advisor.pilots import Results
from advisor.services.pilots import DESIGN_CHANGED, PILOT_CHANGED, Intake, batches_of, designs_stamp, stamp_of

LEAVE_OUT = "none"
_AS_THEY_STAND = (
    '<p class="muted">The results are taken to be of each option as it stands now, with its steps, models, caps and '
    "sizes. If you change those later, the pilot will say that it is out of date.</p>"
)


class IntakeForm(MergingForm):
    """It asks only what these results leave open."""

    note = TypedField(inputs_of(Pilot)["note"])

    def __init__(self, data: Any, decision: Decision, results: Results, *, replacing: str = "") -> None:
        self.seen, rows = stamp_of(decision), results.rows
        premises = {
            "seen": Premise(self.seen, PILOT_CHANGED),
            "designs": Premise(designs_stamp(decision), DESIGN_CHANGED),
        }
        super().__init__(data, premises=premises)
        self.draft, self.rows = decision.draft, rows
        self.source = "".join(filter(str.isprintable, ", ".join(results.files)))[:200]
        self.placing = Placing(batches_of(decision), results, replacing)
        self.placed: dict[str, Any] = {}
        self.fields["note"].label = "Where the cases come from (optional)"
        targets = [self._add_target(position, name) for position, name in enumerate(rows.names)]
        pass_mark = pass_mark_field(rows)
        asked = [self._ask("failures", failures_field(is_new(self.draft)) if rows.has_plain_failures else None)]
        asked += [
            self._ask("pass_at", pass_mark),
            self._ask_for_the_cost_of_an_error(),
            self._ask_for_the_graders_rate(),
        ]
        asked += [self._ask(name, field) for name, field in self.placing.fields().items()]
        matching = Fieldset("Which option is which?", HTML(_AS_THEY_STAND), Div(*targets, css_class="fields roomy"))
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

    def _ask(self, name: str, field: forms.Field | None) -> str:
        if field:
            self.fields[name] = field
        return name if field else ""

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
        if not self.errors:
            options = [option["name"] for option in self.draft.get("options", []) if option[KEY] in keys]
            self.placed = self.placing.settled(self, options)
        return self.cleaned_data

    def intake(self) -> Intake:
        told = self.cleaned_data
        stated: dict[str, Any] = {key: told.get(key) for key in ("failures", "pass_at", "error_cost", "hourly_rate")}
        return Intake(self.targets, self.seen, note=told["note"], source=self.source, **stated, **self.placed)


class PilotSettingsForm(LiveForm):
    def layout(self) -> list[Any]:
        names = self.inputs(
            "task", ["error_cost", "hourly_rate"] if is_new(self.draft) else ["error_cost", "error_share_by_hand"]
        )
        if is_new(self.draft):
            self.reword(names[-1], "Hourly rate", "Of whoever grades or reviews the results.")
        return [grid(*names, *self.inputs("pilot", ["grading_minutes"]))]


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
