"""A pilot's results as numbers, a row for each try of a case, and the form in which a decision file holds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from advisor.core.cached import cached_property
from advisor.core.document.typed_numbers import quoted

MAX_ROWS, MAX_OPTIONS, MAX_TRIES = 200_000, 50, 1_000
LARGEST = 1e12
MEASURES = ("score", "input_tokens", "output_tokens", "cached_tokens", "cost", "seconds", "turns")
_BLANK = "-"
# What a trial's run is billed for, so that it can be priced again: tokens by their model's place and their rate, the
# uses of each calling step's tools, and the run itself, for its scripts.
_BILLED = re.compile(
    r"tokens\.\d{1,4}\.(long_context\.)?(input|output|cache_read|cache_write(_1h)?)|tools\.\d\d?|scripts"
)
MAX_BILLED = 500  # columns
STATED = "stated"  # the part of a run's cost that its row gives in dollars
_RATE_WORDS = {
    "input": "Uncached input",
    "output": "Output",
    "cache_read": "Cached input",
    "cache_write": "Cache writes",
    "cache_write_1h": "One-hour cache writes",
}


class Outcome(IntEnum):
    """Stored in decision files and records, so a number never changes its meaning."""

    RIGHT = 0
    WRONG = 1
    HANDED = 2
    FAILED = 3  # wrong or handed, as the decision's `failures` says
    SCORED = 4  # right or failed, by its score
    SOUND_PASSED = 5  # this and those below are a check's
    SOUND_FLAGGED = 6
    FLAW_MISSED = 7
    FLAW_FLAGGED = 8


@dataclass(frozen=True, eq=False)
class PilotRows:
    names: tuple[str, ...]  # of the options. The only one may be empty
    option: NDArray[np.int64]  # each row's position in `names`
    case: NDArray[np.int64]
    outcome: NDArray[np.int64]
    measures: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # by a name in MEASURES, NaN for a blank
    billed: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # a trial's, in place of a cost
    worked_out: dict[Any, Any] = field(default_factory=dict, repr=False)  # kept, since each keystroke asks again

    def __post_init__(self) -> None:
        """Raises ValueError, worded to follow the name of the results."""
        if not 0 < len(self.outcome) <= MAX_ROWS:
            raise ValueError(f"must have from 1 to {MAX_ROWS:,} graded rows, and has {len(self.outcome):,}")
        if len(self.names) > MAX_OPTIONS:
            raise ValueError(f"has {len(self.names):,} options, and the limit is {MAX_OPTIONS}")
        if len(set(self.names)) < len(self.names) or set(self.option.tolist()) != set(range(len(self.names))):
            raise ValueError("must name each option once, and have a row for each")
        if self.outcome.max() > max(Outcome):
            raise ValueError(f"has an outcome above {max(Outcome):d}")
        if np.isnan(self.measure("score")[self.outcome == Outcome.SCORED]).any():
            raise ValueError("has a scored row with no score")
        if any(np.isnan(column).any() for column in self.billed.values()):
            raise ValueError("has a blank among what a run was billed for")
        if (self.measure("cached_tokens") > self.measure("input_tokens")).any():
            raise ValueError("has a row whose cached_tokens exceed input_tokens, which must include them")
        for position, name in enumerate(self.names):
            own = self.option == position
            check_one_option(name, self.case[own], self.outcome[own])

    def is_a_check(self, name: str) -> bool:
        return bool(self.outcome[np.argmax(self.option == self.names.index(name))] >= Outcome.SOUND_PASSED)

    def measure(self, name: str) -> NDArray[np.float64]:
        return self.measures.get(name, np.full(len(self.outcome), np.nan))

    @property
    def has_plain_failures(self) -> bool:
        """Whether it matters if a failure is wrong or handed. A score is one unless it reaches any pass mark."""
        may_fail = self.measure("score")[self.outcome == Outcome.SCORED] != 1
        return bool((self.outcome == Outcome.FAILED).any() or may_fail.any() or self.needs_a_pass_mark)

    @cached_property
    def needs_a_pass_mark(self) -> bool:
        """Scores of 0 and 1 alone speak for themselves."""
        return not np.isin(self.measure("score")[self.outcome == Outcome.SCORED], (0, 1)).all()

    def renamed(self, names: dict[str, str]) -> "PilotRows":
        """Only the options that `names` gives a new name, each a different one."""
        kept = [position for position, name in enumerate(self.names) if name in names]
        rows = np.isin(self.option, kept)
        return PilotRows(
            tuple(names[self.names[position]] for position in kept),
            np.searchsorted(kept, self.option[rows]),
            self.case[rows],
            self.outcome[rows],
            {name: column[rows] for name, column in self.measures.items()},
            {key: column[rows] for key, column in self.billed.items()},
        )

    def only(self, names: Iterable[str]) -> "PilotRows":
        return self.renamed({name: name for name in names})

    def has_the_rows_of(self, name: str, other: "PilotRows", their_name: str) -> bool:
        """Whether one option's rows are those of an option of `other`, number for number and in any order."""

        def table(rows: PilotRows, of: str) -> NDArray[np.float64]:
            own = rows.option == rows.names.index(of)
            columns = [rows.outcome, *(np.nan_to_num(rows.measure(key), nan=-1) for key in MEASURES)]
            found = np.array([np.unique(rows.case[own], return_inverse=True)[1], *(column[own] for column in columns)])
            return found[:, np.lexsort(found)]

        ours, theirs = table(self, name), table(other, their_name)
        return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, rtol=1e-10, atol=0))

    def to_inline(self) -> dict[str, Any]:
        """Each column is one string of numbers, as a log's are."""
        whole = {name: " ".join(map(str, getattr(self, name).tolist())) for name in ("option", "case", "outcome")}
        measures = {name: _spelled(column) for name, column in self.measures.items()}
        billed = {key: _spelled(self.billed[key]) for key in sorted(self.billed)}
        return {"names": list(self.names), **whole, **measures} | ({"billed": billed} if billed else {})

    @classmethod
    def from_inline(cls, inline: dict[str, Any]) -> "PilotRows":
        """Raises ValueError, naming the column and the cause."""
        known = ("names", "option", "case", "outcome", *MEASURES, "billed")
        if unknown := [key for key in inline if key not in known]:
            raise ValueError(f"has the unknown key {quoted(unknown[0])}. The keys are {', '.join(known)}")
        names = inline.get("names")
        if not isinstance(names, list) or not all(_is_a_name(name) for name in names):
            raise ValueError("needs names: a list of the options' names, each plain text of up to 200 characters")
        columns = {name: _column(inline, name) for name in known[1:-1] if name in inline or name not in MEASURES}
        billed = _billed(inline.get("billed", {}))
        if len({len(column) for column in (columns | billed).values()}) > 1:
            raise ValueError("has columns of different lengths")
        option, case, outcome = (_whole(columns.pop(name), name) for name in ("option", "case", "outcome"))
        return cls(tuple(names), option, case, outcome, columns, billed)


