"""The project itself reads `request.htmx`."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails


def is_htmx(request: HttpRequest) -> bool:
    return bool(HtmxDetails(request))
