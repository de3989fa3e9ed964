"""One input of one table of a draft: what a field on a page stands for."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Option, Path, Start, Task, stated_currency
from advisor.core.report.missing import REQUIRED
from advisor.drafts import additions, likes, side_effects
from advisor.drafts.draft import Draft, DraftTable, draft_tables, parent_of
from advisor.drafts.field_text import from_text, to_text
from advisor.drafts.guesses import is_guess, keeping_guesses

_NEVER_ASSUMED = (*REQUIRED, "builder_rate", "build_hours", "handoff_share")  # a silent 0 here could pick the winner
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
    def taken(self) -> Any:
        """What it takes from another option while it is blank, as a draft stores it. Else None."""
        if self.owner.kind is not Option:
            return None
        return likes.taken_value(self.draft, self.owner.table, self.key, whole_from=100)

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
        if value is None and self.key in _NEVER_ASSUMED and self.is_stated and self.taken is None:
            raise ValueError("is blank. Type 0 if you mean none")
        return value

    def write(self, value: Any) -> None:
        """Change the draft. A blank takes the key out, so that its default applies."""
        table = self.owner.table
        side_effects.before_writing(self.draft, self.owner, self.key, value)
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


def write_inputs(draft: Draft, values: dict[str, Any], confirmed: list[str]) -> None:
    """Write values by their fields' names. Neither they nor the `confirmed` inputs are guesses any longer."""
    inputs = inputs_named(draft, [*confirmed, *values])
    # A confirmed value is written as it stands, so that one taken through `like` becomes the option's own.
    as_shown = {name: inputs[name].owner.table.get(inputs[name].key, inputs[name].taken) for name in confirmed}
    values = {name: value for name, value in as_shown.items() if value is not None} | values
    for name in sorted(values.keys() & inputs.keys(), key=lambda name: _turn_of(inputs[name])):
        for edited in inputs_named(draft, [name]).values():  # found afresh, since a write may move or rename tables
            with keeping_guesses(draft) if edited.key == "name" else nullcontext():
                edited.write(values[name])


def _turn_of(edited: DraftInput) -> tuple[bool, bool, str]:
    """A model or a currency clears its prices or its rate, so it goes before any that was typed along with it."""
    return edited.key not in ("catalogue", "currency"), edited.key in ("reference", "name"), edited.name


def handoff_label(draft: Draft) -> str:
    return "Left unfinished" if is_new(draft) else "Handed to a person"
