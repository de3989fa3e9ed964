"""How an option could cost less, and the candidate that one such change makes."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.analysis.levers.changes import NO_CACHE_PRICE
from advisor.core.document.levers import LEVERS
from advisor.core.document.schema import Option
from advisor.core.report.levers import WORDS, Lever
from advisor.drafts.draft import DraftTable, TableRemoved, find_table
from advisor.drafts.levers import made_by
from advisor.drafts.resolved import resolved
from advisor.forms.levers import LeverBuildForm
from advisor.models import Decision
from advisor.services.levers import chosen, levers_for, make_candidate
from advisor.views.lookups import decision_or_404, table_or_404


def levers_context(decision: Decision, option_key: str) -> dict[str, Any]:
    """What levers/_levers.html needs."""
    option = table_or_404(decision.draft, option_key, Option)
    try:
        found = levers_for(decision.draft, option)
    except ValueError as error:
        return {"levers_problem": str(error)}
    document = resolved(decision.draft)
    rows = [_row(decision, option, lever) for lever in found.levers]
    return {
        "levers": found,
        "levers_task": document.task,
        "safe_levers": [row for row in rows if not row["lever"].changes_answers],
        "risky_levers": [row for row in rows if row["lever"].changes_answers],
        "lacks_room": any(
            lever.changes_answers and lever.saving is not None and lever.handoff_room is None for lever in found.levers
        ),
        "lacks_a_cache_price": found.left_out.get("caching") == NO_CACHE_PRICE,
        "levers_left_out": [(WORDS[name].title, why) for name, why in found.left_out.items()],
    }


def _row(decision: Decision, option: DraftTable, lever: Lever) -> dict[str, Any]:
    address = reverse("pull_lever", args=[decision.pk, option.key, lever.name])
    query = f"?{urlencode({'model': lever.model})}" if lever.model else ""
    made = made_by(decision.draft, option.table, lever)
    return {"lever": lever, "address": address + query, "made": made and made["name"]}


def _option_is_gone(request: HttpRequest, pk: int) -> HttpResponse:
    messages.info(request, "That option is no longer in this decision.")
    return redirect("compare", pk)


@requires(Role.VIEWER)
def levers(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision = decision_or_404(pk)
    if (option := find_table(decision.draft, key)) is None:
        return _option_is_gone(request, pk)
    context = {"decision": decision, "stage": "compare", "option": option}
    return render(request, "levers/levers.html", context | levers_context(decision, key))


@requires(Role.EDITOR)
def pull_lever(request: HttpRequest, pk: int, key: str, name: str) -> HttpResponse:
    decision, model = decision_or_404(pk), request.GET.get("model", "")
    if find_table(decision.draft, key) is None:
        return _option_is_gone(request, pk)
    option = table_or_404(decision.draft, key, Option)
    form = LeverBuildForm(request.POST if request.method == "POST" else None)
    try:
        if form.is_valid():
            _, lever = make_candidate(decision, key, name, model, form.cleaned_data["hours"], actor_name(request))
            messages.success(request, f"It is a candidate. {lever.sentence}")
            return redirect("compare", pk)
        lever = chosen(levers_for(decision.draft, option), name, model)
    except (TableRemoved, ValueError) as error:
        messages.error(request, str(error))
        return redirect("levers", pk, key)
    context = {"decision": decision, "stage": "compare", "option": option, "form": form, "lever": lever}
    return render(request, "levers/pull.html", context | {"usual_hours": LEVERS[name].hours})
