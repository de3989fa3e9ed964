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
_PLAUSIBLE_TIMES = (1.6e9, 4e9)  # other starts are turn numbers
_PROVIDERS = {"bedrock": "aws", "gemini": "google", "vertex_ai": "google", "xai": "x-ai"}


def compare(
    notes: Notes, calls: Sequence[Any], model: Any, names: Sequence[str], bill: Any, stated: Any, start: Any = None
) -> None:
    """`calls` are the billed columns. `stated` has a cost for each bill, and `bill` says which one each call is on."""
    on_a_bill = np.flatnonzero(stated[bill] > 0)
    if not len(on_a_bill):
        return
    bills, first, bill = np.unique(bill[on_a_bill], return_index=True, return_inverse=True)
    model, stated = model[on_a_bill], stated[bills]
    ours = np.full(len(bill), np.nan)
    commonest = [int(number) for number in np.argsort(-np.bincount(model))[:MOST_PRICED] if number in model]
    for number in commonest:
        rows = on_a_bill[model == number]
        if rates := _rates(names[number], None if start is None else _last_day(start[rows])):
            taken, given, read, written, hour = (column[rows] for column in calls)
            ours[model == number] = rates.cost(taken, taken - read - written, given, read, written - hour, hour)
    ours = np.bincount(bill, ours)  # NaN for a bill with any call that has no price
    notes.money.stated += float(stated.sum())
    for number in commonest:
        if (priced := (model[first] == number) & ~np.isnan(ours)).any():
            notes.money.add(names[number], float(stated[priced].sum()), float(ours[priced].sum()))
    notes.money.calls += len(on_a_bill)


def _last_day(starts: Any) -> datetime.date | None:
    starts = starts[(starts > _PLAUSIBLE_TIMES[0]) & (starts < _PLAUSIBLE_TIMES[1])]
    return datetime.datetime.fromtimestamp(starts.max(), datetime.UTC).date() if len(starts) else None


def _rates(name: str, day: datetime.date | None) -> Rates | None:
    model_id = _catalogue_id(name)
    prices = dict(catalogue.listing(model_id, day=day).prices) if model_id else {}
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
