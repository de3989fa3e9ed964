"""One option: its steps and its own numbers, beside its figures and the charts that explain each step."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.steps import step_charts
from advisor.core.assess import Assessment
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Agent
from advisor.core.document.steps import Step
from advisor.core.report.cautions import cautions
from advisor.drafts.draft import Draft, DraftTable, TableRemoved, find_table, tables_of_kind
from advisor.forms.options import AddOptionForm, AddStepForm, OptionForm
from advisor.models import Decision
from advisor.server.unsaved import text_response
from advisor.services import restructuring, run_logs
from advisor.services.run_logs import FAILURES
from advisor.views.live import ALREADY_REMOVED, REMOVED, LivePage
from advisor.views.lookups import decision_or_404, table_or_404
from advisor.views.results import summary

_OPTION_REMOVED = "Someone had already removed that option, so nothing was changed. Their Undo brings it back."


@requires(Role.EDITOR)
def add_option(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    if request.method != "POST":
        return redirect("compare", pk)
    try:
        key = restructuring.add_option(decision, AddOptionForm(request.POST).typed("shape"), actor_name(request))
    except ValueError as error:
        messages.error(request, str(error))
        return redirect("compare", pk)
    return redirect("option", pk, key)


@requires(Role.VIEWER)
def option(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision = decision_or_404(pk)
    if request.method == "GET" and find_table(decision.draft, key) is None:
        messages.info(request, "That option is no longer in this decision.")
        return redirect("compare", pk)
    page = LivePage(request, decision)
    page.save()
    if find_table(decision.draft, key) is None:
        if page.is_keystroke:
            return text_response(REMOVED, 409)
        messages.error(request, _OPTION_REMOVED)
        return redirect("compare", pk)
    if "do" in request.POST and page.edits.all_saved:
        try:
            return _restructure(request, decision, key)
        except (TableRemoved, ValueError) as error:
            messages.error(request, ALREADY_REMOVED if isinstance(error, TableRemoved) else str(error))
            return redirect("option", pk, key)
    shown = table_or_404(decision.draft, key, Option)
    context = summary(decision, explore=False)
    context |= {"stage": "compare", "option": shown}
    if "assessment" in context:
        context |= _explanations(context["assessment"], decision.draft, shown)

    def forms() -> dict[str, Any]:
        return {"form": OptionForm(decision, page.edits, shown, context["capped"]), "add_step_form": AddStepForm()}

    return page.respond("option/option.html", "option/_results.html", context, forms, redraws=True)


def _explanations(assessment: Assessment, draft: Draft, option: DraftTable) -> dict[str, Any]:
    """The option's own result, and each step's with its charts."""
    position = int(option.path[1])
    entry = assessment.result["options"][position]
    explained = [
        {"key": step.key, "result": entry["steps"][at], "charts": step_charts(assessment.comparison, position, at)}
        for at, step in enumerate(tables_of_kind(draft, Step, within=option))
    ]
    return {
        "entry": entry,
        "explained": explained,
        "logs": _logged_outcomes(assessment, draft, option),
        "its_warnings": cautions(assessment.comparison, assessment.result["options"], only=position),
    }


def _logged_outcomes(assessment: Assessment, draft: Draft, option: DraftTable) -> list[dict[str, Any]]:
    """Each step whose log says that some runs failed, until the team says what becomes of them."""
    priced = assessment.document.options[int(option.path[1])]
    steps = [] if priced.piloted else priced.steps  # a pilot has said how its tasks end
    return [
        {"key": table.key, "succeeded": step.runs.success_share, "is_fallback": step.is_fallback}
        for table, step in zip(tables_of_kind(draft, Step, within=option), steps, strict=False)
        if isinstance(step, Agent) and step.runs and step.runs.success_share not in (None, 1) and not step.failures
    ]


def _restructure(request: HttpRequest, decision: Decision, option_key: str) -> HttpResponse:
    """A button's value is what to do, and the key of the table to do it to, unless that is the option."""
    verb, _, named_key = request.POST["do"].partition(":")
    key, actor = named_key or option_key, actor_name(request)
    if verb == "copy":
        return redirect("option", decision.pk, restructuring.copy_option(decision, key, actor))
    if verb == "remove":
        restructuring.remove_option(decision, key, actor)
        messages.info(request, "The option is removed. Undo brings it back.")
        return redirect("compare", decision.pk)
    if verb == "add_step":
        restructuring.add_step(decision, key, AddStepForm(request.POST).typed("shape"), actor)
    elif verb == "add_wait":
        restructuring.add_step(decision, key, "script", actor)
    elif verb in FAILURES:
        run_logs.price_failures(decision, key, verb, actor)
    elif verb in restructuring.STEP_CHANGES:
        restructuring.change_step(decision, verb, key, actor)
    anchor = f"#step-{named_key}" if verb in ("add_route", "move_up") else ""
    return redirect(reverse("option", args=[decision.pk, option_key]) + anchor)
