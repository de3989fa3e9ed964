"""A form for some inputs of one table, made from their descriptions."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from crispy_forms.helper import FormHelper
from django import forms

from advisor import catalogue
from advisor.core.display import symbol
from advisor.core.document.counts import Counts
from advisor.core.document.prices import BATCH_SECONDS, LongContext, Model
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.questions.rule import walk
from advisor.core.report.missing import REQUIRED, VOTING_INPUTS
from advisor.drafts.draft import DraftTable
from advisor.drafts.field_text import to_text
from advisor.drafts.inputs import DraftInput
from advisor.forms.edits import Edits
from advisor.models import Decision

_AFTER = {"share": "%", "minutes": "min", "hours": "h", "months": "months", "seconds": "s", "price": "/M"}


@dataclass(frozen=True)
class FieldState:
    """What a field shows besides its label. A live edit sends back only the states that changed."""

    slot: DraftInput
    edits: Edits

    @cached_property
    def was(self) -> str:
        name = self.slot.name
        if name in self.edits.held:
            return self.edits.was[name]
        typed = self.edits.typed.get(name)
        return typed if typed is not None and self.slot.holds(typed) else self.slot.text

    @property
    def value(self) -> str:
        return self.posted if self.slot.name in self.edits.held else self.was

    @property
    def posted(self) -> str:
        return self.edits.typed.get(self.slot.name, "")

    @property
    def error(self) -> str:
        return self.edits.errors.get(self.slot.name, "")

    @property
    def in_conflict(self) -> bool:
        return self.slot.name in self.edits.conflicts

    @property
    def before(self) -> str:
        unit = self.slot.input.unit
        return "$" if unit == "price" else symbol(self.slot.currency) if unit in ("money", "run_money") else ""

    @property
    def after(self) -> str:
        return _AFTER.get(self.slot.input.unit, "")

    @property
    def is_wide(self) -> bool:
        described = self.slot.input
        is_name = self.slot.key in ("title", "catalogue") or (self.slot.key == "name" and described.positive)
        return is_name or described.unit == "counts" or described.many

    @property
    def is_text_size(self) -> bool:
        return self.slot.key in SIZE_KEYS and self.slot.key != "reasoning_tokens"

    @cached_property
    def placeholder(self) -> str:
        """What applies while the field is blank."""
        slot, value = self.slot, self.slot.default
        if slot.place.key == "task" and slot.key in REQUIRED:
            return ""
        if (slot.place.key, slot.key) in VOTING_INPUTS and "voting" in (walk(slot.draft["answers"]).shapes or ()):
            return ""
        if slot.key in SIZE_KEYS:
            value = _inherited_size(slot, value)
        if slot.place.kind in (Model, LongContext):
            value = _listed_prices(slot).get(slot.key, value)
        if isinstance(value, Counts):
            value = value.percentile(0.5)
        if value is None:
            return "not set" if slot.input.is_number else ""
        return to_text(slot.input, value, slot.currency)

    @property
    def digest(self) -> str:
        theirs = self.in_conflict and self.slot.text
        shown = (self.was, self.error, theirs, self.slot.is_guess, self.placeholder, self.before)
        return f"{zlib.crc32(repr(shown).encode()):x}"


def _inherited_size(slot: DraftInput, default: Any) -> Any:
    path, draft = slot.place.path, slot.draft
    size = draft.get("task", {}).get(slot.key, default) if path[0] == "options" else default
    return draft["options"][path[1]]["steps"][path[3]].get(slot.key, size) if "routes" in path else size


def _listed_prices(slot: DraftInput) -> dict[str, Any]:
    model = slot.draft["models"][slot.place.path[1]]
    prices: dict[str, Any] = {}
    if model.get("catalogue"):
        with suppress(ValueError):
            prices = catalogue.listing(model["catalogue"].strip(), bool(model.get("batch"))).prices
    if slot.place.kind is LongContext:
        return prices.get("long_context", {})
    return prices | ({"first_token_seconds": BATCH_SECONDS} if model.get("batch") else {})


class TableForm(forms.Form):
    helper = FormHelper()
    helper.field_template = "decision/_field.html"

    def __init__(
        self, decision: Decision, place: DraftTable, keys: Iterable[str], edits: Edits, brief: bool = False
    ) -> None:
        """A `brief` form leaves out the help under each field."""
        super().__init__(prefix=place.key, label_suffix="")
        keys, self.decision_id = list(keys), decision.pk
        self.stated = sum(key in place.table for key in keys)  # so that a fold can say what it hides
        self.has_trouble = any(f"{place.key}-{key}" in (*edits.errors, *edits.conflicts) for key in keys)
        for key in keys:
            state = FieldState(DraftInput(decision.draft, place, key), edits)
            field = _field(state.slot)
            field.label, field.help_text = state.slot.input.label, "" if brief else state.slot.input.help
            field.initial, field.required = state.value, False
            field.widget.attrs |= {"autocomplete": "off", "aria-describedby": f"about-{state.slot.name}"}
            field.widget.attrs |= {"aria-invalid": "true"} if state.error else {}
            if type(field.widget) is forms.TextInput:
                field.widget.attrs["placeholder"] = state.placeholder
            field.state = state  # type: ignore[attr-defined]
            self.fields[key] = field


def _field(slot: DraftInput) -> forms.Field:
    described = slot.input
    if described.unit == "flag":
        return forms.BooleanField(widget=forms.CheckboxInput({"class": "form-check-input"}))
    if choices := _choices(slot):
        return forms.ChoiceField(choices=choices, widget=forms.Select({"class": "form-select"}))
    numeric = described.is_number and described.unit != "counts" and not described.many
    return forms.CharField(
        widget=forms.TextInput({"class": "form-control", "inputmode": "decimal" if numeric else "text"})
    )


def _choices(slot: DraftInput) -> list[tuple[str, str]]:
    if slot.key == "catalogue":
        ids = dict.fromkeys([*catalogue.COMMON, *filter(None, [slot.text])])
        return [("", "Our own prices"), *((model_id, model_id) for model_id in ids)]
    if slot.input.unit == "model":
        names = dict.fromkeys([*slot.draft.get("models", {}), *filter(None, [slot.text])])
        return [("", "The step's")] * (slot.default is None) + [(name, name) for name in names]
    return [(choice, choice) for choice in slot.input.choices]
