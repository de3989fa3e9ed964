"""A count that varies from run to run, such as an agent's turns."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.display import number
from advisor.core.document.typed_numbers import Z95
from advisor.core.figure import Num

MOST = 2000
P95_RATIO = 2.2  # p95 over the median, as public sets of real agent runs typically have it


@dataclass(frozen=True, eq=False)
class Counts:
    chances: Any  # chances[n] is the chance of a count of n, from 0 to MOST
    text: str
    stated: dict[str, float] = field(default_factory=dict)  # the numbers behind it, by key ("" for a fixed count)
    figure: Num = None  # the input that it stands for in a working

    @cached_property
    def reaching(self) -> Any:
        """reaching[n] is the chance of a count of n or more, up to MOST + 1."""
        return np.minimum(np.append(np.cumsum(self.chances[::-1])[::-1], 0), 1)

    def percentile(self, share: float) -> int:
        return int(np.searchsorted(np.cumsum(self.chances), share - 1e-9))


@lru_cache(maxsize=256)
def always(count: int) -> Counts:
    return Counts(np.bincount([count], minlength=MOST + 1).astype(float), f"always {count:,}", {"": count})


def observed(counts: list[int]) -> Counts:
    text = f"{len(counts):,} observed, from {min(counts):,} to {max(counts):,}"
    return Counts(np.bincount(counts, minlength=MOST + 1) / len(counts), text)


@lru_cache(maxsize=256)
def spread(median: float, p95: float) -> Counts:
    """A lognormal, rounded to whole numbers from 1 to MOST."""
    text, stated = f"typically {number(median)}, p95 {number(p95)}", {"median": median, "p95": p95}
    if p95 == median:
        return Counts(always(math.floor(median + 0.5)).chances, text, stated)
    z = np.log((np.arange(1, MOST) + 0.5) / median) / (math.log(p95 / median) / Z95)
    above = np.zeros(MOST + 1)
    above[0] = 1
    within = int(np.searchsorted(z, 9))  # further out, the chance is below 1e-19
    above[1 : within + 1] = [math.erfc(value) / 2 for value in (z[:within] / math.sqrt(2)).tolist()]
    return Counts(np.append(0, -np.diff(above)), text, stated)
