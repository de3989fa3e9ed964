"""A share that is given as a count, such as "12 of 50"."""

import math
import re
import unicodedata
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from advisor.core.document.typed_numbers import Z95, Range, quoted, read_ends

FEWEST_CASES = 20  # a hand-off share from fewer is unconfirmed
MOST_CASES = 10**9
_COUNT = re.compile(r"(?P<part>[-−]?\d[\d.,' ]*?)\s*(?:out of|of|in|/)\s*(?P<whole>\d[\d.,' ]*?)(?:\s*cases?)?")


class CountedShare(Range):
    """As a number it is the part over the whole. Its draws come from a Beta, so "0 of 50" is not a certainty."""

    part: int
    whole: int

    def __new__(cls, part: int, whole: int) -> "CountedShare":
        made = float.__new__(cls, part / whole)
        made.part, made.whole, made.is_share = part, whole, True
        made.low, made.high = (float(made.at(z)) for z in (-Z95, Z95))
        return made

    def at(self, z: Any) -> Any:
        return np.interp(z, *_beta_by_score(self.part + 0.5, self.whole - self.part + 0.5))

    @property
    def text(self) -> str:
        return f"{self.part} of {self.whole}"


@lru_cache(maxsize=256)
def _beta_by_score(a: float, b: float) -> tuple[Any, Any]:
    """Normal scores, and the Beta's quantile at each. It is summed over the log odds, where its density is smooth."""
    log_odds = math.log(a / b) + math.sqrt(1 / a + 1 / b) * np.linspace(-18, 18, 3001)
    log_density = a * log_odds - (a + b) * np.logaddexp(0, log_odds)
    density = np.exp(log_density - log_density.max())
    levels = (np.cumsum(density) - density / 2) / density.sum()
    kept = (levels > 1e-9) & (levels < 1 - 1e-9)
    scores = np.array([NormalDist().inv_cdf(level) for level in levels[kept].tolist()])
    return scores, 1 / (1 + np.exp(-log_odds[kept]))


def read_count(text: str) -> CountedShare | None:
    """None unless the text is written as a count. Raises ValueError for one that can't be."""
    found = _COUNT.fullmatch(unicodedata.normalize("NFKC", text[:101]).strip().lower())
    if not found:
        return None
    part, whole = (read_ends(found[end], "count")[0] for end in ("part", "whole"))
    if not (part.is_integer() and whole.is_integer()):
        raise ValueError(f"is a count, so both of its numbers must be whole: {quoted(text)}")
    if not 0 < whole <= MOST_CASES:
        raise ValueError(f"must count from 1 to {MOST_CASES:,} cases, and is {quoted(text)}")
    if part > whole:
        raise ValueError(f"counts more than all of its cases: {quoted(text)}. Put the smaller number first")
    return CountedShare(int(part), int(whole))
