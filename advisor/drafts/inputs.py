"""One input of one table of a draft: what a field on a page stands for."""

from dataclasses import dataclass
from typing import Any

from advisor.core.cached import cached_property
from advisor.core.display import rounded
from advisor.core.document.board import Row
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.kinds import KINDS, Kind
from advisor.core.document.origins import DEFAULT, RETYPED, STARTING, InputTable, Resolved
from advisor.core.document.prices import Model
from advisor.core.document.schema import FEES, DocumentError, Option, Path, Start, Task, stated_currency
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.stated_numbers import table_at
from advisor.core.document.typed_numbers import Range, each_end
from advisor.core.report.missing import REQUIRED
from advisor.core.resolving.like import SCALED
from advisor.drafts import additions, board, lenders, marks, page_state, pipelines, quotes, shortlist, side_effects
from advisor.drafts.draft import Draft, DraftTable, attach, draft_tables, require_table
from advisor.drafts.field_text import as_stored, from_text, to_text
from advisor.drafts.resolved import resolved

_NEVER_ASSUMED = (
    *REQUIRED,
    "builder_rate",
    "build_hours",
    "handoff_share",
    "minutes",
)  # a silent 0 here could pick the winner
_MEASURED = ("handoff_share", "error_share", "catch_share", "false_flag_share")  # by a pilot
_BLANK_MEANS_NONE = ("max_turns", "max_workers", "cache_hit")  # any other blank goes back to our guess
# Questions that only the pages ask. A document answers each with other keys.
WHO, EARNS, CHARGES_FOR, READS_ALL = "who", "earns", "charges", "reads_all"
PICKER = "picker"
_WORTH_KEYS = {"each_result": "value_per_task", "subscription": "revenue_per_month"}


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
    def is_a_starting_value(self) -> bool:
        """A pilot measured it on an earlier design. It is shown as a guess, in place of what was typed before."""
        return self.resolved is not None and self.resolved.origin(self.key) is STARTING

    @property
    def own(self) -> Resolved:
        if self.is_a_starting_value:
            return Resolved(getattr(self.resolved, self.key), STARTING)
        return self.resolved.own(self.key) if self.resolved else Resolved(self.default, DEFAULT)

    @property
    def value(self) -> Any:
        """What its field holds, as a draft stores it: what the draft states, or else our guess. None for a blank."""
        if self.key in self.owner.table and not (self.key in _MEASURED and self.is_a_starting_value):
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
        elif self.key == "build_months":
            value = rounded(value, 2)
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
        was_retyped = marks.origin_of(table, self.key) == RETYPED
        mark = RETYPED.mark if was_retyped or (self.key in _MEASURED and self.is_a_starting_value) else ""
        side_effects.before_writing(self.draft, self.owner, self.key, value)
        if value is not None:
            marks.state(table, self.key, value, mark)
        elif means_none:
            marks.keep_at_its_default(table, self.key)
        else:
            marks.leave_to_us(table, self.key)
        attach(self.draft, self.owner)


class WhoDoesIt(DraftInput):
    """One question on the page, which a document answers in two places: `task.today`, and an option's `running`."""

    input = Input("Who does it today", "choice", choices=("people", "system", "vendor", "nobody"))

    @property
    def default(self) -> str:
        if running := additions.running_option(self.draft):
            return "vendor" if lenders.is_quote(running) else "system"
        return "nobody" if is_new(self.draft) else "people"

    def write(self, value: Any) -> None:
        task = self.draft.setdefault("task", {})
        if value != self.default:
            additions.stop_running(self.draft)
        if value in ("system", "vendor"):
            additions.add_running(self.draft, is_a_vendor=value == "vendor")
        if value == "nobody":
            task["today"] = "nothing"
        else:
            task.pop("today", None)


class HowItEarns(DraftInput):
    """A document may state only one worth, so the other is remembered until the team comes back to it."""

    input = Input("How it earns", "choice", choices=tuple(_WORTH_KEYS))

    @property
    def default(self) -> str:
        stated = (way for way, key in _WORTH_KEYS.items() if key in self.owner.table)
        return next(stated, page_state.recall(self.draft, EARNS, "each_result"))

    def write(self, value: Any) -> None:
        if value in (None, self.default):
            return
        task, old, new = self.draft.setdefault("task", {}), _WORTH_KEYS[self.default], _WORTH_KEYS[value]
        page_state.remember(self.draft, old, {"value": task[old]} if old in task else None)
        marks.leave_to_us(task, old)
        if kept := page_state.recall(self.draft, new):
            marks.state(task, new, kept["value"])
        page_state.remember(self.draft, EARNS, value)


class HowItCharges(DraftInput):
    input = Input("How it charges", "choice", choices=(quotes.NO_FEES, *quotes.WAYS))

    @property
    def default(self) -> str:
        return quotes.way_of(self.owner.table)

    def read(self, text: str) -> Any:
        way = super().read(text) or self.default
        if way == quotes.NO_FEES and not self.owner.table.get("steps"):
            raise ValueError("must name a fee, since a quote has no steps to price")
        return way

    def write(self, value: Any) -> None:
        shortlist.shortlist_as_edited(self.draft, self.owner.table)
        quotes.change_way(self.owner.table, self.input.check(value))


