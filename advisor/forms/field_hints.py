"""What a live field says of its value: where it comes from, and what applies while it is blank."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor import catalogue
from advisor.core.display import number, percent, rounded
from advisor.core.document.counted_share import read_count
from advisor.core.document.counts import Counts
from advisor.core.document.kinds import WORDS_A_PAGE
from advisor.core.document.like import SCALED
from advisor.core.document.measured import error_share
from advisor.core.document.prices import BATCH_SECONDS, LongContext, Model
from advisor.core.document.schema import Option, Task
from advisor.core.document.shapes import Route
from advisor.core.document.shortlist import DECIDING
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.document.typed_numbers import Range
from advisor.core.questions.rule import walk
from advisor.core.report.missing import REQUIRED, VOTING_INPUTS
from advisor.drafts import house, likes
from advisor.drafts.draft import Draft
from advisor.drafts.field_text import to_text
from advisor.drafts.inputs import DraftInput, is_new
from advisor.drafts.kind_guesses import TASK_KEYS, USUAL_KIND, kind_of
from advisor.models.pilots import piloted_options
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
        shown, value = self.draft_input, self.draft_input.default
        if shown.owner.key == "task" and shown.key in (*REQUIRED, "value_per_task"):
            return ""
        if (measured := self._taken_from_a_pilot) is not None:
            return to_text(shown.input, round(measured, 4))
        if shown.taken is not None:
            return to_text(shown.input, shown.taken, shown.currency)
        if shown.key == "handoff_minutes" and is_new(shown.draft):
            return "dropped"
        if shown.key == "reads":
            return _usual_reading(shown)
        if (shown.owner.key, shown.key) in VOTING_INPUTS and "voting" in (walk(shown.draft["answers"]).shapes or ()):
            return ""
        if shown.key in SIZE_KEYS:
            value = _inherited_size(shown, value)
        if shown.owner.kind in (Model, LongContext):
            value = _listed_prices(shown).get(shown.key, value)
        if isinstance(value, Counts):
            value = value.percentile(0.5)
        if value is None:
            return _WHILE_BLANK.get(shown.key, "not set" if shown.input.is_number else "")
        return to_text(shown.input, value, shown.currency)

    def _in_the_pilot(self, option: Draft | None) -> float | None:
        """What a pilot measured of this input for that option."""
        shown = self.draft_input
        if option is None or shown.owner.kind is not Option or shown.key not in ("handoff_share", "error_share"):
            return None
        cases = piloted_options(shown.draft).get(option["name"])
        if cases is None:
            return None
        return float(cases.means["handed"] if shown.key == "handoff_share" else error_share(cases.means))

    @cached_property
    def _taken_from_a_pilot(self) -> float | None:
        shown = self.draft_input
        return None if shown.is_stated else self._in_the_pilot(likes.source_of(shown.draft, shown.owner.table))

    @cached_property
    def origin(self) -> str:
        """Where a value that the team didn't type here comes from, or what is used in its place."""
        shown, table = self.draft_input, self.draft_input.owner.table
        if (measured := self._in_the_pilot(table)) is not None:
            return f"not in use: the pilot measured {percent(measured)}"
        if self._taken_from_a_pilot is not None:
            return f"as {table['like']}, in the pilot"
        if house.is_a_default(shown.draft, shown.owner.path, table, shown.key):
            return "house default"
        stored = table.get(shown.key)
        if shown.input.unit == "share" and isinstance(stored, str) and (count := read_count(stored)) is not None:
            return with_interval(count, [count.low, count.high])
        if shown.input.is_number and shown.input.unit not in ("share", "counts") and isinstance(stored, str):
            return _middle_of(shown.input.check(stored, shown.currency))
        if not shown.is_stated:
            source = likes.source_of(shown.draft, table) if shown.owner.kind is Option else None
            if source is None or (shown.taken is None and shown.key not in DECIDING):
                return ""
            if shown.key not in source and shown.key == "build_hours":
                return "our starting guess"
            ratio = likes.hours_ratio(table, source) if shown.key in SCALED else 1
            return f"as {source['name']}" if ratio == 1 else f"{source['name']} × {number(ratio)}"
        if not shown.is_guess:
            return ""
        if shown.key == "error_share":
            return "as the others" if table[shown.key] else ""
        if shown.key == "cache_read":
            return "a tenth of the input price"
        kind = kind_of(shown.draft)
        if kind and shown.key == "handoff_share" and table[shown.key] == kind.handoff_share and kind.finished_rightly:
            return f"benchmark agents finish {percent(kind.finished_rightly)}"
        is_the_kinds = shown.owner.key in ("task", "start") and shown.key in (*TASK_KEYS, "typical_turns")
        return "for this kind of work" if kind and is_the_kinds else ""

    @property
    def can_be_confirmed(self) -> bool:
        """A build or a hand-off share that is taken from another option is unconfirmed too."""
        shown = self.draft_input
        if self._taken_from_a_pilot is not None or self._in_the_pilot(shown.owner.table) is not None:
            return False
        return shown.is_guess or (shown.key in DECIDING and not shown.is_stated and shown.taken is not None)


def _middle_of(value: Any) -> str:
    """A range's median is not the midpoint that a reader would assume."""
    return f"counts as {number(value)}" if isinstance(value, Range) else ""


def _usual_reading(shown: DraftInput) -> str:
    words = (kind_of(shown.draft) or USUAL_KIND).usual_words
    in_words = shown.owner.table.get("reads_in") == "words"
    return number(rounded(words if in_words else words / WORDS_A_PAGE, 2))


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
            prices = catalogue.listing(model["catalogue"].strip(), bool(model.get("batch"))).billed
    if shown.owner.kind is LongContext:
        return prices.get("long_context", {})
    return prices | ({"first_token_seconds": BATCH_SECONDS} if model.get("batch") else {})
