"""What a shape must buy: the hand-off share at which it would be best."""

import numpy as np

from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import known, raw
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.run import price_run
from advisor.core.pricing.ties import best_among, reach_of

_POINTS = 200  # in each of the three passes, which narrow it to about 1e-7


def handoff_to_win(comparison: Comparison, position: int) -> float | None:
    """The highest hand-off share of its own at which the option would be best, were it in the field.

    Every other option's figures are held, those that are like it too. None when even 0 wouldn't do.
    """
    document, priced = comparison.document, comparison.options[position]
    if known(priced.flow.lifetime) is None or comparison.roles[position].is_empty_quote:
        return None
    rivals = _nearest_rivals(comparison, position)
    listed_before = [comparison.cost(rival) for rival in rivals if rival < position]
    listed_after = [comparison.cost(rival) for rival in rivals if rival > position]

    def wins_at(shares: np.ndarray) -> np.ndarray:
        option = with_value(priced.option, ("handoff_share",), shares)
        run = price_run(document, option, comparison.rates, priced.run) if option.has_fallback else priced.run
        costs = [*listed_before, comparison.backdrop.priced(option, run).cost, *listed_after]
        return np.broadcast_to(best_among(costs, document.task.tie_margin) == len(listed_before), shares.shape)

    low, high = 0.0, 1.0
    for _ in range(3):
        shares = np.linspace(low, high, _POINTS + 1)
        wins = wins_at(shares)
        if not wins[0]:
            return None
        last = np.flatnonzero(wins)[-1]
        if last == _POINTS:
            return high
        low, high = float(shares[last]), float(shares[last + 1])
    return low


def _nearest_rivals(comparison: Comparison, position: int) -> list[int]:
    """The cheapest of the rest of the field, and those close enough to it to matter."""
    rivals = [BY_HAND, *(other for other in comparison.field if other != position)]
    lifetimes = {rival: comparison.cost(rival).lifetime for rival in rivals}
    reach = reach_of(min(lifetimes.values()), raw(comparison.document.task.tie_margin))
    return [rival for rival in rivals if lifetimes[rival] <= reach]
