"""The board: the steps of a job, what each needs, and the picker that it goes to."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.flow import flow_of_the_verdict
from advisor.core.display import show
from advisor.core.document.board import MAX_ROWS, Row
from advisor.core.questions.verdict import verdict
from advisor.core.questions.wording import NEEDS_WORDS
from advisor.drafts.board import done_by
from advisor.drafts.draft import TableRemoved, find_table
from advisor.drafts.resolved import resolved
from advisor.forms.board import MOST_PASTED, BoardForm, PasteForm
from advisor.models import Decision
from advisor.services import board as service
from advisor.views.live import ALREADY_REMOVED, LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.responses import in_flow


@requires(Role.VIEWER)
def board(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    decision = page.decision

    def forms() -> dict[str, Any]:
        return {"form": BoardForm(decision, page.edits), "paste_form": PasteForm(request.POST)}

    if "steps" in request.POST:
        try:
            if len(request.POST["steps"]) > MOST_PASTED:
                raise ValueError(f"That is too much for a board, which has at most {MAX_ROWS} steps.")
            service.add_rows(decision, request.POST["steps"], actor_name(request))
            return redirect(in_flow(request, "board", pk))
        except ValueError as error:  # the page is drawn again, with what was pasted
            context = page.context | _context(request, decision) | forms() | {"paste_error": error}
            return render(request, "board/board.html", context | {"fragment": "board/_drawn.html"})
    page.save()
    if "do" in request.POST and page.edits.all_saved:
        return _restructure(request, decision)
    return page.respond("board/board.html", "board/_drawn.html", _context(request, decision), forms, redraws=True)


def _context(request: HttpRequest, decision: Decision) -> dict[str, Any]:
    document, removing = resolved(decision.draft), find_table(decision.draft, request.GET.get("remove", ""))
    context: dict[str, Any] = {"stage": "questions", "needs_words": NEEDS_WORDS, "flow": flow_of_the_verdict(document)}
    context |= {"is_full": len(document.board) >= MAX_ROWS}
    if document.board:
        context["verdict"] = verdict(document.answers, {row.name: row.needs for row in document.board})
        context["unanswered"] = sum(row.needs is None for row in document.board)
        if all(row.states("minutes") for row in document.board):
            context["in_all"] = show(document.task.minutes_by_hand, "minutes")
    if removing and removing.kind is Row:
        context |= {"removing": removing, "done_by": done_by(decision.draft, removing.table)}
    return context


def _restructure(request: HttpRequest, decision: Decision) -> HttpResponse:
    """A button's value is what to do, and the key of the row. After a move, the focus goes back to that button."""
    verb, _, key = request.POST["do"].partition(":")
    here = in_flow(request, "board", decision.pk)
    here_with = f"{here}{'&' if '?' in here else '?'}"
    row, actor = find_table(decision.draft, key), actor_name(request)
    try:
        if verb == "go_on":
            return redirect(in_flow(request, "verdict", decision.pk))
        if verb in ("up", "down"):
            service.move_row(decision, key, -1 if verb == "up" else 1, actor)
            return redirect(f"{here_with}moved={verb}-{key}")
        if verb == "remove" and row and row.kind is Row and done_by(decision.draft, row.table):
            return redirect(f"{here_with}remove={key}")
        if verb in ("remove", "remove_with_its_steps"):
            service.remove_row(decision, key, actor)
            messages.info(request, "The step is removed. Undo brings it back.")
    except TableRemoved:
        messages.error(request, ALREADY_REMOVED)
    except ValueError as error:
        messages.error(request, str(error))
    return redirect(here)
