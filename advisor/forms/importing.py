"""The files of a log or a pilot, and what the team says of a log before it is used."""

import secrets
from typing import IO, Any

from crispy_forms.layout import Field
from django import forms

from advisor.forms.actuals import MonthField, this_month
from advisor.forms.layout import laid_out
from advisor.pilots import pasted_file
from advisor.services.run_logs import GO_OUT_WRONG, HANDED_OFF

MAX_UPLOADS = 100
MOST_PASTED = 1_000_000  # characters


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    """It leaves an empty file to the reader, whose message names it."""

    token = forms.CharField(widget=forms.HiddenInput, required=False)  # under which the page asks for the progress
    chosen_files = forms.Field(widget=FilesInput({"class": "form-control"}), required=False)
    pasted = forms.CharField(
        label="Or paste cells from a spreadsheet, with their header",
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "placeholder": " "}),
        required=False,
        strip=False,
        max_length=MOST_PASTED,
        error_messages={"max_length": "That is too much to paste. Save it as a file, and choose that."},
    )
    helper = laid_out("pasted")

    def __init__(self, data: Any = None, files: Any = None, token: str = "") -> None:
        if not (token.isascii() and token.isalnum() and len(token) == 32):
            token = secrets.token_hex(16)
        super().__init__(data, files, initial={"token": token}, auto_id="%s")
        self.fields["files"] = self.fields.pop("chosen_files")  # a form has an attribute of that name

    def clean(self) -> dict[str, Any]:
        told = self.cleaned_data
        if not self.errors and bool(told["files"]) == bool(told["pasted"].strip()):
            raise forms.ValidationError("Choose files or paste cells: one of the two.")
        if len(told.get("files") or []) > MAX_UPLOADS:
            raise forms.ValidationError(f"Choose from 1 to {MAX_UPLOADS} files.")
        return told

    def given(self) -> list[IO[bytes]]:
        return self.cleaned_data["files"] or [pasted_file(self.cleaned_data["pasted"])]


class LogFailuresForm(forms.Form):
    """It asks nothing of a log that shows no failure."""

    KEEP = "keep"

    def __init__(self, data: Any, succeeded: str, *, is_new: bool, is_fallback: bool) -> None:
        super().__init__(data)
        if succeeded:
            choices = {
                HANDED_OFF: f"They are noticed, and {'left unfinished' if is_new else 'handed to a person'}",
                GO_OUT_WRONG: "Nobody notices, so they go out wrong",
                self.KEEP: "Our tasks will go differently, so keep the shares that we have",
            }
            if is_fallback:
                del choices[GO_OUT_WRONG]
            self.fields["failures"] = forms.ChoiceField(
                label=f"{succeeded} of these runs succeeded. What becomes of the rest?",
                choices=choices,
                widget=forms.RadioSelect,
                error_messages={"required": "Say what becomes of the runs that failed."},
            )
        self.helper = laid_out(*self.fields)

    @property
    def failures(self) -> str:
        said: str = self.cleaned_data.get("failures", "")
        return "" if said == self.KEEP else said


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
