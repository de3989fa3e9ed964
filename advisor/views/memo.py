"""One revision on one page, for whoever signs."""

import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from advisor.accounts.access import Role, requires
from advisor.models import Revision
from advisor.records.job import Job
from advisor.records.memo import memo
from advisor.records.memo.steps import NAME_IN_A_BOX
from advisor.records.still_standing import status_now
from advisor.views.records import job_context


def memo_context(revision: Revision) -> dict[str, Any]:
    data, record = revision.data(), revision.record
    now = status_now(data, record.later_than(revision), record.overturned)
    start_month = record.said().start_month or f"{data.saved_at:%Y-%m}"
    written = memo(data, datetime.date.fromisoformat(f"{start_month}-01"), now.caveat)
    return {"data": data, "now": now, "memo": written, "name_in_a_box": NAME_IN_A_BOX} | job_context(Job.of(data))


@requires(Role.VIEWER)
def revision_memo(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    revision = get_object_or_404(Revision, record_id=pk, number=number)
    return render(
        request, "records/memo.html", memo_context(revision) | {"back": revision.get_absolute_url(), "number": pk}
    )
