"""Where the answer changes among, and near, several people's estimates of one number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

REACH = 10  # how many times beyond the estimates a flip is looked for
_BETWEEN = 12  # values tried across the estimates, besides themselves
_PRECISION = 1e-5


@dataclass(frozen=True)
class Crossing:
    value: float
    below: str  # the answer on each side
    above: str


def crossings(answer_at: Callable[[float], str], estimates: Sequence[float], highest: float) -> list[Crossing]:
    """Each one among the estimates, or else the nearest on each side. Lowest first."""
    low, high = min(estimates), max(estimates)
    across = np.geomspace(low, high, _BETWEEN) if low else np.linspace(low, high, _BETWEEN)
    tried = sorted({*estimates, *(float(value) for value in across[1:-1] if low < value < high)})
    if among := [found for ends in pairwise(tried) for found in _between(answer_at, *ends)]:
        return among
    times = (1.5, 2.5, 5, REACH)
    downwards = [low / each for each in times]
    upwards = [min((high or 0.1) * each, highest) for each in times]
    below = next((value for value in downwards if answer_at(value) != answer_at(low)), low)
    above = next((value for value in upwards if answer_at(value) != answer_at(high)), high)
    return _between(answer_at, below, low)[-1:] + _between(answer_at, high, above)[:1]


def _between(answer_at: Callable[[float], str], low: float, high: float) -> list[Crossing]:
    below, above = answer_at(low), answer_at(high)
    if below == above:
        return []
    middle = (low + high) / 2
    if high - low <= max(high * _PRECISION, 1e-9):
        return [Crossing(middle, below, above)]
    return _between(answer_at, low, middle) + _between(answer_at, middle, high)
