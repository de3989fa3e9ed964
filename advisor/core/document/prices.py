"""A named model's prices, and what tokens cost at them."""

import copy
import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

from pydantic import PrivateAttr, ValidationInfo, model_validator

from advisor.core.document.inputs import Input, Misfit, inputs_of
from advisor.core.document.origins import CATALOGUE, InputTable
from advisor.core.figure import Figure, Num, named, raw, where

WRITES = ("cache_write", "cache_write_1h")
RATE_KEYS = ("input", "output", "cache_read", *WRITES)
# What the team says of a model that holds for another in its place, since the catalogue has none of it.
NOT_LISTED = ("first_token_seconds", "tokens_per_second", "cache_minimum", "effort", "reasoning_tokens")
BATCH_SECONDS = 24 * 60 * 60
# Parts of a listed price that the method can't express, in the words of `Listing.dropped`.
REASONING_RATE = "a separate rate for reasoning"
HOUR_LONG_CACHE = "one-hour cache writes"
WEB_SEARCHES, FILE_SEARCHES = "web searches", "file searches"
FURTHER_TIERS = "further long-context tiers"
MEDIA_RATES = {medium: f"{medium} rates" for medium in ("audio", "image", "video", "document")}
# The reasoning of one call at each effort, in tokens, until the team types or measures its own.
REASONING_AT = {"none": 0, "minimal": 100, "low": 400, "medium": 1500, "high": 4000, "xhigh": 8000, "max": 16_000}


@dataclass(frozen=True)
class Listing:
    """What the catalogue says of one model on one day."""

    prices: dict[str, Any]  # by the keys of a model's table
    source: str
    as_of: str
    since: str | None = None  # when these prices took effect, where the catalogue knows
    dropped: list[str] = field(default_factory=list)  # parts of the price that the method can't express
    varies_by_hour: bool = False
    deprecated: bool = False
    # The prices from each later day on which they change, in order. None in a listing of the first method, which
    # counted no later change, and billed a cache write as listed.
    later: dict[str, dict[str, Any]] | None = None
    retires: str | None = None  # the day on which its provider withdraws it, which may have passed
    replacement: str | None = None

    @property
    def is_retired(self) -> bool:
        return self.retires is not None and self.retires <= self.as_of

    @property
    def withdrawal(self) -> str:
        """Of a deprecated model, in words that follow its name."""
        if self.retires is None:
            return "is deprecated, and may be withdrawn"
        when = f"was retired on {self.retires}" if self.is_retired else f"will be retired on {self.retires}"
        return f"{when}, in favour of {self.replacement}" if self.replacement else when

    def on(self, day: str) -> "Listing":
        """As it will stand on that day, by what is known now."""
        if not self.later or day <= self.as_of:
            return self
        since = max((change for change in self.later if change <= day), default=None)
        to_come = {change: prices for change, prices in self.later.items() if change > day}
        prices = self.later[since] if since else self.prices
        return replace(self, prices=prices, as_of=day, since=since or self.since, later=to_come)

    @property
    def billed(self) -> dict[str, Any]:
        """The prices that apply while none is typed."""
        return without_cheap_writes(self.prices)

    def prices_differ_from(self, saved: "Listing") -> bool:
        """An older listing left out the one-hour rate, which is no change of price."""

        def as_saved(prices: dict[str, Any]) -> dict[str, Any]:
            known = (key for key in prices if key != "cache_write_1h" or HOUR_LONG_CACHE not in saved.dropped)
            return {key: as_saved(prices[key]) if key == "long_context" else prices[key] for key in known}

        return as_saved(self.prices) != saved.prices


def without_cheap_writes(prices: dict[str, Any], input_price: float | None = None) -> dict[str, Any]:
    """Some entries list only the storage fee as the price of a write. Without it, a write is billed as input."""
    least = prices.get("input", 0) if input_price is None else input_price
    return {
        key: without_cheap_writes(price) if key == "long_context" else price
        for key, price in prices.items()
        if key not in WRITES or price >= least
    }


