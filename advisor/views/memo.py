"""One revision on one page, for whoever signs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from advisor.accounts.access import Role, requires
from advisor.models import Revision
from advisor.records.basis import basis
from advisor.records.memo import memo
from advisor.records.still_standing import status_now


def memo_context(revision: Revision) -> dict[str, Any]:
    data, record = revision.data(), revision.record
    now = status_now(data, record.later_than(revision), record.overturned)
    rests_on = {owner: rows for owner, rows in basis(data).items() if owner in ("The task", data.chosen)}
    return {"data": data, "result": data.results, "now": now, "memo": memo(data), "basis": rests_on}


@requires(Role.VIEWER)
def revision_memo(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    revision = get_object_or_404(Revision, record_id=pk, number=number)
    return render(
        request, "records/memo.html", memo_context(revision) | {"back": revision.get_absolute_url(), "number": pk}
    )
