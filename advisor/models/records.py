"""Records, their immutable revisions, and the links that share one."""

import secrets
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from advisor.core.document.schema import TODAY, UNTITLED
from advisor.core.report import reading
from advisor.models import packing
from advisor.models.decisions import Decision
from advisor.records.chain_saving import Gained, gained_before
from advisor.records.data import Later, ProgressData, RecordFile, Reference, RevisionData
from advisor.records.portfolio_columns import forecast_columns
from advisor.records.search import searched_words
from advisor.records.statuses import IN_FORCE

_LISTED = Q(archived=False)
IN_FORCE_AND_LISTED = Q(status=IN_FORCE) & _LISTED
FOUND_WANTING = Q(overturned=True) | ~Q(reasons_to_look="")  # by a recheck
MEASURED = Q(actual_cash__isnull=False) | Q(actual_handoffs__isnull=False) | Q(build_overrun__isnull=False)
NO_CEILING = Q(has_no_ceiling=True)
SORTED_BY = ("title", "chosen", "cash", "hours_freed", "monthly_saving", "ceiling", "saved_at")
_TOTALLED = [
    *("currency", "is_new_product", "model_shares", "cash", "model_bill", "hours_freed", "ceiling"),
    *("monthly_cost", "monthly_saving", "earlier_saving", "earlier_hours_freed", "status", "archived"),
]


