"""One batch of a pilot: what it measured and how it is graded. It can be corrected or removed."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.report.batches import batch_results
from advisor.drafts.draft import KEY
from advisor.drafts.inputs import is_new
from advisor.drafts.resolved import resolved
from advisor.forms.batches import BatchForm
from advisor.models import Decision
from advisor.services import pilots, trial_batches
from advisor.services.refusals import NotSaved
from advisor.views.lookups import decision_or_404
from advisor.views.responses import is_our_address


def listed_batches(decision: Decision) -> list[dict[str, Any]]:
    """Each as the result describes it, with its key and its number. One that still awaits its file has no rows."""
    tables = pilots.batches_of(decision)
    pilot = resolved(decision.draft).pilot if tables else None
    described = batch_results(pilot) if pilot else []
    return [
        {**batch, "key": table[KEY], "number": number, "table": table, "is_awaited": pilots.is_awaited(table)}
        | {"is_outdated": any(rows["changes"] for rows in batch["options"])}
        for number, (table, batch) in enumerate(zip(tables, described, strict=True), 1)
    ]


@requires(Role.VIEWER)
def batch(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision, actor = decision_or_404(pk), actor_name(request)
    back = request.POST.get("back", "")
    shown = next((batch for batch in listed_batches(decision) if batch["key"] == key), None)
    try:
        if "remove" in request.POST:
            pilots.remove_batch(decision, key, actor)
            messages.info(request, "The batch is removed. Undo brings it back.")
            return redirect("pilot", pk)
        if "measured" in request.POST:
            pilots.say_it_was_measured_so(
                decision, key, request.POST["measured"], request.GET.get("designs", ""), actor
            )
            return redirect(back if is_our_address(back) else request.path)
    except NotSaved as error:
        messages.error(request, str(error))
        return redirect(back if is_our_address(back) else request.path)
    if shown is None or shown["is_awaited"]:
        messages.info(request, "That batch is not in the pilot.")
        return redirect("pilot", pk)
    form = BatchForm(request.POST or None, shown["table"], is_new(decision.draft))
    try:
        if form.is_valid():
            pilots.change_batch(decision, key, form.changes(), actor)
            return redirect("pilot", pk)
    except NotSaved as error:
        form.add_error(None, str(error))
    context = {"decision": decision, "stage": "pilot", "batch": shown, "form": form}
    context |= {"designs": pilots.designs_stamp(decision), "trial": trial_batches.trial_of(decision, shown["table"])}
    return render(request, "pilot/batch.html", context)