class LongContext(InputTable):
    above: Annotated[
        Num, Input("Long context starts above", "tokens", "A longer call is priced whole at these rates.")
    ] = None
    input: Annotated[Num, Input("Long-context input price", "price")] = None
    output: Annotated[Num, Input("Long-context output price", "price")] = None
    cache_read: Annotated[Num, Input("Long-context cache read price", "price")] = None
    cache_write: Annotated[Num, Input("Long-context cache write price", "price")] = None
    cache_write_1h: Annotated[Num, Input("Long-context one-hour cache write price", "price")] = None


class Model(InputTable):
    catalogue: Annotated[str | None, Input("Model", "text")] = None
    batch: Annotated[bool, Input("Batch prices", "flag", "Cheaper, and a call can take a day.")] = False
    discount: Annotated[
        Num, Input("Negotiated discount", "share", "It comes off every rate, the cache's too.", quiet=True)
    ] = 0
    input: Annotated[Num, Input("Input price", "price")] = None
    output: Annotated[Num, Input("Output price", "price")] = None
    cache_read: Annotated[Num, Input("Cache read price", "price", "The input price, unless set.")] = None
    cache_write: Annotated[Num, Input("Cache write price", "price", "The input price, unless set.")] = None
    cache_write_1h: Annotated[
        Num, Input("One-hour cache write price", "price", "The cache write price, unless set.")
    ] = None
    cache_minimum: Annotated[
        Num, Input("Cache minimum", "tokens", "Not in the catalogue. Usually 512 to 4,096: ask the provider.")
    ] = 0
    context_window: Annotated[Num, Input("Context window", "tokens", positive=True)] = None
    long_context: LongContext | None = None
    first_token_seconds: Annotated[Num, Input("Time to first token", "seconds")] = 0.5
    tokens_per_second: Annotated[Num, Input("Output tokens a second", "number", low=0.001)] = 60
    requests_per_minute: Annotated[Num, Input("Limit on requests a minute", "number", positive=True)] = None
    tokens_per_minute: Annotated[Num, Input("Limit on tokens a minute", "number", positive=True)] = None
    effort: Annotated[
        str | None,
        Input("Reasoning effort", "choice", "It is priced, and a trial asks for it.", choices=tuple(REASONING_AT)),
    ] = None
    reasoning_tokens: Annotated[
        Num, Input("Reasoning", "tokens", "Hidden output of each call. Most new models have some.")
    ] = None
    deployment: Annotated[
        str | None,
        Input("Deployment", "text", "Its name at its provider, where that is not the model's own.", positive=True),
    ] = None
    served_as: Annotated[
        str | None,
        Input("Served as", "text", "Its name at the server's own model address.", positive=True),
    ] = None

    _listing: Listing | None = PrivateAttr(None)

    @property
    def listing(self) -> Listing | None:
        return self._listing

    @model_validator(mode="after")
    def _fill_from_catalogue(self, info: ValidationInfo) -> Self:
        if not self.catalogue:
            if self.batch:
                raise Misfit("needs a catalogue model with batch prices. Or turn it off and type them in", "batch")
            return self
        assert info.context, "a document is validated through parse()"
        self._fill_from(info.context.listing(self.catalogue, self.batch))
        if self.batch and not self.states("first_token_seconds"):
            self.__dict__["first_token_seconds"] = BATCH_SECONDS
        return self

    def _fill_from(self, listing: Listing) -> None:
        self._listing, tier = listing, self.long_context
        if "long_context" in listing.prices or (tier and not tier.states("above")):
            tier = copy.copy(tier) if tier else LongContext.model_construct(set())
            _fill(tier, listing.prices.get("long_context", {}), listing)
            self.__dict__["long_context"] = tier
        _fill(self, listing.prices, listing)

    def on(self, day: str) -> Self:
        """The model at its listed prices of a later day. What is typed stays as it is."""
        listing = self.listing.on(day) if self.listing else None
        if listing is None or listing is self.listing:
            return self
        changed = copy.copy(self)
        changed._fill_from(listing)
        if changed.long_context and changed.long_context.above is None:
            changed.__dict__["long_context"] = None  # the tier ends
        if isinstance(self.input, Figure):
            _trace_listed_rates(changed, day)
            if changed.long_context:
                _trace_listed_rates(changed.long_context, day)
        return changed

    @model_validator(mode="after")
    def _tier_is_whole(self) -> Self:
        for key in ("above", "input", "output") if self.long_context else ():
            if getattr(self.long_context, key) is None:
                raise Misfit("is missing: a tier needs where it starts, and both prices", "long_context", key)
        return self


