"""The decision log and a record's page, with 100 records and with 10,000."""

import statistics
from typing import Any

from benchmarks.common import in_turn, report, set_up_django


def fill_to(count: int, model: Any) -> None:
    """Copies of one record, each with its own decision and revision."""
    from advisor.models import Decision, Record, Revision

    first = model.latest()
    listed = Record.objects.filter(pk=model.pk).values()[0]
    kept = {key: getattr(first, key) for key in ("number", "status", "saved_at", "whole")}
    while (missing := min(count - Record.objects.count(), 200)) > 0:
        decisions = Decision.objects.bulk_create(Decision(draft=model.decision.draft) for _ in range(missing))
        records = Record.objects.bulk_create(Record(**listed | {"id": None, "decision_id": d.pk}) for d in decisions)
        Revision.objects.bulk_create(Revision(record=record, **kept) for record in records)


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
        for name, address in {"The decision log": "/records/", "A record's page": f"/records/{count // 2}/"}.items():
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
                asked = len(queries)
            median = statistics.median(in_turn(100, page=lambda _, address=address: client.get(address))["page"])
            print(f"{name}, {count:,} records: {median:.1f} ms, {asked} queries")
            if name in measured:
                report(name, median / measured[name], 2, "×")
            measured[name] = median
