"""A decision's draft, saved as the team types, and the edits that led to it."""

import copy
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, Self, TypeVar

import orjson
from django.db import models, transaction
from django.urls import reverse

from advisor import catalogue
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import UNTITLED, Document, DocumentError, Path, Sources, parse
from advisor.drafts import starter
from advisor.drafts.decision_file import with_runs
from advisor.drafts.draft import Draft, add_keys, draft_tables, without_keys
from advisor.drafts.operations import use_log
from advisor.models.run_logs import MissingLog, RunLog, stored_runs
from advisor.released.aliases import alias

T = TypeVar("T")
UNDO_DEPTH = 100
_NO_RUNS_YET = Runs.from_inline({"turns": [1], "input_tokens": [0], "output_tokens": [0]})


def check_draft(draft: Draft) -> Document:
    """Validate a draft, letting a step wait for its log. Never price the result."""

    def runs(name: str) -> Runs:
        try:
            return stored_runs(name)
        except MissingLog:
            return _NO_RUNS_YET

    return parse(without_keys(draft), Sources(catalogue.listing, runs))


def parse_draft(draft: Draft) -> Document:
    """Raises DocumentError while a log is missing, or when a model has left the catalogue."""
    return parse(without_keys(draft), Sources(catalogue.listing, stored_runs))


class Decision(models.Model):
    title = models.CharField(max_length=200)
    draft = models.JSONField(db_column="working")
    draft_before_what_if = models.JSONField(db_column="pinned", null=True, blank=True)
    archived = models.BooleanField(default=False)
    supersedes = models.ForeignKey("Record", models.PROTECT, null=True, blank=True, related_name="+")  # once saved
    created_by = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True, db_index=True)

    working = alias("draft")
    pinned = alias("draft_before_what_if")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("decision", args=[self.pk])

    @classmethod
    def begin(cls, given: Any, actor: str = "", listing: Callable[[str, bool], Listing] = catalogue.listing) -> Self:
        """A new decision from a decision document. Raises DocumentError."""
        document = parse(given, Sources(listing, lambda name: _NO_RUNS_YET))
        draft = with_runs(given, lambda runs: RunLog.keep(Runs.from_inline(runs)) if isinstance(runs, dict) else runs)
        draft = without_keys(draft) | {"title": document.title, "answers": dict(document.answers)}
        for plain, option in zip(draft.get("options", []), document.options, strict=True):
            plain["name"] = option.name
        add_keys(draft)
        return cls.objects.create(title=document.title or UNTITLED, draft=draft, created_by=actor)

    def parsed(self) -> Document:
        return parse_draft(self.draft)

    def portable(self) -> Draft:
        """The decision document, with its logs' numbers inline."""
        return with_runs(without_keys(self.draft), lambda name: RunLog.inline(name) or name)

    def fingerprint(self, document: Document) -> str:
        """Changes whenever the figures could: with the document, or with the catalogue's prices for it."""
        listings = {name: asdict(model.listing)["prices"] for name, model in document.models.items() if model.listing}
        return hashlib.sha256(
            orjson.dumps([without_keys(self.draft), listings], option=orjson.OPT_SORT_KEYS)
        ).hexdigest()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Reload the decision, and hold other writers off until the block ends."""
        with transaction.atomic():
            self.refresh_from_db(from_queryset=type(self).objects.select_for_update())
            yield

    def change(self, label: str, actor: str, edit: Callable[[Draft], T], fields: str = "") -> T:
        """Apply `edit` to the latest draft and save it. Raises DocumentError, and then saves nothing."""
        with self.locked():
            draft = copy.deepcopy(self.draft)
            outcome = edit(draft)
            self.store(label, actor, draft, check_draft(draft), fields)
        return outcome

    def store(self, label: str, actor: str, draft: Draft, document: Document, fields: str = "") -> None:
        """Inside `locked`: save a checked draft, with its guesses updated, as one undoable edit."""
        starter.refresh(draft, document, before=self.draft)
        add_keys(draft)
        self._record_edit(label, actor, draft, fields)

    def _record_edit(self, label: str, actor: str, draft: Draft, fields: str = "") -> None:
        if draft == self.draft:
            return
        last = self.edits.defer("before").first()
        if not (fields and last and (last.fields, last.actor) == (fields, actor)):  # typing on is one edit
            number = last.number + 1 if last else 1
            self.edits.create(number=number, label=label[:200], fields=fields, actor=actor, before=self.draft)
            if number % UNDO_DEPTH == 0:
                self.edits.filter(number__lte=number - UNDO_DEPTH).delete()
        self._replace_draft(draft)

    def start_from(self, measured: dict[Path, Any], actor: str) -> bool:
        """Take a recheck's values, all but its shortened life. False when the document can't be edited as it stands."""

        def edit(draft: Draft) -> None:
            tables = {found.path: found for found in draft_tables(draft)}
            for path, value in measured.items():
                found, key = tables[path[:-1]], str(path[-1])
                if key == "runs":
                    use_log(draft, found, RunLog.keep(value), int(value.turns.max()))
                elif key != "life_months":
                    found.table[key] = max(float(f"{value:.6g}"), 0)
            own = [path[1] for path in measured if path[-1] == "build_hours"][:1]
            settled = {tables[path[:-1]].prefix + str(path[-1]) for path in measured}
            settled |= {
                f"{tables['options', index].prefix}upkeep_per_month" for index in own
            }  # or it would fall with the build
            draft["guesses"] = [path for path in draft.get("guesses", []) if path not in settled]

        try:
            self.change("Starting from the actuals", actor, edit)
        except DocumentError:
            return False
        return True

    def undo(self, actor: str) -> str:
        """Take back the last edit, and say what happened. A colleague's edit is theirs to take back."""
        with self.locked():
            last = self.edits.first()
            if last is None:
                return "There is nothing to undo."
            if last.actor not in (actor, ""):
                return f"The last edit ({last.label}) was made by {last.actor}, so it was not undone."
            self._replace_draft(last.before)
            last.delete()
            return f"Undone: {last.label}."

    def pin(self) -> None:
        with self.locked():
            self.draft_before_what_if = self.draft
            self.save(update_fields=["draft_before_what_if"])

    def unpin(self, actor: str, discard: bool) -> None:
        with self.locked():
            if discard and self.draft_before_what_if is not None:
                self._record_edit("Discarding the what-if", actor, self.draft_before_what_if)
            self.draft_before_what_if = None
            self.save(update_fields=["draft_before_what_if"])

    def _replace_draft(self, draft: Draft) -> None:
        self.draft, self.title = draft, draft.get("title") or UNTITLED
        self.save(update_fields=["draft", "title", "updated_at"])


class Edit(models.Model):
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="edits")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=200)
    fields = models.TextField(blank=True)
    actor = models.CharField(max_length=200, blank=True)
    before = models.JSONField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["decision", "number"], name="one_edit_for_each_number")]

    def __str__(self) -> str:
        return self.label
