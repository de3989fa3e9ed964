"""A named model's prices, and what tokens cost at them."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from pydantic import PrivateAttr, ValidationInfo, model_validator

from advisor.core.document.inputs import Input, Misfit, Table
from advisor.core.figure import Num, named, raw, where

BATCH_SECONDS = 24 * 60 * 60
# Parts of a listed price that the method can't express, in the words of `Listing.dropped`.
REASONING_RATE = "a separate rate for reasoning"
HOUR_LONG_CACHE = "one-hour cache writes"
WEB_SEARCHES, FILE_SEARCHES = "web searches", "file searches"
FURTHER_TIERS = "further long-context tiers"
MEDIA_RATES = {medium: f"{medium} rates" for medium in ("audio", "image", "video", "document")}


@dataclass(frozen=True)
class Listing:
    """What the catalogue says of one model on one day."""

    prices: dict[str, Any]  # by the keys of a model's table
    source: str
    as_of: str
    since: str | None = None  # when these prices took effect, where the catalogue knows
    dropped: list[str] = field(default_factory=list)  # parts of the price that the method can't express
    varies_by_hour: bool = False

    def prices_differ_from(self, saved: "Listing") -> bool:
        """An older listing left out the one-hour rate, which is no change of price."""

        def as_saved(prices: dict[str, Any]) -> dict[str, Any]:
            known = (key for key in prices if key != "cache_write_1h" or HOUR_LONG_CACHE not in saved.dropped)
            return {key: as_saved(prices[key]) if key == "long_context" else prices[key] for key in known}

        return as_saved(self.prices) != saved.prices


class LongContext(Table):
    above: Annotated[
        Num, Input("Long context starts above", "tokens", "A longer call is priced whole at these rates.")
    ] = None
    input: Annotated[Num, Input("Long-context input price", "price")] = None
    output: Annotated[Num, Input("Long-context output price", "price")] = None
    cache_read: Annotated[Num, Input("Long-context cache read price", "price")] = None
    cache_write: Annotated[Num, Input("Long-context cache write price", "price")] = None
    cache_write_1h: Annotated[Num, Input("Long-context one-hour cache write price", "price")] = None


class Model(Table):
    catalogue: Annotated[str | None, Input("Model", "text")] = None
    batch: Annotated[bool, Input("Batch prices", "flag", "Cheaper, and a call can take a day.")] = False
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
        self._listing = listing = info.context.listing(self.catalogue, self.batch)
        filled = listing.prices | ({"first_token_seconds": BATCH_SECONDS} if self.batch else {})
        if "long_context" in filled:
            typed = {key: value for key, value in self.long_context or () if value is not None}
            tier = LongContext.model_construct(set(typed), **filled["long_context"] | typed)
            self.__dict__["long_context"] = filled["long_context"] = tier
        # Set past pydantic, so that `states` still tells a typed price from the catalogue's.
        self.__dict__.update({key: value for key, value in filled.items() if not self.states(key)})
        return self

    @model_validator(mode="after")
    def _tier_is_whole(self) -> Self:
        for key in ("above", "input", "output") if self.long_context else ():
            if getattr(self.long_context, key) is None:
                raise Misfit("is missing: a tier needs where it starts, and both prices", "long_context", key)
        return self


@dataclass(frozen=True)
class Tariff:
    input: Num
    output: Num
    cache_read: Num
    cache_write: Num
    dollar_rate: Num
    cache_write_1h: Num = None

    @property
    def hour_write(self) -> Num:
        return self.cache_write if self.cache_write_1h is None else self.cache_write_1h

    def cost(self, plain: Num, output: Num, read: Num = 0, written: Num = 0, written_1h: Num = None) -> Num:
        """Each input token is priced once: as plain, as read, as written or as written for an hour."""
        per_million = plain * self.input + read * self.cache_read + written * self.cache_write + output * self.output
        if written_1h is not None:
            per_million = per_million + written_1h * self.hour_write
        return per_million / 1_000_000 * self.dollar_rate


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
            return Tariff(table.input, table.output, read, write, dollar_rate, table.cache_write_1h)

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

    def seconds(self, output: Num, label: str = "Call") -> Num:
        return named(self.first_token_seconds + output / self.tokens_per_second, f"{label}: time", "seconds")
