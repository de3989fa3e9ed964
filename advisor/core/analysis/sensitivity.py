"""How the comparison moves with its inputs: each one's swing, the volume, and caching."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from advisor.core.analysis.flips import REACH
from advisor.core.document import counts
from advisor.core.document.counts import Counts
from advisor.core.document.paths import Stated, stated_numbers
from advisor.core.document.schema import Path
from advisor.core.document.typed_numbers import Range
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison

GUESS_FACTOR, TYPED_FACTOR = 2, 1.25
TRIAL_CACHE_HIT = 0.9


@dataclass(frozen=True)
class Swing:
    stated: Stated
    basis: str  # range, guess or typed
    ends: tuple[float, float]
    leads: tuple[float, float]  # of the best option over the next, at each end

    @property
    def width(self) -> float:
        return abs(self.leads[1] - self.leads[0])

    @property
    def can_flip(self) -> bool:
        return min(self.leads) < 0


def lead(comparison: Comparison, best: int) -> Any:
    """How much less one option costs over its life than the cheapest of the others that are allowed."""
    lifetimes = {BY_HAND: comparison.today.lifetime}
    for at, priced in enumerate(comparison.options):
        lifetimes[at] = (
            priced.money.lifetime if at == best else np.where(priced.run.is_excluded, math.inf, priced.money.lifetime)
        )
    own = lifetimes.pop(best)
    return np.min(np.broadcast_arrays(math.inf, *lifetimes.values()), axis=0) - own


def swings(comparison: Comparison) -> list[Swing]:
    """Widest first. Settings that the team picks, such as caps and votes, are not measurements, and are left out."""
    best, guesses, found = int(comparison.best), set(comparison.document.guesses), []
    for stated in stated_numbers(comparison.document):
        value, described = stated.value, stated.input
        if described.fixed or described.unit == "count" or (isinstance(value, Counts) and not value.stated):
            continue
        basis = "range" if isinstance(value, Range) else "guess" if stated.key in guesses else "typed"
        factor = GUESS_FACTOR if basis == "guess" else TYPED_FACTOR
        if isinstance(value, Counts):
            tried = [_scaled(value, by) for by in (1 / factor, factor)]
            ends: list[float] = [each.percentile(0.5) for each in tried]
            leads = [lead(comparison.with_values({stated.path: each}), best) for each in tried]
        else:
            ends = (
                [value.low, value.high]
                if basis == "range"
                else [value / factor, min(value * factor, described.highest)]
            )
            leads = np.broadcast_to(lead(comparison.with_values({stated.path: np.array(ends)}), best), 2).tolist()
        if np.isfinite(leads).all() and not math.isclose(*leads, rel_tol=1e-9):
            found.append(Swing(stated, basis, (ends[0], ends[1]), (float(leads[0]), float(leads[1]))))
    return sorted(found, key=lambda swing: (-round(swing.width, 6), swing.stated.key))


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
    """Each option's model bill a month without caching and with it: as it is set, or else on trial."""
    rows = []
    for position, priced in enumerate(comparison.options):
        off: dict[Path, Any] = {}
        trial: dict[Path, Any] = {}
        is_on = False
        for at, each in enumerate(priced.run.steps):
            path, runs = ("options", position, "steps", at), getattr(each.step, "runs", None)
            if runs:
                nothing = np.zeros_like(runs.input_tokens)
                off[(*path, "runs")] = replace(runs, cache_read_tokens=nothing, cache_write_tokens=nothing)
                is_on = True
            elif each.bill.usage:
                off[(*path, "cache_hit")], trial[(*path, "cache_hit")] = None, TRIAL_CACHE_HIT
                trial[(*path, "warm_share")] = (
                    each.step.warm_share if each.step.states("warm_share") else TRIAL_CACHE_HIT
                )
                is_on |= each.step.cache_hit is not None
        if off and known(priced.money.model) is not None:
            without = comparison.with_values(off).options[position].money.model
            cached = (priced if is_on else comparison.with_values(trial).options[position]).money.model
            saved = 0 if math.isclose(without, cached, rel_tol=1e-9) else without - cached
            rows.append(
                {"name": priced.option.name, "is_on": is_on, "without": without, "with": cached, "saved": saved}
            )
    return rows