class Record(models.Model):
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="record")
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="successors")
    origin = models.JSONField(default=dict)  # if imported: by whom, and the records that it was linked to there
    overturned = models.BooleanField(default=False)  # by the last recheck
    reasons_to_look = models.TextField(default="")  # likewise: why it needs a look, though it holds
    archived = models.BooleanField(default=False)  # with its decision
    progress = models.JSONField(default=dict)  # as ProgressData

    # The latest revision, as the decision log lists it.
    title = models.CharField(max_length=200)
    status = models.CharField(max_length=12)
    chosen = models.CharField(max_length=200)
    shapes = models.CharField(max_length=400)  # such as " routing voting "
    saved_at = models.DateTimeField(null=True)
    review_on = models.DateField(null=True)
    currency = models.CharField(max_length=3)
    monthly_cost = models.FloatField(null=True)
    monthly_saving = models.FloatField(null=True)  # against the baseline. For a new product, what it earns
    baseline = models.CharField(max_length=200, default=TODAY)  # the name of the option that was running, if any
    is_new_product = models.BooleanField(default=False)
    words = models.TextField()

    # For the portfolio, a month of the latest revision's choice: see records/portfolio_columns.py.
    cash = models.FloatField(null=True)
    model_bill = models.FloatField(null=True)
    model_shares = models.TextField(default="{}")  # JSON, as text, so that records can be grouped by it
    hours_freed = models.FloatField(null=True)
    handoffs = models.FloatField(null=True)
    ceiling = models.FloatField(null=True)
    has_no_ceiling = models.BooleanField(default=False)
    accepted_by = models.CharField(max_length=200, default="")
    owner = models.CharField(max_length=200, default="")
    waits_for_a_pilot = models.BooleanField(default=False)
    earlier_saving = models.FloatField(default=0)  # what the records that it supersedes had gained already
    earlier_hours_freed = models.FloatField(default=0)
    actual_cash = models.FloatField(null=True)
    actual_hours_freed = models.FloatField(null=True)
    actual_handoffs = models.FloatField(null=True)
    grown_cash = models.FloatField(null=True)  # the forecast for the month of those actuals, if the volume grows
    grown_hours_freed = models.FloatField(null=True)
    estimated_handoffs = models.FloatField(null=True)  # the team's own estimate, at the first acceptance
    build_overrun = models.FloatField(null=True)  # the hours that it took, over its estimate

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=_LISTED, name="listed_records"),
            # Each list and sum of the portfolio reads one index, and only the rows that it shows.
            models.Index(fields=_TOTALLED, condition=IN_FORCE_AND_LISTED, name="record_totals"),
            models.Index(fields=["id"], condition=NO_CEILING, name="open_bills"),
            models.Index(fields=["id"], condition=FOUND_WANTING, name="records_found_wanting"),
            models.Index(fields=["review_on"], condition=Q(review_on__isnull=False), name="records_by_review_on"),
            models.Index(fields=["id"], condition=MEASURED, name="measured_records"),
            *(models.Index(fields=[key, "id"], condition=_LISTED, name=f"records_by_{key}") for key in SORTED_BY),
        ]

    def __str__(self) -> str:
        return f"Record {self.pk}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    @staticmethod
    def by_its_own_index(condition: Q) -> Q:
        """The same as `condition`. As a query of its own it uses its own index, which SQLite otherwise passes over."""
        return Q(pk__in=Record.objects.filter(condition).values("pk"))

    @staticmethod
    def needing_a_look() -> Q:
        is_due = Q(status__in=["proposed", "accepted"], review_on__lte=timezone.localdate())
        found = [Record.objects.filter(FOUND_WANTING, status=IN_FORCE), Record.objects.filter(is_due)]
        return Q(pk__in=found[0].values("pk").union(found[1].values("pk")))

    @property
    def is_due(self) -> bool:
        return self.status in ("proposed", "accepted") and bool(
            self.review_on and self.review_on <= timezone.localdate()
        )

    def latest(self) -> "Revision":
        return self.revisions.order_by("-number")[0]

    def latest_number(self) -> int:
        return self.revisions.aggregate(last=models.Max("number"))["last"] or 0

    def set_listed_columns(self, data: RevisionData) -> None:
        """Set the columns that the decision log lists, filters and searches. It doesn't save them."""
        entry = data.entry
        self.title = data.title or UNTITLED
        self.status = data.status
        self.chosen = data.chosen
        self.saved_at = data.saved_at
        self.review_on = data.review_on
        self.currency = data.results["currency"]
        self.monthly_cost, self.monthly_saving = data.monthly_cost, data.monthly_gain
        self.baseline = reading.baseline(data.results)["name"]
        self.is_new_product = reading.is_new(data.results)
        kinds = ["today"]
        if entry:
            kinds = ["quote"] if entry["quote"] else list(dict.fromkeys(entry["shapes"]))
        self.shapes = f" {' '.join(kinds)} "
        self.words = searched_words(dict(data))
        for column, value in forecast_columns(data).items():
            setattr(self, column, value)
        self.earlier_saving, self.earlier_hours_freed = self._gained_before(data)

    def _gained_before(self, data: RevisionData) -> Gained:
        ancestors = [
            older for older in self.ancestors() if older.chosen != older.baseline and older.first_accepted_in()
        ]
        if not ancestors:
            return Gained()
        if gained := gained_before(data, ancestors[-1].baseline):
            return gained
        last = ancestors[0]  # the first baseline is no longer priced, so its predecessor's own figures stand
        saving = (last.monthly_saving or 0) + last.earlier_saving if last.currency == self.currency else 0
        return Gained(saving, (last.hours_freed or 0) + last.earlier_hours_freed)

    def first_accepted_in(self) -> str | None:
        accepted = self.revisions.filter(status=IN_FORCE).order_by("number").values_list("saved_at", flat=True).first()
        return f"{timezone.localtime(accepted):%Y-%m}" if accepted else None

    def said(self) -> ProgressData:
        """How far it has come, with its start month filled in: its first acceptance, unless it was live before."""
        said = ProgressData.model_validate(self.progress)
        unsaid = min(filter(None, (self.first_accepted_in(), said.went_live)), default=None)
        return said.model_copy(update={"start_month": said.start_month or unsaid})

    def ancestors(self) -> list["Record"]:
        """All that it supersedes, nearest first."""
        found, record = [self], self.supersedes
        while record and record not in found:
            found.append(record)
            record = record.supersedes
        return found[1:]

    def lineage(self) -> set[int]:
        """This record and all that it supersedes, at any remove."""
        return {record.pk for record in (self, *self.ancestors())}

    def descendants(self) -> list["Record"]:
        """All that name it as what they supersede, at any remove and whatever their status. Nearest first."""
        found: list[Record] = []
        generation = [self]
        while generation:
            successors = Record.objects.filter(supersedes__in=generation).defer("words").order_by("-pk")
            generation = [record for record in successors if record != self and record not in found]
            found += generation
        return found

    def chain(self) -> list["Record"]:
        """Every record that is linked to it by superseding, and itself."""
        first = [self, *self.ancestors()][-1]
        return [first, *first.descendants()]

    def replacement(self) -> "Record | None":
        """The record that superseded it. None when it isn't superseded, or its successor has been withdrawn."""
        if self.status != "superseded":
            return None
        later = self.descendants()
        if in_force := [record for record in later if record.status == IN_FORCE]:
            later = [record for record in later if record.pk in in_force[0].lineage()]
        standing = (record for record in later if record.status not in ("proposed", "rejected"))
        return next((record for record in standing if record.revisions.filter(status=IN_FORCE).exists()), None)

    def can_be_restored(self) -> bool:
        """It is superseded, and by nothing that is known."""
        return self.status == "superseded" and not self.origin.get("superseded_by") and self.replacement() is None

    def status_before_it_was_superseded(self) -> str:
        earlier = self.revisions.exclude(status="superseded").order_by("-number")
        return earlier.values_list("status", flat=True).first() or IN_FORCE

    def later_than(self, revision: "Revision") -> Later | None:
        """What has become of the record since that revision."""
        number = self.latest_number()
        if revision.number == number:
            return None
        return Later.model_validate({"number": number, "status": self.status, "chosen": self.chosen})

    def to_file(self, only: "Revision | None" = None) -> RecordFile:
        """The whole record, or the record with `only` one revision."""
        links = {"supersedes": self.supersedes, "superseded_by": self.replacement()}
        local = {key: Reference(number=other.pk, title=other.title) for key, other in links.items() if other}
        revisions = [only] if only else list(self.revisions.order_by("number"))
        return RecordFile(
            **self.origin | local,
            number=self.pk,
            overturned=self.overturned and self.status == IN_FORCE,
            later=self.later_than(only) if only else None,
            revisions=[revision.data() for revision in revisions],
            actuals=[actual.data() for actual in self.actuals.all()],
            progress=self.said(),
        )


