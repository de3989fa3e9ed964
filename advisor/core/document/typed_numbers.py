"""Numbers and ranges as people type them. `read_number` reads the digits of those in files too."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from statistics import NormalDist
from typing import Any

import numpy as np

from advisor.core.display import symbol

Z95 = NormalDist().inv_cdf(0.95)

_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_UNIT_WORDS = {
    "minutes": r"min|mins|minutes?",
    "hours": r"h|hrs?|hours?",
    "months": r"months?",
    "seconds": r"s|secs?|seconds?",
    "tokens": r"tokens?",
}
_DASH = re.compile(r"(?<=[^\seE])\s*(?:to|-|–|—|\.\.+|~|〜)\s*(?=\S)|(?<=\w)\s+(?:to|-|–|—)\s+", re.IGNORECASE)
_SCALED = re.compile(r"(?P<number>[.,]?\d[\d.,' _]*?(?:e[+-]?\d{1,3})?)\s*(?P<scale>[a-z]*)", re.ASCII)
_WESTERN, _INDIAN = r"[1-9]\d{0,2}(?P<mark>[.,' _])\d{3}(?:(?P=mark)\d{3})*", r"[1-9]\d?(?:,\d\d)+,\d{3}"
_GROUPED = re.compile(rf"(?P<whole>{_WESTERN}|{_INDIAN})(?:(?P<point>[.,])(?P<fraction>\d+))?")
_UNGROUPED = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_GROUPED_OR_NOT = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_EXPONENT = re.compile(r"e([+-]?\d{1,3})$")
LONGEST = 100  # characters
_OFTEN_FINE = ("price", "run_money", "share", "growth", "seconds", "rate")  # units in which 1.875 is an everyday number
PERCENTAGES = ("share", "growth")  # the units that are fractions in a file, and percentages on a page
LEAST_GROWTH, MOST_GROWTH = -0.9, 10


class Range(float):
    """A 90% interval. As a number it is its median, which is what the headline figures use."""

    low: float
    high: float
    is_share: bool

    def __new__(cls, low: float, high: float, is_share: bool = False) -> "Range":
        made = super().__new__(cls, (low + high) / 2 if is_share or not low else math.sqrt(low * high))
        made.low, made.high, made.is_share = low, high, is_share
        return made

    def at(self, z: Any) -> Any:
        """The value `z` standard deviations from the median."""
        if self.is_share or not self.low:
            return np.clip(float(self) + z * (self.high - self.low) / (2 * Z95), 0, 1 if self.is_share else None)
        return float(self) * np.exp(z * math.log(self.high / self.low) / (2 * Z95))


class GrowthRange(Range):
    """It is normal, as a share's is, and may run below 0 or above 1."""

    def __new__(cls, low: float, high: float) -> "GrowthRange":
        made = float.__new__(cls, (low + high) / 2)
        made.low, made.high, made.is_share = low, high, True
        return made

    def at(self, z: Any) -> Any:
        return np.clip(float(self) + z * (self.high - self.low) / (2 * Z95), LEAST_GROWTH, MOST_GROWTH)


def each_end(value: Any, change: Callable[[Any], Any]) -> Any:
    """The value, changed. A range stays a range."""
    if isinstance(value, Range):
        return Range(change(value.low), change(value.high), value.is_share)
    return change(value)


