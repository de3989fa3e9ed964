"""The token by which server/once.py knows a repeated form. The tag is built in, so no template loads it."""

import secrets

from django import template
from django.utils.html import format_html

from advisor.server.unsaved import ONCE

register = template.Library()


@register.simple_tag
def once_token() -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', ONCE, secrets.token_hex(16))
