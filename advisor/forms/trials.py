"""A trial's forms: its set-up, its budget, making it the pilot, and an admin's limits."""

import io
from pathlib import Path
from typing import Any

from crispy_forms.layout import HTML, Div
from django import forms

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.trial import PROMPT, Trial
from advisor.core.document.typed_numbers import spell
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts.draft import KEY, Draft
from advisor.forms.importing import MOST_PASTED, FilesInput
from advisor.forms.layout import Fold, laid_out, pair
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.services.pilots import PILOT_CHANGED
from advisor.services.trial_setup import stated, step_table
from advisor.services.trials import PLAN_CHANGED
from advisor.trials.cases import read_cases
from advisor.trials.endpoints import has_own_address
from advisor.trials.engine import CONCURRENCY, MAX_CONCURRENCY
from advisor.trials.plan import TrialPlan
from advisor.trials.refusal import TrialRefused
from advisor.trials.search_tool import read_table

GRADING = {
    "": "It contains the expected answer, or by hand if there is none",
    "exact": "It is exactly the expected answer",
    "contains": "It contains the expected answer",
    "json": "It is the same JSON as the expected answer",
    "model": "A model says that it meets a written bar",
    "by_hand": "We say so, grading blind",
}
_DESIGN_CHANGED = "The design has changed since you opened the page, so nothing was spent. Look again."
_CASES_CHANGED = (
    "Someone has stored other cases or tables since you opened this page, so nothing was saved. Theirs are shown "
    "below. Save again to replace them with yours, or leave yours out to keep theirs."
)


def dollars(label: str, help_text: str = "", positive: bool = False) -> TypedField:
    return TypedField(Input(label, "run_money", help_text, fixed=True, positive=positive), required=True)


def as_typed(amount: float) -> str:
    return spell(float(f"{amount:.6g}"), "number")


class SetupForm(MergingForm):
    pasted = forms.CharField(
        label="Or paste them, with their header",
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "placeholder": "request,expected"}),
        required=False,
        strip=False,
        max_length=MOST_PASTED,
        error_messages={"max_length": "That is too much to paste. Save it as a file, and choose that."},
    )
    tables = forms.Field(
        label="Tables for agents to search",
        help_text="Each file becomes a read-only search tool, under the file's name. These replace any earlier ones.",
        widget=FilesInput,
        required=False,
    )
    without_tables = forms.BooleanField(label="Take the tables out", required=False)
    grader = forms.ChoiceField(label="An answer is right when", choices=GRADING.items(), required=False)
    case_number = forms.IntegerField(label="Case to try", min_value=1, required=False)

    def __init__(self, data: Any, files: Any, draft: Draft, plan: TrialPlan, material: str) -> None:
        """`material` is the digest of the stored cases and tables."""
        values = stated(draft, plan)
        replaces = files or (data and (data.get("pasted", "").strip() or data.get("without_tables")))
        premises = {"material": Premise(material, _CASES_CHANGED if replaces else "")}
        super().__init__(
            data, files, stored=values, premises=premises, auto_id="%s", initial=values | {"case_number": 1}
        )
        self.fields["files"] = forms.Field(widget=forms.FileInput({"class": "form-control"}), required=False)
        for key in ("instructions", "bar", "tries", "max_output_tokens", "timeout_seconds"):
            self.fields[key] = TypedField(inputs_of(Trial)[key])
        self.fields["instructions"].widget.attrs["rows"] = 5
        self.fields["timeout_seconds"].label = "Seconds allowed for a call"
        self.fields["bar"].label = "The bar, for grading by a model or by hand"
        models = [(name, name) for name in plan.document.models]
        self.fields["grader_model"] = forms.ChoiceField(label="Grader's model", choices=models, required=False)
        more = [pair("tries", "max_output_tokens"), pair("timeout_seconds", "case_number"), "tables"]
        more += [*(["without_tables"] if plan.tables else []), *(["grader_model"] if len(models) > 1 else [])]
        self.helper = laid_out(
            "instructions",
            *([] if plan.is_check else ["grader", Div("bar", css_class="the-bar")]),
            *self._add_served_as(draft, plan),
            self._fold("Tries, limits and tables", more),
            *(self._fold(f"Prompts of {name}", names) for name, names in self._add_prompts(draft, plan).items()),
        )
        self.helper.template = "trial/_fields.html"  # its errors stand above both cards

    def _fold(self, summary: str, parts: list[Any]) -> Fold:
        return Fold(summary, *parts, is_open=self.is_bound)

    def _add_served_as(self, draft: Draft, plan: TrialPlan) -> list[str]:
        names = []
        for name in plan.models:
            if (table := draft["models"].get(name)) is not None and (has_own_address() or "served_as" in table):
                field = self.fields[f"served_as-{table[KEY]}"] = TypedField(inputs_of(Model)["served_as"])
                field.label = "The model's name at your own server" + (f" ({name})" if len(plan.models) > 1 else "")
                field.help_text = "Such as llama3.2. Left blank, the catalogue's model is called at its provider."
                names.append(f"served_as-{table[KEY]}")
        return names

    def _add_prompts(self, draft: Draft, plan: TrialPlan) -> dict[str, list[Any]]:
        hint = '<p class="muted">{instructions} stands for the instructions. A blank brings the default back.</p>'
        parts: dict[str, list[Any]] = {option.name: [HTML(hint)] for option in plan.options}
        for option in plan.options:
            for planned in option.steps:
                key = step_table(draft, option.name, planned.position)[KEY]
                step = f"Step {planned.position + 1}, " if len(option.steps) > 1 else ""
                for name in planned.prompts:
                    field = self.fields[f"prompt-{key}-{name}"] = TypedField(PROMPT)
                    field.label = f"{step}{SHAPE_WORDS[planned.step.shape].name}: {name.replace('_', ' ')}"
                    field.widget.attrs["rows"] = 5
                    parts[option.name].append(f"prompt-{key}-{name}")
        return parts

    def clean(self) -> dict[str, Any]:
        told = self.cleaned_data
        upload, pasted = told.get("files"), told.get("pasted", "")
        if upload is not None and pasted.strip():
            raise forms.ValidationError("Choose a file of cases or paste them: one of the two.")
        told["cases"] = None
        try:
            if upload is not None:
                told["cases"] = read_cases(upload.name, upload)
            elif pasted.strip():
                told["cases"] = read_cases("What you pasted", io.BytesIO(pasted.encode(errors="replace")))
            tables = [read_table(Path(file.name).stem[:50], file.name, file) for file in told["tables"] or []]
        except TrialRefused as error:
            raise forms.ValidationError(str(error)) from None
        told["tables"] = tables or ([] if told["without_tables"] else None)
        if told.get("grader") == "model" and told.get("bar") == "":
            self.add_error("bar", "A model grades against a written bar. Say what a right answer does.")
        return told

    def changed(self) -> dict[str, tuple[Any, Any]]:
        """What is stored and what was typed, of each field to write."""
        return {name: (self.initial[name], self.cleaned_data[name]) for name in self.edited if name in self.fields}