def _fill(table: Model | LongContext, prices: dict[str, Any], listing: Listing) -> None:
    """Set past pydantic, so that `states` still tells a typed price from the catalogue's."""
    if listing.later is not None:
        prices = without_cheap_writes(prices, raw(table.input) if _has_one_typed_input(table) else None)
    keys = (*RATE_KEYS, "context_window" if isinstance(table, Model) else "above")
    listed = {key: prices.get(key) for key in keys if not table.states(key)}
    table.__dict__.update(listed, origins=table.origins | {key: CATALOGUE for key in listed if key in prices})


def _has_one_typed_input(table: Model | LongContext) -> bool:
    return table.states("input") and isinstance(raw(table.input), int | float)


def _trace_listed_rates(table: Model | LongContext, day: str) -> None:
    for key in RATE_KEYS:
        if isinstance(price := getattr(table, key), int | float):
            label = f"{inputs_of(type(table))[key].label} from {day}"
            table.__dict__[key] = Figure(price, label, "price", source="catalogue")


@dataclass(frozen=True)
class Tariff:
    input: Num
    output: Num
    cache_read: Num
    cache_write: Num
    dollar_rate: Num
    cache_write_1h: Num = None
    discount: Num = 0

    @property
    def hour_write(self) -> Num:
        return self.cache_write if self.cache_write_1h is None else self.cache_write_1h

    def cost(self, plain: Num, output: Num, read: Num = 0, written: Num = 0, written_1h: Num = None) -> Num:
        """Each input token is priced once: as plain, as read, as written or as written for an hour."""
        per_million = plain * self.input + read * self.cache_read + written * self.cache_write + output * self.output
        if written_1h is not None:
            per_million = per_million + written_1h * self.hour_write
        return per_million / 1_000_000 * self.dollar_rate * (1 - self.discount)


@dataclass(frozen=True)
class Rates:
    """A model as the meter sees it, with every default filled in."""

    base: Tariff
    long: Tariff | None
    above: Num
    cache_minimum: Num
    window: Num
    first_token_seconds: Num
    tokens_per_second: Num

    @classmethod
    def of(cls, model: Model, dollar_rate: Num = 1) -> "Rates":
        priced = model.input is not None and model.output is not None

        def tariff(table: Model | LongContext) -> Tariff:
            if not priced:
                return Tariff(math.nan, math.nan, math.nan, math.nan, dollar_rate)
            read, write = (table.input if price is None else price for price in (table.cache_read, table.cache_write))
            return Tariff(table.input, table.output, read, write, dollar_rate, table.cache_write_1h, model.discount)

        tier = model.long_context
        return cls(
            tariff(model),
            tariff(tier) if tier else None,
            tier.above if tier else math.inf,
            model.cache_minimum,
            math.inf if model.context_window is None else model.context_window,
            model.first_token_seconds,
            model.tokens_per_second,
        )

    def cost(
        self, whole_input: Num, plain: Num, output: Num, read: Num = 0, written: Num = 0, written_1h: Num = None
    ) -> Num:
        """One call. When its whole input is above the tier, all of it moves there, output too."""
        tokens = (plain, output, read, written, written_1h)
        cost = self.base.cost(*tokens)
        if self.long is None:
            return cost
        return where(raw(whole_input) > raw(self.above), self.long.cost(*tokens), cost)

    def with_hour_writes(self, share: Num) -> "Rates":
        """With one price for every write, when that share of them is kept for an hour."""

        def mixed(tariff: Tariff) -> Tariff:
            return replace(tariff, cache_write=(1 - share) * tariff.cache_write + share * tariff.hour_write)

        return replace(self, base=mixed(self.base), long=mixed(self.long) if self.long else None)

    def seconds(self, output: Num, label: str = "Call") -> Num:
        return named(self.first_token_seconds + output / self.tokens_per_second, f"{label}: time", "seconds")
