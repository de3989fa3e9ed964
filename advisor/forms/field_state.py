"""What a live field shows besides its label: its text, its unit, its error, and what applies while it is blank."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor import catalogue
from advisor.core.display import symbol
from advisor.core.document.counts import Counts
from advisor.core.document.prices import BATCH_SECONDS, LongContext, Model
from advisor.core.document.schema import Task
from advisor.core.document.shapes import Route
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.questions.rule import walk
from advisor.core.report.missing import REQUIRED, VOTING_INPUTS
from advisor.drafts.field_text import to_text
from advisor.drafts.inputs import DraftInput
from advisor.services.live_edits import Edits

_AFTER = {"share": "%", "minutes": "min", "hours": "h", "months": "months", "seconds": "s", "price": "/M"}


@dataclass(frozen=True)
class FieldState:
    """A live edit sends back only the states that changed."""

    draft_input: DraftInput
    edits: Edits

    @cached_property
    def was(self) -> str:
        name = self.draft_input.name
        if name in self.edits.held:
            return self.edits.was[name]
        typed = self.edits.typed.get(name)
        return typed if typed is not None and self.draft_input.holds(typed) else self.draft_input.text

    @property
    def value(self) -> str:
        return self.posted if self.draft_input.name in self.edits.held else self.was

    @property
    def posted(self) -> str:
        return self.edits.typed.get(self.draft_input.name, "")

    @property
    def error(self) -> str:
        return self.edits.errors.get(self.draft_input.name, "")

    @property
    def in_conflict(self) -> bool:
        return self.draft_input.name in self.edits.conflicts

    @property
    def before(self) -> str:
        unit = self.draft_input.input.unit
        if unit == "price":
            return "$"  # whatever the decision's currency
        return symbol(self.draft_input.currency) if unit in ("money", "run_money") else ""

    @property
    def after(self) -> str:
        return _AFTER.get(self.draft_input.input.unit, "")

    @property
    def is_wide(self) -> bool:
        described = self.draft_input.input
        is_name = self.draft_input.key in ("title", "catalogue") or (
            self.draft_input.key == "name" and described.positive
        )
        return is_name or described.unit == "counts" or described.many

    @property
    def is_text_size(self) -> bool:
        return self.draft_input.key in SIZE_KEYS and self.draft_input.key != "reasoning_tokens"

    @cached_property
    def placeholder(self) -> str:
        """What applies while the field is blank."""
        shown, value = self.draft_input, self.draft_input.default
        if shown.owner.key == "task" and shown.key in REQUIRED:
            return ""
        if (shown.owner.key, shown.key) in VOTING_INPUTS and "voting" in (walk(shown.draft["answers"]).shapes or ()):
            return ""
        if shown.key in SIZE_KEYS:
            value = _inherited_size(shown, value)
        if shown.owner.kind in (Model, LongContext):
            value = _listed_prices(shown).get(shown.key, value)
        if isinstance(value, Counts):
            value = value.percentile(0.5)
        if value is None:
            return "not set" if shown.input.is_number else ""
        return to_text(shown.input, value, shown.currency)

    @property
    def digest(self) -> str:
        """The page posts it back, so that the server knows what the page is showing."""
        theirs = self.in_conflict and self.draft_input.text
        parts = (self.was, self.error, theirs, self.draft_input.is_guess, self.placeholder, self.before)
        return f"{zlib.crc32(repr(parts).encode()):x}"


def _inherited_size(shown: DraftInput, default: Any) -> Any:
    """A route takes a size from its step, and a step from the task."""
    path, draft = shown.owner.path, shown.draft
    if shown.owner.kind is Task:
        return default
    size = draft.get("task", {}).get(shown.key, default)
    if shown.owner.kind is Route:
        return draft["options"][path[1]]["steps"][path[3]].get(shown.key, size)
    return size


def _listed_prices(shown: DraftInput) -> dict[str, Any]:
    model = shown.draft["models"][shown.owner.path[1]]
    prices: dict[str, Any] = {}
    if model.get("catalogue"):
        with suppress(ValueError):
            prices = catalogue.listing(model["catalogue"].strip(), bool(model.get("batch"))).prices
    if shown.owner.kind is LongContext:
        return prices.get("long_context", {})
    return prices | ({"first_token_seconds": BATCH_SECONDS} if model.get("batch") else {})
