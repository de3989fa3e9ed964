"""A pilot reduced to its cases. Cases count, not rows: four tries of 50 cases are 50 cases."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from advisor.core.document.pilot_rows import MEASURES, Outcome, PilotRows

Ending = Literal["right", "wrong", "handed"]
ENDINGS: dict[Ending, Outcome] = {"right": Outcome.RIGHT, "wrong": Outcome.WRONG, "handed": Outcome.HANDED}
_FLAGGED = (Outcome.SOUND_FLAGGED, Outcome.FLAW_FLAGGED)


@dataclass(frozen=True, eq=False)
class OptionCases:
    """One option's rows. What is "by case" has an entry for each of `cases`."""

    name: str
    cases: NDArray[np.int64]  # positions among all the pilot's cases
    case_of_row: NDArray[np.int64]  # positions in `cases`
    outcome: NDArray[np.int64]  # with scores and plain failures settled
    measures: dict[str, NDArray[np.float64]]  # only those that some row states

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
        for name, column in self.measures.items():
            stated = self.sum_by_case(np.isfinite(column))
            means[name] = self.sum_by_case(np.nan_to_num(column)) / np.where(stated, stated, np.nan)
        return means

    @cached_property
    def means(self) -> dict[str, float]:
        return {name: float(np.nanmean(values)) for name, values in self.by_case.items()}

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
    options: dict[str, OptionCases]  # by their names in the table
    count: int  # of cases
    rows: int
    endings: tuple[Ending, ...]  # those that occur anywhere, with right and the plain failure
    worked_out: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def has_wrong_results(self) -> bool:
        return any(option.means["wrong"] for option in self.options.values())


def graded(rows: PilotRows, failures: str = "wrong", pass_at: float | None = None) -> PilotCases:
    """Raises ValueError when there are scores between 0 and 1, and no `pass_at`."""
    cases = rows.worked_out.get((failures, pass_at))
    if cases is None:
        if pass_at is None and rows.needs_a_pass_mark:
            raise ValueError("is needed, since the results have scores other than 0 and 1. Give the least that passes")
        cases = _graded(rows, failures, pass_at)
        rows.worked_out.clear()  # only the latest, since its draws are large
        rows.worked_out[failures, pass_at] = cases
    return cases


def _graded(rows: PilotRows, failures: str, pass_at: float | None) -> PilotCases:
    failure = Outcome.HANDED if failures == "handed" else Outcome.WRONG
    score, goes_by_score = rows.measure("score"), rows.outcome == Outcome.SCORED
    if pass_at is not None:  # the team's own mark overrules a tool's pass or fail
        goes_by_score |= np.isfinite(score) & np.isin(rows.outcome, (Outcome.RIGHT, Outcome.FAILED))
    passed = np.where(score >= (1 if pass_at is None else pass_at), Outcome.RIGHT, Outcome.FAILED)
    outcome = np.where(goes_by_score, passed, rows.outcome)
    outcome = np.where(outcome == Outcome.FAILED, failure, outcome)
    ids, case = np.unique(rows.case, return_inverse=True)
    measures = _priced_measures(rows)
    options = {}
    for position, name in enumerate(rows.names):
        own = rows.option == position
        cases, case_of_row = np.unique(case[own], return_inverse=True)
        stated = {key: column[own] for key, column in measures.items() if np.isfinite(column[own]).any()}
        options[name] = OptionCases(name, cases, case_of_row, outcome[own], stated)
    occurring = {*np.unique(outcome).tolist(), Outcome.RIGHT, failure}
    endings = tuple(ending for ending, code in ENDINGS.items() if code in occurring)
    return PilotCases(options, len(ids), len(outcome), endings)


def _priced_measures(rows: PilotRows) -> dict[str, NDArray[np.float64]]:
    """A row that counts its input and no cached tokens has none, so that both are means over the same rows."""
    measures = {name: rows.measure(name) for name in MEASURES if name != "score"}
    if "cached_tokens" in rows.measures:
        measures["cached_tokens"] = np.where(
            np.isnan(measures["input_tokens"]), np.nan, np.nan_to_num(measures["cached_tokens"])
        )
    return measures
