"""Tables of values with their chances: a run's wait in each draw, and the sum of many runs."""

import math
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from advisor.core.figure import lowest, raw
from advisor.core.pricing.meter import Bill
from advisor.core.pricing.meter.bill import SLACK
from advisor.core.pricing.percentiles import Table, mean_and_variance, percentile, percentile_bounds, percentile_index
from advisor.core.pricing.time_limit import stop_if_out_of_time

_MOST_PAIRS = 1_000_000
_GRID = 8192
# A search for a flip asks about the same bills again and again, with one of them changed.
_WAITS: WeakKeyDictionary[Bill, tuple[Table, tuple[float, float]]] = WeakKeyDictionary()
_LEVELS = np.concatenate([np.linspace(0.03, 0.9, 30), np.linspace(0.9025, 1, 40)])


def with_share(values: Any, chances: Any, share: Any) -> Table:
    """Add the outcome in which a task skips the step. Outcomes run down the first axis."""
    if not np.ndim(share) and share == 1:
        return values, chances
    chances = chances * share
    skipped = np.broadcast_to(1 - share, (1, *chances.shape[1:]))
    return np.concatenate([values, np.zeros((1, *values.shape[1:]))]), np.concatenate([chances, skipped])


def wait_table(bill: Bill, thinned: bool = False) -> Table:
    """A row for each outcome and a column for each draw. Thinning keeps a wide table's percentiles in 70 rows."""
    chances = bill.chances()
    outcomes = np.arange(len(chances))
    if thinned and len(outcomes) > len(_LEVELS) and chances.shape[1] == 1:
        order = outcomes if bill.waits_rise else _shortest_first(bill, outcomes)
        reached = np.cumsum(chances[order, 0])
        kept = np.unique(np.minimum(np.searchsorted(reached, _LEVELS - SLACK), len(order) - 1))
        outcomes, chances = order[kept], np.diff(reached[kept], prepend=0).reshape(-1, 1)
    return with_share(bill.waits(outcomes), chances, raw(bill.terms.share))


def _shortest_first(bill: Bill, outcomes: Any) -> Any:
    """In the first draw."""
    parts = np.array_split(outcomes, len(outcomes) // 500 + 1)
    return np.argsort(np.concatenate([bill.waits(part)[:, 0] for part in parts]), kind="stable")


def p95_wait_exceeds(bills: Sequence[Bill], limit: Any) -> Any:
    """For each draw, whether the p95 wait is above the limit."""
    draws = max((np.size(raw(figure)) for bill in bills for figure in (bill.wait, bill.terms.share)), default=1)
    if draws == 1:
        return _p95_wait_exceeds_once(bills, limit)
    tables = []
    for bill in bills:
        stop_if_out_of_time()
        tables.append(wait_table(bill, thinned=draws * len(bill.chances()) > _MOST_PAIRS))
    tables.sort(key=lambda table: len(table[0]))
    waits, chances = np.zeros((1, draws)), np.ones((1, draws))
    for more, their_chances in tables[:-1]:
        stop_if_out_of_time()
        waits, chances = _added(waits, chances, more, their_chances)
    last, last_chances = tables[-1]
    within = sum(
        chance * (last_chances * (wait + last <= limit + SLACK)).sum(axis=0)
        for wait, chance in zip(waits, chances, strict=True)
    )
    return (within < 0.95 - SLACK) & ~np.isnan(waits[0] + last[0])


def _p95_wait_exceeds_once(bills: Sequence[Bill], limit: Any) -> Any:
    """Most limits are far enough from the wait to be settled without its percentile."""
    for bill in bills:
        if bill not in _WAITS:
            waits, chances = wait_table(bill)
            table = (waits[:, 0], chances[:, 0])
            _WAITS[bill] = table, mean_and_variance(table)
    low, high = percentile_bounds([_WAITS[bill][1] for bill in bills], 0.95 - SLACK)
    if lowest((limit >= high) | (limit + 2 * SLACK < low)):  # in every draw
        return limit < low - SLACK
    return percentile([_WAITS[bill][0] for bill in bills], 0.95) > limit + SLACK


def _added(waits: Any, chances: Any, more: Any, their_chances: Any) -> Table:
    """Every pair of outcomes, with neighbours joined at their mean once there are too many."""
    order = np.argsort(np.add.outer(waits.mean(axis=1), more.mean(axis=1)), axis=None)
    joined = []
    for pairs in np.array_split(order, min(len(order), 128)):
        ours, theirs = np.divmod(pairs, len(more))
        chance = chances[ours] * their_chances[theirs]
        weight = chance + 1e-300
        joined.append((((waits[ours] + more[theirs]) * weight).sum(axis=0) / weight.sum(axis=0), chance.sum(axis=0)))
    return np.stack([wait for wait, _ in joined]), np.stack([chance for _, chance in joined])


def spread_of_mean(tables: Sequence[Table], count: int, z: Any, levels: Any) -> Any:
    """How far the mean of `count` runs falls from the true mean, at these normal scores and their cumulative chances.

    A run is one value from each table. The cost doesn't grow with the count.
    """
    centred = []
    for values, chances in tables:
        # A run too rare to turn up in a thousand such months can't move a 90% interval, but would swamp the moments.
        most = values[percentile_index((values, chances), 1 - 1e-3 / count)] if count < 100_000 else values.max()
        centred.append((np.minimum(values, most) - values @ chances, chances))
    shift = sum(values @ chances for values, chances in centred)
    centred = [(values - values @ chances, chances) for values, chances in centred]
    variance, third = (sum(values**power @ chances for values, chances in centred) for power in (2, 3))
    if variance <= 1e-24 * max((values.max() for values, _ in tables), default=0) ** 2:
        return np.zeros(len(z))
    skew = third / variance**1.5 / math.sqrt(count)
    if count >= 100 and abs(skew) < 0.6:  # Wilson and Hilferty's gamma, which has the same three moments
        scores = 2 / skew * ((1 + skew * z / 6 - skew**2 / 36) ** 3 - 1) if abs(skew) > 1e-6 else z
        return shift + scores * math.sqrt(variance / count)
    reach = 8 * math.sqrt(variance * count) + sum(np.abs(values).max() for values, _ in centred)
    width = 2 * reach / _GRID
    spectrum = np.ones(_GRID // 2 + 1, complex)
    for values, chances in centred:
        below, past = np.divmod(values / width, 1)
        cells = below.astype(int)
        grid = np.bincount(cells % _GRID, chances * (1 - past), _GRID) + np.bincount(
            (cells + 1) % _GRID, chances * past, _GRID
        )
        spectrum *= np.fft.rfft(grid / grid.sum())
    reached = np.cumsum(np.maximum(np.fft.fftshift(np.fft.irfft(spectrum**count)), 0))
    return shift + (np.searchsorted(reached, levels * reached[-1]) - _GRID // 2) * width / count
