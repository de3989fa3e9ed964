"""A model's prices as resolved, in words: for pages and exports."""

from typing import Any

from advisor.core.display import show


def price_words(prices: dict[str, Any], key: str) -> str:
    """One of a model's prices as resolved."""
    if prices.get(key) is None and key.startswith("cache") and prices.get("input") is not None:
        return "as input"
    return show(prices.get(key), "price")


def price_source(model: dict[str, Any]) -> str:
    listing, tier = model.get("listing"), model.get("long_context")
    source = (
        f"{model['catalogue']}, {listing['source']}, as of {listing['as_of']}" if listing else "not from the catalogue"
    )
    if tier:
        source += (
            f"; {price_words(tier, 'input')} and {price_words(tier, 'output')} above {show(tier['above'], 'tokens')}"
        )
    return source
