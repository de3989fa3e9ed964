"""How far-fetched a flip is, so that a page shows only those that could come about."""

import math

from advisor.core.analysis.flips import Flip
from advisor.core.document.typed_numbers import Range

# How many times larger or smaller a number might really turn out. For a share, that is said of its odds.
_REACH = {
    "hourly_rate": 2,
    "builder_rate": 2,
    "dollar_rate": 1.5,
    "minutes_by_hand": 3,
    "minutes": 3,
    "handoff_minutes": 3,
    "life_months": 4,
    "build_hours": 8,
    "build_months": 4,
    "rollout_months": 4,
    "seats": 2,
    "per_month": 10,
}
_REACH_OF_UNIT = {"share": 10, "tokens": 10}
_USUAL_REACH = 5
_LEAST_REACH_OF_GROWTH = 0.05
_REACH_AT_AN_END = 0.1  # a share of 0 or 1 has no odds, so a move from or to one goes by the difference


def surprise(flip: Flip) -> float:
    """0 at the stated value, and 1 at the edge of what is plausible. A wide range of the team's moves that edge out."""
    stated = flip.stated
    if stated.input.unit == "growth":  # it might double, stop, or move by a few points
        usual = abs(flip.value - stated.value) / max(abs(stated.value), _LEAST_REACH_OF_GROWTH)
        return min(usual, _range_surprise(stated.value, flip.value)) if isinstance(stated.value, Range) else usual
    reach = _REACH.get(str(stated.path[-1]), _REACH_OF_UNIT.get(stated.input.unit, _USUAL_REACH))
    usual = _ratio_surprise(float(stated.value), flip.value, reach, is_share=stated.input.unit == "share")
    return min(usual, _range_surprise(stated.value, flip.value)) if isinstance(stated.value, Range) else usual


def is_plausible(flip: Flip) -> bool:
    return surprise(flip) <= 1


def _ratio_surprise(value: float, flipped: float, reach: float, is_share: bool) -> float:
    if is_share:
        if {value, flipped} & {0, 1}:
            return abs(flipped - value) / _REACH_AT_AN_END
        value, flipped = value / (1 - value), flipped / (1 - flipped)
    return abs(math.log(flipped / value)) / math.log(reach) if value and flipped else math.inf


def _range_surprise(stated: Range, flipped: float) -> float:
    """The edge is twice as far from the median as the range's ends are."""
    if stated.high == stated.low:
        return math.inf
    if stated.is_share or not stated.low:
        return abs(flipped - stated) / (stated.high - stated.low)
    return abs(math.log(flipped / stated)) / math.log(stated.high / stated.low) if flipped else math.inf
