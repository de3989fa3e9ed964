"""Change a record's status or details, and keep its figures."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, requires
from advisor.drafts.differences import result_changes
from advisor.forms.records import AmendForm
from advisor.services.records import amend_record, restore_record
from advisor.services.refusals import NotSaved
from advisor.views.records import record_or_404
from advisor.views.responses import kept_for_back


@requires(Role.EDITOR)
@kept_for_back
def amend(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)
    form = AmendForm(request.POST or None, record)
    if form.is_valid():
        seen, older = form.latest.number, form.cleaned_data["supersedes"]
        try:
            amend_record(record, form.details(), actor_name(request), seen_revision=seen, supersedes=older)
        except NotSaved as error:
            form.add_error(None, str(error))
        else:
            if form.changed_by_others:
                words = "Someone saved this record after you opened it. Both their changes and yours are kept"
                messages.warning(request, f"{words}, and it is {record.status}.")
            return redirect(record)
    their_figures = result_changes(form.seen.results, form.latest.results) if form.changed_premises else []
    return render(request, "records/amend.html", {"record": record, "form": form, "their_figures": their_figures})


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
