"""What an accepted record's months really came to."""

from typing import Any, Self

from django.db import models

from advisor.models.records import Record
from advisor.models.stored_numbers import RunLog
from advisor.records.data import ActualData


class Actual(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="actuals")
    month = models.CharField(max_length=7)
    content = models.JSONField()

    class Meta:
        ordering = ["month"]
        constraints = [models.UniqueConstraint(fields=["record", "month"], name="one_actual_for_each_month")]

    def data(self) -> ActualData:
        return ActualData.model_validate(self.content)


class ActualChange(models.Model):
    """One month before and after a change. A log's numbers are stored apart, and named here."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="actual_changes")
    month = models.CharField(max_length=7)  # the one that it left changed, or removed
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    actor = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @classmethod
    def between(cls, before: ActualData | None, after: ActualData | None, record: Record, actor: str) -> Self:
        changed = after or before
        assert changed is not None
        return cls(record=record, month=changed.month, before=_named(before), after=_named(after), actor=actor[:200])

    def month_before(self) -> ActualData | None:
        if self.before is None:
            return None
        return ActualData.model_validate(self.before | {"runs": RunLog.inline(self.before["runs"])})


def _named(month: ActualData | None) -> dict[str, Any] | None:
    if month is None:
        return None
    return month.model_dump(mode="json") | {"runs": RunLog.named(month.runs or None)}
