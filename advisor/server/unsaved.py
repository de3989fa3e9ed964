"""How to answer a change that can't be saved just now: say why, and lose nothing that was typed."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

ONCE = "once"  # the field that holds a form's token
_TOKENS = ("csrfmiddlewaretoken", ONCE)


def text_response(sentence: str, status: int) -> HttpResponse:
    return HttpResponse(sentence, status=status, content_type="text/plain; charset=utf-8")


def keep_typed(request: HttpRequest, problem: str, status: int) -> HttpResponse:
    """A page that holds the posted values in a form that can be sent again."""
    # Values that another site has posted must never be offered in a form that carries our token.
    if not is_from_our_page(request):
        return text_response(f"{problem} Nothing was saved. Go back and try again.", status)
    posted = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {
        "problem": problem,
        "signed_out": status == 401,
        # Storage can fail before the CSRF cookie is read, when a fresh token would match nothing.
        "token": status == 503 and request.POST.get("csrfmiddlewaretoken"),
        "typed": [(name, value) for name, value in posted if name not in _TOKENS and "password" not in name],
        "passwords": [name for name, _ in posted if "password" in name],
        "uploads": list(request.FILES),
    }
    return render(request, "not_saved.html", context, status=status)


def is_from_our_page(request: HttpRequest) -> bool:
    origin = request.headers.get("Origin")
    return origin is None or origin == settings.ADVISOR_URL or urlsplit(origin).netloc == request.get_host()
