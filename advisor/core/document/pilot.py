"""A decision's `[pilot]` table, which is a list of batches, and what those measured of each option."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from advisor.core.document.inputs import Input, Misfit
from advisor.core.document.mapped_files import WrittenMapping, sources_for
from advisor.core.document.origins import InputTable
from advisor.core.document.pilot_cases import NEEDS_A_PASS_MARK, NO_CASES, OptionCases, PilotCases
from advisor.core.document.pilot_rows import MAX_ROWS, PilotRows, label_of_a_part
from advisor.core.figure import Figure, Num, derived

MAX_BATCHES = 40
_LABELS = {
    "right": ("Right in the pilot", "share"),
    "wrong": ("Wrong in the pilot", "share"),
    "handed": ("Handed off in the pilot", "share"),
    "cost": ("Stated cost of a run in the pilot, in dollars", "price"),
    "input_tokens": ("Input of a run in the pilot", "tokens"),
    "output_tokens": ("Output of a run in the pilot", "tokens"),
    "cached_tokens": ("Cached input of a run in the pilot", "tokens"),
    "seconds": ("Wait of a run in the pilot", "seconds"),
    "turns": ("Turns of a run in the pilot", "number"),
}
_TEXT = Input("Text", "text")
Design = dict[str, str | float | bool]  # see design.py


def _design(given: Any) -> Design:
    if not isinstance(given, dict) or not isinstance(given.get("steps"), str):
        raise ValueError("must be a design as a download has it: a table whose `steps` lists the shapes")
    for key, value in given.items():
        if isinstance(value, str):
            Input(key, "prose").check(value)
        elif not isinstance(value, int | float) or not abs(value) < 1e15 or math.isnan(value):
            raise Misfit("must be text, a number, true or false. Put a key that has dots in quotes", key)
    return given


@dataclass(frozen=True)
class Measured:
    """What a pilot says of one option."""

    cases: OptionCases
    means: dict[str, Num]  # those of its cases, or their draws, or their Figures
    designs: tuple[Design, ...] = ()  # that its batches stated
    size: Num = None  # the pilot, as an input in a working
    check_weights: Any = None  # in draws, for `OptionCases.flagged_share`

    def traced(self) -> Self:
        """With Figures, each of which says that it rests on a pilot, and of how many cases."""
        count = len(self.cases)
        text = f"{count:,} cases, {len(self.cases.outcome):,} runs"
        size = Figure(count, "Pilot", "count", path="pilot.results", source="pilot", text=text)
        note = "Each case counts once, as its mean over its tries."
        labels = {key: _LABELS.get(key) or label_of_a_part(key) for key in self.means}
        means = {key: derived(self.means[key], *labels[key], note, size) for key in self.means}
        return replace(self, means=means, size=size)


@dataclass(frozen=True)
class Outdated:
    """What a pilot says of an option's latest earlier design, when it says nothing of the present one."""

    cases: OptionCases
    changes: tuple[str, ...]  # in words


class Batch(InputTable):
    """Results that came together: one upload, or one trial."""

    mapping: WrittenMapping | None = None  # before `results`, which are read by it
    results: PilotRows | None = None  # only `[pilot]` itself can do without
    failures: Annotated[str, Input("A failure is", "choice", choices=("wrong", "handed"))] = "wrong"
    pass_at: Annotated[Num, Input("Least score that is right", "number", fixed=True)] = None
    note: Annotated[str | None, Input("Where it comes from", "text")] = None
    source: Annotated[str | None, Input("Source", "text")] = None
    date: Annotated[str | None, Input("Date", "text")] = None
    # From a name in the results to the option's, where the two differ. An empty one leaves those rows unused.
    names: dict[str, Annotated[str, Input("Option", "text")]] = {}
    # These two go by the names in the results. Rows with no design have measured their option as it stands.
    designs: dict[str, Annotated[Design, PlainValidator(_design)]] = {}
    corrected: dict[str, Annotated[str, Input("Correction", "prose")]] = {}  # what "measured on this design" changed
    # Batches with the same label number their cases alike, so a case that is in both has had further tries.
    case_set: Annotated[str | None, PlainValidator(_TEXT.check)] = None
    trial: Annotated[str | None, PlainValidator(_TEXT.check)] = None  # the one whose grades it follows

    @property
    def rows(self) -> PilotRows:
        assert self.results is not None
        return self.results

    @field_validator("results", mode="plain")
    @classmethod
    def _load_results(cls, given: Any, info: ValidationInfo) -> PilotRows:
        if isinstance(given, dict):
            return PilotRows.from_inline(given)
        if not isinstance(given, str) or not info.context:
            raise ValueError("must be the name of a file of results, or a table of their numbers")
        return sources_for(info).pilot(given)

    @model_validator(mode="after")
    def _can_be_graded(self) -> Self:
        if self.results is None:
            if not getattr(self, "batches", None):
                raise Misfit("is missing", "results")
            if stray := [key for key in Batch.model_fields if self.states(key)]:
                raise Misfit("belongs to one batch. Give it in each batch that it is true of", stray[0])
        elif self.pass_at is None and self.results.needs_a_pass_mark:
            raise Misfit(NEEDS_A_PASS_MARK, "pass_at")
        return self

    def matches(self, names: list[str], candidates: list[str]) -> dict[str, str]:
        """From each name in the results to its option's, whatever the capitals and spacing. Raises Misfit."""
        by_loose_name = {loosely(name): name for name in reversed(names)}
        found: dict[str, str] = {}
        for theirs in self.rows.names:
            if theirs in self.names:
                name = self.names[theirs]
            elif theirs:
                name = theirs if theirs in names else by_loose_name.get(loosely(theirs), "")
            elif len(candidates) > 1:
                raise Misfit("names no option, and there are several on the shortlist. Give the table an option column")
            else:
                name = "".join(candidates)
            if name in found.values():
                raise Misfit(f"has two sets of rows for the option '{name}'. Give it one of them")
            if name in names:
                found[theirs] = name
        return found


@dataclass(frozen=True)
class Use:
    """What became of the rows of one name in one batch."""

    name: str  # in the batch's results
    option: str  # empty when they belong to none
    changes: tuple[str, ...]  # to that option's design since. With any, the rows are not in use


class Pilot(Batch):
    """With results of its own, it is also the first of its batches."""

    grading_minutes: Annotated[Num, Input("Minutes to grade a result", "minutes", fixed=True)] = 5
    batches: list[Batch] = Field([], max_length=MAX_BATCHES)

    # No keys of a file: resolving sets them.
    cases: ClassVar[PilotCases] = NO_CASES  # without those that measured an earlier design
    uses: ClassVar[tuple[tuple[Use, ...], ...]] = ()  # for each of `every_batch`

    @property
    def every_batch(self) -> list[Batch]:
        return [self, *self.batches] if self.results else self.batches

    @property
    def cases_listed(self) -> int:
        """In all the batches, with those that a sheet listed and nobody graded. A trial's have no ids in order."""
        counts: dict[str | int, int] = {}
        for position, batch in enumerate(self.every_batch):
            count = len(np.unique(batch.rows.case)) if batch.trial else int(batch.rows.case.max()) + 1
            key = batch.case_set or position
            counts[key] = max(counts.get(key, 0), count)
        return sum(counts.values())

    @model_validator(mode="after")
    def _is_within_the_limit(self) -> Self:
        if (rows := sum(len(batch.rows.outcome) for batch in self.every_batch)) > MAX_ROWS:
            raise Misfit(f"have {rows:,} rows together, and the limit is {MAX_ROWS:,}", "batches")
        return self


def loosely(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())
