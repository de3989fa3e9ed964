"""The typed numbers and the default that are too close to changing the answer for "Go with" to be earned."""

from dataclasses import dataclass

import numpy as np

from advisor.core.analysis.bearing import bears_on_the_choice
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.schema import Path
from advisor.core.document.stated_numbers import Stated, table_at
from advisor.core.pricing.comparison import Comparison

NEAR = 0.2  # of a typed number
_TRIED = 1 + NEAR * np.array([-1, 1, -2, 2, -3, 3, -4, 4]) / 4  # nearest first
_OFTEN_WRONG = (
    *("per_month", "minutes_by_hand", "handoff_minutes", "review_minutes", "build_hours", "handoff_share"),
    *("error_share", "error_share_by_hand", "minutes"),
)
MOST_TRIED = 100  # numbers


@dataclass(frozen=True)
class NearMiss:
    stated: Stated
    value: float
    best: int


def nearest_miss(comparison: Comparison) -> NearMiss | None:
    """All are priced at once, each in its own stretch of one array, so that it is quick enough for a keystroke."""
    numbers = [stated for stated in comparison.stated_numbers if _could_be_off(comparison, stated)]
    numbers = sorted(numbers, key=lambda stated: _is_beside_the_point(comparison, stated))[:MOST_TRIED]
    if not numbers:
        return None
    values: dict[Path, np.ndarray] = {}
    for column, stated in enumerate(numbers):
        tried = np.full((len(_TRIED), len(numbers)), float(stated.value))
        tried[:, column] = np.minimum(stated.value * _TRIED, stated.input.highest)
        values[stated.path] = tried.ravel()
    winners = np.broadcast_to(comparison.with_values(values).best, len(_TRIED) * len(numbers))
    for at in np.flatnonzero(winners != comparison.best)[:1].tolist():
        stated = numbers[at % len(numbers)]
        return NearMiss(stated, float(values[stated.path][at]), int(winners[at]))
    return None


def _could_be_off(comparison: Comparison, stated: Stated) -> bool:
    """A count or a measurement is not a typed share."""
    key = str(stated.path[-1])
    if key not in _OFTEN_WRONG or not stated.value or isinstance(stated.value, CountedShare):
        return False
    is_measured = table_at(comparison.document, stated.path[:-1]).origin(key).kind in ("pilot", "measured")
    return stated.origin.is_the_teams and not is_measured and bears_on_the_choice(comparison, stated)


def _is_beside_the_point(comparison: Comparison, stated: Stated) -> bool:
    """Of numbers that are as near as each other, the winner's own is the one to name."""
    return stated.path[:2] != ("options", comparison.best)


def best_with_instant_builds(comparison: Comparison) -> int:
    """Were the build months 0 wherever they are only our default."""
    options = comparison.document.options
    ours = [at for at in comparison.candidates if options[at].origin("build_months").kind == "default"]
    instant: dict[Path, float] = {("options", at, "build_months"): 0.0 for at in ours if options[at].build_months}
    return int(comparison.with_values(instant).best if instant else comparison.best)
