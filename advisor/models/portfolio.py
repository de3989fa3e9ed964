"""Sums over records, each in one query."""

from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from advisor.core.analysis.course import month_at, position_of
from advisor.core.display import rounded
from advisor.models.months import CalendarStep, Outturn
from advisor.models.records import IN_FORCE_AND_LISTED, MEASURED, Record
from advisor.records.portfolio import YEAR, Outlook, Totals, outlook_of, totals_of

SUMS = {
    "count": Count("*"),
    "cash": Sum("cash"),
    "bill": Sum("model_bill"),
    "hours": Sum(F("hours_freed") + F("earlier_hours_freed")),
    "with_hours": Count("hours_freed"),
    "ceiling": Sum("ceiling"),
    "cost": Sum("monthly_cost"),
    "gain": Sum(F("monthly_saving") + F("earlier_saving")),
}
FEWEST_FOR_A_TRACK_RECORD, MOST_IN_A_TRACK_RECORD = 3, 10


def totals(records: QuerySet[Record]) -> list[Totals]:
    groups = records.filter(IN_FORCE_AND_LISTED).values("currency", "is_new_product", "model_shares").order_by()
    return totals_of(groups.annotate(**{f"sum_{name}": total for name, total in SUMS.items()}))


def against_the_forecast(records: QuerySet[Record]) -> dict[str, dict[str, Any]]:
    """By currency. Each forecast is summed over just the records that have its actual."""
    has_cash, has_hours = Q(actual_cash__isnull=False), Q(actual_hours_freed__isnull=False, hours_freed__isnull=False)
    groups = records.filter(IN_FORCE_AND_LISTED, Record.by_its_own_index(MEASURED)).values("currency").order_by()
    summed = groups.annotate(
        with_cash=Count("actual_cash"),
        cash_forecast=Sum(Coalesce("grown_cash", "cash"), filter=has_cash),
        cash_actual=Sum("actual_cash"),
        with_hours=Count("actual_hours_freed", filter=has_hours),
        hours_forecast=Sum(Coalesce("grown_hours_freed", "hours_freed"), filter=has_hours),
        hours_actual=Sum("actual_hours_freed", filter=has_hours),
    )
    return {group["currency"]: dict(group) for group in summed}


def outlooks(records: QuerySet[Record], this_month: str) -> dict[str, Outlook]:
    """By currency. What really happened includes the months of records that have since been retired."""
    now, currency = position_of(this_month), F("record__currency")
    steps = CalendarStep.objects.filter(record__in=records.filter(IN_FORCE_AND_LISTED), month__lt=month_at(now + YEAR))
    real = Outturn.objects.filter(record__in=records, month__gte=month_at(now - YEAR), month__lte=this_month)
    planned = list(steps.values("month", currency=currency).annotate(spent=Sum("cash"), freed=Sum("hours_freed")))
    measured = list(
        real.values("month", currency=currency)
        .annotate(records=Count("*"), spent=Sum("cash"), freed=Sum("hours_freed"))
        .annotate(forecast_spent=Sum("forecast_cash"), forecast_freed=Sum("forecast_hours_freed"))
        .order_by("month")
    )
    return {
        currency: outlook_of(
            [step for step in planned if step["currency"] == currency],
            [month for month in measured if month["currency"] == currency],
            now,
        )
        for currency in {row["currency"] for row in (*planned, *measured)}
    }


@dataclass(frozen=True)
class Overrun:
    key: str  # of an option: build_hours or handoff_share
    records: int
    times: float  # the actual, over the estimate


def track_record() -> list[Overrun]:
    """How the latest records with actuals came out, whether or not they are still in force."""
    latest = Record.objects.filter(MEASURED, archived=False).order_by("-pk")
    rows = list(
        latest.values_list("build_overrun", "estimated_handoffs", "actual_handoffs")[: 10 * MOST_IN_A_TRACK_RECORD]
    )
    builds = [overrun for overrun, _, _ in rows if overrun][:MOST_IN_A_TRACK_RECORD]
    handoffs = [(said, real) for _, said, real in rows if said and real is not None][:MOST_IN_A_TRACK_RECORD]
    found = []
    if len(builds) >= FEWEST_FOR_A_TRACK_RECORD:  # twice and half then cancel out
        found.append(Overrun("build_hours", len(builds), rounded(geometric_mean(builds), 2)))
    if len(handoffs) >= FEWEST_FOR_A_TRACK_RECORD:
        forecast, actual = map(sum, zip(*handoffs, strict=True))
        found.append(Overrun("handoff_share", len(handoffs), rounded(actual / forecast, 2)))
    return found
