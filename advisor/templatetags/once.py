"""The token by which server/once.py knows a repeated form. These tags are built in, so no template loads them."""

import secrets

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from advisor.server.unsaved import ONCE

register = template.Library()


@register.simple_tag(takes_context=True)
def once_token(context: template.Context) -> str:
    if request := context.get("request"):
        request.shows_a_form = True
    return format_html('<input type="hidden" name="{}" value="{}">', ONCE, secrets.token_hex(16))


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Takes the place of Django's own tag. No form can be posted without it, so none can lack our token."""
    return format_html("{}{}", CsrfTokenNode().render(context), once_token(context))
