"""What would change the answer, and one option on other models."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from advisor import catalogue
from advisor.accounts.access import Role, requires
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.analysis.sensitivity import TRIAL_CACHE_HIT, caching
from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError, Option
from advisor.models import Decision
from advisor.models.decisions import parse_draft
from advisor.views.common import decision_or_404, table_or_404
from advisor.views.compare import results
from advisor.views.live import LivePage
from advisor.views.workings import render_working

MOST_MODELS = 8
_KEPT = ("first_token_seconds", "tokens_per_second", "cache_minimum")  # the catalogue doesn't know these


@requires(Role.VIEWER)
def explore(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context: dict[str, Any] = results(LivePage(request, decision), explore=True) | {
        "decision": decision,
        "stage": "compare",
    }
    if "assessment" in context and not context["missing"]:
        comparison = context["assessment"].comparison
        charts = [tornado_chart(comparison), volume_chart(comparison, context["result"])]
        context |= {"charts": list(filter(None, charts)), "caching": caching(comparison), "trial": TRIAL_CACHE_HIT}
        context["has_peak"] = comparison.document.task.peak_per_minute is not None
    return render(request, "explore/explore.html", context)


def _on_model(decision: Decision, key: str, model_id: str) -> Any:
    """The option alone, with every model replaced by one from the catalogue. Raises DocumentError."""
    draft = decision.draft | {"options": [table_or_404(decision.draft, key, Option).table]}
    if model_id:
        draft["models"] = {
            name: {"catalogue": model_id} | {setting: model[setting] for setting in _KEPT if setting in model}
            for name, model in draft.get("models", {}).items()
        }
    return assess(parse_draft(draft), explore=False)


@requires(Role.VIEWER)
def side_by_side(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision, asked = decision_or_404(pk), request.GET
    option = table_or_404(decision.draft, key, Option)
    if "figure" in asked:
        try:
            assessment = _on_model(decision, key, asked.get("on", ""))
        except DocumentError:
            raise Http404("That model can't be priced.") from None
        return render_working(request, assessment.workings(), assessment.result["currency"], request.path)
    wanted = asked.getlist("model") if "model" in asked else catalogue.COMMON[:2] + catalogue.COMMON[3:5]
    rows, problems = [], []
    for model_id in ["", *list(dict.fromkeys(filter(None, map(str.strip, wanted))))[:MOST_MODELS]]:
        try:
            assessment = _on_model(decision, key, model_id)
        except DocumentError as error:
            problems.append(error.problems[0])
            continue
        listing = catalogue.listing(model_id) if model_id else None
        address = f"{reverse('side_by_side', args=[pk, key])}?{urlencode({'on': model_id})}"
        rows.append({"id": model_id, "listing": listing, "result": assessment.result, "working_url": address})
    chosen = [row["id"] for row in rows if row["id"]]
    context = {"decision": decision, "stage": "compare", "option": option, "rows": rows, "problems": problems}
    context |= {"chosen": chosen, "offered": list(dict.fromkeys([*catalogue.COMMON, *chosen])), "most": MOST_MODELS}
    return render(request, "explore/side_by_side.html", context | {"every_id": catalogue.search("", most=10_000)})
