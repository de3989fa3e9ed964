"""How the comparison moves with its inputs: each one's swing, the volume, and caching."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.bearing import bears_on_the_choice
from advisor.core.analysis.flips import REACH
from advisor.core.analysis.levers.changes import caching_of
from advisor.core.document import counts
from advisor.core.document.counts import Counts
from advisor.core.document.schema import Path
from advisor.core.document.stated_numbers import Stated
from advisor.core.document.typed_numbers import Range
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison

GUESS_FACTOR, TYPED_FACTOR = 2, 1.25


@dataclass(frozen=True)
class Swing:
    stated: Stated
    basis: str  # range, guess or typed
    ends: tuple[float, float]
    leads: tuple[float, float]  # of the best option over the next, at each end
    can_flip: bool  # at either end
    winners: tuple[int, ...]  # the position of the best option at each end

    @property
    def width(self) -> float:
        return abs(self.leads[1] - self.leads[0])


def lead_over(comparison: Comparison, best: int, rival: int) -> Any:
    """How much less one option costs over its life than another, once the smaller build has had its margin."""
    own, other, margin = comparison.cost(best), comparison.cost(rival), comparison.document.task.tie_margin
    for_own = np.clip(other.build - own.build, 0, margin * np.abs(other.lifetime))
    for_other = np.clip(own.build - other.build, 0, margin * np.abs(own.lifetime))
    return other.lifetime + for_own - own.lifetime - for_other


def lead(comparison: Comparison, best: int) -> Any:
    """Over the nearest of the others in the field. Below zero, another wins."""
    field = {BY_HAND: True, **comparison.field_among(comparison.candidates)}
    leads = [np.where(is_in, lead_over(comparison, best, at), math.inf) for at, is_in in field.items() if at != best]
    return np.min(np.broadcast_arrays(math.inf, *leads), axis=0)


def swings(comparison: Comparison) -> list[Swing]:
    """Widest first. Settings that the team picks, such as caps and votes, are not measurements, and are left out."""
    found = []
    for stated in comparison.stated_numbers:
        value, described = stated.value, stated.input
        is_setting = described.fixed or described.unit == "count" or (isinstance(value, Counts) and not value.stated)
        if is_setting or stated.path[0] == "start" or not bears_on_the_choice(comparison, stated):
            continue
        basis = (
            "range" if isinstance(value, Range) else "guess" if stated.origin.kind in ("guess", "default") else "typed"
        )
        swing = _swing(comparison, stated, basis)
        if np.isfinite(swing.leads).all() and not math.isclose(*swing.leads, rel_tol=1e-9):
            found.append(swing)
    return sorted(found, key=lambda swing: (-round(swing.width, 6), swing.stated.key))


def _swing(comparison: Comparison, stated: Stated, basis: str) -> Swing:
    value, best = stated.value, comparison.best
    factor = GUESS_FACTOR if basis == "guess" else TYPED_FACTOR
    if isinstance(value, Counts):
        tried = [_scaled(value, by) for by in (1 / factor, factor)]
        low, high = (float(each.percentile(0.5)) for each in tried)
        varied = [comparison.with_values({stated.path: each}) for each in tried]
        leads = [lead(each, best) for each in varied]
    else:
        low, high = (value.low, value.high) if basis == "range" else (value / factor, value * factor)
        low, high = (min(max(end, stated.input.low), stated.input.highest) for end in sorted((low, high)))
        varied = [comparison.with_values({stated.path: np.array([low, high])})]
        leads = np.broadcast_to(lead(varied[0], best), 2).tolist()
    winners = tuple(np.broadcast_to(np.ravel([each.best for each in varied]), 2).tolist())
    changes_the_best = any(winner != best for winner in winners)
    return Swing(stated, basis, (low, high), (float(leads[0]), float(leads[1])), changes_the_best, winners)


def _scaled(value: Counts, by: float) -> Counts:
    median, p95 = (value.stated.get(key, value.stated.get("")) or 1 for key in ("median", "p95"))
    return counts.spread(min(max(median * by, 1), counts.MOST), min(max(p95 * by, 1), 100_000))


def most_worth_measuring(found: list[Swing]) -> Swing | None:
    """The widest that could change the answer, with the uncertain ahead of the stated."""
    return min(found, key=lambda swing: (not swing.can_flip, swing.basis == "typed"), default=None)


def by_volume(comparison: Comparison) -> tuple[Comparison, list[tuple[float, int]]]:
    """The comparison over a wide stretch of volumes, and each volume in it from which another option is best."""
    path, volume = ("task", "per_month"), comparison.document.task.per_month

    def best_at(volumes: Any) -> Any:
        return np.broadcast_to(comparison.with_values({path: volumes}).best, volumes.shape)

    volumes = np.geomspace(volume / REACH, volume * REACH, 801)
    winners, changes = best_at(volumes), []
    for at in np.flatnonzero(np.diff(winners)).tolist():
        finer = np.linspace(volumes[at], volumes[at + 1], 2001)
        changes.append((float(finer[np.argmax(best_at(finer) != winners[at])]), int(winners[at + 1])))
    low = min([volume / 10, *(at / 2 for at, _ in changes)])
    high = max([volume * 10, *(at * 2 for at, _ in changes)])
    return comparison.with_values({path: np.geomspace(max(low, volumes[0]), min(high, volumes[-1]), 41)}), changes


def caching(comparison: Comparison) -> list[dict[str, Any]]:
    """Each candidate's model bill a month without caching and with it: as it is set, or else as the lever sets it."""
    rows = []
    for position in comparison.candidates:
        priced = comparison.options[position]
        off: dict[Path, Any] = {}
        trial: dict[Path, Any] = {}
        is_on = False
        for at, each in enumerate(priced.run.steps):
            path, runs = ("options", position, "steps", at), getattr(each.step, "runs", None)
            if runs:
                off[(*path, "runs")] = runs.without_cache()
                off[(*path, "replay_cache_hit")] = None
                is_on = True
            elif each.bill.usage:
                off[(*path, "cache_hit")] = None
                by_the_lever = caching_of(AdjustableStep(comparison, position, at))
                trial |= {(*path, key): value for key, value in by_the_lever.items()}
                is_on |= each.step.cache_hit is not None
        if off and known(priced.money.model) is not None:
            without = comparison.with_values(off).options[position].money.model
            cached = (priced if is_on else comparison.with_values(trial).options[position]).money.model
            saved = 0 if math.isclose(without, cached, rel_tol=1e-9) else without - cached
            rows.append(
                {"name": priced.option.name, "is_on": is_on, "without": without, "with": cached, "saved": saved}
            )
    return rows
