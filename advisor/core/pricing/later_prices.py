"""Prices that are known to change within an option's life, and the mean cost of a run across them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from advisor.core.document.prices import Model
from advisor.core.figure import Figure, Num, larger, named, raw, total, where

DAYS_A_MONTH = 365.25 / 12


@dataclass(frozen=True)
class LaterCost:
    """A run, from a day on which one of its models changes price."""

    day: str
    months_away: float
    cost: Num


def days_of_change(models: Iterable[Model]) -> dict[str, float]:
    """In order, each with the months until it. The life starts on the day of the listing."""
    found = {
        day: float((np.datetime64(day) - np.datetime64(model.listing.as_of)) / np.timedelta64(1, "D")) / DAYS_A_MONTH
        for model in models
        if model.listing
        for day in model.listing.later or ()
    }
    return dict(sorted(found.items()))


def models_on(models: Mapping[str, Model], day: str) -> dict[str, Model]:
    return {name: model.on(day) for name, model in models.items()}


def moved_with(known_cost: Num, before: Num, after: Num) -> Num:
    """A cost that was typed or measured moves in proportion to one that can be priced. With no price, it stays."""
    is_priced = raw(before) > 0
    in_proportion = known_cost * after / where(is_priced, before, 1)
    return where(is_priced, in_proportion, known_cost + where(np.isnan(raw(before) + raw(after)), 0, after))


def changes_within_life(life: Num, cost: Num, later: Sequence[LaterCost]) -> list[LaterCost]:
    """The changes that come within the life, and move the cost of this run. Not for draws."""
    felt = []
    for change in later:
        if change.months_away < raw(life) and abs(raw(change.cost) - raw(cost)) > 1e-9 * raw(cost):
            felt.append(change)
            cost = change.cost
    return felt


def mean_over_life(cost: Num, later: Sequence[LaterCost], life: Num) -> Num:
    """Each cost of a run, weighted by the share of the life for which its prices hold."""
    if not any(np.any(raw(life) > change.months_away) for change in later):
        return cost
    parts, left = [], 1
    for change in later:
        months = _months_until(change, is_traced=isinstance(life, Figure))
        after = named(larger(1 - months / life, 0), f"Share of the life from {change.day}", "share")
        parts.append((left - after) * cost)
        cost, left = change.cost, after
    return named(total([*parts, left * cost]), "Mean cost of a run, over the life", "money")


def _months_until(change: LaterCost, is_traced: bool) -> Num:
    if not is_traced:
        return change.months_away
    note = "From the day of the prices, on which the life starts."
    return Figure(change.months_away, f"Time until {change.day}", "months", note=note, source="catalogue")
