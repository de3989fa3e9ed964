"""The two ways to a new decision that need typing or a file."""

from django import forms

from advisor.forms.layout import laid_out
from advisor.forms.unchecked import TextField, UncheckedForm


class NewReviewForm(UncheckedForm):
    title = TextField(
        "What is the task?", maxlength=200, placeholder="Such as: answering support tickets", autocomplete="off"
    )
    helper = laid_out("title")


class OpenFileForm(UncheckedForm):
    file = forms.FileField(label="A TOML or JSON file", widget=forms.FileInput({"class": "form-control"}))
