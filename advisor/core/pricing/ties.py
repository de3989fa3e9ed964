"""Which option is best: the lowest lifetime cost, with a close call going to the simpler."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from advisor.core.figure import where
from advisor.core.pricing.money import TIE


class Cost(NamedTuple):
    """Each is a number, or an array of draws."""

    lifetime: Any
    build: Any
    allowed: Any = True


def best_among(costs: Sequence[Cost], margin: float = 0) -> Any:
    """The index of the best, in each draw. Of equals, the first listed wins. One of them must be allowed.

    An option is close when it costs more than the lowest by no more than `margin` times the lowest, and by no more
    than the build that it avoids. Of the close ones and the lowest, the smallest build is best, and then the cheaper.
    """
    draws = max([getattr(part, "shape", ()) for cost in costs for part in cost])
    lifetimes, builds = np.empty((2, len(costs), *draws))
    for row, (lifetime, build, allowed) in enumerate(costs):
        lifetimes[row], builds[row] = where(allowed, lifetime, np.inf), build

    lowest = lifetimes.min(axis=0)
    rounding = lowest * TIE
    within_reach = lifetimes - lowest <= margin * lowest + rounding
    if np.count_nonzero(within_reach) == lowest.size and not np.isnan(lowest).any():  # no call is close
        return within_reach.argmax(axis=0)
    build_of_lowest = _least(builds, among=lifetimes <= lowest + rounding)
    close = lifetimes - lowest <= np.minimum(margin * lowest, build_of_lowest - builds) + rounding
    simplest = close & (builds <= _least(builds, among=close))
    best = simplest & (lifetimes <= _least(lifetimes, among=simplest) + rounding)
    return np.argmax(best, axis=0)


def reach_of(lifetime: float, margin: float) -> float:
    """What costs more than this can't be a close call with that lifetime, even allowing for rounding."""
    return lifetime * (1 + margin + 4 * TIE)


def _least(values: Any, among: Any) -> Any:
    return np.where(among, values, np.inf).min(axis=0)
