"""Tell trouble with the disk or the database from a bug, put it in a sentence, and answer the request with that."""

import errno
import logging

from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from advisor.server.unsaved import keep_typed, text_response

logger = logging.getLogger(__name__)

DISK_FULL = "The server's disk is full."
LOCKED = "The database is locked by another program."
UNREACHABLE = "The database can't be reached."
NOT_SET_UP = "The database is not set up for this release: start `advisor serve`, or run `advisor migrate`."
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


def storage_problem(error: BaseException) -> str | None:
    """A sentence for trouble with the disk or the database. None for anything else, such as a bug."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    cause = error.__cause__ if isinstance(error, DatabaseError) else error  # Django wraps the driver's error
    if name := getattr(cause, "sqlite_errorname", None):
        if "no such table" in str(error):
            return NOT_SET_UP
        family = "_".join(name.split("_")[:2])  # SQLITE_IOERR_WRITE is one of SQLITE_IOERR
        return PROBLEMS.get(family)
    fallback = UNREACHABLE if isinstance(error, OperationalError) else None
    return PROBLEMS.get(getattr(cause, "sqlstate", ""), fallback)


class StorageTroubleMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return storage_trouble(request, error) if storage_problem(error) else None


def storage_trouble(request: HttpRequest, error: Exception) -> HttpResponse:
    problem = storage_problem(error) or UNREACHABLE
    logger.error("%s (%s)", problem, error)
    if request.htmx:  # type: ignore[attr-defined]
        response = text_response(
            f"{problem} Your last change was not saved. What you typed is still on this page.", 503
        )
    elif request.method == "POST":
        response = keep_typed(request, problem, 503)
    elif "text/html" in request.headers.get("Accept", ""):
        response = render(request, "503.html", {"problem": problem}, status=503)
    else:
        response = text_response(problem, 503)
    response["Retry-After"] = "10"
    return response