class BudgetForm(forms.Form):
    budget = dollars("Budget, in US dollars", positive=True)
    helper = laid_out("budget")


class ContinueForm(MergingForm, BudgetForm):
    def __init__(self, data: Any, budget: float, changes: list[str]) -> None:
        """`changes` are those to the design that its page tells of."""
        seen = Premise("; ".join(changes), _DESIGN_CHANGED if changes else "")
        super().__init__(data, initial={"budget": as_typed(budget)}, premises={"changes": seen})


class StartForm(MergingForm, BudgetForm):
    concurrency = TypedField(Input("Calls at once", "count", low=1, high=MAX_CONCURRENCY), required=True)
    helper = laid_out(pair("budget", "concurrency"))

    def __init__(self, data: Any, seal: str, budget: float) -> None:
        initial = {"budget": as_typed(budget), "concurrency": CONCURRENCY}
        super().__init__(data, initial=initial, premises={"seal": Premise(seal, PLAN_CHANGED)})


class UseForm(MergingForm):
    replaces = forms.BooleanField(label="Remove the pilot's other batches", required=False)
    taken = forms.MultipleChoiceField(
        label="Also use these in the forecast", widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, data: Any, offers: dict[str, Any], seen: str, has_others: bool) -> None:
        super().__init__(data, premises={"seen": Premise(seen, PILOT_CHANGED)})
        choices = [(name, f"{one.label}: {one.now}, in place of {one.was}") for name, one in offers.items()]
        self.fields["taken"].choices = choices  # type: ignore[attr-defined]
        self.helper = laid_out(*(["replaces"] if has_others else []), *(["taken"] if offers else []))


class LimitsForm(MergingForm):
    per_trial = dollars("Most for one trial, in US dollars")
    per_month = dollars("Most for all trials in a calendar month", "A limit of 0 switches trials off.")
    helper = laid_out(pair("per_trial", "per_month"))

    def __init__(self, data: Any, per_trial: float, per_month: float) -> None:
        super().__init__(data, stored={"per_trial": as_typed(per_trial), "per_month": as_typed(per_month)})
