"""Gather the tries that the readers find into a pilot's rows, and say what was left out."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from advisor.core.display import percent
from advisor.core.document.pilot_rows import MAX_OPTIONS, MAX_ROWS, Outcome, PilotRows
from advisor.files.errors import FileError
from advisor.files.mapping import Reading
from advisor.pilots.case_ids import Case, numbered
from advisor.pilots.table import Source
from advisor.pilots.vocabulary import TOKENS
from advisor.runlogs.count_rules import TOTAL_UNCLEAR, Counts, hides_no_reasoning, make_inclusive
from advisor.runlogs.log import Notes, Skipped

Measures = dict[str, np.ndarray]
_FEW_ZEROS = 0.1  # of an option's costs. With more, its tokens are priced in their place


@dataclass(slots=True)
class Try:
    """One run of one case. What isn't stated is NaN, and the counts are still as they were written."""

    source: Source
    option: str
    case: Case
    attempt: str  # its number, where the rows have one
    outcome: Outcome | None = None  # None when it is left out. Its case still counts among the ids
    is_ungraded: bool = False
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
    reading: Reading  # which holds cells of the files, so it is never stored


class Gathering:
    def __init__(self) -> None:
        self.notes = Notes()
        self.tries: list[Try] = []
        self._spellings: dict[str, str] = {}

    def add(self, found: Try) -> None:
        """An option keeps its first spelling."""
        if len(self.tries) >= MAX_ROWS:
            raise FileError(f"has more than {MAX_ROWS:,} results, which is the limit.")
        found.option = self._spellings.setdefault(found.option.casefold(), found.option)
        if len(self._spellings) > MAX_OPTIONS:
            raise FileError(
                f"has more than {MAX_OPTIONS} options, which is the limit. Is the option column the right one?"
            )
        self.tries.append(found)

    @property
    def graded(self) -> list[Try]:
        return [found for found in self.tries if found.outcome is not None]

    def results(self, files: list[str], reading: Reading) -> Results:
        notes, graded = self.notes, self.graded
        notes.skipped.sort(key=lambda row: (row.file, row.line))
        if not graded:
            raise FileError(" ".join(["The pilot has no graded row.", *notes.about_skipped()[:3]]))
        names = list(dict.fromkeys(found.option for found in graded))
        if "" in names and len(names) > 1:
            raise FileError("Some rows of the pilot name an option, and some name none. Give each row its option.")
        ranks, ids_digest = numbered({found.case for found in self.tries})
        option = np.array([names.index(found.option) for found in graded])
        case = np.array([ranks[found.case] for found in graded])
        outcome = np.array([found.outcome for found in graded], np.int64)
        measures = self._measures(graded)
        self._forget_zeros(measures, option, outcome)
        stated = {name: column for name, column in measures.items() if np.isfinite(column).any()}
        try:
            rows = PilotRows(tuple(names), option, case, outcome, stated)
        except ValueError as error:
            raise FileError(f"The pilot {str(error).rstrip('.')}.") from None
        ungraded = Counter(found.option for found in self.tries if found.is_ungraded)
        warnings = [*notes.warnings, *_about_each_option(rows, ungraded), *notes.about_skipped()]
        left_out = (notes.skipped, notes.causes.total(), ungraded.total())
        return Results(rows, list(notes.formats), warnings, *left_out, files, ids_digest, reading)

    def _measures(self, graded: list[Try]) -> Measures:
        def column(name: str) -> np.ndarray:
            return np.array([getattr(found, name) for found in graded], float)

        measures = {name: column(name) for name in ("score", "cost", "seconds", "turns")}
        stated = {key: column(key) for key in TOKENS}
        inputs, outputs, read, written, reasoning, total = (np.nan_to_num(stated[key]).astype(int) for key in TOKENS)
        counts = Counts(inputs, outputs, read, written, np.zeros_like(inputs), reasoning, total)
        is_unclear = np.logical_or(inputs == 0, [hides_no_reasoning(found.option) for found in graded])
        adjusted = make_inclusive(counts, column("habits").astype(int) | np.where(is_unclear, TOTAL_UNCLEAR, 0))
        if adjusted.cache_added.any():
            self.notes.warnings.append("The cached tokens stand beside the input, so they were added to it.")
        if hidden := int(adjusted.hidden.sum()):
            stated["output_tokens"][adjusted.hidden > 0] = 0
            self.notes.warnings.append(
                f"The totals hold {hidden:,} tokens beyond the input and output. They were counted as output, as "
                "reasoning is billed."
            )
        if unexplained := int(adjusted.gap[inputs > 0].clip(0).sum()):
            self.notes.warnings.append(f"The totals hold {unexplained:,} tokens that no column explains, or prices.")
        if total.any() and not inputs.any():
            self.notes.warnings.append("Only total tokens are stated. Input and output differ in price, so none count.")
        for key, counted in zip(TOKENS, (inputs, outputs, read), strict=False):
            measures[key] = np.where(np.isnan(stated[key]), np.nan, counted)
        return measures

    def _forget_zeros(self, measures: Measures, option: np.ndarray, outcome: np.ndarray) -> None:
        """Tools write 0 for what they didn't record. A run may be free only beside others that aren't."""

        def others_have(column: np.ndarray) -> np.ndarray:
            return np.isin(option, option[column > 0])

        tokens = np.nan_to_num(measures["input_tokens"]) + np.nan_to_num(measures["output_tokens"])
        was_never_sent = (outcome == Outcome.HANDED) & others_have(tokens)
        no_tokens = (measures["input_tokens"] == 0) & (tokens == 0) & np.logical_not(was_never_sent)
        could_be_free = others_have(measures["cost"]) & (tokens == 0) & np.logical_not(no_tokens)
        no_cost = (measures["cost"] == 0) & np.logical_not(could_be_free)
        for position in np.unique(option[no_cost]):
            own = (option == position) & (tokens > 0)
            # Those may have been rounded down, and then the others are the dearest.
            if no_cost[own].sum() > _FEW_ZEROS * own.sum():
                measures["cost"][option == position] = np.nan
        for key in TOKENS[:3]:
            measures[key][no_tokens] = np.nan
        measures["cost"][no_cost] = np.nan
        measures["seconds"][np.logical_not(others_have(measures["seconds"]))] = np.nan
        for what, rows in (("0 tokens", no_tokens), ("a cost of 0", no_cost)):
            if rows.any():
                stating = f"{int(rows.sum()):,} of the {len(rows):,} rows"
                self.notes.warnings.append(f"In {stating}, {what} was taken as not recorded, and not as free.")


def _about_each_option(rows: PilotRows, ungraded: Counter[str]) -> list[str]:
    told = []
    for position, name in enumerate(rows.names):
        own, of_it = rows.option == position, f" of {name}" if name else ""
        graded, handed = int(own.sum()), int((rows.outcome[own] == Outcome.HANDED).sum())
        if handed and (blank := ungraded[name]):
            told.append(
                f"Handed rows look commoner than they are: {percent(handed / graded, 2)} of the graded "
                f"rows{of_it}, but {percent(handed / (graded + blank), 2)} of all. Grade the other {blank:,}."
            )
        basis = "cost" if np.isfinite(rows.measure("cost")[own]).any() else "input_tokens"
        if 0 < (stated := int(np.isfinite(rows.measure(basis)[own]).sum())) < graded:
            told.append(f"Only {stated:,} of the {graded:,} rows{of_it} state their {basis}, so the mean is theirs.")
    return told
