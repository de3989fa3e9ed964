"""A decision's pilot: what it measured, and what can be done about it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.questions.rule import QUESTIONS, walk
from advisor.core.report.unsure_answers import offers_to_settle
from advisor.forms.pilots import PilotSettingsForm
from advisor.services import pilots
from advisor.services.answering import answer_question
from advisor.services.refusals import NotSaved
from advisor.views.batches import listed_batches
from advisor.views.follow_ups import one_follow_up_at_a_time
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def pilot(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()
    if "pilot" not in page.decision.draft and not page.edits.gone:
        return render(request, "pilot/none.html", {"decision": page.decision, "stage": "pilot"})
    context = summary(page.decision, explore=not page.is_keystroke, with_references=False)
    context |= {"stage": "pilot", "seen": pilots.stamp_of(page.decision), "batches": listed_batches(page.decision)}
    if "result" in context:
        context["offers"] = offers_to_settle(context["result"])

    def forms() -> dict[str, Any]:
        return {"form": PilotSettingsForm(page.decision, page.edits)} if "pilot" in page.decision.draft else {}

    return page.respond("pilot/pilot.html", "pilot/_results.html", context, forms)


@requires(Role.EDITOR)
def change_pilot(request: HttpRequest, pk: int) -> HttpResponse:
    """Remove the pilot, or settle an unsure answer by it."""
    decision, actor = decision_or_404(pk), actor_name(request)
    question, _, answer = request.POST.get("settle", "").partition(":")
    try:
        if question in QUESTIONS and answer in ("yes", "no"):
            shown = {"answer": "unsure", "note": ""}
            if answer_question(decision, question, actor, answer=answer, note="", shown=shown):
                raise NotSaved("Someone has answered that question already, so it is as they left it.")
            opened = walk(decision.draft["answers"]).next_question
            return redirect("question", pk, opened) if opened else redirect("decision", pk)
        if "remove" in request.POST:
            pilots.remove_pilot(decision, request.POST["remove"], actor)
            messages.info(request, "The pilot is removed, and your own numbers are in use again. Undo brings it back.")
    except ValueError as error:
        messages.error(request, str(error))
    return redirect("pilot", pk)
