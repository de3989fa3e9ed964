"""What an accepted record's months really came to."""

from django.db import models

from advisor.models.records import Record
from advisor.records.data import ActualData
from advisor.released.moved_methods import moved_to


class Actual(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="actuals")
    month = models.CharField(max_length=7)
    content = models.JSONField()

    class Meta:
        ordering = ["month"]
        constraints = [models.UniqueConstraint(fields=["record", "month"], name="one_actual_for_each_month")]

    def __str__(self) -> str:
        return self.month

    def data(self) -> ActualData:
        return ActualData.model_validate(self.content)

    enter = staticmethod(moved_to("services.actuals:enter_actuals"))  # as released
