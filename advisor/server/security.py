"""The guards against other sites: the content security policy, and the answer to a refused CSRF token."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from advisor.server.once import first_result
from advisor.server.unsaved import is_from_our_page, keep_typed, text_response

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class ContentSecurityPolicyMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Content-Security-Policy", POLICY)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Most often, signing in from another tab has replaced this page's token."""
    if request.htmx:  # type: ignore[attr-defined]
        return text_response("This page is out of date, so that was not saved. Copy what you typed, then reload.", 403)
    if is_from_our_page(request) and (repeated := first_result(request)):
        return repeated  # the first of two clicks signed in, which replaced the token
    if "Origin" in request.headers and is_from_our_page(request) and settings.CSRF_COOKIE_NAME in request.COOKIES:
        return keep_typed(request, "The form was opened before you last signed in.", 403)
    return render(request, "403_csrf.html", status=403)
