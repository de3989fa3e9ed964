"""Trials on the pages. Cases and answers stand only in these tables, apart from the draft and so from every record."""

from typing import Any, Self

from django.db import models
from django.urls import reverse

from advisor.core.document.schema import DocumentError
from advisor.drafts.resolved import parse_draft
from advisor.models.decisions import Decision
from advisor.trials.cases import NO_CASES_YET, Case
from advisor.trials.journal import Call, History, Run
from advisor.trials.plan import TrialPlan, outline
from advisor.trials.search_tool import Table


class CasesAndTables(models.Model):
    cases = models.JSONField(default=list)
    tables = models.JSONField(default=list)

    class Meta:
        abstract = True

    def read(self) -> tuple[list[Case], list[Table]]:
        return [Case(**case) for case in self.cases], [Table(**table) for table in self.tables]


class TrialCases(CasesAndTables):
    """What the decision's next trial will run on."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="+")


class TrialQuerySet(models.QuerySet["Trial"]):
    def active(self) -> Self:
        return self.exclude(state=Trial.State.ENDED)

    def for_listing(self) -> Self:
        return self.defer("cases", "tables")


class Trial(CasesAndTables):
    """It keeps its own copy of the decision and the cases, so that editing those never changes it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        ENDED = "ended"

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="trials")
    document = models.JSONField()  # a draft, with its keys
    forecasts = models.JSONField()
    is_sample = models.BooleanField(default=False)  # one case, to see the calls
    budget = models.FloatField()
    concurrency = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stopped = models.TextField(blank=True)  # why. Set while it runs, this asks it to stop
    waiting = models.TextField(blank=True, db_default="")  # why no call is being answered, while it runs
    lease = models.CharField(max_length=16, blank=True)  # of the one job that may spend for it
    alive_at = models.DateTimeField()
    started_by = models.CharField(max_length=200, blank=True)
    started_at = models.DateTimeField(auto_now_add=True)

    objects = TrialQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("trial_case", args=[self.pk, 1]) if self.is_sample else reverse("trial", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state != self.State.ENDED

    def plan(self) -> TrialPlan:
        """Raises DocumentError once a model has left the catalogue."""
        return outline(parse_draft(self.document), *self.read())

    @property
    def instructions(self) -> str:
        return self.document.get("trial", {}).get("instructions", "")

    @property
    def models_as_called(self) -> list[str]:
        """Without loading its cases. Empty once a model has left the catalogue."""
        try:
            return outline(parse_draft(self.document), NO_CASES_YET, []).models_as_called
        except (DocumentError, KeyError):
            return []

    def history(self) -> History:
        """With its charges as two sums, and without its calls, which are long and seldom needed."""
        sums = self.charges.values_list("is_settled").annotate(total=models.Sum("amount"))
        history = History({"settled": 0.0, "open": 0.0}, {"open"})
        history.charges |= {"settled" if is_settled else "open": total for is_settled, total in sums}
        for key, data, failure in self.runs.values_list("key", "data", "failure"):
            if data:
                history.runs[key] = Run(**data)
            else:
                history.failures[key] = failure
        return history

    def calls_of(self, **among: Any) -> list[Call]:
        return [Call.from_data(data) for data in self.calls.filter(**among).values_list("data", flat=True)]


class TrialRun(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="runs")
    key = models.CharField(max_length=20)
    data = models.JSONField(null=True)
    failure = models.TextField(blank=True)  # why it has no data

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trial", "key"], name="one_run_for_each_key")]


class TrialCall(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="calls")
    run = models.CharField(max_length=20, db_index=True)
    data = models.JSONField()

    class Meta:
        ordering = ["pk"]


class TrialCharge(models.Model):
    """One attempt at a call. It outlives its trial, or deleting that would free the month's money again."""

    attempt = models.CharField(max_length=16, primary_key=True)
    trial = models.ForeignKey(Trial, models.SET_NULL, null=True, related_name="charges")
    amount = models.FloatField()  # its dearest, until it is settled
    is_settled = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)


class TrialLimits(models.Model):
    """One row, in US dollars. Whoever commits money to a trial locks it first."""

    per_trial = models.FloatField(default=10)
    per_month = models.FloatField(default=100)

    @classmethod
    def current(cls) -> "TrialLimits":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "TrialLimits":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]
