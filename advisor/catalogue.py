"""Model ids to prices, from the offline data of genai-prices.

Its own name matching is loose enough to give a typo a price, so entries are indexed here by exact provider and id.
"""

import datetime
import difflib
import json
import re
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from advisor.core.display import listed
from advisor.core.document.inputs import Misfit
from advisor.core.document.prices import (
    FILE_SEARCHES,
    FURTHER_TIERS,
    MEDIA_RATES,
    REASONING_RATE,
    WEB_SEARCHES,
    Listing,
)
from advisor.core.document.typed_numbers import quoted

BATCH = {"processing": "batch"}
COMMON = (
    "anthropic/claude-sonnet-5-5",
    "anthropic/claude-haiku-5-5",
    "anthropic/claude-opus-5-5",
    "openai/gpt-6.2-sol",
    "openai/gpt-6-luna",
    "openai/gpt-5.4-mini",
    "google/gemini-3.8-flash",
    "google/gemini-3.1-pro-preview",
    "mistral/mistral-large-4",
    "deepseek/deepseek-v4-pro",
)
OLD_AFTER_DAYS = 90
RETIREMENTS = Path(__file__).with_name("retirements.json")  # written by scripts/update_retirements.py
_CHECKED_ON = re.compile(r"(?:verified|checked)[a-z ]{0,20} (\d{4}-\d\d-\d\d)", re.IGNORECASE)
_MAKERS = ("anthropic", "openai", "google", "mistral", "deepseek", "x-ai", "meta", "cohere", "aws", "azure")
_KEYS = {
    "input_mtok": "input",
    "output_mtok": "output",
    "cache_read_mtok": "cache_read",
    "cache_write_mtok": "cache_write",
    "cache_write_1h_mtok": "cache_write_1h",
}
_DROPPED_WORDS = {
    "requests_kcount": "a fee for each request",
    "output_reasoning_mtok": REASONING_RATE,
    "output_citation_mtok": "a rate for citations",
    "web_searches_kcount": WEB_SEARCHES,
    "storage_searches_kcount": FILE_SEARCHES,
}


@cache
def entries() -> dict[str, Any]:
    from genai_prices.data import providers  # slow to load, and most documents never need it

    listed = {f"{provider.id}/{model.id}": model for provider in providers for model in provider.models}
    # It has few entries of Azure's own, and prices OpenAI's other models there as OpenAI does.
    at_azure = {f"azure/{model.id}": model for key, model in listed.items() if key.startswith("openai/")}
    return at_azure | listed


@cache
def retirements() -> dict[str, dict[str, str | None]]:
    """The day and the replacement, by id. The prices' own data marks few of the models that are going."""
    return json.loads(RETIREMENTS.read_bytes())


def is_deprecated(model_id: str) -> bool:
    return bool(entries()[model_id].deprecated) or model_id in retirements()


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def listing(model_id: str, batch: bool = False, day: datetime.date | None = None) -> Listing:
    """A model's prices on a day, today unless given. Raises Misfit for an unknown id or missing batch prices."""
    return _listing(model_id, batch, day or today())


@lru_cache(maxsize=4096)
def _listing(model_id: str, batch: bool, day: datetime.date) -> Listing:
    entry = entries().get(model_id)
    if entry is None:
        near = [f"'{other}'" for other in _near(model_id)]
        hint = f"Did you mean {listed(near, 'or')}?" if near else "An id is written as provider/model"
        raise Misfit(f"is {quoted(model_id)}, which is not in the catalogue. {hint}", "catalogue")
    if batch and not any(_is_batch(variant, _moments(entry, day)[0]) for variant in entry.price_variants or ()):
        raise Misfit(f"can't be used: the catalogue has no batch prices for {model_id}", "batch")
    prices, dropped, varies_by_hour = _prices_on(entry, batch, day)
    later, last = {}, prices
    for change in change_days(entry, batch):
        if change > day and (then := _prices_on(entry, batch, change)[0]) != last and is_priced(then):
            later[change.isoformat()] = last = then
    since = max((change for change in change_days(entry) if change <= day), default=None)
    return Listing(
        prices,
        source(),
        day.isoformat(),
        since.isoformat() if since else None,
        dropped,
        varies_by_hour,
        is_deprecated(model_id),
        later,
        **retirements().get(model_id, {}),
    )


def is_priced(prices: dict[str, Any]) -> bool:
    return {"input", "output"} <= prices.keys()


@cache
def source() -> str:
    return f"genai-prices {version('genai-prices')}"


@cache
def last_checked() -> datetime.date | None:
    """The data has no date of its own. The newest day on which its notes say that a price was checked comes closest."""
    notes = " ".join(entry.price_comments or "" for entry in entries().values())
    for text in sorted(_CHECKED_ON.findall(notes), reverse=True):
        with suppress(ValueError):
            return datetime.date.fromisoformat(text)
    return None


