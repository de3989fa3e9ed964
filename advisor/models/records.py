"""Records, and their immutable revisions."""

from django.db import models
from django.urls import reverse

from advisor.models.decisions import Decision
from advisor.record_file import RevisionData


class Record(models.Model):
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="record")
    overturned = models.BooleanField(default=False)  # by the last recheck

    def __str__(self) -> str:
        return f"Record {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    def latest(self) -> "Revision":
        return self.revisions.order_by("-number")[0]


class Revision(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Revision {self.number}"

    def data(self) -> RevisionData:
        return RevisionData.model_validate(self.content)
