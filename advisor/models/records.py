"""Records, their immutable revisions, and the links that share one."""

import secrets
from typing import Any

import orjson
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from advisor.core.analysis.recheck import Recheck
from advisor.core.document.schema import UNTITLED
from advisor.models.decisions import Decision
from advisor.records.data import RecordFile, Reference, RevisionData

SEARCHED_CHARACTERS = 20_000
_LISTED = Q(archived=False)


class Record(models.Model):
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="record")
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="successors")
    origin = models.JSONField(default=dict)  # of an import: its `imports`, and its links to records kept elsewhere
    overturned = models.BooleanField(default=False)  # by the last recheck
    archived = models.BooleanField(default=False)  # with its decision

    # The latest revision, as the decision log lists it.
    title = models.CharField(max_length=200)
    status = models.CharField(max_length=12)
    chosen = models.CharField(max_length=200)
    shapes = models.CharField(max_length=400)  # such as " routing voting "
    saved_at = models.DateTimeField(null=True)
    review_on = models.DateField(null=True)
    currency = models.CharField(max_length=3)
    monthly_cost = models.FloatField(null=True)
    monthly_saving = models.FloatField(null=True)
    words = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=_LISTED, name="listed_records"),
            models.Index(
                fields=["status", "currency", "monthly_cost", "monthly_saving", "archived"], name="record_totals"
            ),
        ]

    def __str__(self) -> str:
        return f"Record {self.pk}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    @staticmethod
    def needing_a_look() -> Q:
        return Q(status="accepted", overturned=True) | Q(
            status__in=["proposed", "accepted"], review_on__lte=timezone.localdate()
        )

    @property
    def is_due(self) -> bool:
        return self.status in ("proposed", "accepted") and bool(
            self.review_on and self.review_on <= timezone.localdate()
        )

    def latest(self) -> "Revision":
        return self.revisions.order_by("-number")[0]

    def latest_number(self) -> int:
        return self.revisions.aggregate(last=models.Max("number"))["last"] or 0

    def add(self, data: RevisionData) -> "Revision":
        """Inside its decision's `locked`."""
        entry, results = data.entry, data.results
        self.title, self.status, self.chosen = data.title or UNTITLED, data.status, data.chosen
        self.shapes = (
            f" {' '.join(['today'] if not entry else ['quote'] if entry['quote'] else dict.fromkeys(entry['shapes']))} "
        )
        self.saved_at, self.review_on, self.currency = data.saved_at, data.review_on, results["currency"]
        self.monthly_cost = entry["monthly"]["total"] if entry else results["today"]["monthly"]
        self.monthly_saving = entry["saving"] if entry else 0
        told = (
            data.title,
            data.chosen,
            *data.deciders,
            data.cost_accepted_by,
            data.reason,
            data.context,
            data.consequences,
        )
        self.words = " ".join(told).casefold()[:SEARCHED_CHARACTERS]
        self.save()
        listed = {key: getattr(data, key) for key in ("number", "status", "saved_at", "saved_by")}
        return self.revisions.create(**listed, content=data.model_dump_json())

    def amend(self, actor: str, **changed: Any) -> "Revision":
        """Inside its decision's `locked`: a new revision with the same figures."""
        last = self.latest().data()
        return self.add(last.model_copy(update=changed | stamp(last.number + 1, actor)))

    def retire_predecessor(self, actor: str) -> None:
        """Inside a transaction. A record is superseded once its successor is accepted."""
        if self.status == "accepted" and (older := self.supersedes):
            with older.decision.locked():
                older.refresh_from_db()
                if older.status != "superseded":
                    older.amend(actor, status="superseded")

    def lineage(self) -> set[int]:
        """This record and all that it supersedes, at any remove."""
        found, record = {self.pk}, self.supersedes
        while record and record.pk not in found:
            found.add(record.pk)
            record = record.supersedes
        return found

    def to_file(self, only: "Revision | None" = None) -> RecordFile:
        """The whole record, or the record with `only` one revision."""
        successor = self.successors.exclude(status__in=["proposed", "rejected"]).order_by("pk").last()
        links = {"supersedes": self.supersedes, "superseded_by": successor}
        local = {key: Reference(number=other.pk, title=other.title) for key, other in links.items() if other}
        return RecordFile(
            **self.origin | local,
            number=self.pk,
            revisions=[revision.data() for revision in ([only] if only else self.revisions.order_by("number"))],
            actuals=[actual.data() for actual in self.actuals.all()],
        )

    def recheck(self) -> Recheck:
        """It leaves the revisions untouched, and notes the answer for the decision log."""
        found = self.to_file(self.latest()).recheck()
        if found.overturned != self.overturned:
            self.overturned = found.overturned
            Record.objects.filter(pk=self.pk).update(overturned=found.overturned)
        return found


def stamp(number: int, actor: str) -> dict[str, Any]:
    return {"number": number, "saved_at": timezone.now().replace(microsecond=0), "saved_by": actor[:200]}


class Revision(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=12)
    saved_at = models.DateTimeField()
    saved_by = models.CharField(max_length=200, blank=True)
    content = models.TextField()  # JSON, as text, since PostgreSQL's own type would reorder its keys

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "number"], name="one_revision_for_each_number")]

    def __str__(self) -> str:
        return f"Revision {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A revision never changes. Add another.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("revision", args=[self.record_id, self.number])

    def data(self) -> RevisionData:
        return RevisionData.model_validate(orjson.loads(self.content))


def new_token() -> str:
    return secrets.token_urlsafe(32)


class ShareLink(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    made_by = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])
