"""One input of one table of a draft: what a field on a page stands for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import Path, stated_currency
from advisor.core.document.starting import FIRST_PRICES
from advisor.core.report.missing import REQUIRED
from advisor.drafts.draft import Draft, DraftTable, draft_tables, parent_of
from advisor.drafts.field_text import from_text, to_text

_NEVER_ASSUMED = (*REQUIRED, "builder_rate", "build_hours", "handoff_share")  # a silent 0 here could pick the winner
_PRICES = ("input", "output", "cache_read", "cache_write", "long_context", "batch", "context_window")


@dataclass(frozen=True)
class DraftInput:
    draft: Draft
    place: DraftTable
    key: str

    @cached_property
    def name(self) -> str:
        return f"{self.place.key}-{self.key}"

    @cached_property
    def input(self) -> Input:
        return inputs_of(self.place.kind)[self.key]

    @property
    def path(self) -> Path:
        return (*self.place.path, self.key)

    @property
    def currency(self) -> str:
        return stated_currency(self.draft)

    @property
    def default(self) -> Any:
        field = self.place.kind.model_fields[self.key]
        return None if field.is_required() else field.default

    @property
    def text(self) -> str:
        """A tick box and a list can't be left blank, so they show their default."""
        unset = self.default if self.input.unit in ("flag", "choice", "model") else None
        return to_text(self.input, self.place.table.get(self.key, unset), self.currency)

    @property
    def is_guess(self) -> bool:
        return self.place.prefix + self.key in self.draft.get("guesses", ())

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
        if value is None and self.key in _NEVER_ASSUMED and self.key in self.place.table:
            raise ValueError("is blank. Type 0 if you mean none")
        return value

    def write(self, value: Any) -> None:
        """Change the draft. A blank takes the key out, so that its default applies."""
        table = self.place.table
        if self.place.kind is Model and self.key == "catalogue":
            for price in _PRICES:  # they were another model's
                table.pop(price, None)
            table.update({} if value else FIRST_PRICES)
        if value is None:
            table.pop(self.key, None)
        else:
            table[self.key] = value
        if self.place.path and isinstance(name := self.place.path[-1], str):  # a table that may be left out
            parent = parent_of(self.draft, self.place)
            parent[name] = table
            if name == "long_context" and not table and self.place.kind is not Model:
                del parent[name]


def inputs_named(draft: Draft, names: list[str]) -> dict[str, DraftInput]:
    """The slots that these field names stand for. A name whose table has been removed is left out."""
    tables = {found.key: found for found in draft_tables(draft)}
    parts = {name: name.partition("-") for name in names}
    return {
        name: DraftInput(draft, tables[table], key)
        for name, (table, _, key) in parts.items()
        if table in tables and key in inputs_of(tables[table].kind)
    }
