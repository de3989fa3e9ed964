"""The company's defaults."""

from typing import Any

from babel.numbers import is_currency
from crispy_forms.layout import Div, Fieldset
from django import forms

from advisor import catalogue
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import FORMAT, DocumentError, Sources, Task
from advisor.core.resolving.resolve import parse
from advisor.drafts.field_text import to_text
from advisor.drafts.house import MODEL_KEYS, TASK_KEYS
from advisor.forms.layout import laid_out
from advisor.forms.typed_field import TypedField
from advisor.models import HouseDefaults

MOST_MODELS = 12
_MODEL_LABELS = {
    "catalogue": "Catalogue id",
    "discount": "Discount, in %",
    "input": "Input, $ a million",
    "output": "Output, $ a million",
}


def texts_of(house: HouseDefaults) -> dict[str, str]:
    """By the names of the form's fields."""
    task = house.values.get("task", {})
    texts = {key: to_text(inputs_of(Task)[key], value, task.get("currency", "USD")) for key, value in task.items()}
    for row, model in enumerate(house.values.get("models", [])):
        texts |= {f"{row}-{key}": to_text(inputs_of(Model)[key], value) for key, value in model.items()}
    return texts


class HouseForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, house: HouseDefaults) -> None:
        super().__init__(data, initial=texts_of(house) | {"version": house.version})
        currency = str((data or self.initial).get("currency") or "USD").strip().upper()
        for key in TASK_KEYS:
            self.fields[key] = TypedField(inputs_of(Task)[key], currency=currency if is_currency(currency) else "USD")
        self.fields["life_months"].label = "Life, in months"
        self.rows = range(MOST_MODELS if data else min(len(house.values.get("models", [])) + 2, MOST_MODELS))
        models = [Div(*self._add_model(row), css_class="fields house-model") for row in self.rows]
        shown = [
            part
            for row, part in enumerate(models)
            if row < len(house.values.get("models", [])) + 2 or self._is_posted(row)
        ]
        self.helper = laid_out(
            "version",
            Fieldset("Money and time", Div(*TASK_KEYS, css_class="fields roomy")),
            Fieldset("Usual models. A new review starts with the first", *shown),
        )

    def _is_posted(self, row: int) -> bool:
        return f"{row}-catalogue" in self.data

    def _add_model(self, row: int) -> list[str]:
        for key in MODEL_KEYS:
            field = self.fields[f"{row}-{key}"] = TypedField(inputs_of(Model)[key])
            field.label, field.help_text = _MODEL_LABELS[key], ""
        self.fields[f"{row}-catalogue"].widget.attrs["list"] = "common-models"
        return [f"{row}-{key}" for key in MODEL_KEYS]

    def _stated(self, keys: tuple[str, ...], prefix: str = "") -> dict[str, Any]:
        told = {key: self.cleaned_data.get(prefix + key) for key in keys}
        return {key: value for key, value in told.items() if value not in (None, "")}

    def _models(self) -> dict[str, dict[str, Any]]:
        return {str(row): model for row in self.rows if (model := self._stated(MODEL_KEYS, f"{row}-"))}

    def clean(self) -> dict[str, Any]:
        """By the rules of a decision, so that a review can always start from them."""
        if self.errors:
            return self.cleaned_data
        self.cleaned_data["currency"] = self.cleaned_data["currency"].upper()
        models, seen = self._models(), set()
        try:
            parse(
                {"format": FORMAT, "task": self._stated(TASK_KEYS), "models": models},
                Sources(catalogue.listing, _no_log),
            )
        except DocumentError as error:
            for problem in error.problems:
                self.add_error(
                    "-".join(map(str, problem.path[1:])),
                    f"This {problem.cause.rstrip('.')}{'' if problem.cause.endswith('?') else '.'}",
                )
        for row, model in models.items():
            if "catalogue" not in model and not {"input", "output"} <= model.keys():
                self.add_error(f"{row}-catalogue", "Give an id, or else both prices.")
            elif model.get("catalogue") in seen:
                self.add_error(f"{row}-catalogue", "This is listed already. Only one model can go without an id.")
            seen.add(model.get("catalogue"))
        return self.cleaned_data

    def values(self) -> dict[str, Any]:
        return {"task": self._stated(TASK_KEYS), "models": list(self._models().values())}


def _no_log(name: str) -> Any:
    raise ValueError("names a log")
