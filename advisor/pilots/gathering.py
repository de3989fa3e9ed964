"""Gather the tries that the readers find into a pilot's rows, and say what was left out."""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from advisor.core.display import percent
from advisor.core.document.pilot_rows import MAX_OPTIONS, MAX_ROWS, Outcome, PilotRows
from advisor.files.errors import FileError
from advisor.pilots.case_ids import Case, numbered
from advisor.runlogs.count_rules import Counts, make_inclusive
from advisor.runlogs.log import Notes, Skipped

NOT_GRADED = "it is not graded yet"


@dataclass(slots=True)
class Try:
    """One run of one case. What isn't stated is NaN, and the counts are still as they were written."""

    option: str
    case: Case
    outcome: Outcome
    score: float = math.nan
    input_tokens: float = math.nan
    output_tokens: float = math.nan
    cached_tokens: float = math.nan
    cache_write_tokens: float = math.nan
    reasoning_tokens: float = math.nan
    total_tokens: float = math.nan
    habits: int = 0  # of whoever wrote the counts: see runlogs/count_rules.py
    cost: float = math.nan
    seconds: float = math.nan
    turns: float = math.nan


@dataclass(frozen=True)
class Results:
    rows: PilotRows
    formats: list[str]
    warnings: list[str]
    skipped: list[Skipped]
    skipped_count: int  # those that aren't graded among them
    ungraded: int
    files: list[str]
    ids_digest: str  # of every case's id, graded or not. Empty when the rows have no ids


class Gathering:
    def __init__(self) -> None:
        self.notes = Notes()
        self.files: list[str] = []
        self.cases: set[Case] = set()  # with those that have no graded row
        self.tries: list[Try] = []
        self.ungraded: Counter[str] = Counter()  # by option
        self._spellings: dict[str, str] = {}
        self._seen: set[int] = set()

    def option(self, name: str) -> str:
        """As it was first spelled."""
        spelled = self._spellings.setdefault(name.casefold(), name)
        if len(self._spellings) > MAX_OPTIONS:
            raise FileError(
                f"has more than {MAX_OPTIONS} options, which is the limit. Is the option column the right one?"
            )
        return spelled

    def case(self, case: Case) -> Case:
        self.cases.add(case)
        return case

    def is_a_repeat(self, identity: Hashable, file: str, line: int) -> bool:
        if hash(identity) in self._seen:
            self.notes.skip(file, line, "it repeats an earlier row exactly")
            return True
        self._seen.add(hash(identity))
        return False

    def add(self, found: Try) -> None:
        if len(self.tries) >= MAX_ROWS:
            raise FileError(f"has more than {MAX_ROWS:,} results, which is the limit.")
        found.option = self.option(found.option)
        self.tries.append(found)

    def not_graded(self, option: str, file: str, line: int) -> None:
        self.ungraded[self.option(option)] += 1
        self.notes.skip(file, line, NOT_GRADED)

    def results(self) -> Results:
        notes = self.notes
        notes.skipped.sort(key=lambda row: (row.file, row.line))
        if not self.tries:
            raise FileError(" ".join(["The pilot has no graded row.", *notes.about_skipped()[:3]]))
        names = list(dict.fromkeys(found.option for found in self.tries))
        if "" in names and len(names) > 1:
            raise FileError("Some rows of the pilot name an option, and some name none. Give each row its option.")
        ranks, ids_digest = numbered(self.cases)
        try:
            rows = PilotRows(
                tuple(names),
                np.array([names.index(found.option) for found in self.tries]),
                np.array([ranks[found.case] for found in self.tries]),
                np.array([found.outcome for found in self.tries], np.int64),
                self._measures(),
            )
        except ValueError as error:
            raise FileError(f"The pilot {str(error).rstrip('.')}.") from None
        warnings = [*notes.warnings, *self._about_each_option(rows), *notes.about_skipped()]
        left_out = (notes.skipped, notes.causes.total(), self.ungraded.total())
        return Results(rows, list(notes.formats), warnings, *left_out, self.files, ids_digest)

    def _column(self, name: str) -> np.ndarray:
        return np.array([getattr(found, name) for found in self.tries], float)

    def _measures(self) -> dict[str, np.ndarray]:
        measures = {name: self._column(name) for name in ("score", "cost", "seconds", "turns")}
        keys = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
        inputs, outputs, read, written, reasoning, total = (
            np.nan_to_num(self._column(key)).astype(np.int64) for key in (*keys, "reasoning_tokens", "total_tokens")
        )
        counts = Counts(inputs, outputs, read, written, np.zeros_like(inputs), reasoning, total)
        if make_inclusive(counts, self._column("habits").astype(int)).cache_added.any():
            self.notes.warnings.append("The cached tokens stand beside the input, so they were added to it.")
        for key, column in zip(keys, (counts.inputs, counts.outputs, counts.read), strict=False):
            measures[key] = np.where(np.isnan(self._column(key)), np.nan, column)
        return {name: column for name, column in measures.items() if np.isfinite(column).any()}

    def _about_each_option(self, rows: PilotRows) -> list[str]:
        told = []
        for position, name in enumerate(rows.names):
            own, of_it = rows.option == position, f" of {name}" if name else ""
            graded, handed = int(own.sum()), int((rows.outcome[own] == Outcome.HANDED).sum())
            if handed and (blank := self.ungraded[name]):
                told.append(
                    f"Handed rows look commoner than they are: {percent(handed / graded, 2)} of the graded "
                    f"rows{of_it}, but {percent(handed / (graded + blank), 2)} of all. Grade the other {blank:,}."
                )
            basis = "cost" if np.isfinite(rows.measure("cost")[own]).any() else "input_tokens"
            if 0 < (stated := int(np.isfinite(rows.measure(basis)[own]).sum())) < graded:
                told.append(
                    f"Only {stated:,} of the {graded:,} rows{of_it} state their {basis}, so the mean is theirs."
                )
        return told
