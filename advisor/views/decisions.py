"""What can be done to a decision as a whole."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, requires
from advisor.drafts.decision_file import dumps
from advisor.drafts.draft import walk_of
from advisor.drafts.from_a_log import runs_from_a_log
from advisor.exports.file_names import slug
from advisor.models import Decision
from advisor.services import decisions, history
from advisor.services.refusals import NotSaved
from advisor.services.what_if import end_what_if, has_trial_numbers, start_what_if
from advisor.views.lookups import decision_or_404
from advisor.views.responses import download, in_flow, is_our_address


@requires(Role.VIEWER)
def decision(request: HttpRequest, pk: int) -> HttpResponse:
    """Pick up where the team left off."""
    draft = decision_or_404(pk).draft
    if runs_from_a_log(draft) and len(draft["options"]) == 1 and not draft.get("answers"):
        return redirect("running", pk)
    if draft.get("options") and "per_month" in draft.get("task", {}):
        return redirect("compare", pk)
    question = walk_of(draft).next_question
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
    original = decision_or_404(pk)
    copy = decisions.copy_decision(original, actor_name(request))
    with_trial = ", with the what-if's numbers" if has_trial_numbers(original) else ""
    messages.success(request, f"This is a copy{with_trial}. The original is unchanged.")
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
    messages.info(request, history.undo(found, actor_name(request)))
    return _back(request, found)


@requires(Role.EDITOR)
@require_POST
def redo(request: HttpRequest, pk: int) -> HttpResponse:
    found = decision_or_404(pk)
    messages.info(request, history.redo(found, actor_name(request)))
    return _back(request, found)


@requires(Role.EDITOR)
@require_POST
def what_if(request: HttpRequest, pk: int) -> HttpResponse:
    found, wanted, actor = decision_or_404(pk), request.POST.get("do"), actor_name(request)
    if wanted not in ("keep", "discard", "discard_all"):
        start_what_if(found, actor=actor)
        return _back(request, found)
    seen = request.POST.get("what_if")
    try:
        messages.info(request, end_what_if(found, actor, wanted != "keep", seen, everyones=wanted == "discard_all"))
    except NotSaved as error:
        messages.error(request, str(error))
    return _back(request, found)


def _back(request: HttpRequest, found: Decision) -> HttpResponse:
    address = request.POST.get("back", "")
    return redirect(address if is_our_address(address) else found.get_absolute_url())
