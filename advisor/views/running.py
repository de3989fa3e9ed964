"""The agent that runs today: what it costs and where that goes, its paths, and its levers."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.paths import paths_chart
from advisor.core.analysis.logged_bill import logged_agent, logged_bill
from advisor.core.document.schema import Document, DocumentError
from advisor.core.figure import workings
from advisor.core.report.paths_evidence import paths_evidence
from advisor.core.report.result import option_named
from advisor.drafts.draft import KEY
from advisor.drafts.from_a_log import workflow_of
from advisor.drafts.lenders import is_reference
from advisor.forms.running import RunningForm
from advisor.models import Decision
from advisor.services.running import price_the_workflow, why_no_workflow
from advisor.views.levers import levers_context
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import assessed
from advisor.views.workings import render_working

NO_LOG = "Nothing that runs today is priced from a log. Import one on the page of that option."


def _priceable(decision: Decision) -> tuple[Document, int, int] | None:
    """The document, and the positions of the logged agent's option and step."""
    try:
        document = decision.parsed()
    except DocumentError:
        return None
    place = logged_agent(document)
    return (document, *place) if place else None


@requires(Role.VIEWER)
def running(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()
    decision = page.decision
    if (found := _priceable(decision)) is None:
        messages.info(request, NO_LOG)
        return redirect("compare", pk)
    document, position, at = found
    step: Any = document.options[position].steps[at]
    option, model = decision.draft["options"][position], document.models[step.model]
    context = {
        "stage": "running",
        "option_key": option[KEY],
        "option_name": option["name"],
        "step_key": option["steps"][at][KEY],
        "runs": step.runs,
        "model": model,
        "needs_prices": any(model.is_guess(key) or getattr(model, key) is None for key in ("input", "output")),
        "needs_cache_price": model.cache_read is None and (step.runs.cache_share > 0 or not model.catalogue),
        "per_month": document.task.per_month if document.task.states("per_month") else None,
        "bill": logged_bill(document, position, at),
        "result": {"currency": document.task.currency},
    }
    context |= levers_context(decision, option[KEY])
    if paths := step.runs.paths:
        context |= {"paths": paths_evidence(document), "paths_chart": paths_chart(paths)}
        context["suggests_a_workflow"] = not why_no_workflow(document, position, at)
        context["exchanges"] = document.task.exchanges
        if (workflow := workflow_of(decision.draft, option["steps"][at])) and not is_reference(workflow):
            result = assessed(decision.draft, with_references=False).result
            context |= {
                "workflow": option_named(result, workflow["name"]),
                "today": option_named(result, option["name"]),
            }

    def forms() -> dict[str, Any]:
        return {"form": RunningForm(decision, page.edits, step.model)}

    return page.respond("running/running.html", "running/_results.html", context, forms)


@requires(Role.VIEWER)
def running_working(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    if (found := _priceable(decision)) is None:
        raise Http404(NO_LOG)
    document, position, at = found
    figures, back = logged_bill(document, position, at).figures, reverse("running", args=[pk])
    return render_working(request, workings(figures), document.task.currency, back, document.options[position].name)


@requires(Role.EDITOR)
@require_POST
def add_workflow(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        price_the_workflow(decision_or_404(pk), actor_name(request))
    except ValueError as error:
        messages.error(request, str(error))
        return redirect("running", pk)
    return redirect(f"{reverse('running', args=[pk])}#workflow")
