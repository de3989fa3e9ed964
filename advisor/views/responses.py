"""Kinds of response, and addresses, that several pages use."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.cache import cache_control

# For a page whose long text is saved only when it is sent. Back then restores the page, and doesn't fetch it afresh.
kept_for_back = cache_control(private=True, no_cache=True)


def in_flow(request: HttpRequest, name: str, *arguments: object) -> str:
    """A page's address. In a presentation, it stays in the presentation."""
    return reverse(name, args=arguments) + ("?present=1" if request.GET.get("present") else "")


def is_our_address(address: str) -> bool:
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)


def slide_to_return_to(request: HttpRequest) -> str:
    """For a page that a slide has led to. Empty outside a presentation."""
    address = request.GET.get("slide", "")
    return address if is_our_address(address) else ""


def download(content: bytes | str, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, content_type=content_type, headers=headers)


def render_either(request: HttpRequest, page: str, fragment: str, context: dict[str, Any]) -> HttpResponse:
    """One address gives the page, or its fragment to htmx."""
    response = render(request, fragment if request.htmx else page, context)  # type: ignore[attr-defined]
    patch_vary_headers(response, ["HX-Request"])
    return response


def render_dialog(request: HttpRequest, fragment: str, context: dict[str, Any]) -> HttpResponse:
    """What a `data-dialog` link shows in the dialog. Without JavaScript it is a page, which leads to `back`."""
    return render_either(request, "dialog.html", fragment, context | {"fragment": fragment})