def age_in_words() -> str:
    if (day := last_checked()) is None:
        return f"The age of the prices in {source()} isn't known."
    days = max((today() - day).days, 0)
    told = f"The newest price in {source()} was checked on {day}, {days:,} day{'' if days == 1 else 's'} ago."
    return f"{told} Ask whoever runs this to update the prices." if days > OLD_AFTER_DAYS else told


def change_days(entry: Any, batch: bool = False) -> list[datetime.date]:
    variants = [variant.constraint for variant in entry.price_variants or () if batch and variant.when == BATCH]
    starts = {getattr(constraint, "start_date", None) for constraint in (*_constraints(entry), *variants)}
    return sorted(filter(None, starts))


def _prices_on(entry: Any, batch: bool, day: datetime.date) -> tuple[dict[str, Any], list[str], bool]:
    """The dearest prices of the day, words for what they leave out, and whether any hour has others."""
    by_hour = [_expressed(entry.get_prices(moment, BATCH if batch else None)) for moment in _moments(entry, day)]
    prices, dropped = max(by_hour, key=lambda found: found[0].get("input", 0) + found[0].get("output", 0))
    window = {"context_window": float(entry.context_window)} if entry.context_window else {}
    return prices | window, dropped, any(other != prices for other, _ in by_hour)


def _is_batch(variant: Any, moment: datetime.datetime) -> bool:
    return variant.when == BATCH and (variant.constraint is None or variant.constraint.active(moment))


def _constraints(entry: Any) -> list[Any]:
    return [price.constraint for price in entry.prices] if isinstance(entry.prices, list) else []


def _moments(entry: Any, day: datetime.date) -> list[datetime.datetime]:
    """A moment in each stretch of the day that may have its own price."""
    changes = (
        getattr(constraint, end, None) for constraint in _constraints(entry) for end in ("start_time", "end_time")
    )
    times = [datetime.time(12), *filter(None, changes)]
    return [datetime.datetime.combine(day, time, time.tzinfo or datetime.UTC) for time in times]


def _expressed(price: Any) -> tuple[dict[str, Any], list[str]]:
    """The part of a price that the method can express, and words for the rest."""
    given = {key: value for key, value in vars(price).items() if value is not None and not key.startswith("_")}
    rates = {_KEYS[key]: value for key, value in given.items() if key in _KEYS}
    dropped = [_dropped_words(key) for key in given if key not in _KEYS]
    prices: dict[str, Any] = {key: float(getattr(rate, "base", rate)) for key, rate in rates.items()}
    starts = sorted({tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())})
    if starts and is_priced(prices):
        at_tier = {
            key: float(tier.price)
            for key, rate in rates.items()
            for tier in getattr(rate, "tiers", ())
            if tier.start == starts[0]
        }
        prices["long_context"] = {"above": float(starts[0]), **prices, **at_tier}
    if len(starts) > 1:
        dropped.append(FURTHER_TIERS)
    return prices, list(dict.fromkeys(dropped))


def _dropped_words(key: str) -> str:
    medium = re.search("|".join(MEDIA_RATES), key)
    return _DROPPED_WORDS.get(key) or (MEDIA_RATES[medium[0]] if medium else key.rpartition("_")[0].replace("_", " "))


def _near(model_id: str) -> list[str]:
    wanted = model_id[:100].lower()
    same_model = [other for other in _ranked() if wanted in (other.lower(), other.partition("/")[2].lower())]
    same_model.sort(key=lambda other: other.lower() != wanted)
    return (same_model or difflib.get_close_matches(wanted, entries(), n=3, cutoff=0.6))[:3]


@cache
def _ranked() -> list[str]:
    """The common models, then the makers' own entries with the newest names first, then the resellers'."""

    def rank(model_id: str) -> tuple[int, bool, int]:
        provider = model_id.partition("/")[0]
        return (
            COMMON.index(model_id) if model_id in COMMON else len(COMMON),
            is_deprecated(model_id),
            _MAKERS.index(provider) if provider in _MAKERS else len(_MAKERS),
        )

    return sorted(sorted(entries(), reverse=True), key=rank)


def search(words: str, most: int = 30) -> list[str]:
    """The ids that hold every word, whatever the case and punctuation. Those that end in them come first."""

    def squeezed(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    wanted = [squeezed(word) for word in words[:200].split()]
    texts = ((model_id, squeezed(f"{model_id} {entries()[model_id].name or ''}")) for model_id in _ranked())
    found = [model_id for model_id, text in texts if all(word in text for word in wanted)]

    def distance(model_id: str) -> tuple[int, bool]:
        """The very model that was asked for comes first, even if it is being retired and a reseller's copy is not."""
        provider, _, name = model_id.partition("/")
        is_named = provider in _MAKERS and "".join(wanted) in (squeezed(model_id), squeezed(name))
        return _MAKERS.index(provider) if is_named else len(_MAKERS), not squeezed(model_id).endswith("".join(wanted))

    return sorted(found, key=distance)[:most]
