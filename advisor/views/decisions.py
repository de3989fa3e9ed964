"""What can be done to a decision as a whole."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.questions.rule import walk
from advisor.drafts.decision_file import dumps
from advisor.exports.file_names import slug
from advisor.models import Decision
from advisor.services import decisions, editing
from advisor.services.what_if import end_what_if, start_what_if
from advisor.views.lookups import decision_or_404
from advisor.views.responses import download, in_flow


@requires(Role.VIEWER)
def decision(request: HttpRequest, pk: int) -> HttpResponse:
    """Pick up where the team left off."""
    draft = decision_or_404(pk).draft
    if draft.get("options") and "per_month" in draft.get("task", {}):
        return redirect("compare", pk)
    question = walk(draft["answers"]).next_question
    return redirect(in_flow(request, "question", pk, question) if question else in_flow(request, "verdict", pk))


@requires(Role.VIEWER)
def download_decision(request: HttpRequest, pk: int) -> HttpResponse:
    found = decision_or_404(pk)
    ending = "json" if request.GET.get("format") == "json" else "toml"
    content = dumps(found.portable(), as_json=ending == "json")
    return download(content, f"{slug(found.title)}.{ending}", f"application/{ending}; charset=utf-8")


@requires(Role.EDITOR)
@require_POST
def copy_decision(request: HttpRequest, pk: int) -> HttpResponse:
    copy = decisions.copy_decision(decision_or_404(pk), actor_name(request))
    messages.success(request, "This is a copy. The original is unchanged.")
    return redirect(copy)


@requires(Role.EDITOR)
@require_POST
def archive_decision(request: HttpRequest, pk: int) -> HttpResponse:
    found = decision_or_404(pk)
    decisions.set_archived(found, archived="restore" not in request.POST)
    return _back(request, found)


@requires(Role.EDITOR)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    found = decision_or_404(pk)
    messages.info(request, editing.undo(found, actor_name(request)))
    return _back(request, found)


@requires(Role.EDITOR)
@require_POST
def what_if(request: HttpRequest, pk: int) -> HttpResponse:
    found, wanted = decision_or_404(pk), request.POST.get("do")
    if wanted in ("keep", "discard"):
        end_what_if(found, actor_name(request), discard=wanted == "discard")
    else:
        start_what_if(found)
    return _back(request, found)


def _back(request: HttpRequest, found: Decision) -> HttpResponse:
    address = request.POST.get("back", "")
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
    return redirect(address if is_ours else found.get_absolute_url())
