"""A log's own cost, beside what its calls come to at their models' list prices."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from advisor import catalogue
from advisor.core.display import listed, percent, show
from advisor.core.document.prices import LongContext, Model, Rates

FAR_APART = 0.1  # as a share of the cost that a log states
MOST_PRICED = 50  # models
_AT_ONCE = 50_000  # calls, so that a large log is not held twice
PLAUSIBLE_TIMES = (1.6e9, 4e9)  # other starts are turn numbers
_PROVIDERS = {"bedrock": "aws", "gemini": "google", "vertex_ai": "google", "xai": "x-ai"}


@dataclass
class CostComparison:
    """What a log says that its calls cost, in dollars, beside ours."""

    stated: float = 0
    calls: int = 0
    by_model: dict[str, tuple[float, float]] = field(default_factory=dict)  # the log's and ours, where we have a price

    def add(self, model: str, stated: float, ours: float) -> None:
        before = self.by_model.get(model, (0, 0))
        self.by_model[model] = (before[0] + stated, before[1] + ours)

    def summary(self) -> dict[str, Any] | None:
        if not self.calls:
            return None
        compared, ours = (sum(pair[side] for pair in self.by_model.values()) for side in (0, 1))
        return {"calls": self.calls, "stated": self.stated, "compared": compared, "at_list_prices": ours or None}

    def sentence(self) -> str:
        if not (found := self.summary()):
            return ""
        calls = "1 call" if self.calls == 1 else f"{self.calls:,} calls"
        stated = f"The log states a cost of {_dollars(self.stated)} for {calls}."
        if not self.by_model:
            return f"{stated} It names no model with a list price, so that can't be checked."
        ours = _dollars(found["at_list_prices"] or 0)
        if found["compared"] < self.stated * 0.999:
            return f"{stated} Of that, {_dollars(found['compared'])} is on models with list prices, which give {ours}."
        return f"{stated} List prices give {ours}."

    def warnings(self) -> list[str]:
        apart = [
            f"{model} ({_dollars(stated)} against our {_dollars(ours)})"
            for model, (stated, ours) in self.by_model.items()
            if abs(ours - stated) > FAR_APART * stated
        ]
        if not apart:
            return []
        return [
            f"The log's own cost is more than {percent(FAR_APART)} from ours at list prices for {listed(apart[:3])}. "
            "A discount, a service tier or a misread count could be why. Check it against an invoice."
        ]


def _dollars(amount: float) -> str:
    return show(amount, "money", "USD")


def compare(
    money: CostComparison,
    calls: Sequence[Any],
    model: Any,
    names: Sequence[str],
    bill: Any,
    stated: Any,
    start: Any = None,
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
                inputs, outputs, read, written, hour = (column[rows] for column in calls)
                ours[rows] = rates.cost(inputs, inputs - read - written, outputs, read, written - hour, hour)
    ours = np.bincount(bill, ours, len(stated))  # NaN for a bill with any call that has no price
    model_of_bill = np.full(len(stated), -1, np.int32)
    model_of_bill[bill[has_cost]] = model[has_cost]  # one of its models, where it has several
    money.stated += float(stated.sum(where=model_of_bill >= 0))
    money.calls += int(has_cost.sum())
    for number in commonest:
        if (priced := (model_of_bill == number) & ~np.isnan(ours)).any():
            money.add(names[number], float(stated.sum(where=priced)), float(ours.sum(where=priced)))


def _last_day(starts: Any) -> datetime.date | None:
    starts = starts[(starts > PLAUSIBLE_TIMES[0]) & (starts < PLAUSIBLE_TIMES[1])]
    return datetime.datetime.fromtimestamp(starts.max(), datetime.UTC).date() if len(starts) else None


def _rates(name: str, day: datetime.date | None) -> Rates | None:
    model_id = catalogue_id(name)
    prices = dict(catalogue.listing(model_id, day=day).billed) if model_id else {}
    if not (prices.get("input") and prices.get("output")):
        return None
    if "long_context" in prices:
        prices["long_context"] = LongContext.model_construct(**prices["long_context"])
    return Rates.of(Model.model_construct(**prices))


@lru_cache(maxsize=256)
def catalogue_id(name: str) -> str | None:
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
