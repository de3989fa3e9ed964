"""The decision log."""

import re
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, Q, QuerySet, Sum, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, requires
from advisor.forms.decision_log import LogFilterForm
from advisor.models import Record
from advisor.records.data import STATUSES
from advisor.services.records import recheck_and_note

PER_PAGE = 25


@requires(Role.VIEWER)
def records(request: HttpRequest) -> HttpResponse:
    form = LogFilterForm(request.GET)
    found = _matching(form.cleaned_data)
    number = _number_in(form.cleaned_data["q"])
    order = [Case(When(pk=number, then=0), default=1), "-pk"] if number else ["-pk"]
    page = Paginator(found.defer("words", "origin").order_by(*order), PER_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        accepted = [record for record in page if record.status == "accepted"]
        overturned = [record for record in accepted if recheck_and_note(record).overturned]
        holding = len(accepted) - len(overturned)
        told = f"Rechecked at today's prices: {holding} still hold, {len(overturned)} overturned."
        if far_off := sum(bool(record.reasons_to_look) for record in accepted):
            told += f" Of those that hold, {far_off} ran far over the forecast."
        messages.info(request, told)
        return redirect(request.get_full_path())
    sums = {
        "count": Count("*"),
        "cost": Sum("monthly_cost"),
        "saving": Sum("monthly_saving", filter=Q(is_new_product=False)),
        "earning": Sum("monthly_saving", filter=Q(is_new_product=True)),
    }
    totals = found.filter(status="accepted").values("currency").annotate(**sums).order_by("currency")
    context = {"page": page, "totals": totals, "form": form, "is_filtered": form.is_filtered}
    return render(request, "records/log.html", context)


def _number_in(words: list[str]) -> int | None:
    """The record that a search such as 12, #12, 0012 or "record 12" names."""
    found = re.fullmatch(r"(?:record )?#?([0-9]{1,9})\.?", " ".join(words))
    return int(found[1]) if found else None


def _matching(filters: dict[str, Any]) -> QuerySet[Record]:
    found = Record.objects.filter(archived=filters.get("status") == "archived")
    has_every_word = Q(*(Q(words__contains=word) for word in filters["q"]))
    found = found.filter(has_every_word | Q(pk=number) if (number := _number_in(filters["q"])) else has_every_word)
    if filters.get("status") in STATUSES:
        found = found.filter(status=filters["status"])
    if filters.get("shape"):
        found = found.filter(shapes__contains=f" {filters['shape']} ")
    if filters["due"]:
        found = found.filter(Record.needing_a_look())
    return found
