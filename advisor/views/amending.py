"""Change a record's status or details, and keep its figures."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, requires
from advisor.drafts.differences import result_changes
from advisor.forms.catching_up import catch_up
from advisor.forms.records import AmendForm, saved_values
from advisor.models import Record
from advisor.services.records import RECORD_CHANGED, amend_record, restore_record
from advisor.services.refusals import NotSaved, Stale
from advisor.views.records import record_or_404
from advisor.views.responses import kept_for_back


@requires(Role.EDITOR)
@kept_for_back
def amend(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)
    posted = request.POST.copy() if request.method == "POST" else None
    form = AmendForm(posted, record)
    if posted is None:
        return render(request, "records/amend.html", {"record": record, "form": form})
    is_stale = False
    if form.is_valid():
        seen, older = form.cleaned_data["revision"], form.cleaned_data["supersedes"]
        try:
            saved = amend_record(record, form.details(), actor_name(request), seen_revision=seen, supersedes=older)
        except Stale:
            is_stale = True
        except NotSaved as error:
            form.add_error(None, str(error))
        else:
            if saved.number > seen + 1:
                words = "Someone saved this record after you opened it. Both their changes and yours are kept"
                messages.warning(request, f"{words}, and it is {record.status}.")
            return redirect(record)
    context: dict[str, Any] = {"record": record, "form": form}
    if is_stale:
        context |= _caught_up(record, form.cleaned_data["revision"], posted) | {"form": AmendForm(posted, record)}
    return render(request, "records/amend.html", context)


def _caught_up(record: Record, seen: int, posted: QueryDict) -> dict[str, Any]:
    """What records/_stale.html shows."""
    latest = record.latest()
    shown = record.revisions.filter(number=seen).first() or latest
    then, now = shown.data(), latest.data()
    return {
        "stale": RECORD_CHANGED,
        "saved_by": now.saved_by,
        "their_changes": catch_up(posted, saved_values(shown, then), saved_values(latest, now)),
        "their_figures": result_changes(then.results, now.results),
    }


@requires(Role.EDITOR)
@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)
    try:
        restore_record(record, actor_name(request))
    except NotSaved as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"Record {pk} is {record.status} again.")
    return redirect(record)
