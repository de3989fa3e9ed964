"""What an accepted record's months really came to."""

from typing import Any

from django.db import models
from pydantic import ValidationError

from advisor.models.records import Record
from advisor.records.data import ActualData


class Actual(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="actuals")
    month = models.CharField(max_length=7)
    content = models.JSONField()

    class Meta:
        ordering = ["month"]
        constraints = [models.UniqueConstraint(fields=["record", "month"], name="one_actual_for_each_month")]

    def __str__(self) -> str:
        return self.month

    @classmethod
    def enter(cls, record: Record, month: str, actor: str, **figures: Any) -> None:
        """Set these figures of a month, and keep its others. Raises ValueError with a sentence."""
        with record.decision.locked():
            before = record.actuals.filter(month=month).values_list("content", flat=True).first() or {}
            try:
                data = ActualData.model_validate(before | figures | {"month": month, "entered_by": actor})
            except ValidationError as error:
                raise ValueError(f"That month {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
            record.actuals.update_or_create(month=month, defaults={"content": data.model_dump(mode="json")})

    def data(self) -> ActualData:
        return ActualData.model_validate(self.content)
