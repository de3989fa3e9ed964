"""Text whose tokens are to be estimated."""

from django import forms

from advisor.forms.layout import laid_out
from advisor.forms.unchecked import TextField, UncheckedForm


class PastedTextForm(UncheckedForm):
    text = TextField(
        "Paste a prompt or a sample. It is counted, and never stored.", forms.Textarea, rows=8, autofocus=True
    )
    helper = laid_out("text")
