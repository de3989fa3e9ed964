"""The decision log and a record's page, with 100 records and with 10,000."""

import statistics
from typing import Any

from benchmarks.common import in_turn, report, set_up_django


def own_columns(number: int) -> dict[str, Any]:
    """A tenth have actuals, one in twenty has no ceiling, and one in fifty needs a look."""
    columns = {"id": None, "decision_id": number, "cash": 2.0 + number % 997, "hours_freed": number % 499}
    columns |= {"model_shares": f'{{"maker/model-{number % 10}": 1.0}}', "has_no_ceiling": number % 20 == 0}
    return columns | {"actual_cash": 3.0 if number % 10 == 0 else None, "overturned": number % 50 == 0}


def fill_to(count: int, model: Any) -> None:
    """Accepted copies of one record, each with its own decision and revision. They are spread over ten models."""
    from advisor.models import CalendarStep, Decision, Record, Revision

    first = model.latest()
    listed = Record.objects.filter(pk=model.pk).values()[0]
    kept = {key: getattr(first, key) for key in ("number", "status", "saved_at", "whole")}
    while (missing := min(count - Record.objects.count(), 200)) > 0:
        decisions = Decision.objects.bulk_create(Decision(draft=model.decision.draft) for _ in range(missing))
        records = Record.objects.bulk_create(Record(**listed | own_columns(decision.pk)) for decision in decisions)
        Revision.objects.bulk_create(Revision(record=record, **kept) for record in records)
        steps = list(model.calendar_steps.values("month", "cash", "hours_freed"))
        CalendarStep.objects.bulk_create(CalendarStep(record=record, **step) for record in records for step in steps)


if __name__ == "__main__":
    set_up_django()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from advisor.examples import example
    from advisor.models import Record
    from advisor.records.freezing import proposed
    from advisor.services.decisions import begin_decision
    from advisor.services.records import add_revision

    decision = begin_decision(example("leads"))
    record = Record(decision=decision)
    add_revision(
        record, proposed(decision.portable(), decision.parsed()).latest.model_copy(update={"status": "accepted"})
    )
    client, measured = Client(headers={"Host": "localhost"}), {}
    for count in (100, 10_000):
        fill_to(count, record)
        pages = {"The portfolio": "/records/", "Sorted by cash": "/records/?sort=-cash"}
        for name, address in (pages | {"A record's page": f"/records/{count // 2}/"}).items():
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
                asked = len(queries)
            median = statistics.median(in_turn(100, page=lambda _, address=address: client.get(address))["page"])
            print(f"{name}, {count:,} records: {median:.1f} ms, {asked} queries")
            if name in measured:
                report(name, median / measured[name], 2, "×")
            measured[name] = median
