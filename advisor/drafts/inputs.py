"""One input of one table of a draft: what a field on a page stands for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Path, Start, Task, stated_currency
from advisor.core.document.starting import FIRST_PRICES
from advisor.core.report.missing import REQUIRED
from advisor.drafts.draft import Draft, DraftTable, draft_tables, parent_of
from advisor.drafts.field_text import from_text, to_text
from advisor.drafts.guesses import is_guess, keeping_guesses
from advisor.released.aliases import alias

_NEVER_ASSUMED = (*REQUIRED, "builder_rate", "build_hours", "handoff_share")  # a silent 0 here could pick the winner
_PRICES = ("input", "output", "cache_read", "cache_write", "long_context", "batch", "context_window")


@dataclass(frozen=True)
class DraftInput:
    draft: Draft
    owner: DraftTable
    key: str

    place = alias("owner")

    @cached_property
    def name(self) -> str:
        return f"{self.owner.key}-{self.key}"

    @cached_property
    def input(self) -> Input:
        return inputs_of(self.owner.kind)[self.key]

    @property
    def path(self) -> Path:
        return (*self.owner.path, self.key)

    @property
    def currency(self) -> str:
        return stated_currency(self.draft)

    @property
    def default(self) -> Any:
        field = self.owner.kind.model_fields[self.key]
        return None if field.is_required() else field.default

    @property
    def text(self) -> str:
        """A tick box and a list can't be left blank, so they show their default."""
        unset = self.default if self.input.unit in ("flag", "choice", "model") else None
        return to_text(self.input, self.owner.table.get(self.key, unset), self.currency)

    @property
    def is_stated(self) -> bool:
        return self.key in self.owner.table

    @property
    def is_guess(self) -> bool:
        return is_guess(self.draft, self.owner.path_of(self.key))

    @property
    def picks_a_model(self) -> bool:
        return self.owner.kind is Model and self.key == "catalogue"

    def holds(self, text: str) -> bool:
        """Whether the text means the stored value, however it is spelled."""
        try:
            return text == self.text or to_text(self.input, self.read(text), self.currency) == self.text
        except ValueError:
            return False

    def read(self, text: str) -> Any:
        value = from_text(self.input, text, self.currency)
        if value is None and self.key == "name" and self.input.positive:
            raise ValueError("can't be empty")
        if value is None and self.key in _NEVER_ASSUMED and self.is_stated:
            raise ValueError("is blank. Type 0 if you mean none")
        return value

    def write(self, value: Any) -> None:
        """Change the draft. A blank takes the key out, so that its default applies."""
        table = self.owner.table
        if self.picks_a_model:
            for price in _PRICES:  # they were another model's
                table.pop(price, None)
            if not value:
                table.update(FIRST_PRICES)
        if value is None:
            table.pop(self.key, None)
        else:
            table[self.key] = value
        if self.owner.kind in (Task, Start, LongContext):
            self._attach_table()

    def _attach_table(self) -> None:
        """Such a table may be left out of a draft. An empty long-context tier must be."""
        parent, name = parent_of(self.draft, self.owner), self.owner.path[-1]
        parent[name] = self.owner.table
        if self.owner.kind is LongContext and not self.owner.table:
            del parent[name]


def inputs_named(draft: Draft, names: list[str]) -> dict[str, DraftInput]:
    """The inputs that these field names stand for. A name whose table has been removed is left out."""
    tables = {found.key: found for found in draft_tables(draft)}
    parts = {name: name.partition("-") for name in names}
    return {
        name: DraftInput(draft, tables[table], key)
        for name, (table, _, key) in parts.items()
        if table in tables and key in inputs_of(tables[table].kind)
    }


def write_inputs(draft: Draft, values: dict[str, Any], confirmed: list[str]) -> None:
    """Write values by their fields' names. Neither they nor the `confirmed` inputs are guesses any longer."""
    inputs = inputs_named(draft, [*values, *confirmed]).values()
    with keeping_guesses(draft) as guessed:
        # Picking a model clears its prices, so it goes before any price that was typed along with it.
        for edited in sorted(inputs, key=lambda edited: not edited.picks_a_model):
            if edited.name in values:
                edited.write(values[edited.name])
            guessed.discard((edited.owner.key, edited.key))
            if edited.picks_a_model:
                guessed.update((edited.owner.key, price) for price in FIRST_PRICES)
