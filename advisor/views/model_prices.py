"""The models and their prices, and the catalogue's picker."""

from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from advisor import catalogue
from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.token_estimate import estimate_tokens
from advisor.drafts import operations
from advisor.drafts.draft import Draft, draft_tables
from advisor.views.common import decision_or_404, render_dialog, render_either, table_or_404
from advisor.views.compare import results, with_charts
from advisor.views.live import LivePage, one_follow_up_at_a_time

MOST_PASTED = 1_000_000
_GROUPS = {
    "Cache prices": ["cache_read", "cache_write", "cache_minimum"],
    "Batch, speed and window": ["batch", "first_token_seconds", "tokens_per_second", "context_window"],
    "Rate limits": ["requests_per_minute", "tokens_per_minute"],
}


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def models(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()
    if "do" in request.POST and page.edits.all_saved:
        try:
            page.decision.change("Changing the models", actor_name(request), lambda given: _restructure(request, given))
        except ValueError as error:
            messages.error(request, str(error))
        return redirect("models", pk)

    def forms() -> dict[str, Any]:
        found = list(draft_tables(page.decision.draft))
        return {
            "models": [
                {
                    "place": model,
                    "name": model.path[1],
                    "form": page.form(model, ["catalogue", "input", "output"]),
                    "folds": [{"title": title, "form": page.form(model, keys)} for title, keys in _GROUPS.items()]
                    + [{"title": "Long context", "form": page.form(tier, inputs_of(LongContext))}],
                }
                for model, tier in pairwise(found)
                if model.kind is Model
            ]
        }

    context: dict[str, Any] = with_charts(results(page)) | {"stage": "compare"}
    context["prices"] = context["assessment"].prices() if "assessment" in context else {}
    return page.respond("compare/models.html", "compare/_model_results.html", context, forms)


def _restructure(request: HttpRequest, draft: Draft) -> None:
    verb, _, key = request.POST["do"].partition(":")
    if verb == "add":
        operations.add_model(draft)
    elif verb == "rename":
        operations.rename_model(draft, table_or_404(draft, key, Model), request.POST.get(f"name-{key}", ""))
    elif verb == "remove":
        operations.remove_model(draft, table_or_404(draft, key, Model))


@requires(Role.VIEWER)
def pick_model(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    """A choice is posted as an edit of the model's catalogue field, which is all that a page without scripts has."""
    page = LivePage(request, decision_or_404(pk))
    model = table_or_404(page.decision.draft, key, Model)
    if request.method == "POST":
        page.save()
        for error in page.edits.errors.values():
            messages.error(request, error)
        if page.edits.conflicts:
            messages.error(request, "Someone has just picked another model, so yours was not saved. Pick it again.")
        return redirect("models", pk)
    words = request.GET.get("q", "")
    found = [(model_id, catalogue.listing(model_id)) for model_id in catalogue.search(words)]
    context = {"decision": page.decision, "stage": "compare", "model": model, "found": found, "words": words}
    return render_either(request, "compare/pick_model.html", "compare/_found_models.html", context)


@requires(Role.VIEWER, to_change=Role.VIEWER)
def estimate(request: HttpRequest) -> HttpResponse:
    """The text is counted and dropped."""
    text = request.POST.get("text", "")
    context = {
        "title": "Estimate tokens",
        "field": request.GET.get("field", ""),
        "tokens": estimate_tokens(text) if 0 < len(text) <= MOST_PASTED else None,
        "too_long": len(text) > MOST_PASTED and f"{MOST_PASTED:,}",
        "back": reverse("home"),
    }
    counted = request.method == "POST" and bool(request.htmx)  # type: ignore[attr-defined]
    return render_dialog(request, "compare/_estimated.html" if counted else "compare/_estimate.html", context)
