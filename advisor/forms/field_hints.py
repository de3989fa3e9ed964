"""What a live field says of its value: where it comes from, and what applies while it is blank."""

from dataclasses import dataclass
from typing import Any

from advisor.core.cached import cached_property
from advisor.core.display import number, rounded, show
from advisor.core.document.board import Row
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.counts import Counts
from advisor.core.document.kinds import USUAL_KIND, WORDS_A_PAGE
from advisor.core.document.prices import Model
from advisor.core.document.schema import Task
from advisor.core.document.shapes import Route
from advisor.core.document.shortlist import DECIDING
from advisor.core.document.stated_numbers import table_at
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.document.typed_numbers import Range
from advisor.core.report.missing import REQUIRED, VOTING_INPUTS
from advisor.drafts.draft import walk_of
from advisor.drafts.field_text import as_stored, to_text
from advisor.drafts.inputs import DraftInput, Fee, is_new, kind_of
from advisor.drafts.resolved import resolved
from advisor.records.evidence import with_interval

_WHILE_BLANK = {
    "handoff_minutes": "as by hand",
    "cache_read": "as input",
    "cache_write": "as input",
    "cache_write_1h": "as a write",
    "cache_hit": "off",
    "run_cost": "from its steps",
    "flags_needed": "over half",
    "ceiling_accepted_by": "a name",
}


@dataclass(frozen=True)
class FieldHints:
    draft_input: DraftInput

    @cached_property
    def placeholder(self) -> str:
        """What applies while the field is blank."""
        shown = self.draft_input
        if shown.owner.key == "task" and shown.key in (*REQUIRED, "value_per_task", "revenue_per_month"):
            return ""
        if isinstance(shown, Fee) and shown.is_awaited:
            return "no fee yet"
        if shown.key in ("seats", "minutes"):
            return ""
        if shown.key == "handoff_minutes" and (row := _row_done_by(shown)):
            return number(row.minutes)
        if shown.key == "build_months" and not shown.own.origin.is_stored:
            return number(rounded(shown.own.value, 2))
        if shown.taken is not None:
            return to_text(shown.input, shown.taken, shown.currency)
        if shown.key == "handoff_minutes" and is_new(shown.draft):
            return "dropped"
        if shown.key == "reads":
            return _usual_reading(shown)
        if (shown.owner.key, shown.key) in VOTING_INPUTS and "voting" in (walk_of(shown.draft).shapes or ()):
            return ""
        value = shown.default if shown.own.origin.is_stored else shown.own.value
        inherits = shown.owner.kind is not Task and not (shown.owner.kind is Model and value is not None)
        if shown.key in SIZE_KEYS and inherits and shown.resolved and not shown.is_guess:
            value = _inherited_size(shown)
        if value is None:
            return _WHILE_BLANK.get(shown.key, "not set" if shown.input.is_number else "")
        return to_text(shown.input, as_stored(value) if isinstance(value, float | Counts) else value, shown.currency)

    @cached_property
    def origin(self) -> str:
        """Where a value that the team didn't type here comes from, or what is used in its place."""
        shown = self.draft_input
        if shown.resolved is None:
            return ""
        value, origin = shown.own
        if shown.key in shown.resolved.displaced and not shown.is_a_starting_value:
            in_use, why = getattr(shown.resolved, shown.key), shown.resolved.origin(shown.key)
            if why.kind == "pilot":
                return f"not in use: the pilot measured {show(in_use, shown.input.unit, shown.currency)}"
            if why.kind == "measured":
                return f"not in use: the log measured {show(in_use, shown.input.unit)}"
            return f"{why.words}: {show(in_use, shown.input.unit)}"
        if origin.words or not origin.is_stored:
            return origin.words
        if isinstance(value, CountedShare):
            return with_interval(value, [value.low, value.high])
        # A range's median is not the midpoint that a reader would assume.
        return f"counts as {number(value)}" if isinstance(value, Range) and not value.is_share else ""

    @property
    def can_be_confirmed(self) -> bool:
        """A build or a hand-off share that is taken from another option is unconfirmed too."""
        shown = self.draft_input
        if shown.resolved is None:
            return False
        if shown.key in shown.resolved.displaced:  # the hours that join a pipeline's steps are still in use
            return shown.is_a_starting_value or (shown.is_guess and shown.resolved.origin(shown.key).kind == "taken")
        return (
            shown.is_guess
            or shown.own.origin.kind == "carried"
            or (shown.key in DECIDING and shown.own.origin.kind == "taken")
        )


def _row_done_by(shown: DraftInput) -> Row | None:
    return resolved(shown.draft).row_named(shown.owner.table.get("does")) if shown.resolved else None


def _usual_reading(shown: DraftInput) -> str:
    words = (kind_of(shown.draft) or USUAL_KIND).usual_words
    in_words = shown.owner.table.get("reads_in") == "words"
    return number(rounded(words if in_words else words / WORDS_A_PAGE, 2))


def _inherited_size(shown: DraftInput) -> Any:
    """A route takes a size from its step, and a step or a model from the task."""
    document = resolved(shown.draft)
    sizes = (
        document.task.under(table_at(document, shown.owner.path[:4])) if shown.owner.kind is Route else document.task
    )
    return getattr(sizes, shown.key)
