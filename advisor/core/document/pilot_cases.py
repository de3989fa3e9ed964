"""A pilot reduced to its cases. Cases count, not rows: four tries of 50 cases are 50 cases."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from advisor.core.cached import cached_property
from advisor.core.document.pilot_rows import LARGEST, MEASURES, STATED, Outcome, PilotRows, check_one_option

Ending = Literal["right", "wrong", "handed"]
ENDINGS: dict[Ending, Outcome] = {"right": Outcome.RIGHT, "wrong": Outcome.WRONG, "handed": Outcome.HANDED}
NEEDS_A_PASS_MARK = "is needed, since the results have scores other than 0 and 1. Give the least that passes"
Columns = dict[str, NDArray[np.float64]]
_FLAGGED = (Outcome.SOUND_FLAGGED, Outcome.FLAW_FLAGGED)


@dataclass(frozen=True, eq=False)
class OptionCases:
    """One option's rows. What is "by case" has an entry for each of `cases`."""

    name: str
    cases: NDArray[np.int64]  # positions among all the pilot's cases
    case_of_row: NDArray[np.int64]  # positions in `cases`
    outcome: NDArray[np.int64]  # with scores and plain failures settled
    measures: Columns  # only those that some row states
    bill: Columns  # what each run pays for, in parts. A run whose cost isn't known has NaN in all of them

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def is_check(self) -> bool:
        return bool(self.outcome[0] >= Outcome.SOUND_PASSED)

    def sum_by_case(self, values: Any) -> NDArray[np.float64]:
        return np.bincount(self.case_of_row, values, len(self)).astype(float)

    @cached_property
    def tries(self) -> NDArray[np.float64]:
        return self.sum_by_case(None)

    @cached_property
    def fewest_tries(self) -> int:
        return int(self.tries.min())

    @cached_property
    def by_case(self) -> dict[str, NDArray[np.float64]]:
        """Each ending's share of a case's tries, and each measure's mean over them: NaN where none states it."""
        means: dict[str, NDArray[np.float64]] = {
            ending: self.sum_by_case(self.outcome == outcome) / self.tries for ending, outcome in ENDINGS.items()
        }
        for name, column in (self.measures | self.bill).items():
            stated = self.sum_by_case(np.isfinite(column))
            means[name] = self.sum_by_case(np.nan_to_num(column)) / np.where(stated, stated, np.nan)
        return means

    @cached_property
    def means(self) -> dict[str, float]:
        return {name: float(np.nanmean(values)) for name, values in self.by_case.items()}

    @cached_property
    def costed_count(self) -> int:
        """Of the cases, those whose cost is known."""
        return int(np.isfinite(self.by_case[next(iter(self.bill))]).sum()) if self.bill else 0

    def percentile(self, measure: str, level: float) -> float:
        """The smallest value that this share of runs stay within, with each case counting once."""
        stated = np.isfinite(self.measures[measure])
        values = self.measures[measure][stated]
        weights = 1 / self.sum_by_case(stated)[self.case_of_row[stated]]
        order = np.argsort(values)
        reached = np.cumsum(weights[order]) / weights.sum()
        return float(values[order][np.searchsorted(reached, level - 1e-9)])

    @cached_property
    def p95_seconds(self) -> float | None:
        return self.percentile("seconds", 0.95) if "seconds" in self.measures else None

    @cached_property
    def check_groups(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A check's cases that are alike: rows of (is flawed, flags, tries), and each case's row."""
        is_flawed = self.sum_by_case(self.outcome >= Outcome.FLAW_MISSED) > 0
        described = np.column_stack([is_flawed, self.sum_by_case(np.isin(self.outcome, _FLAGGED)), self.tries])
        groups, group_of_case = np.unique(described.astype(np.int64), axis=0, return_inverse=True)
        return groups, group_of_case.ravel()

    @property
    def flawed_count(self) -> int:
        """Of a check's cases, those that have a real flaw."""
        groups, group_of_case = self.check_groups
        return int(groups[group_of_case, 0].sum())

    def flagged_share(self, flawed: bool, votes: int, needed: int, weights: Any = None) -> Any:
        """The chance that enough of `votes` tries, drawn from a case's own, flag it. None without such a case.

        `weights` has a row for each draw, and a column for each of `check_groups`.
        """
        groups, group_of_case = self.check_groups
        among = groups[:, 0] == flawed
        if not among.any():
            return None
        chances = np.array([_enough_flags(flags, tries, votes, needed) for _, flags, tries in groups[among].tolist()])
        weights = (np.bincount(group_of_case) if weights is None else weights)[..., among]
        return np.minimum(weights @ chances / weights.sum(axis=-1), 1)


def _enough_flags(flags: int, tries: int, votes: int, needed: int) -> float:
    enough = range(needed, min(votes, flags) + 1)
    return sum(math.comb(flags, k) * math.comb(tries - flags, votes - k) for k in enough) / math.comb(tries, votes)


@dataclass(frozen=True, eq=False)
class PilotCases:
    options: dict[str, OptionCases]  # by their names in the results
    count: int  # of cases
    rows: int
    endings: tuple[Ending, ...]  # those that occur anywhere, with right and the plain failure
    worked_out: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def has_wrong_results(self) -> bool:
        return any(option.means["wrong"] for option in self.options.values())


NO_CASES = PilotCases({}, 0, 0, ())


@dataclass(frozen=True)
class Portion:
    """The rows of one batch that go into a pool, and how they are graded."""

    rows: PilotRows
    pooled_as: tuple[str | None, ...]  # for each of the rows' names. None leaves its rows out
    failures: str = "wrong"
    pass_at: float | None = None
    case_set: str | None = None  # with None, its cases are its own

    @property
    def failure(self) -> Outcome:
        return Outcome.HANDED if self.failures == "handed" else Outcome.WRONG

    def outcomes(self) -> NDArray[np.int64]:
        rows, pass_at = self.rows, self.pass_at
        score, goes_by_score = rows.measure("score"), rows.outcome == Outcome.SCORED
        if pass_at is not None:  # the team's own mark overrules a tool's pass or fail
            goes_by_score |= np.isfinite(score) & np.isin(rows.outcome, (Outcome.RIGHT, Outcome.FAILED))
        passed = np.where(score >= (1 if pass_at is None else pass_at), Outcome.RIGHT, Outcome.FAILED)
        outcome = np.where(goes_by_score, passed, rows.outcome)
        return np.where(outcome == Outcome.FAILED, self.failure, outcome)


def graded(rows: PilotRows, failures: str = "wrong", pass_at: float | None = None) -> PilotCases:
    """One batch by itself. Raises ValueError when there are scores between 0 and 1, and no `pass_at`."""
    if pass_at is None and rows.needs_a_pass_mark:
        raise ValueError(NEEDS_A_PASS_MARK)
    cases = rows.worked_out.get((failures, pass_at))
    if cases is None:
        cases = pooled.__wrapped__((Portion(rows, rows.names, failures, pass_at),))
        rows.worked_out.clear()  # only the latest
        rows.worked_out[failures, pass_at] = cases
    return cases


@lru_cache(maxsize=16)  # each keystroke asks again. Few are kept, since their draws are large
def pooled(portions: tuple[Portion, ...], priced_by_tokens: frozenset[str] = frozenset()) -> PilotCases:
    """`priced_by_tokens` names those whose plain totals of tokens have one price. Raises ValueError."""
    names = list(dict.fromkeys(name for portion in portions for name in portion.pooled_as if name is not None))
    if not names:
        return NO_CASES

    def joined(column_of: Callable[[Portion], Any]) -> Any:
        return np.concatenate([column_of(portion) for portion in portions])

    def option_of(portion: Portion) -> NDArray[np.int64]:
        return np.array([-1 if name is None else names.index(name) for name in portion.pooled_as])[portion.rows.option]

    option, outcome = joined(option_of), joined(Portion.outcomes)
    is_used, case = option >= 0, _case_numbers(portions)
    ids, case[is_used] = np.unique(case[is_used], return_inverse=True)
    measures = {key: joined(partial(_measure, key)) for key in MEASURES if key != "score"}
    billed_for = sorted({key for portion in portions for key in portion.rows.billed})
    billed = {key: joined(partial(_billed, key)) for key in billed_for}
    options = {}
    for position, name in enumerate(names):
        own = option == position
        check_one_option(name, case[own], outcome[own])
        cases, case_of_row = np.unique(case[own], return_inverse=True)
        stated = {key: column[own] for key, column in measures.items() if np.isfinite(column[own]).any()}
        bill = _bill(stated, {key: column[own] for key, column in billed.items()}, name in priced_by_tokens)
        options[name] = OptionCases(name, cases, case_of_row, outcome[own], stated, bill)
    failures = [portion.failure for portion in portions if set(portion.pooled_as) != {None}]
    occurring = {*np.unique(outcome[is_used]).tolist(), Outcome.RIGHT, *failures}
    endings = tuple(ending for ending, code in ENDINGS.items() if code in occurring)
    return PilotCases(options, len(ids), int(is_used.sum()), endings)


def _case_numbers(portions: tuple[Portion, ...]) -> NDArray[np.int64]:
    """Each set of cases gets a stretch of numbers of its own."""
    sets = [portion.case_set or position for position, portion in enumerate(portions)]
    stretch = int(LARGEST) + 1
    return np.concatenate(
        [portion.rows.case + sets.index(own) * stretch for portion, own in zip(portions, sets, strict=True)]
    )


def _measure(key: str, portion: Portion) -> NDArray[np.float64]:
    """A row that counts its input and no cached tokens has none, so that both are means over the same rows."""
    rows = portion.rows
    if key == "cached_tokens":
        return np.where(np.isnan(rows.measure("input_tokens")), np.nan, np.nan_to_num(rows.measure(key)))
    return rows.measure(key)


def _billed(key: str, portion: Portion) -> NDArray[np.float64]:
    rows = portion.rows
    return rows.billed.get(key, np.full(len(rows.outcome), 0 if rows.billed else np.nan))


def _bill(measures: Columns, billed: Columns, is_priced_by_tokens: bool) -> Columns:
    """Each row pays once: its stated cost, or else what a trial billed it for, or else its tokens."""
    ways = [{STATED: measures["cost"]}] if "cost" in measures else []
    ways += [billed] if billed else []
    if is_priced_by_tokens and {"input_tokens", "output_tokens"} <= measures.keys():
        cached = measures["cached_tokens"]
        by_rate = {
            "input": measures["input_tokens"] - cached,
            "output": measures["output_tokens"],
            "cache_read": cached,
        }
        ways.append({f"tokens.0.{rate}": column for rate, column in by_rate.items()})
    bill: Columns = {}
    is_paid: Any = False
    for way in ways:
        pays = np.logical_and(np.isfinite(sum(way.values())), np.logical_not(is_paid))
        is_paid = np.logical_or(is_paid, pays)
        for key, column in way.items():
            if column[pays].any() or (key == STATED and pays.any()):
                bill[key] = bill.get(key, 0) + np.where(pays, column, 0)
    return {key: np.where(is_paid, column, np.nan) for key, column in bill.items()}
