"""What the holder of a share link sees: one revision, and nothing else."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from advisor.accounts.access import Role, requires
from advisor.models import Revision
from advisor.services.sharing import shared_revision
from advisor.views.memo import memo_context
from advisor.views.records import frozen_context, frozen_working


def _revision(token: str) -> Revision:
    revision = shared_revision(token)
    if revision is None:
        raise Http404("There is no such link.")
    return revision


def _kept_private(response: HttpResponse) -> HttpResponse:
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    response["Cache-Control"] = "no-store"
    return response


@requires(Role.PUBLIC)
def shared(request: HttpRequest, token: str) -> HttpResponse:
    context = frozen_context(_revision(token), reverse("shared_working", args=[token]))
    context["memo_url"] = reverse("shared_memo", args=[token])
    return _kept_private(render(request, "records/shared.html", context))


@requires(Role.PUBLIC)
def shared_working(request: HttpRequest, token: str) -> HttpResponse:
    return _kept_private(frozen_working(request, _revision(token).data(), reverse("shared", args=[token])))


@requires(Role.PUBLIC)
def shared_memo(request: HttpRequest, token: str) -> HttpResponse:
    context = memo_context(_revision(token)) | {"back": reverse("shared", args=[token])}
    return _kept_private(render(request, "records/memo.html", context))
