"""One input of one table of a draft: what a field on a page stands for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.kinds import KINDS, Kind
from advisor.core.document.origins import DEFAULT, InputTable, Resolved
from advisor.core.document.prices import Model
from advisor.core.document.schema import DocumentError, Path, stated_currency
from advisor.core.document.stated_numbers import table_at
from advisor.core.document.typed_numbers import Range, each_end
from advisor.core.report.missing import REQUIRED
from advisor.core.resolving.like import SCALED
from advisor.drafts import additions, marks, side_effects
from advisor.drafts.draft import Draft, DraftTable, attach, draft_tables
from advisor.drafts.field_text import as_stored, from_text, to_text
from advisor.drafts.resolved import resolved

_NEVER_ASSUMED = (*REQUIRED, "builder_rate", "build_hours", "handoff_share")  # a silent 0 here could pick the winner
_BLANK_MEANS_NONE = ("max_turns", "max_workers", "cache_hit")  # any other blank goes back to our guess
WHO = "who"


@dataclass(frozen=True)
class DraftInput:
    draft: Draft
    owner: DraftTable
    key: str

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

    @cached_property
    def resolved(self) -> InputTable | None:
        """Its table, as the core resolves it. None for one that has no such inputs, or while the draft is invalid."""
        try:
            table = table_at(resolved(self.draft), self.owner.path)
        except DocumentError:
            return None
        return table if isinstance(table, InputTable) and self.key in inputs_of(self.owner.kind) else None

    @property
    def own(self) -> Resolved:
        return self.resolved.own(self.key) if self.resolved else Resolved(self.default, DEFAULT)

    @property
    def value(self) -> Any:
        """What its field holds, as a draft stores it: what the draft states, or else our guess. None for a blank."""
        if self.key in self.owner.table:
            return self.owner.table[self.key]
        return as_stored(self.own.value) if self.is_guess else None

    @property
    def text(self) -> str:
        """A tick box and a list can't be left blank, so they show their default."""
        unset = self.default if self.input.unit in ("flag", "choice", "model") else None
        return to_text(self.input, unset if self.value is None else self.value, self.currency)

    @property
    def is_stated(self) -> bool:
        return self.value is not None

    @property
    def is_guess(self) -> bool:
        return self.own.origin.kind == "guess"

    @property
    def taken(self) -> Any:
        """What it takes from elsewhere while it is blank, as a draft stores it, and rounded to be read. Else None."""
        value, origin = self.own
        if origin.kind != "taken" or origin.is_stored:
            return None
        if self.key in SCALED:
            value = each_end(value, lambda end: round(end, 0 if end >= 100 else 2))
        elif not isinstance(value, Range):
            value = round(value, 6)
        return as_stored(value)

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
        can_be_lent = "like" in self.owner.table
        if value is None and self.key in _NEVER_ASSUMED and self.key in self.owner.table and not can_be_lent:
            raise ValueError("is blank. Type 0 if you mean none")
        return value

    def write(self, value: Any) -> None:
        """Change the draft. A value counts as typed, even one that equals our guess."""
        table = self.owner.table
        means_none = self.key in _BLANK_MEANS_NONE or (self.key == "run_cost" and self.key not in table)
        side_effects.before_writing(self.draft, self.owner, self.key, value)
        if value is not None:
            marks.state(table, self.key, value)
        elif means_none:
            marks.keep_at_its_default(table, self.key)
        else:
            marks.leave_to_us(table, self.key)
        attach(self.draft, self.owner)


class WhoDoesIt(DraftInput):
    """One question on the page, which a document answers in two places: `task.today`, and an option's `running`."""

    input = Input("Who does it today", "choice", choices=("people", "system", "nobody"))

    @property
    def default(self) -> str:
        if additions.running_option(self.draft):
            return "system"
        return "nobody" if is_new(self.draft) else "people"

    def write(self, value: Any) -> None:
        task = self.draft.setdefault("task", {})
        if value == "system":
            additions.add_running(self.draft)
        else:
            additions.stop_running(self.draft)
        if value == "nobody":
            task["today"] = "nothing"
        else:
            task.pop("today", None)


def is_new(draft: Draft) -> bool:
    """Whether nobody does the task today."""
    return str(draft.get("task", {}).get("today")).strip().lower() == "nothing"


def kind_of(draft: Draft) -> Kind | None:
    return KINDS.get(str(draft.get("start", {}).get("kind", "")).strip().lower())


def draft_input(draft: Draft, owner: DraftTable, key: str) -> DraftInput:
    return WhoDoesIt(draft, owner, key) if key == WHO else DraftInput(draft, owner, key)


def inputs_named(draft: Draft, names: list[str]) -> dict[str, DraftInput]:
    """The inputs that these field names stand for. A name whose table has been removed is left out."""
    tables = {found.key: found for found in draft_tables(draft)}
    parts = {name: name.partition("-") for name in names}
    return {
        name: draft_input(draft, tables[table], key)
        for name, (table, _, key) in parts.items()
        if table in tables and (key in inputs_of(tables[table].kind) or (table, key) == ("start", WHO))
    }


def write_inputs(draft: Draft, values: dict[str, Any]) -> None:
    """Write values by their fields' names."""
    inputs = inputs_named(draft, list(values))
    for name in sorted(inputs, key=lambda name: _turn_of(inputs[name])):
        for edited in inputs_named(draft, [name]).values():  # found afresh, since a write may move or rename tables
            edited.write(values[name])


def _turn_of(edited: DraftInput) -> tuple[bool, bool, str]:
    """A model or a currency clears its prices or its rate, so it goes before any that was typed along with it."""
    return edited.key not in ("catalogue", "currency"), edited.key in ("reference", "name"), edited.name


def handoff_label(draft: Draft) -> str:
    return "Left unfinished" if is_new(draft) else "Handed to a person"
