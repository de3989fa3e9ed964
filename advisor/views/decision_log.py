"""The decision log, with the portfolio of the records in force."""

import re
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from advisor.accounts.access import Role, requires
from advisor.charts.portfolio import hours_chart, spending_chart
from advisor.exports import FORMATS
from advisor.exports.portfolio import COLUMNS, portfolio_as_csv, portfolio_as_workbook
from advisor.forms.actuals import this_month
from advisor.forms.decision_log import LogFilterForm
from advisor.models import Record, portfolio
from advisor.models.records import IN_FORCE_AND_LISTED, NO_CEILING, SORTED_BY
from advisor.records.data import STATUSES
from advisor.services.records import recheck_and_note
from advisor.views.responses import download

PER_PAGE, MOST_LISTED = 25, 5
_HEADINGS = {
    "title": "Record",
    "chosen": "Chosen",
    "cash": "Cash a month",
    "hours_freed": "Hours freed",
    "monthly_saving": "Saves or earns",
    "ceiling": "Ceiling",
    "saved_at": "Saved",
}


@requires(Role.VIEWER)
def records(request: HttpRequest) -> HttpResponse:
    form = LogFilterForm(request.GET)
    found = _matching(form.cleaned_data)
    number = _number_in(form.cleaned_data["q"])
    sort = request.GET.get("sort", "")
    ordered = found.order_by(*_order(sort, number))
    if (kind := request.GET.get("export")) in ("csv", "xlsx"):
        return _exported(ordered, kind)
    page = Paginator(ordered.defer("words", "origin"), PER_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        accepted = [record for record in page if record.status == "accepted"]
        overturned = [record for record in accepted if recheck_and_note(record).overturned]
        holding = len(accepted) - len(overturned)
        told = f"Rechecked at today's prices: {holding} still hold, {len(overturned)} overturned."
        if far_off := sum(bool(record.reasons_to_look) for record in accepted):
            told += f" Of those that hold, {far_off} should have a look."
        messages.info(request, told)
        return redirect(request.get_full_path())
    context = {"page": page, "form": form, "is_filtered": form.is_filtered, "sort": sort, "headings": _headings(sort)}
    return render(request, "records/log.html", context | _portfolio(found))


def _order(sort: str, number: int | None) -> list[Any]:
    if (key := sort.removeprefix("-")) in SORTED_BY:
        return [F(key).desc(nulls_last=True), "-pk"] if sort.startswith("-") else [F(key).asc(nulls_last=True), "pk"]
    return [Case(When(pk=number, then=0), default=1), "-pk"] if number else ["-pk"]


def _headings(sort: str) -> list[dict[str, Any]]:
    """A click sorts words upwards and numbers downwards, and a second click the other way."""
    headings = []
    for key, label in _HEADINGS.items():
        is_number = key not in ("title", "chosen")
        first, second = (f"-{key}", key) if is_number else (key, f"-{key}")
        direction = {key: "ascending", f"-{key}": "descending"}.get(sort, "")
        headings.append(
            {"label": label, "is_number": is_number, "sort": second if sort == first else first, "direction": direction}
        )
    return headings


def _portfolio(found: QuerySet[Record]) -> dict[str, Any]:
    every = portfolio.totals(found)
    actuals = portfolio.against_the_forecast(found)
    outlooks = portfolio.outlooks(found, this_month())
    in_force, lightly = found.filter(IN_FORCE_AND_LISTED), ("words", "origin")
    freeing = in_force.filter(hours_freed__gt=0).order_by("-hours_freed", "-pk")
    forecast = Coalesce("grown_hours_freed", "hours_freed")
    charts = [
        spending_chart(every[0]) if every else None,
        hours_chart(list(freeing.values_list("title", forecast, "actual_hours_freed")[:4])),
    ]
    open_bills, to_look_at = in_force.filter(Record.by_its_own_index(NO_CEILING)), found.filter(Record.needing_a_look())
    return {
        "totals": [(totals, actuals.get(totals.currency), outlooks.get(totals.currency)) for totals in every],
        "charts": list(filter(None, charts)),
        "open_bills": Paginator(open_bills.defer(*lightly).order_by("-pk"), MOST_LISTED).page(1),
        "to_look_at": Paginator(to_look_at.defer(*lightly).order_by("-pk"), MOST_LISTED).page(1),
    }


def _exported(records: QuerySet[Record], kind: str) -> HttpResponse:
    rows = (row | {"saved_at": timezone.localdate(row["saved_at"])} for row in records.values(*COLUMNS))
    if kind == "csv":
        return download(portfolio_as_csv(rows), "decisions.csv", "text/csv; charset=utf-8")
    return download(portfolio_as_workbook(rows), "decisions.xlsx", FORMATS["xlsx"].content_type)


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
    if filters["open_bill"]:
        found = found.filter(IN_FORCE_AND_LISTED, has_no_ceiling=True)
    return found
