"""The steps of importing a log: its files, its columns when they aren't known, and its month."""

import secrets
from typing import Any

from crispy_forms.layout import Div, Field
from django import forms
from django.utils.text import Truncator

from advisor.files.mapping import Unsettled
from advisor.forms.actuals import MonthField, this_month
from advisor.forms.layout import laid_out
from advisor.runlogs import COLUMNS

MAX_UPLOADS = 100


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """It leaves an empty file to the reader of logs, whose message names it."""

    widget = FilesInput({"class": "form-control"})

    def clean(self, value: Any) -> Any:
        if not 0 < len(value or []) <= MAX_UPLOADS:
            raise forms.ValidationError(f"Choose from 1 to {MAX_UPLOADS} files.")
        return value


class UploadForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput, required=False)  # under which the page asks for the progress
    files = FilesField()  # type: ignore[assignment]  # Django moves declared fields off the class

    def __init__(self, files: Any = None, token: str = "") -> None:
        if not (token.isascii() and token.isalnum() and len(token) == 32):
            token = secrets.token_hex(16)
        super().__init__(files=files, initial={"token": token}, auto_id="%s")


class ColumnsForm(forms.Form):
    """Its fields are sent with the upload's form, since the files are read again."""

    def __init__(self, unknown: Unsettled) -> None:
        super().__init__(auto_id="%s")
        choices = [("", "None"), *((header, Truncator(header).chars(60)) for header in unknown.reading.samples)]
        for ours, label in COLUMNS.items():
            self.fields[f"column-{ours}"] = forms.ChoiceField(
                label=label, choices=choices, initial=unknown.reading.mapping.columns.get(ours), required=False
            )
        self.helper = laid_out(Div(Field(*self.fields, form="upload"), css_class="fields roomy"))

    @staticmethod
    def chosen_in(posted: Any) -> dict[str, str]:
        """The header for each of our columns. The reader of logs checks them, against the files that came along."""
        return {ours: posted[f"column-{ours}"] for ours in COLUMNS if f"column-{ours}" in posted}


class LogMonthForm(forms.Form):
    month = MonthField("The month that it is from")
    helper = laid_out(Field("month", pattern=r"\d{4}-\d\d"))

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="%s")
        self.fields["month"].widget.attrs["max"] = this_month()

    def clean_month(self) -> str:
        month: str = self.cleaned_data["month"]
        if month > this_month():
            raise forms.ValidationError(f"{month} hasn't begun, so no log is from it.")
        return month
