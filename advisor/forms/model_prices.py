"""The models and their prices, and the forms that choose from the catalogue."""

from typing import Any

from django import forms

from advisor import catalogue
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.drafts.draft import DraftTable, tables_of_kind
from advisor.forms.layout import laid_out
from advisor.forms.live import LiveForm, Section, grid
from advisor.forms.unchecked import TextField, UncheckedForm

MOST_MODELS = 8
_FIRST_COMPARED = [*catalogue.COMMON[:2], *catalogue.COMMON[3:5]]


class ModelPricesForm(LiveForm):
    def layout(self) -> list[Any]:
        models, tiers = tables_of_kind(self.draft, Model), tables_of_kind(self.draft, LongContext)
        return [self.model(model, tier) for model, tier in zip(models, tiers, strict=True)]

    def model(self, model: DraftTable, tier: DraftTable) -> Section:
        name = str(model.path[1])
        speed = ["batch", "first_token_seconds", "tokens_per_second", "context_window"]
        return Section(
            "compare/_model.html",
            grid(*self.inputs(model, ["catalogue", "input", "output", "discount"])),
            self.fold("Reasoning", model, ["effort", "reasoning_tokens"]),
            self.fold("Cache prices", model, ["cache_read", "cache_write", "cache_write_1h", "cache_minimum"]),
            self.fold("Batch, speed and window", model, speed),
            self.fold("Rate limits", model, ["requests_per_minute", "tokens_per_minute"]),
            self.fold("Its name, for trials", model, ["deployment", "served_as"]),
            self.fold("Long context", tier, inputs_of(LongContext)),
            key=model.key,
            name=name,
            rename_form=RenameModelForm(model.key, name=name),
        )


class RenameModelForm(UncheckedForm):
    name = TextField(maxlength=200)

    def __init__(self, model_key: str, data: Any = None, name: str = "") -> None:
        self.model_key = model_key
        super().__init__(data, initial={"name": name})
        self.fields["name"].widget.attrs["aria-label"] = f"New name for {name}"

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}-{self.model_key}"  # a page has one such form for each model


class CatalogueSearchForm(UncheckedForm):
    q = TextField("Search by maker or name", forms.SearchInput, autofocus=True, autocomplete="off")
    helper = laid_out("q")


class SideBySideForm(UncheckedForm):
    """It also reads `AnotherModelForm`, whose field has the same name. An id is checked when it is priced."""

    model = forms.MultipleChoiceField(
        label=f"Models to compare, up to {MOST_MODELS}",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "form-check-input"}),
    )

    def model_ids(self) -> list[str]:
        wanted = self["model"].data or _FIRST_COMPARED
        tidied = dict.fromkeys(model_id.strip() for model_id in wanted if model_id.strip())
        return list(tidied)[:MOST_MODELS]

    @classmethod
    def showing(cls, chosen: list[str]) -> "SideBySideForm":
        form = cls(initial={"model": chosen})
        offered = dict.fromkeys([*catalogue.COMMON, *chosen])
        form.fields["model"].choices = [(model_id, model_id) for model_id in offered]  # type: ignore[attr-defined]
        return form


class AnotherModelForm(UncheckedForm):
    model = TextField("Another from the catalogue", id="another", list="every-id", autocomplete="off")
    helper = laid_out("model")