def check_one_option(name: str, case: NDArray[np.int64], outcome: NDArray[np.int64]) -> None:
    """Of its rows. Raises ValueError, worded to follow the name of the results."""
    of_it = f" of {quoted(name)}" if name else ""
    if len(set((outcome >= Outcome.SOUND_PASSED).tolist())) > 1:
        raise ValueError(f"mixes outcomes with a check's flags in the rows{of_it}")
    is_flawed = outcome >= Outcome.FLAW_MISSED
    if len(np.intersect1d(case[is_flawed], case[np.logical_not(is_flawed)])):
        raise ValueError(f"calls one case both flawed and sound in the rows{of_it}")
    if (tries := np.unique(case, return_counts=True)[1].max()) > MAX_TRIES:
        raise ValueError(f"has {tries:,} tries of one case in the rows{of_it}, and the limit is {MAX_TRIES:,}")


def label_of_a_part(key: str) -> tuple[str, str]:
    """Of what a run is billed for, with its unit."""
    kind, _, rest = key.partition(".")
    if kind == STATED:
        return "Stated cost of a run in the pilot, in dollars", "price"
    if kind != "tokens":
        return "Tool uses of a run in the pilot" if rest else "Runs that pay for the scripts", "number"
    tier = ", in long calls" if "long_context" in rest else ""
    return f"{_RATE_WORDS[rest.rpartition('.')[2]]} of a run in the pilot{tier}", "tokens"


def _spelled(column: NDArray[np.float64]) -> str:
    return " ".join(f"{value:.12g}" for value in column.tolist()).replace("nan", _BLANK)


def _billed(given: Any) -> dict[str, NDArray[np.float64]]:
    if not isinstance(given, dict) or len(given) > MAX_BILLED or not all(map(_BILLED.fullmatch, given)):
        raise ValueError("needs billed as a trial writes it: a table with keys such as 'tokens.0.input'")
    return {key: _column(given, key) for key in sorted(given)}


def _is_a_name(name: Any) -> bool:
    return isinstance(name, str) and len(name) <= 200 and name.isprintable()


def _column(inline: dict[str, Any], name: str) -> NDArray[np.float64]:
    problem = ValueError(f"needs {name} as one string of numbers up to {LARGEST:g}, with {_BLANK} for a blank")
    if not isinstance(given := inline.get(name), str):
        raise problem
    try:
        column = np.array([np.nan if word == _BLANK else float(word) for word in given.split(maxsplit=MAX_ROWS)])
    except ValueError:
        raise problem from None
    if (np.abs(column) > LARGEST).any() or (name != "score" and (column < 0).any()):
        raise problem
    return column


def _whole(column: NDArray[np.float64], name: str) -> NDArray[np.int64]:
    if (column != np.floor(column)).any():
        raise ValueError(f"needs a whole number in every row of {name}")
    return column.astype(np.int64)