class Fee(DraftInput):
    """One that a quote still awaits is shown as a blank."""

    @property
    def is_awaited(self) -> bool:
        return quotes.is_awaited(self.owner.table, self.key)

    @property
    def value(self) -> Any:
        return None if self.is_awaited else super().value

    @property
    def is_guess(self) -> bool:
        return super().is_guess and not self.is_awaited

    def write(self, value: Any) -> None:
        side_effects.before_writing(self.draft, self.owner, self.key, value)
        quotes.write_fee(self.owner.table, self.key, value)


class ReadsAll(DraftInput):
    """The option only assists: every result is reviewed, and nothing is handed off."""

    input = Input("A person reads them all, only faster", "flag")
    _SHARES = (("review_share", 1), ("handoff_share", 0))

    @property
    def default(self) -> bool:
        return all(DraftInput(self.draft, self.owner, key).own.value == share for key, share in self._SHARES)

    def write(self, value: Any) -> None:
        option = self.owner.table
        if value == self.default:
            return
        shortlist.shortlist(self.draft, option)
        if value:
            marks.shelve(option, READS_ALL, dict(self._SHARES))
            for key, share in self._SHARES:
                marks.state(option, key, share)
            return
        for key, _ in self._SHARES:
            marks.leave_to_us(option, key)
        marks.unshelve(option, READS_ALL)
        if self.default:  # it would take both shares from another option again
            marks.state(option, "review_share", 0)


class RowName(DraftInput):
    def write(self, value: Any) -> None:
        board.rename_row(self.draft, self.owner.table, value)


class RowNeeds(DraftInput):
    def write(self, value: Any) -> None:
        board.say_what_it_needs(self.draft, self.owner.table, self.input.check(value) if value else None)


class Picker(DraftInput):
    """The shape of a pipeline's step."""

    input = Input("Picker", "choice", choices=tuple(STEP_CLASSES))

    @property
    def default(self) -> str:
        return str(self.owner.table["shape"])

    def write(self, value: Any) -> None:
        if value and "does" in self.owner.table:
            shortlist.shortlist(self.draft, self.draft["options"][self.owner.path[1]])
            pipelines.change_picker(self.draft, self.owner.table, self.input.check(value))


_SPECIAL: dict[tuple[type, str], type[DraftInput]] = {
    (Start, WHO): WhoDoesIt,
    (Task, EARNS): HowItEarns,
    (Option, CHARGES_FOR): HowItCharges,
    (Option, READS_ALL): ReadsAll,
    (Row, "name"): RowName,
    (Row, "needs"): RowNeeds,
    **{(kind, PICKER): Picker for kind in STEP_CLASSES.values()},
    **{(Option, key): Fee for key in FEES},
}


def worth_key(draft: Draft) -> str:
    """The input that says what a new product earns."""
    return _WORTH_KEYS[HowItEarns(draft, require_table(draft, "task"), EARNS).default]


def is_new(draft: Draft) -> bool:
    """Whether nobody does the task today."""
    return str(draft.get("task", {}).get("today")).strip().lower() == "nothing"


def kind_of(draft: Draft) -> Kind | None:
    return KINDS.get(str(draft.get("start", {}).get("kind", "")).strip().lower())


def draft_input(draft: Draft, owner: DraftTable, key: str) -> DraftInput:
    return _SPECIAL.get((owner.kind, key), DraftInput)(draft, owner, key)


def inputs_named(draft: Draft, names: list[str]) -> dict[str, DraftInput]:
    """The inputs that these field names stand for. A name whose table has been removed is left out."""
    tables = {found.key: found for found in draft_tables(draft)}
    parts = {name: name.partition("-") for name in names}
    return {
        name: draft_input(draft, tables[table], key)
        for name, (table, _, key) in parts.items()
        if table in tables and (key in inputs_of(tables[table].kind) or (tables[table].kind, key) in _SPECIAL)
    }


def write_inputs(draft: Draft, values: dict[str, Any]) -> None:
    """Write values by their fields' names."""
    inputs = inputs_named(draft, list(values))
    for name in sorted(inputs, key=lambda name: _turn_of(inputs[name])):
        for edited in inputs_named(draft, [name]).values():  # found afresh, since a write may move or rename tables
            edited.write(values[name])


def _turn_of(edited: DraftInput) -> tuple[bool, bool, str]:
    """A model or a currency clears its prices or its rate, so it goes before any that was typed along with it.

    A way of charging or earning goes after, to put aside what was typed for the old way.
    """
    goes_last = edited.key in ("reference", "name", CHARGES_FOR, EARNS, READS_ALL, PICKER)
    return edited.key not in ("catalogue", "currency"), goes_last, edited.name


def handoff_label(draft: Draft) -> str:
    return "Left unfinished" if is_new(draft) else "Handed to a person"
