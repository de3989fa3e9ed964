"""How one input is described and checked. Files, forms, workings and flips all read the same description."""

import difflib
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import core_schema

from advisor.core.display import listed, number, percent
from advisor.core.document import counts
from advisor.core.document.counted_share import read_count
from advisor.core.document.typed_numbers import MOST_GROWTH, GrowthRange, Range, quoted, read_ends

MAX_OBSERVED = 100_000
HIGHEST = {
    "money": 1e12,
    "run_money": 1e9,
    "price": 1e6,
    "rate": 1e7,
    "share": 1,
    "growth": MOST_GROWTH,
    "tokens": 1e9,
    "tasks": 1e12,
    "number": 1e12,
    "minutes": 1e6,
    "hours": 1e6,
    "months": 1200,
    "seconds": 1e7,
    "count": counts.MOST,
    "counts": counts.MOST,
    "text": 200,
    "prose": 10_000,
}
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Misfit(ValueError):
    """A problem found by a table, with the path from that table to the key at fault."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


def nearest(word: str, known: Iterable[str], what: str = "keys") -> str:
    """A hint for a word that isn't one of `known`."""
    known = list(known)
    if close := difflib.get_close_matches(word[:100].lower(), known, n=1, cutoff=0.5):
        return f"Did you mean '{close[0]}'?"
    return f"The {what} are {listed(known)}" if known else f"There are no {what}"


@dataclass(frozen=True)
class Input:
    label: str
    unit: str  # a key of HIGHEST, or choice, flag or model
    help: str = ""
    low: float = 0
    high: float | None = None
    positive: bool = False  # 0 itself is refused
    fixed: bool = False  # takes no range, and has no flip
    quiet: bool = False  # left out of workings until it is stated, since its default changes nothing
    many: bool = False  # a list of such values
    choices: tuple[str, ...] = ()

    @property
    def highest(self) -> float:
        return self.high or HIGHEST[self.unit]

    @property
    def is_number(self) -> bool:
        return self.unit not in ("text", "prose", "choice", "flag", "model")

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: self.check(value, getattr(info.context, "currency", "USD"))
        )

    def check(self, value: Any, currency: str = "USD") -> Any:
        """The value as the core uses it. Raises ValueError with the cause, worded to follow the input's name."""
        if self.many:
            if not isinstance(value, list) or not 0 < len(value) <= counts.MOST:
                raise ValueError("must be a list of numbers, such as [2, 3, 6]")
            return [self._amount(item, currency) for item in value]
        if self.unit == "counts":
            return self._counts(value)
        if self.unit == "count":
            return self._whole(value)
        if self.unit == "flag":
            if not isinstance(value, bool):
                raise ValueError(f"must be true or false, and is {quoted(value)}")
            return value
        return self._amount(value, currency) if self.is_number else self._text(value)

    def _text(self, value: Any) -> str:
        if self.unit == "choice":
            word = {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value).strip().lower()
            if word not in self.choices:
                raise ValueError(f"must be {listed(list(self.choices), 'or')}, and is {quoted(value)}")
            return word
        if not isinstance(value, str):
            raise ValueError(f"must be text in quotes, and is {quoted(value)}")
        longest = self.high or HIGHEST["prose" if self.unit == "prose" else "text"]
        if len(value) > longest:
            raise ValueError(f"has {len(value):,} characters, and the limit is {longest:,}")
        if _UNSAFE.search(value):
            raise ValueError("holds a control character. Type it again as plain text")
        if self.positive and not value.strip():
            raise ValueError("can't be empty")
        return value.strip()

    def _amount(self, value: Any, currency: str = "USD") -> float:
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise ValueError(f"must be a number, and is {quoted(value)}")
        if self.unit == "share" and isinstance(value, str) and (count := read_count(value)) is not None:
            if self.fixed:
                raise ValueError(f"takes one number, not a count like {quoted(value)}")
            return count
        ends = read_ends(value, self.unit, currency) if isinstance(value, str) else [value]
        for end in ends:
            self._within_limits(end)
        if len(ends) == 1:
            return float(ends[0])
        if self.fixed or self.unit in ("count", "counts"):
            raise ValueError(f"takes one number, not a range like {quoted(value)}")
        if ends[0] > ends[1]:
            raise ValueError(f"is a range that runs backwards: {quoted(value)}. Put the low end first")
        if self.unit == "growth":
            return GrowthRange(*ends)
        return Range(ends[0], ends[1], self.unit == "share")

    def _within_limits(self, value: float) -> None:
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"must be a finite number, and is {value}")
        if self.unit == "growth" and not self.low <= value <= self.highest:
            raise ValueError(f"must be from {percent(self.low)} to {percent(self.highest)}, and is {percent(value, 9)}")
        if value < 0 <= self.low:
            raise ValueError("can't be negative")
        if value > self.highest:
            if self.unit == "share" and value < 1e9:
                raise ValueError(f"is a share, so it can't be above 1 (100%), and is {percent(value, 9)}")
            raise ValueError(f"is too large: the limit is {number(self.highest)}")
        if value < self.low:
            raise ValueError(f"must be at least {number(self.low)}")
        if self.positive and value == 0:
            raise ValueError("must be above 0")
        if 0 < abs(value) < 1e-12:
            raise ValueError("is too small to price. Use 0, or at least 1e-12")

    def _whole(self, value: Any) -> int:
        amount = self._amount(value)
        if amount != int(amount):
            raise ValueError(f"must be a whole number, and is {quoted(value)}")
        return int(amount)

    def _counts(self, value: Any) -> counts.Counts:
        if isinstance(value, list):
            if not 0 < len(value) <= MAX_OBSERVED:
                raise ValueError(f"needs from 1 to {MAX_OBSERVED:,} observed counts, and has {len(value):,}")
            return counts.observed([self._whole(count) for count in value])
        if not isinstance(value, dict):
            return counts.always(self._whole(value))
        ends = {}
        for key in (*value, "median", "p95"):
            if key not in ("median", "p95"):
                raise Misfit(f"is not a known key. {nearest(key, ('median', 'p95'))}", key)
            if key not in value:
                raise Misfit(f"is missing. A p95 is typically {counts.P95_RATIO} times the median", key)
            try:
                ends[key] = Input(self.label, "counts", low=1, high=100_000 if key == "p95" else None)._amount(
                    value[key]
                )
            except ValueError as error:
                raise Misfit(str(error), key) from None
        if ends["p95"] < ends["median"]:
            raise Misfit(f"is {number(ends['p95'])}, which is below the median of {number(ends['median'])}", "p95")
        return counts.spread(ends["median"], ends["p95"])


class Table(BaseModel):
    """One table of a decision document."""

    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"must be a table of keys and values, and is {quoted(given)}")
        known = cls.__pydantic_fields__
        for key in given:
            if key not in known:
                raise Misfit(f"is not a known key here. {nearest(key, known)}", key)
        return {key: value for key, value in given.items() if value is not None}

    def states(self, key: str) -> bool:
        return key in self.__pydantic_fields_set__


def _inputs_of(table: type[Table]) -> dict[str, Input]:
    found = ((key, item) for key, field in table.model_fields.items() for item in field.metadata)
    return {key: item for key, item in found if isinstance(item, Input)}


inputs_of: Callable[[type[Table]], dict[str, Input]] = cache(_inputs_of)
