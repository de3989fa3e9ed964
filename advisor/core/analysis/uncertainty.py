"""Seeded draws of the ranges: intervals, and each option's chance of being best."""

import hashlib
import math
from functools import cache, lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from advisor.core.analysis.bearing import bears_on_the_choice
from advisor.core.analysis.pilot_draws import DRAWS, pilot_values
from advisor.core.document.calls import Replay
from advisor.core.document.schema import Path
from advisor.core.document.stated_numbers import Stated
from advisor.core.document.typed_numbers import Range
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced
from advisor.core.pricing.distributions import spread_of_mean, with_share

BAND_POINTS = 9
MONTHS_DRAWN_PAST_THE_LIFE = 36
_LEVELS = (np.arange(DRAWS) + 0.5) / DRAWS
_ENDS = [DRAWS // 20 - 1, DRAWS - DRAWS // 20 - 1]


@cache
def _scores() -> Any:
    """A normal score for each equal slice of chance, so that even one range is covered evenly."""
    return np.array([NormalDist().inv_cdf(level) for level in _LEVELS.tolist()])


@lru_cache(maxsize=256)
def _order(key: str) -> Any:
    """A shuffle that depends on the key alone. The legacy generator is the one that NumPy promises never to change."""
    seed = np.frombuffer(hashlib.sha256(key.encode()).digest(), dtype="<u4")
    return np.random.RandomState(seed).permutation(DRAWS)


def ranges(comparison: Comparison) -> list[Stated]:
    """Those that are drawn. One that follows another range takes that one's draws."""
    return [
        stated for stated in comparison.stated_numbers if isinstance(stated.value, Range) and stated.origin.is_stored
    ]


def has_ranges(comparison: Comparison) -> bool:
    """Whether a number that bears on the choice is a range, or comes from a pilot."""
    is_piloted = any(evidence_for(comparison, position) is not None for position in comparison.candidates)
    return is_piloted or any(bears_on_the_choice(comparison, stated) for stated in ranges(comparison))


def evidence_for(comparison: Comparison, position: int) -> int | None:
    """The measured option that this one's figures rest on: itself, or the one that it is like."""
    if position == BY_HAND:
        return None
    options = comparison.document.options
    if options[position].measured:
        return position
    return next(
        (at for at, other in enumerate(options) if other.name == options[position].like and other.piloted), None
    )


def drawn(comparison: Comparison) -> Comparison:
    """The comparison with every range and all that a pilot measured replaced by its draws, which all options share."""
    values: dict[Path, Any] = {
        stated.path: stated.value.at(_scores()[_order(stated.key)]) for stated in ranges(comparison)
    }
    values |= pilot_values(comparison.document)
    return comparison.with_values(values) if values else comparison


def _ends(draws: Any) -> list[float]:
    return np.sort(draws)[_ENDS].tolist()  # NumPy sorts faster than it partitions at two places


def interval(values: Any) -> list[float] | None:
    """The 5th and 95th percentiles of the draws."""
    if np.isnan(values).any():
        return None
    return _ends(values) if np.ndim(values) else [float(values)] * 2


def chance_best(draws: Comparison, position: int) -> float:
    return float(np.mean(draws.best == position))


def chance_cheapest(draws: Comparison, position: int) -> float:
    return float(np.mean(draws.best_of(draws.contenders, with_margin=False) == position))


def luck_of_a_month(at_medians: Priced, volume: float, volumes: Any) -> Any:
    """What each draw's model bill is multiplied by, for the luck of a month's runs and of a log that is only a sample.

    The luck is worked out at the medians, as a share of the mean, and scaled to each draw's volume.
    """
    mean = at_medians.run.metered_cost
    if not mean > 0 or not volume:
        return 1
    bills = [bill for priced in at_medians.run.steps for bill in priced.bills]
    tables = [with_share(bill.costs(), bill.chances()[:, 0], bill.terms.share) for bill in bills]
    count = max(round(volume), 1)
    luck = spread_of_mean(tables, count, _scores(), _LEVELS)[_order("month")]
    luck = luck * np.sqrt(count / np.maximum(np.rint(volumes), 1))
    for priced in at_medians.run.steps:
        if isinstance(priced.plan, Replay):
            log = (priced.bill.costs(), priced.bill.chances()[:, 0])
            luck = luck + priced.share * spread_of_mean([log], len(log[0]), _scores(), _LEVELS)[_order("log")]
    return np.maximum(1 + luck / mean, 0)


def worst_month(cash: list[float], in_draws: Priced, luck: Any) -> tuple[int, float] | None:
    """A month of the life, and the model bills and fees that it stays under in 19 draws of 20.

    `cash` is each month's at the medians. The dearest of those is tried, and the last, which growth moves most.
    """
    dearest = max(range(1, len(cash) + 1), key=lambda k: (cash[k - 1], k))
    highest = {}
    for k in sorted({dearest, len(cash)}, reverse=True):
        model, fees = (in_draws.flow.month(np.array([[k]]), part).own for part in ("model", "fees"))
        if (ends := interval(np.squeeze(model * luck + fees))) is None:
            return None
        highest[k] = ends[1]
    return max(highest.items(), key=lambda month: month[1])


def _is_drawn(draws: Comparison, priced: Priced) -> bool:
    """Whether a range touches its savings or its build, and they have a price."""
    gain = draws.cost(draws.baseline).lifetime - priced.flow.lifetime
    return bool(np.ndim(gain)) and not np.isnan(gain).any()


def saving_band(draws: Comparison, priced: Priced, horizon: float) -> dict[str, list[float]] | None:
    """The 90% interval of the net saving so far, at some months' ends. None when no range touches it."""
    if not _is_drawn(draws, priced):
        return None
    count = min(math.ceil(horizon), priced.flow.life_in_months + MONTHS_DRAWN_PAST_THE_LIFE)
    months = sorted({round(count * point / (BAND_POINTS - 1)) for point in range(1, BAND_POINTS)} - {0})
    ends = [interval(-priced.money.build)]
    for ahead in priced.flow.ahead_after(months):
        if len(ahead) == 1:  # only the life or the discount is a range
            return None
        ends.append(_ends(ahead))
    low, high = np.array(ends).T
    return {"months": [0.0, *map(float, months)], "low": low.tolist(), "high": high.tolist()}


def payback_range(draws: Comparison, priced: Priced) -> list[float | None] | None:
    """The 90% interval of the payback, with None for never. None as a whole when no range touches it."""
    if not _is_drawn(draws, priced) or not np.ndim(months := priced.flow.payback()):
        return None
    return [known(end) for end in _ends(np.where(np.isnan(months), np.inf, months))]
