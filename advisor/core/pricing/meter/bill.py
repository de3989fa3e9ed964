"""What the meter says of one step."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from advisor.core.figure import Num, larger, named

RARE = 1e-6  # a run less likely than this doesn't count as an overflow
SLACK = 1e-9


@dataclass(frozen=True)
class Cache:
    hit: Num
    warm: Num


@dataclass(frozen=True)
class Terms:
    """The settings that any step may have."""

    share: Num = 1
    tool_cost: Num = 0
    tool_seconds: Num = 0
    cache: Cache | None = None


@dataclass(frozen=True)
class Usage:
    """Means over the runs of a step."""

    calls: Num
    input_tokens: Num
    output_tokens: Num


def rows(values: Any) -> Any:
    """An entry for each outcome, as a column that broadcasts against the draws."""
    return np.asarray(values).reshape(-1, 1)


class Bill(ABC):
    """Figures are means for a task that runs the step. An outcome is one of the ways in which a run can go."""

    terms: Terms
    usage: dict[str, Usage]  # by model
    cost: Num
    wait: Num
    summed: Num
    capped_share: Num  # None when the step has nothing to cap
    overflows: Any
    bounded: bool
    waits_rise = False  # whether each outcome waits at least as long as the one before

    @abstractmethod
    def chances(self) -> Any:
        """A row for each outcome, and a column for each draw where they differ."""

    @abstractmethod
    def waits(self, outcomes: Any) -> Any:
        """A row for each of these outcomes, and a column for each draw where they differ."""

    @abstractmethod
    def costs(self) -> Any:
        """The cost of each outcome. Not for draws."""

    @abstractmethod
    def outcome(self, index: int) -> tuple[Num, Num]:
        """One outcome's cost and wait, with their working. Not for draws."""

    @abstractmethod
    def longest(self, terms: Terms) -> Num:
        """The cost of the longest run that the caps allow. Not for draws."""

    def ceiling(self) -> Num:
        expected = self.longest(self.terms)
        if self.terms.cache is None:
            return expected
        cold = self.longest(replace(self.terms, cache=Cache(0, 0)))
        return larger(
            named(expected, "Longest run, with the expected cache reads", "money"),
            named(cold, "Longest run, writing the cache and never reading it", "money"),
        )
