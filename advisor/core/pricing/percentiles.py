"""Percentiles of a table of values with their chances, and of the sum of one independent value from each of several."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from advisor.core.pricing.meter.bill import SLACK

Table = tuple[Any, Any]  # values, and their chances

_MOST_SUMS = (40_000, 2500)  # that are listed exactly, in each of two groups of tables
_HALVINGS = 32
_CELLS = 4096
_TILT = 20  # sums past the grid's end would wrap round to its start. This damps them by e to that power


def percentile_index(table: Table, level: float) -> int:
    """Where the smallest value whose cumulative chance reaches `level` stands."""
    values, chances = table
    order = np.argsort(values, kind="stable")
    return int(order[min(int(np.searchsorted(np.cumsum(chances[order]), level - SLACK)), len(order) - 1)])


def mean_and_variance(table: Table) -> tuple[float, float]:
    values, chances = table
    mean = float(values @ chances)
    return mean, float((values - mean) ** 2 @ chances)


def percentile_bounds(moments: Sequence[tuple[float, float]], level: float) -> tuple[float, float]:
    """Cantelli's inequality: the percentile of the sum lies between these, whatever the tables are."""
    mean, variance = (sum(each) for each in zip(*moments, strict=True)) if moments else (0, 0)
    return mean - math.sqrt(variance * (1 - level) / level), mean + math.sqrt(variance * level / (1 - level))


def percentile(tables: Sequence[Table], level: float) -> float:
    """Of the sum. It is exact while the combinations are few, and otherwise read off a grid."""
    if any(np.isnan(values).any() for values, _ in tables):
        return math.nan
    if len(tables) == 1:
        return float(tables[0][0][percentile_index(tables[0], level)])
    least = float(sum(values.min() for values, _ in tables))
    varying = [(values - values.min(), chances) for values, chances in tables if values.max() > values.min()]
    # The answer lies below this, so larger sums needn't be told apart.
    bound = percentile_bounds([mean_and_variance(table) for table in varying], level)[1] * 1.001
    if not bound:
        return least
    varying = [(np.minimum(values, bound), chances) for values, chances in varying]
    groups = _in_two_groups(varying, bound)
    return least + (_of_two(*groups, level, bound) if groups else _on_a_grid(varying, level, bound))


def _distinct(values: Any, chances: Any) -> Table:
    """In rising order."""
    distinct, group = np.unique(values, return_inverse=True)
    return distinct, np.bincount(group, chances)


def _in_two_groups(tables: list[Table], bound: float) -> tuple[Table, Table] | None:
    """Every sum within each group, or None when those are too many."""
    groups = [(np.zeros(1), np.ones(1))] * 2
    for table in tables:
        more, their_chances = _distinct(*table)
        with_room = [side for side, most in enumerate(_MOST_SUMS) if len(groups[side][0]) * len(more) <= most]
        if not with_room:
            return None
        side = min(with_room, key=lambda side: len(groups[side][0]))
        values, chances = groups[side]
        sums = np.minimum(np.add.outer(values, more).ravel(), bound)
        groups[side] = _distinct(sums, np.multiply.outer(chances, their_chances).ravel())
    return groups[0], groups[1]


def _of_two(first: Table, second: Table, level: float, bound: float) -> float:
    """By halving, since listing every pair would take far longer."""
    values, reached = first[0], np.append(0, np.cumsum(first[1]))
    if len(second[0]) == 1:
        return float(values[percentile_index(first, level)] + second[0][0])

    def fitting(limit: float) -> Any:
        """For each value of the second, how many of the first keep the sum within the limit."""
        return np.searchsorted(values, limit - second[0], side="right")

    low, high = 0.0, bound
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if reached[fitting(middle)] @ second[1] >= level - SLACK:
            high = middle
        else:
            low = middle
    counts = fitting(high)
    return float((values[counts - 1] + second[0])[counts > 0].max())  # the sum that the search has closed in on


def _on_a_grid(tables: list[Table], level: float, bound: float) -> float:
    """Each value is shared between the two cells beside it, which keeps its mean. Adding is then a Fourier product."""
    size, width = 2 * _CELLS, bound / _CELLS
    damping = np.exp(-_TILT * np.arange(size) / size)
    spectrum = np.ones(_CELLS + 1, complex)
    for values, chances in tables:
        cells = (values / width).astype(int)
        past = values / width - cells
        grid = np.bincount(cells, chances * (1 - past), size) + np.bincount(cells + 1, chances * past, size)
        spectrum *= np.fft.rfft(grid * damping)
    reached = np.cumsum((np.fft.irfft(spectrum) / damping)[: _CELLS + 1])
    return float(np.argmax(reached >= level - SLACK)) * width
