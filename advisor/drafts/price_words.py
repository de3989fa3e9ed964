"""A model's prices as resolved, in words: for pages and exports."""

from typing import Any

from advisor.core.display import percent, show
from advisor.core.document.prices import Listing
from advisor.core.report.price_cautions import changes_in_words


def price_words(prices: dict[str, Any], key: str) -> str:
    """One of a model's prices as resolved."""
    if prices.get(key) is None and key.startswith("cache") and prices.get("input") is not None:
        return "as input"
    return show(prices.get(key), "price")


def in_and_out(prices: dict[str, Any]) -> str:
    return f"{price_words(prices, 'input')} and {price_words(prices, 'output')}"


def price_source(model: dict[str, Any]) -> str:
    listing, tier = model.get("listing"), model.get("long_context")
    source = (
        f"{model['catalogue']}, {listing['source']}, as of {listing['as_of']}" if listing else "not from the catalogue"
    )
    if tier:
        source += f"; {in_and_out(tier)} above {show(tier['above'], 'tokens')}"
    return "; ".join([source, *price_remarks(model)])


def price_remarks(model: dict[str, Any]) -> list[str]:
    """What the four prices of a model's row don't say."""
    remarks = [f"{percent(model['discount'])} comes off every rate"] if model.get("discount") else []
    if model.get("cache_write_1h") is not None:
        remarks.append(f"{price_words(model, 'cache_write_1h')} for a one-hour write")
    if model.get("effort"):
        remarks.append(f"its reasoning effort is {model['effort']}")
    if listing := model.get("listing") and Listing(**model["listing"]):
        remarks += [f"the list price changes {words}" for words in changes_in_words(listing).values()]
        if listing.deprecated:
            remarks.append(f"it {listing.withdrawal}")
    return remarks
