"""The company's defaults."""

import itertools
from typing import Any

from babel.numbers import is_currency
from crispy_forms.layout import Div, Fieldset
from django.http import QueryDict

from advisor import catalogue
from advisor.core.document.inputs import Table, inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import FORMAT, DocumentError, Sources, Task
from advisor.core.resolving.resolve import parse
from advisor.drafts.field_text import to_text
from advisor.drafts.house import MODEL_KEYS, TASK_KEYS
from advisor.forms.conflicts import WAS, with_the_choice_made
from advisor.forms.layout import laid_out
from advisor.forms.merging import MergingForm, Premise
from advisor.forms.typed_field import TypedField
from advisor.models import HouseDefaults

MOST_MODELS = 12
_MODEL_LABELS = {
    "catalogue": "Catalogue id",
    "discount": "Discount, in %",
    "input": "Input, $ a million",
    "output": "Output, $ a million",
}
_OTHER_CURRENCY = (
    "Someone has changed these since you opened the page, and one of you changed the currency, so nothing was saved. "
    "Check the amounts, then save again."
)


def _texts(kind: type[Table], keys: tuple[str, ...], table: dict[str, Any]) -> dict[str, str]:
    return {key: to_text(inputs_of(kind)[key], table.get(key), table.get("currency", "USD")) for key in keys}


def _in_todays_rows(posted: QueryDict, models: list[dict[str, str]]) -> QueryDict:
    """A colleague may have added, removed or moved a model. So put each posted row where its model stands now."""
    data, rows = posted.copy(), []
    for row in range(2 * MOST_MODELS):
        if f"{WAS}{row}-catalogue" in posted:
            was = {key: data.pop(f"{WAS}{row}-{key}", [""])[-1] for key in MODEL_KEYS}
            rows.append((was, {key: data.pop(f"{row}-{key}", [""])[-1].strip() for key in MODEL_KEYS}))
    if not rows:
        return data
    blank = dict.fromkeys(MODEL_KEYS, "")
    places = {model["catalogue"]: row for row, model in enumerate(models)}
    placed, added = {}, []
    for was, typed in rows:
        if was != blank and was["catalogue"] in places:
            placed[places[was["catalogue"]]] = (was, typed)
        elif typed not in (was, blank):
            added.append(typed)
    free_rows = itertools.count(len(models))
    for typed in added:
        same = places.get(typed["catalogue"])  # both of them may have added it
        placed[next(free_rows) if same is None or same in placed else same] = (blank, typed)
    for row in range(next(free_rows)):
        was, typed = placed.get(row, (blank, blank))
        for key in MODEL_KEYS:
            data[f"{WAS}{row}-{key}"], data[f"{row}-{key}"] = was[key], typed[key]
    return data


class HouseForm(MergingForm):
    def __init__(self, data: QueryDict | None, house: HouseDefaults) -> None:
        task = _texts(Task, TASK_KEYS, house.values.get("task", {}))
        models = [_texts(Model, MODEL_KEYS, model) for model in house.values.get("models", [])]
        if data is not None:
            data = _in_todays_rows(with_the_choice_made(data), models)
        posted = data or QueryDict()
        posted_rows = [row for row in range(2 * MOST_MODELS) if f"{row}-catalogue" in posted]
        self.rows = range(max(min(len(models) + 2, MOST_MODELS), max(posted_rows, default=0) + 1))
        stored = task | {f"{row}-{key}": "" for row in self.rows for key in MODEL_KEYS}
        stored |= {f"{row}-{key}": text for row, model in enumerate(models) for key, text in model.items()}
        currencies = {task["currency"], posted.get("currency"), posted.get(f"{WAS}currency")}
        amounts = Premise(" ".join(task.values()).strip(), _OTHER_CURRENCY if len(currencies) > 1 else "")
        super().__init__(data, stored=stored, premises={"amounts": amounts})
        currency = str((self.data or task).get("currency") or "USD").strip().upper()
        for key in TASK_KEYS:
            self.fields[key] = TypedField(inputs_of(Task)[key], currency=currency if is_currency(currency) else "USD")
        for key, unit in (("life_months", "months"), ("discount_rate", "%"), ("freed_time_used", "%")):
            self.fields[key].label = f"{self.fields[key].label}, in {unit}"
        rows = [Div(*self._add_model(row), css_class="fields house-model") for row in self.rows]
        self.helper = laid_out(
            Fieldset("Money and time", Div(*TASK_KEYS, css_class="fields roomy")),
            Fieldset("Usual models. A new review starts with the first", *rows),
        )

    def label_of(self, name: str) -> str:
        row, _, key = name.partition("-")
        return f"Model {int(row) + 1}: {_MODEL_LABELS[key]}" if key else super().label_of(name)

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
        if len(models) > MOST_MODELS:
            self.add_error(None, f"There are too many models: the limit is {MOST_MODELS}.")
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
