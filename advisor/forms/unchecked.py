"""Forms that only carry text. The service or the draft that takes it has the rules, and words the refusal."""

from typing import Any

from django import forms


class TextField(forms.Field):
    """Text just as it was typed. `None` when the field wasn't sent."""

    def __init__(self, label: str = "", widget: type[forms.Widget] = forms.TextInput, **attributes: Any) -> None:
        super().__init__(label=label, required=False, widget=widget({"class": "form-control", **attributes}))


class UncheckedForm(forms.Form):
    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, auto_id="%s", label_suffix="", **options)

    def typed(self, name: str) -> str:
        return self[name].data or ""
