"""The models and their prices, and the catalogue's picker."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from advisor import catalogue
from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.prices import Model
from advisor.drafts.draft import TableRemoved, find_table
from advisor.forms.model_prices import CatalogueSearchForm, ModelPricesForm, RenameModelForm
from advisor.models import Decision
from advisor.services import restructuring
from advisor.views.follow_ups import one_follow_up_at_a_time
from advisor.views.live import ALREADY_REMOVED, LivePage
from advisor.views.lookups import decision_or_404, table_or_404
from advisor.views.responses import render_either, slide_to_return_to
from advisor.views.results import summary_and_charts


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def models(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()
    if "do" in request.POST and page.edits.all_saved:
        try:
            _restructure(request, page.decision)
        except TableRemoved:
            messages.error(request, ALREADY_REMOVED)
        except ValueError as error:
            messages.error(request, str(error))
        return redirect("models", pk)
    context = summary_and_charts(page.decision, explore=not page.is_keystroke)
    context |= {"stage": "compare"}
    context["prices"] = context["assessment"].prices() if "assessment" in context else {}
    if any(model["listing"] for model in context["prices"].values()):
        context["data_age"] = catalogue.age_in_words()

    def forms() -> dict[str, Any]:
        return {"form": ModelPricesForm(page.decision, page.edits)}

    return page.respond("compare/models.html", "compare/_model_results.html", context, forms)


def _restructure(request: HttpRequest, decision: Decision) -> None:
    """A button's value is what to do, and the key of the model to do it to."""
    verb, _, key = request.POST["do"].partition(":")
    actor = actor_name(request)
    if verb == "add":
        restructuring.add_model(decision, actor)
    elif verb == "rename":
        restructuring.rename_model(decision, key, RenameModelForm(key, request.POST).typed("name"), actor)
    elif verb == "remove":
        restructuring.remove_model(decision, key, actor)


@requires(Role.VIEWER)
def pick_model(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    """A choice is posted as an edit of the model's catalogue field, which is all that a page without scripts has."""
    page = LivePage(request, decision_or_404(pk))
    slide = slide_to_return_to(request)
    back = slide or reverse("models", args=[pk])
    if request.method == "POST" and find_table(page.decision.draft, key) is None:
        messages.error(request, ALREADY_REMOVED)
        return redirect(back)
    model = table_or_404(page.decision.draft, key, Model)
    if request.method == "POST":
        page.save()
        for error in page.edits.errors.values():
            messages.error(request, error)
        if page.edits.conflicts:
            messages.error(request, "Someone has just picked another model, so yours was not saved. Pick it again.")
        if page.edits.ended_what_if:
            messages.error(request, "Someone has ended the what-if, so that model was not saved.")
        return redirect(back)
    form = CatalogueSearchForm(request.GET)
    words = form.typed("q")
    found = [(model_id, catalogue.listing(model_id)) for model_id in catalogue.search(words)]
    context = {
        "decision": page.decision,
        "stage": "compare",
        "model": model,
        "back": back,
        "presenting": bool(slide),
        "found": found,
        "words": words,
        "data_age": catalogue.age_in_words(),
        "form": form,
    }
    return render_either(request, "compare/pick_model.html", "compare/_found_models.html", context)
