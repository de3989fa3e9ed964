"""The board's rows, the list that is pasted to add some, and a pipeline's line for each."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms import BoundField

from advisor.core.document.board import Row
from advisor.core.document.steps import Step
from advisor.core.questions.rule import PERSON
from advisor.drafts import pipelines
from advisor.drafts.draft import KEY, DraftTable, tables_of_kind, walk_of
from advisor.drafts.inputs import PICKER
from advisor.forms.live import LiveForm
from advisor.forms.unchecked import UncheckedForm

MOST_PASTED = 20_000  # characters


class PasteForm(UncheckedForm):
    steps = forms.CharField(
        widget=forms.Textarea({"class": "form-control", "rows": 3, "spellcheck": "false", "maxlength": MOST_PASTED}),
        required=False,
        strip=False,
    )


@dataclass(frozen=True)
class BoardLine:
    row: DraftTable
    picker: str | None
    fields: dict[str, BoundField]


class BoardForm(LiveForm):
    def layout(self) -> list[Any]:
        self.lines = []
        for row, picker in zip(tables_of_kind(self.draft, Row), walk_of(self.draft).pickers, strict=True):
            self.lines.append(BoardLine(row, picker, _fields(self, row, ["name", "minutes", "share", "needs"])))
        return []

    def outline(self) -> list[Any]:
        """A row shows its picker at once."""
        return [*super().outline(), *(line.picker for line in self.lines)]


@dataclass(frozen=True)
class StepLine:
    """A row of the board, in one pipeline. Without a step, it is left to people."""

    row: DraftTable
    step: DraftTable | None
    fields: dict[str, BoundField]
    can_be_automated: bool
    own_review: int | None  # the decision that reviews it alone


def step_lines(form: LiveForm, option: DraftTable) -> list[StepLine]:
    """It adds their fields to the form."""
    steps = {step.table[KEY]: step for step in tables_of_kind(form.draft, Step, within=option)}
    reviews = dict(form.decision.parts.filter(archived=False).values_list("row_key", "pk"))
    errors_cost = form.draft.get("task", {}).get("error_cost") or any(
        "error_cost" in step.table for step in steps.values()
    )
    lines = []
    for row, picker in zip(tables_of_kind(form.draft, Row), walk_of(form.draft).pickers, strict=True):
        table = pipelines.step_for(option.table, row.table)
        step = steps[table[KEY]] if table else None
        keys = [PICKER, *([] if option.table.get("running") else ["build_hours"])]
        keys += ["handoff_share", "handoff_minutes", "error_share", *(["error_cost"] if errors_cost else [])]
        fields = _fields(form, step, keys, row.table["name"]) if step else {}
        lines.append(StepLine(row, step, fields, picker not in (None, PERSON), reviews.get(row.key)))
    return lines


def _fields(form: LiveForm, table: DraftTable, keys: list[str], of: str = "") -> dict[str, BoundField]:
    """A table's heading stands for their labels, so a screen reader is told the row as well."""
    names = form.inputs(table, keys, brief=True)
    for name in names:
        form.reword(name, f"{form.fields[name].label}: {of or f'step {int(table.path[-1]) + 1}'}")
    return {key: form[name] for key, name in zip(keys, names, strict=True)}
