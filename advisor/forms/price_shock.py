"""What to suppose of a model."""

from typing import Any

from django import forms

from advisor.forms.layout import laid_out
from advisor.records.portfolio import model_words

CHANGES = {
    "2": "Doubles in price",
    "1.5": "Rises by half",
    "5": "Rises fivefold",
    "10": "Rises tenfold",
    "retired": "Is retired",
}


class ShockForm(forms.Form):
    model = forms.ChoiceField(label="If", error_messages={"invalid_choice": "No record in force uses that model."})
    change = forms.ChoiceField(label="Change", choices=list(CHANGES.items()))
    helper = laid_out("model", "change")

    def __init__(self, data: Any, models: list[str]) -> None:
        """`models` is not empty. Until one is chosen, the first doubles."""
        super().__init__({"model": models[0], "change": "2"} | data, auto_id="%s")
        self.fields["model"].choices = [(label, model_words(label)) for label in models]  # type: ignore[attr-defined]

    @property
    def times(self) -> float | None:
        return None if self.cleaned_data["change"] == "retired" else float(self.cleaned_data["change"])
