"""The comparison, and the pages that edit the whole task and the models beside it."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.costs import main_charts
from advisor.core.analysis.votes import cheaper_threshold
from advisor.core.assess import assess
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import DocumentError, Option, Start, Task
from advisor.core.document.steps import Sizes
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.report.missing import REQUIRED, missing_for_voting
from advisor.drafts import operations, starter
from advisor.drafts.differences import document_changes, result_changes
from advisor.drafts.draft import Draft, draft_tables, without_keys
from advisor.models import Decision
from advisor.models.decisions import parse_draft
from advisor.views.common import decision_or_404, priced
from advisor.views.live import LivePage, one_follow_up_at_a_time
from advisor.views.panel import panel

SLIDES = {"numbers": None, "cost": 0, "payback": 1}  # with the chart that each shows


def results(page: LivePage, explore: bool | None = None) -> dict[str, Any]:
    """What results/_summary.html needs."""
    decision = page.decision
    context = priced(decision, explore=not page.is_keystroke if explore is None else explore)
    context["option_links"] = {
        found.table["name"]: reverse("option", args=[decision.pk, found.key])
        for found in draft_tables(decision.draft)
        if found.kind is Option
    }
    if "assessment" in context:
        document, result = context["assessment"].document, context["result"]
        labels = inputs_of(Task) | inputs_of(Start)
        basics = [key for key in REQUIRED if not document.task.states(key)]
        context["missing"] = [labels[key].label.lower() for key in basics or missing_for_voting(document)]
        context["needs_voting_numbers"] = context["missing"] and not basics
        context["changes"] = _since_pinned(decision, result)
    return context


def with_charts(context: dict[str, Any]) -> dict[str, Any]:
    """What compare/_results.html needs besides."""
    if "result" not in context:
        return context
    result = context["result"]
    threshold = cheaper_threshold(context["assessment"].comparison, result["headline"]["verdict_option"])
    return context | {"charts": main_charts(result), "threshold": threshold}


def _since_pinned(decision: Decision, result: dict[str, Any]) -> dict[str, Any] | None:
    if decision.draft_before_what_if is None:
        return None
    inputs = document_changes(without_keys(decision.draft_before_what_if), without_keys(decision.draft))
    try:
        return {
            "inputs": inputs,
            "results": result_changes(assess(parse_draft(decision.draft_before_what_if), explore=False).result, result),
        }
    except DocumentError:
        return {"inputs": inputs, "results": []}


def _first_options(draft: Draft) -> None:
    if not draft.get("options"):
        starter.add_first_options(draft)


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save(also=_first_options)
    context: dict[str, Any] = with_charts(results(page)) | {"stage": "compare", "shapes": SHAPE_WORDS}
    return page.respond(
        "compare/compare.html", "compare/_results.html", context, lambda: panel(page, context.get("result"))
    )


@requires(Role.VIEWER)
def slide(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    if name not in SLIDES:
        raise Http404("There is no such slide.")
    page = LivePage(request, decision_or_404(pk))
    page.save(also=_first_options)
    context: dict[str, Any] = results(page, explore=name == "payback") | {"stage": name, "presenting": True}
    if (chart := SLIDES[name]) is None:
        return page.respond(
            "present/numbers.html", "present/_numbers.html", context, lambda: panel(page, context.get("result"))
        )
    context["chart"] = main_charts(context["result"])[chart] if "result" in context else None
    return render(request, "present/chart.html", context | {"decision": page.decision})


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def task(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()

    def forms() -> dict[str, Any]:
        return {
            "about": page.form("decision", ["title", *["example"] * ("example" in page.decision.draft)]),
            "main": page.form("task", [*REQUIRED, "builder_rate", "life_months", "counted_as"]),
            "sizes": page.form("task", inputs_of(Sizes)),
            "errors": page.form("task", ["error_cost", "error_share_by_hand", "flaw_share"]),
            "limits": page.form("task", ["wait_limit_seconds", "peak_per_minute"]),
            "currency": page.form("task", ["currency", "dollar_rate"]),
        }

    context: dict[str, Any] = with_charts(results(page)) | {"stage": "compare"}
    return page.respond("compare/task.html", "compare/_results.html", context, forms)


@requires(Role.EDITOR)
def add_option(request: HttpRequest, pk: int) -> HttpResponse:
    decision, shape = decision_or_404(pk), request.POST.get("shape", "")
    if request.method != "POST":
        return redirect("compare", pk)
    try:
        key = decision.change(
            "Adding an option", actor_name(request), lambda given: operations.add_option(given, shape)
        )
    except ValueError as error:
        messages.error(request, str(error))
        return redirect("compare", pk)
    return redirect("option", pk, key)
