"""Answers for a request that can't be carried out just now. They say why, and lose nothing that was typed."""

import errno
import logging
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

logger = logging.getLogger(__name__)

DISK_FULL = "The server's disk is full."
LOCKED = "The database is locked by another program."
UNREACHABLE = "The database can't be reached."
NOT_SET_UP = "The database is not set up for this release: start `advisor serve`, or run `manage.py migrate`."
DAMAGED = "The database file is damaged: bring a backup back with `advisor restore FILE --replace`."
# By SQLite's error name, then by PostgreSQL's SQLSTATE.
PROBLEMS = {
    "SQLITE_FULL": DISK_FULL,
    "SQLITE_BUSY": LOCKED,
    "SQLITE_LOCKED": LOCKED,
    "SQLITE_IOERR": "The server can't write to its disk, which may be full.",
    "SQLITE_READONLY": "The database is read-only.",
    "SQLITE_CANTOPEN": "The database can't be opened.",
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "53100": DISK_FULL,
    "55P03": LOCKED,
    "40P01": LOCKED,
    "25006": "The database is read-only.",
    "42P01": NOT_SET_UP,
}


def is_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def plain(sentence: str, status: int) -> HttpResponse:
    return HttpResponse(sentence, status=status, content_type="text/plain; charset=utf-8")


def storage_problem(error: BaseException) -> str | None:
    """A sentence for trouble with the disk or the database. None for anything else, such as a bug."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    cause = error.__cause__ if isinstance(error, DatabaseError) else error  # Django wraps the driver's error
    if name := getattr(cause, "sqlite_errorname", None):
        return NOT_SET_UP if "no such table" in str(error) else PROBLEMS.get("_".join(name.split("_")[:2]))
    fallback = UNREACHABLE if isinstance(error, OperationalError) else None
    return PROBLEMS.get(getattr(cause, "sqlstate", ""), fallback)


def storage_trouble(request: HttpRequest, error: Exception) -> HttpResponse:
    problem = storage_problem(error) or UNREACHABLE
    logger.error("%s (%s)", problem, error)
    if is_htmx(request):
        response = plain(f"{problem} Your last change was not saved. What you typed is still on this page.", 503)
    elif request.method == "POST":
        response = keep_typed(request, problem, 503)
    elif "text/html" in request.headers.get("Accept", ""):
        response = render(request, "503.html", {"problem": problem}, status=503)
    else:
        response = plain(problem, 503)
    response["Retry-After"] = "10"
    return response


def keep_typed(request: HttpRequest, problem: str, status: int) -> HttpResponse:
    """A page that holds the posted values in a form that can be sent again."""
    if not _is_from_our_page(request):  # or another site could have its own values offered under our name
        return plain(f"{problem} Nothing was saved. Go back and try again.", status)
    posted = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {
        "problem": problem,
        "signed_out": status == 401,
        # Storage can fail before the CSRF cookie is read, when a fresh token would match nothing.
        "token": status == 503 and request.POST.get("csrfmiddlewaretoken"),
        "typed": [(name, value) for name, value in posted if name != "csrfmiddlewaretoken" and "password" not in name],
        "passwords": [name for name, _ in posted if "password" in name],
        "uploads": list(request.FILES),
    }
    return render(request, "not_saved.html", context, status=status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Most often, signing in from another tab has replaced this page's token."""
    if is_htmx(request):
        return plain("This page is out of date, so that was not saved. Copy what you typed, then reload.", 403)
    if "Origin" in request.headers and _is_from_our_page(request) and settings.CSRF_COOKIE_NAME in request.COOKIES:
        return keep_typed(request, "The form was opened before you last signed in.", 403)
    return render(request, "403_csrf.html", status=403)


def _is_from_our_page(request: HttpRequest) -> bool:
    origin = request.headers.get("Origin")
    return origin is None or origin == settings.ADVISOR_URL or urlsplit(origin).netloc == request.get_host()
