"""What is asked when a lever is made a candidate."""

from typing import Any

from django import forms

from advisor.core.document.inputs import Input
from advisor.forms.layout import laid_out
from advisor.forms.typed_field import TypedField

_HOURS = Input("How many hours would the change take to build and test?", "hours")


class LeverBuildForm(forms.Form):
    helper = laid_out("hours")

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["hours"] = TypedField(_HOURS, required=False)
