from typing import Any

from django import forms

from advisor.core.document.inputs import Input
from advisor.drafts.field_text import from_text


def keypad_for(described: Input) -> str:
    """A phone's keypad of digits has no letters and no dash, so it can't type a range or a list."""
    is_one_number = described.unit == "count" or (described.fixed and described.unit != "counts")
    return "decimal" if described.is_number and is_one_number and not described.many else "text"


class TypedField(forms.CharField):
    """Read and checked as a decision's inputs are."""

    def __init__(self, described: Input, required: bool = False, currency: str = "USD") -> None:
        widget = forms.Textarea({"rows": 2}) if described.unit == "prose" else forms.TextInput({"autocomplete": "off"})
        if described.is_number:
            widget.attrs["inputmode"] = keypad_for(described)
        super().__init__(label=described.label, help_text=described.help, required=required, widget=widget)
        self.described, self.currency = described, currency

    def clean(self, value: Any) -> Any:
        try:
            value = from_text(self.described, super().clean(value), self.currency)
        except ValueError as error:
            raise forms.ValidationError(f"This {str(error).rstrip('.')}.") from None
        return "" if value is None and not self.described.is_number else value
