"""A decision's draft, saved as the team types, and the edits that led to it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Self

import orjson
from django.db import models, transaction
from django.urls import reverse

from advisor import catalogue
from advisor.core.document.prices import Listing
from advisor.core.document.schema import Document, Sources
from advisor.drafts.draft import Draft, without_keys
from advisor.drafts.opening import frozen
from advisor.drafts.resolved import find_stored_numbers_with, parse_draft
from advisor.models.actors import identity, is_an_account
from advisor.models.stored_numbers import (
    stored_or_awaited_pilot,
    stored_or_awaited_runs,
    stored_pilot,
    stored_runs,
    with_numbers_inline,
)
from advisor.models.write_lock import write_lock

find_stored_numbers_with(
    to_price=Sources(catalogue.listing, stored_runs, pilot=stored_pilot),
    to_edit=Sources(catalogue.listing, stored_or_awaited_runs, pilot=stored_or_awaited_pilot),
)


def _all_that_is_priced(listing: Listing) -> object:
    """While a change is to come, the mean over the life moves a little each day."""
    return asdict(listing) if listing.later else listing.prices


class Decision(models.Model):
    """The rules for changing one are in `services`."""

    title = models.CharField(max_length=200)
    draft = models.JSONField(db_column="working")
    draft_before_what_if = models.JSONField(db_column="pinned", null=True, blank=True)
    what_if_author = models.CharField(max_length=210, blank=True)  # the identity of whoever started it
    what_if_token = models.CharField(max_length=16, blank=True)  # tells a stale page's what-if from a later one
    archived = models.BooleanField(default=False)
    supersedes = models.ForeignKey("Record", models.PROTECT, null=True, blank=True, related_name="+")  # once saved
    # The decision whose board it reviews one row of, and that row's key.
    part_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="parts")
    row_key = models.CharField(max_length=40, blank=True)
    created_by = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("decision", args=[self.pk])

    def parsed(self) -> Document:
        return parse_draft(self.draft)

    def portable(self) -> Draft:
        """The decision document, with the numbers of its logs and its pilot inline."""
        return with_numbers_inline(frozen(self.draft))

    def fingerprint(self, document: Document) -> str:
        """Changes whenever the figures could: with the document, or with the catalogue's prices for it."""
        listings = {
            name: _all_that_is_priced(model.listing) for name, model in document.models.items() if model.listing
        }
        return hashlib.sha256(
            orjson.dumps([without_keys(self.draft), listings], option=orjson.OPT_SORT_KEYS)
        ).hexdigest()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Reload the decision, and hold other writers off until the block ends."""
        with write_lock(), transaction.atomic():
            self.refresh_from_db(from_queryset=type(self).objects.select_for_update())
            yield


class EditQuerySet(models.QuerySet["Edit"]):
    def standing(self) -> Self:
        return self.filter(after__isnull=True)

    def undone(self) -> Self:
        return self.filter(after__isnull=False)


class Edit(models.Model):
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="edits")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=200)
    fields = models.TextField(blank=True)
    actor = models.CharField(max_length=200, blank=True)
    author = models.CharField(max_length=210, blank=True)  # the actor's identity. Earlier releases kept none
    made_at = models.DateTimeField(null=True, blank=True)  # its last keystroke
    in_what_if = models.BooleanField(default=False)  # in the one that is under way
    before = models.JSONField()
    after = models.JSONField(null=True, blank=True)  # kept only while it is undone, for a redo

    objects = EditQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["decision", "number"], name="one_edit_for_each_number")]

    def is_open_to(self, actor: str) -> bool:
        """Whether they may undo or redo it. One that was made before there were accounts is anyone's."""
        if not self.actor or self.author == identity(actor):
            return True
        # Unless both are known by an account, the name is all that there is to go by.
        return self.actor == actor and not (is_an_account(self.author) and is_an_account(identity(actor)))
