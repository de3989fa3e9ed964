"""A cost that was typed or billed at one day's prices, carried to another's.

Only a dated change moves it. Nobody knows when an undated one came, so a bill is taken to have it already.
"""

from statistics import fmean

import numpy as np

from advisor.core.document.prices import Model
from advisor.core.document.schema import Document, Option
from advisor.core.pricing.later_prices import moved_with
from advisor.core.pricing.run import cost_at, is_priced_by_tokens

ON_SAVING = ""  # sorts before every day, so that no later price applies


def days_of(month: str) -> list[str]:
    start = np.datetime64(month)
    return [str(day) for day in np.arange(start, start + np.timedelta64(1, "M"), dtype="datetime64[D]")]


class PriceHistory:
    """Of one option's models, from what a record froze and what the catalogue says now."""

    def __init__(self, saved: Document, now: Document, option: Option) -> None:
        self._saved, self._now, self._option = saved, now, option
        self._costs: dict[str, float] = {}  # by the prices, since most days share them
        self._models_now = {name: now.models[name] for name in sorted(option.models_used)}

    def carried(self, cost: float, days: list[str], to_saving: bool = False) -> float:
        """From the mean prices of those days to today's, or to those that the record was saved with."""
        target = self._models_on(ON_SAVING) if to_saving else self._models_now
        sources = [self._models_on(day) for day in days]
        if all(_prices(source) == _prices(target) for source in sources):
            return cost
        return float(moved_with(cost, fmean(map(self._cost, sources)), self._cost(target)))

    def _models_on(self, day: str) -> dict[str, Model]:
        def in_force(saved: Model, now: Model) -> Model:
            since = now.listing.since if now.listing else None
            has_changed_since = since and saved.listing and since > max(saved.listing.as_of, day)
            return saved if has_changed_since else now

        return {name: in_force(self._saved.models[name], now).on(day) for name, now in self._models_now.items()}

    def _cost(self, models: dict[str, Model]) -> float:
        if (key := _prices(models)) not in self._costs:
            self._costs[key] = float(cost_at(self._now, self._option, models))
        return self._costs[key]


def _prices(models: dict[str, Model]) -> str:
    return repr([model.listing and model.listing.prices for model in models.values()])


def known_costs_now(saved: Document, now: Document) -> dict[int, float]:
    """By position, each typed or measured cost of a run that a dated change has moved since the record was saved."""
    known = {
        position: PriceHistory(saved, now, option).carried(option.run_cost, [ON_SAVING])
        for position, option in enumerate(now.options)
        if option.run_cost is not None and not is_priced_by_tokens(option)  # those are priced afresh
    }
    return {position: cost for position, cost in known.items() if cost != now.options[position].run_cost}
