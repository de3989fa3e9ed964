"""What a live field shows besides its label: its text, its unit and its error."""

import zlib
from dataclasses import dataclass
from functools import cached_property

from django.utils.text import Truncator

from advisor.core.display import symbol
from advisor.core.document.steps import SIZE_KEYS
from advisor.drafts.inputs import WHO, DraftInput
from advisor.forms.field_hints import FieldHints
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
    def is_unreadable(self) -> bool:
        return self.draft_input.name in self.edits.unreadable

    @property
    def word_if_left(self) -> str:
        """What to say when a refused value is given up."""
        typed = f"“{Truncator(self.posted).chars(40)}”" if self.posted.strip() else "A blank"
        return f"{typed} was not saved. {self.error} It is back at {self.was or 'its default'}."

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
        is_name = self.draft_input.key in (
            "title",
            "catalogue",
            "kind",
            WHO,
            "like",
            "value_per_task",
            "failures",
            "note",
        ) or (self.draft_input.key == "name" and described.positive)
        return is_name or described.unit == "counts" or described.many

    @property
    def is_text_size(self) -> bool:
        return self.draft_input.key in SIZE_KEYS and self.draft_input.key != "reasoning_tokens"

    @cached_property
    def hints(self) -> FieldHints:
        return FieldHints(self.draft_input)

    @property
    def awaits_a_currency(self) -> bool:
        """The rate is asked for afresh with a new currency. The one that the field shows may be the answer."""
        return (
            self.draft_input.key == "dollar_rate" and self.draft_input.is_stated and "task-currency" in self.edits.held
        )

    @property
    def digest(self) -> str:
        """The page posts it back, so that the server knows what the page is showing."""
        theirs = self.in_conflict and self.draft_input.text
        refusal = self.error and self.word_if_left
        parts = (
            self.was,
            refusal,
            theirs,
            self.draft_input.is_guess,
            self.hints.placeholder,
            self.before,
            self.hints.origin,
        )
        return f"{zlib.crc32(repr(parts).encode()):x}"
