"""What crispy layouts share. A page draws one with {% crispy form %}, inside its own <form> tag."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div, Layout


def laid_out(*parts: Any) -> FormHelper:
    helper = FormHelper()
    helper.layout = Layout(*parts)
    helper.template = "_layout.html"
    helper.error_text_inline = False
    return helper


def pair(first: str, second: str) -> Div:
    return Div(first, second, css_class="pair")


class Fold(Div):
    """Fields that stay folded away until they are wanted."""

    template = "_fold.html"

    def __init__(self, summary: str, *parts: Any, is_open: bool, tag: str = "") -> None:
        super().__init__(*parts)
        self.summary, self.is_open, self.tag = summary, is_open, tag
