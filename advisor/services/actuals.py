"""Enter and remove what a record's months really came to. Each change rechecks the record."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from advisor.models import Record
from advisor.records.data import ActualData
from advisor.services.records import NotSaved, recheck


def enter_actuals(record: Record, month: str, actor: str, **figures: Any) -> None:
    """Set these figures of a month, and keep its others. Raises NotSaved."""
    with _changing_actuals(record):
        before = record.actuals.filter(month=month).values_list("content", flat=True).first() or {}
        try:
            data = ActualData.model_validate(before | figures | {"month": month, "entered_by": actor})
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise NotSaved(f"That month {cause}.") from None
        record.actuals.update_or_create(month=month, defaults={"content": data.model_dump(mode="json")})


def remove_month(record: Record, month: str) -> None:
    """Raises NotSaved."""
    with _changing_actuals(record):
        record.actuals.filter(month=month).delete()


@contextmanager
def _changing_actuals(record: Record) -> Iterator[None]:
    with record.decision.locked():
        # A colleague may just have changed these.
        record.refresh_from_db(fields=["status", "overturned", "reasons_to_look"])
        if record.status != "accepted":
            raise NotSaved("Only an accepted record takes actuals.")
        yield
    recheck(record)
