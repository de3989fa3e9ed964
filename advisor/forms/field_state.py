"""What a field that is saved as it is typed shows besides its label: its text, its unit, and any error or conflict."""

import zlib

from django.utils.text import Truncator

from advisor.core.cached import cached_property
from advisor.core.display import symbol
from advisor.core.document.kinds import KINDS
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.questions.wording import NEEDS_WORDS, SHAPE_WORDS
from advisor.drafts.inputs import CHARGES_FOR, EARNS, PICKER, WHO, DraftInput
from advisor.forms.conflicts import Conflict
from advisor.forms.field_hints import FieldHints
from advisor.services.live_edits import Edits

_AFTER = {
    "share": "%",
    "growth": "%",
    "minutes": "min",
    "hours": "h",
    "months": "months",
    "seconds": "s",
    "price": "/M",
}
CHOICE_WORDS = {
    "people": "People, by hand",
    "system": "A system that we run",
    "vendor": "A vendor that we pay",
    "nobody": "Nobody: it is new",
    "each_result": "For each good result",
    "subscription": "By subscription",
    "no_fees": "No fees",
    "resolution": "Per resolution",
    "conversation": "Per conversation",
    "seat": "Per seat",
    "flat": "A flat fee",
    "by_hand": "People do it by hand",
    "nothing": "Nobody does it",
    "wrong": "Not noticed: it goes out wrong",
    "handed": "Noticed, and handed off",
}


class FieldState:
    """The answer to a save holds only the states that have changed."""

    def __init__(self, name: str, stored: str, edits: Edits) -> None:
        self.name, self.stored, self.edits = name, stored, edits

    def means_what_is_stored(self, text: str) -> bool:
        return text.strip() == self.stored

    def in_words(self, text: str) -> str:
        return text

    @cached_property
    def was(self) -> str:
        """For its twin. What was saved keeps its author's spelling."""
        if self.name in self.edits.held:
            return self.edits.was.get(self.name, self.stored)
        typed = self.edits.typed.get(self.name)
        return typed if typed is not None and self.means_what_is_stored(typed) else self.stored

    @property
    def value(self) -> str:
        return self.edits.typed[self.name] if self.name in self.edits.held else self.was

    @property
    def error(self) -> str:
        return self.edits.errors.get(self.name, "")

    @property
    def is_unreadable(self) -> bool:
        return self.name in self.edits.unreadable

    @property
    def conflict(self) -> Conflict | None:
        if self.name not in self.edits.conflicts:
            return None
        return Conflict(self.name, self.stored, self.in_words(self.stored), can_keep_both=self.name == "note")

    @property
    def word_if_left(self) -> str:
        """What to say when a value that is held back is given up."""
        if self.name not in self.edits.held:
            return ""
        typed = f"“{Truncator(self.in_words(self.value)).chars(40)}”" if self.value.strip() else "A blank"
        stored = Truncator(self.in_words(self.stored)).chars(40)
        if self.conflict:
            return f"{typed} was not saved, because someone else had changed that to {stored or 'a blank'}."
        cause = "The what-if had ended." if self.edits.ended_what_if else self.error or "It needed another field."
        return f"{typed} was not saved. {cause} It is back at {stored or 'its default'}."

    @property
    def attributes(self) -> dict[str, str]:
        """Of its widget. A browser that refilled it on Back would seem to have typed in it."""
        invalid = {"aria-invalid": "true"} if self.error or self.conflict else {}
        return {"autocomplete": "off", "aria-describedby": f"about-{self.name}"} | invalid

    @property
    def digest(self) -> str:
        """The page posts it back, so that the server knows what the page is showing."""
        return f"{zlib.crc32(repr(self.all_that_is_shown()).encode()):x}"

    def all_that_is_shown(self) -> list[object]:
        return [self.was, self.error, self.conflict, self.word_if_left]


class InputState(FieldState):
    """Of a field that stands for one of a draft's inputs."""

    def __init__(self, draft_input: DraftInput, edits: Edits) -> None:
        super().__init__(draft_input.name, draft_input.text, edits)
        self.draft_input = draft_input

    def means_what_is_stored(self, text: str) -> bool:
        return self.draft_input.holds(text)

    def in_words(self, text: str) -> str:
        if self.draft_input.input.unit == "flag":
            return "ticked" if text else "not ticked"
        if self.draft_input.key == "kind" and text in KINDS:
            return KINDS[text].name
        if self.draft_input.key == "needs" and text in NEEDS_WORDS:
            return NEEDS_WORDS[text].name
        if self.draft_input.key == PICKER and text in SHAPE_WORDS:
            return SHAPE_WORDS[text].name
        return CHOICE_WORDS.get(text, text) if self.draft_input.input.choices else text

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
            EARNS,
            CHARGES_FOR,
            "like",
            "value_per_task",
            "revenue_per_month",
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

    def all_that_is_shown(self) -> list[object]:
        hints = [self.draft_input.is_guess, self.hints.placeholder, self.before, self.hints.origin]
        return super().all_that_is_shown() + hints
