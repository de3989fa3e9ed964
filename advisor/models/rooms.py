"""A room in which guests answer by phone, and what it was asked. The rules are in `services/room/`."""

from django.db import models
from django.utils import timezone

from advisor.core.questions.rule import ANSWERS, NEEDS
from advisor.models.decisions import Decision


class Room(models.Model):
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="rooms")
    code = models.CharField(max_length=8, unique=True)
    ends_at = models.DateTimeField()  # closing it brings this forward
    stage = models.PositiveIntegerField(default=0)  # goes up whenever the phones have something new to show

    @property
    def is_open(self) -> bool:
        return timezone.now() < self.ends_at

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"

    def present_round(self) -> "Round | None":
        return self.rounds.last()

    def present_guests(self) -> models.QuerySet["Guest"]:
        return self.guests.filter(removed=False)


class Guest(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="guests")
    name = models.CharField(max_length=40)
    phone = models.CharField(max_length=64, db_index=True)  # the hash of a secret in the phone's cookie
    joined_at = models.DateTimeField()
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["joined_at", "pk"]


class Round(models.Model):
    """One asking of one thing. To ask again is to start another."""

    class Kind(models.TextChoices):
        QUESTION = "question"
        ESTIMATE = "estimate"
        CHOICE = "choice"

    room = models.ForeignKey(Room, models.CASCADE, related_name="rounds")
    kind = models.CharField(max_length=8, choices=Kind)
    topic = models.CharField(max_length=100)  # a question's key, an input's name, or an option's key
    asked = models.TextField()  # in the words that the guests saw
    asked_at = models.DateTimeField(default=timezone.now)
    revealed = models.BooleanField(default=False)
    reveals = models.JSONField(default=list)  # what was shown beside the answers, each time that it was worked out
    taken = models.CharField(max_length=100, blank=True)  # the answer or value that the presenter took from it

    class Meta:
        ordering = ["pk"]

    @property
    def is_about_a_row(self) -> bool:
        """Of a board. The topic is then the name of the field that says what the row needs."""
        return self.topic.endswith("-needs")

    @property
    def answers(self) -> tuple[str, ...]:
        """Those that a question can be given."""
        return NEEDS if self.is_about_a_row else ANSWERS


class Ballot(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="ballots")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="ballots")
    answer = models.CharField(max_length=8, blank=True)
    estimate = models.FloatField(null=True, blank=True)
    objection = models.TextField(blank=True)
    signed = models.BooleanField(default=False)  # whether the objection shows its author's name

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "guest"], name="one_ballot_for_each_guest")]


class LateObjection(models.Model):
    """One that a guest finished writing after the final choice was revealed. It changes no count."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="late_objections")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="late_objections")
    objection = models.TextField()
    signed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "guest"], name="one_late_objection_for_each_guest")]