def stamp(number: int, actor: str) -> dict[str, Any]:
    """The keys of a revision that say which it is, and who saved it when."""
    return {"number": number, "saved_at": timezone.now().replace(microsecond=0), "saved_by": actor[:200]}


class Revision(models.Model):
    record = models.ForeignKey(Record, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=12)
    saved_at = models.DateTimeField()
    saved_by = models.CharField(max_length=200, blank=True)
    supersedes = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")  # as the record did then

    # Its content is `whole`, or else a `difference` from the `base`, which is whole: see `packing`.
    whole = models.TextField(db_column="content")  # JSON, as text, since PostgreSQL's own type would reorder its keys
    base = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    difference = models.BinaryField(null=True)
    CONTENT = ("whole", "difference")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "number"], name="one_revision_for_each_number")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A revision never changes. Add another.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("revision", args=[self.record_id, self.number])

    @classmethod
    def packed(cls, data: RevisionData, record: Record) -> Self:
        """The record's next revision, not yet saved."""
        told = {key: getattr(data, key) for key in ("number", "status", "saved_at", "saved_by")}
        revision = cls(record=record, supersedes_id=record.supersedes_id, **told)
        text = packing.with_logs_named(data)
        base = record.revisions.filter(base=None).order_by("-number").first()
        if base and len(base.whole) < 4 * len(text):  # one of the first release may hold a whole log
            revision.base, revision.difference = base, packing.difference(text, base.whole)
        else:
            revision.whole = text
        return revision

    def data(self) -> RevisionData:
        """Its time is in the site's zone, so that every export has the date that its page has."""
        data = RevisionData.model_validate(self._unpacked())
        data.saved_at = timezone.localtime(data.saved_at)
        return data

    def _unpacked(self) -> dict[str, Any]:
        if self.base is None:
            return packing.with_logs_inline(self.whole)
        return packing.with_logs_inline(packing.applied(bytes(self.difference or b""), self.base.whole))


def new_token() -> str:
    return secrets.token_urlsafe(32)


class ShareLink(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    made_by = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])