def quoted(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"'{text if len(text) <= 40 else text[:40] + '…'}'"


def normalised(text: str) -> str:
    """In lower case, with the plain forms of digits, spaces and signs."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'").replace("\u200b", "").strip().lower()


def read_number(text: str, thousands: str, decimals: str) -> Decimal:
    """Normalised digits with no sign, such as 1,200.50 or 1.200,50 or 1.2e3. Raises ValueError.

    A lone mark before three digits, as in 1,200, could be either kind. It is taken as one of `thousands` or of
    `decimals`, and is refused if it is in neither.
    """
    if len(text) > LONGEST:
        raise ValueError("is too long to be a number")
    exponent = _EXPONENT.search(text)
    digits = text[: exponent.start()].strip() if exponent else text
    as_decimal, as_whole = digits.replace(",", "."), re.sub("[.,]", "", digits)
    if (either := _GROUPED_OR_NOT.fullmatch(digits)) and either["mark"] not in decimals:
        if either["mark"] not in thousands:
            raise ValueError(f"is ambiguous: {quoted(digits)} could be {as_whole} or {as_decimal}0. Type one of those")
        plain = as_whole
    elif _UNGROUPED.fullmatch(digits):
        plain = as_decimal
    elif (grouped := _GROUPED.fullmatch(digits)) and (not grouped["point"] or grouped["point"] not in grouped["whole"]):
        plain = re.sub(r"\D", "", grouped["whole"]) + "." + (grouped["fraction"] or "0")
    else:
        raise ValueError(f"can't be read as one number: {quoted(digits)}. Group thousands in threes, as in 1,200.50")
    return Decimal(f"{plain}e{exponent[1] if exponent else 0}")


def read_ends(text: str, unit: str, currency: str = "USD", percentages: bool = False) -> list[float]:
    """One number, or the two ends of a range. With `percentages`, a share typed as 10 means 10%."""
    if len(text) > LONGEST:
        raise ValueError("is too long to be a number")
    text = normalised(text)
    parts = _DASH.split(text)
    if len(parts) > 2:
        raise ValueError(f"can't be read as a number or a range: {quoted(text)}. Write a range as 200 to 800")
    if unit in PERCENTAGES and text.endswith("%") and not percentages and len(parts) == 2 and "%" not in parts[0]:
        if re.match(r"-?0?[.,]\d", parts[0]):
            raise ValueError(f"is ambiguous: {quoted(text)}. Put a % after both ends, or after neither")
        percentages = True
    ends = [_read(part, unit, currency, percentages) for part in parts]
    if len(ends) == 2 and ends[0][1] == 1 and 0 < ends[0][0] < ends[1][0] / ends[1][1] < ends[1][0]:
        raise ValueError(f"is ambiguous: {quoted(text)}. Write both ends in full, such as 2k to 5k")
    return [value for value, _ in ends]


def _read(typed: str, unit: str, currency: str, percentages: bool) -> tuple[float, int]:
    text = _without_currency(typed, unit, currency)
    if "%" in text and unit not in PERCENTAGES:
        raise ValueError(f"is not a share, so it takes no %: {quoted(typed)}")
    if text.startswith("-") and unit == "growth" and "-" not in text[1:2]:
        shrinking, scale = _read(text[1:].strip(), unit, currency, percentages)
        return -shrinking + 0.0, scale
    if text.startswith("-"):
        raise ValueError(f"can't be negative, and is {quoted(typed)}")
    bare = re.sub(rf"\s*(%|{_UNIT_WORDS.get(unit, '%')})$", "", text).removeprefix("+")
    found = _SCALED.fullmatch(bare)
    if not found or found["scale"] not in _SCALES:
        raise ValueError(f"can't be read as a number: {quoted(typed)}")
    if found["scale"] == "m" and unit in ("minutes", "seconds", "months", "hours"):
        raise ValueError(f"is ambiguous: the m in {quoted(typed)} could be minutes, months or millions. Leave it out")
    scale = _SCALES[found["scale"]]
    comma_groups = scale == 1 and unit not in ("price", "run_money", "rate", *PERCENTAGES)
    point_is_decimal = scale > 1 or unit in _OFTEN_FINE
    value = read_number(found["number"].strip(), "," if comma_groups else "", "." if point_is_decimal else "") * scale
    return float(value / 100 if unit in PERCENTAGES and (percentages or "%" in text) else value), scale


def _without_currency(text: str, unit: str, currency: str) -> str:
    if unit not in ("money", "run_money", "price"):
        return text
    currency = "USD" if unit == "price" else currency
    sign = symbol(currency).strip().lower()
    for mark in (currency.lower(), sign, sign[-1] if not sign[-1].isalpha() else sign):
        text = text.removeprefix(mark).removesuffix(mark).strip()
    if any(unicodedata.category(character) == "Sc" for character in text):
        raise ValueError(f"is in {currency}, and {quoted(text)} names another currency")
    return text


def spell(value: float, unit: str = "number", percentages: bool = False) -> str:
    """Text that `read_ends` reads back as this value."""
    exact = Decimal(f"{value:.15g}") * (100 if percentages and unit in PERCENTAGES else 1)
    text = f"{exact.normalize():,f}" if unit not in _OFTEN_FINE and exact >= 10_000 else f"{exact.normalize():f}"
    return f"{text}0" if unit not in _OFTEN_FINE and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text
