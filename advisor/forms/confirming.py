"""Ask before a form does something that is more often a slip than a wish."""

from django import forms

CONFIRM = "confirm"


def is_confirmed(form: forms.BaseForm, subject: str, yes: str) -> bool:
    """Whether the box labelled `yes` was ticked for this very `subject`. If not, the form gains that box."""
    ticked = form.data.get(CONFIRM) == subject
    box = forms.CheckboxInput({"value": subject}, check_test=lambda _: ticked)
    form.fields[CONFIRM] = forms.BooleanField(label=yes, required=False, widget=box)
    return ticked


def confirmation(form: forms.BaseForm) -> list[str]:
    """For a layout: the box, when there is one."""
    return [CONFIRM] if CONFIRM in form.fields else []
