"""A log's own cost, beside what its calls come to at their models' list prices."""

import datetime
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from advisor import catalogue
from advisor.core.document.prices import LongContext, Model, Rates
from advisor.runlogs.log import Notes

MOST_PRICED = 50  # models
_AT_ONCE = 50_000  # calls, so that a large log is not held twice
_PLAUSIBLE_TIMES = (1.6e9, 4e9)  # other starts are turn numbers
_PROVIDERS = {"bedrock": "aws", "gemini": "google", "vertex_ai": "google", "xai": "x-ai"}


def compare(
    notes: Notes, calls: Sequence[Any], model: Any, names: Sequence[str], bill: Any, stated: Any, start: Any = None
) -> None:
    """`calls` are the billed columns. `stated` has a cost for each bill, and `bill` says which one each call is on."""
    has_cost = (stated > 0)[bill]
    if not has_cost.any():
        return
    ours = np.full(len(bill), np.nan)
    sizes = np.bincount(model[has_cost])
    commonest = [number for number in np.argsort(-sizes)[:MOST_PRICED].tolist() if sizes[number]]
    for number in commonest:
        chosen = np.flatnonzero(has_cost & (model == number))
        if rates := _rates(names[number], None if start is None else _last_day(start[chosen])):
            for rows in np.array_split(chosen, len(chosen) // _AT_ONCE + 1):
                taken, given, read, written, hour = (column[rows] for column in calls)
                ours[rows] = rates.cost(taken, taken - read - written, given, read, written - hour, hour)
    ours = np.bincount(bill, ours, len(stated))  # NaN for a bill with any call that has no price
    model_of_bill = np.full(len(stated), -1, np.int32)
    model_of_bill[bill[has_cost]] = model[has_cost]  # one of its models, where it has several
    notes.money.stated += float(stated.sum(where=model_of_bill >= 0))
    notes.money.calls += int(has_cost.sum())
    for number in commonest:
        if (priced := (model_of_bill == number) & ~np.isnan(ours)).any():
            notes.money.add(names[number], float(stated.sum(where=priced)), float(ours.sum(where=priced)))


def _last_day(starts: Any) -> datetime.date | None:
    starts = starts[(starts > _PLAUSIBLE_TIMES[0]) & (starts < _PLAUSIBLE_TIMES[1])]
    return datetime.datetime.fromtimestamp(starts.max(), datetime.UTC).date() if len(starts) else None


def _rates(name: str, day: datetime.date | None) -> Rates | None:
    model_id = _catalogue_id(name)
    prices = dict(catalogue.listing(model_id, day=day).billed) if model_id else {}
    if not (prices.get("input") and prices.get("output")):
        return None
    if "long_context" in prices:
        prices["long_context"] = LongContext.model_construct(**prices["long_context"])
    return Rates.of(Model.model_construct(**prices))


@lru_cache(maxsize=256)
def _catalogue_id(name: str) -> str | None:
    """Logs add dates and regions to a name, so here the loose matching of genai-prices is what is wanted."""
    if not name:
        return None
    from genai_prices.data_snapshot import get_snapshot  # slow to load

    prefix, _, rest = name.partition("/")
    for provider, model in ((_PROVIDERS.get(prefix, prefix), rest), (None, rest or name), ("aws", rest or name)):
        try:
            seller, found = get_snapshot().find_provider_model(model, None, provider, None)
        except LookupError:
            continue
        if model and (model_id := f"{seller.id}/{found.id}") in catalogue.entries():
            return model_id
    return None
