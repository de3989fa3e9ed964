"""The answer to a request that the disk or the database has failed."""

import logging

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.server.middleware import Middleware
from advisor.server.storage_errors import UNREACHABLE, storage_problem
from advisor.server.unsaved import keep_typed, text_response

logger = logging.getLogger(__name__)


class StorageTroubleMiddleware(Middleware):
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
