"""A decision's pilot: what it measured, and bringing its results."""

import secrets
from typing import Any

from django.contrib import messages
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.questions.rule import QUESTIONS, walk
from advisor.core.report.unsure_answers import offers_to_settle
from advisor.files.errors import FileError
from advisor.forms.pilots import IntakeForm, PilotSettingsForm, ResultsForm
from advisor.models import Decision
from advisor.pilots import Results, read_pasted, read_pilot
from advisor.pilots.tally import tally
from advisor.services import pilots
from advisor.services.answering import answer_question
from advisor.services.refusals import NotSaved
from advisor.views.batches import listed_batches
from advisor.views.follow_ups import one_follow_up_at_a_time
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.responses import render_either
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
def bring_pilot(request: HttpRequest, pk: int) -> HttpResponse:
    """The page, a preview of what was posted, or the yes to a preview."""
    decision = decision_or_404(pk)
    context: dict[str, Any] = {"decision": decision, "stage": "pilot", "form": ResultsForm()}
    if "use" in request.POST:
        token = request.POST["use"][:32]
        results = caches["previews"].get(f"pilot-{token}") if token.isalnum() else None
        if results is None:
            context["error"] = "That preview has expired. Choose the files again."
        else:
            intake_form = _use(request, decision, results)
            if intake_form.is_valid():
                return redirect("pilot", pk)
            context |= _preview(results, token, intake_form)
    elif request.method == "POST":
        context["form"] = form = ResultsForm(request.POST, request.FILES)
        try:
            results = _read(form)
        except FileError as error:
            context["error"] = str(error)
        else:
            token = secrets.token_hex(16)
            caches["previews"].set(f"pilot-{token}", results)
            context |= _preview(
                results, token, IntakeForm(None, decision, results, replacing=request.GET.get("replace", ""))
            )
    return render_either(request, "pilot/bring.html", "pilot/_preview.html", context)


def _read(form: ResultsForm) -> Results:
    if not form.is_valid():
        raise FileError(next(iter(form.errors.values()))[0])
    files = form.cleaned_data["files"]
    return read_pilot(files) if files else read_pasted(form.cleaned_data["pasted"])


def _use(request: HttpRequest, decision: Decision, results: Results) -> IntakeForm:
    """The form has errors unless the results were stored."""
    form = IntakeForm(request.POST, decision, results, replacing=request.GET.get("replace", ""))
    try:
        if form.is_valid():
            pilots.use_pilot(decision, results.rows, form.intake(), actor_name(request))
    except NotSaved as error:
        form.add_error(None, str(error))
    return form


def _preview(results: Results, token: str, form: IntakeForm) -> dict[str, Any]:
    return {"results": results, "found": tally(results.rows), "preview": token, "intake_form": form}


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
