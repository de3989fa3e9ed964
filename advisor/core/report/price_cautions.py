"""Warnings about a model's prices: what they leave out, what a typed one leaves at list, and what is to change."""

from collections.abc import Collection, Iterator
from typing import Any

from advisor.core.display import listed, number, percent, show
from advisor.core.document.prices import FURTHER_TIERS, RATE_KEYS, WRITES, Listing, Model
from advisor.core.document.schema import Document
from advisor.core.pricing.comparison import Priced
from advisor.core.pricing.later_prices import changes_within_life

RATE_WORDS = {
    "input": "input",
    "output": "output",
    "cache_read": "cache read",
    "cache_write": "cache write",
    "cache_write_1h": "one-hour cache write",
}


def about_the_future(document: Document, shortlist: list[Priced]) -> Iterator[str]:
    """A model that is to be withdrawn, or a price that is to change."""
    life = document.task.life_months
    for name, model in document.models.items():
        users = [priced for priced in shortlist if name in priced.option.models_used]
        if not (users and model.listing):
            continue
        if model.listing.deprecated:
            yield f"{model.catalogue} {model.listing.withdrawal}. Price its successor."
        felt = {
            change.day for priced in users for change in changes_within_life(life, priced.run.cost, priced.run.later)
        }
        if changes := [words for day, words in changes_in_words(model.listing).items() if day in felt]:
            yield (
                f"The list price of {model.catalogue} changes {listed(changes)}. A run and its ceiling are shown at "
                f"today's price, and a month at the mean over the {show(life, 'months')}."
            )


def changes_in_words(listing: Listing) -> dict[str, str]:
    """By day, such as "on 2027-01-01 (input from $0.75 to $1.50)"."""
    told, before = {}, listing.prices
    for day, after in (listing.later or {}).items():
        told[day], before = f"on {day} ({_what_moves(before, after)})", after
    return told


def _what_moves(before: dict[str, Any], after: dict[str, Any]) -> str:
    moved = [key for key in RATE_KEYS if key in before and key in after and before[key] != after[key]]
    main = [key for key in moved if key in ("input", "output")] or moved
    words = (f"{RATE_WORDS[key]} from {show(before[key], 'price')} to {show(after[key], 'price')}" for key in main)
    return ", ".join(words) or "its cache or long-context rates"


def model_cautions(name: str, model: Model, unused: Collection[str] = ()) -> Iterator[str]:
    """`unused` has the parts of its price, and the keys of its rates, that no call on the shortlist meets."""
    if model.input is None or model.output is None:
        yield f"Model {name} has no price, so nothing that uses it can be priced. Give it an input and an output price."
    elif any(model.states(key) and key not in unused and getattr(model, key) < model.input for key in WRITES):
        yield (
            f"Model {name} has a typed cache write price below its input price. A write is billed in place of the "
            "input, so if that price is only a storage fee, add the input price to it."
        )
    if not (listing := model.listing):
        return
    if dropped := [part for part in listing.dropped if part not in unused]:
        yield f"The figures leave out part of the price of {model.catalogue}: {listed(dropped)}."
    if listing.varies_by_hour:
        yield f"The price of {model.catalogue} varies by the hour. The dearest is used."
    if "cache_write" not in unused and _has_a_raised_write(model, listing, FURTHER_TIERS not in unused):
        yield (
            f"The catalogue lists a cache write of {model.catalogue} below its input price. That is often only a "
            "storage fee, so a write is priced as input."
        )
    if any(model.states(key) for key in RATE_KEYS):
        yield from _about_typed_prices(name, model, unused)


def _has_a_raised_write(model: Model, listing: Listing, reaches_a_tier: bool) -> bool:
    tables = [(model, listing.prices), (reaches_a_tier and model.long_context, listing.prices.get("long_context", {}))]
    return any(table and table.cache_write is None and "cache_write" in prices for table, prices in tables)


def _about_typed_prices(name: str, model: Model, unused: Collection[str]) -> Iterator[str]:
    in_use = [key for key in RATE_KEYS if key not in unused and getattr(model, key) is not None]
    if model.discount:
        yield f"The discount of {percent(model.discount)} on model {name} comes off its typed prices too."
    elif at_list := [RATE_WORDS[key] for key in in_use if not model.states(key)]:
        stay = "prices stay" if len(at_list) > 1 else "price stays"
        yield (
            f"Model {name} has a typed price, but its {listed(at_list)} {stay} at list. "
            "For a deal on every rate, give a negotiated discount instead."
        )
    tier = model.long_context
    if tier and FURTHER_TIERS not in unused and not (tier.states("input") and tier.states("output")):
        yield (
            f"Model {name} has a typed price, but the catalogue's long-context tier still applies above "
            f"{number(tier.above)} tokens."
        )
