"""Costs and times as people and tools write them."""

import math
import re
from collections.abc import Iterable

from advisor.core.document.pilot_rows import LARGEST
from advisor.core.document.typed_numbers import normalised, read_number
from advisor.files.currencies import without_currency
from advisor.pilots import cells

SECONDS_IN = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60, "h": 3600}
TIME_UNITS = {
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "us|μs|micros|microseconds?",
    "ns": "ns|nanos|nanoseconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "s": "s|secs?|seconds?",
}
_PART_OF_A_TIME = re.compile(r"([\d.,][\d.,' ]*?) ?([^\W\d]+)\.? ?")
_CLOCK = re.compile(r"(?:0 days )?(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)")


def _bare(cell: str) -> str:
    return normalised(cell).removeprefix("=").strip("'\" ").removeprefix("+")


def amount(cell: str, decimal_mark: str = ".") -> float:
    """NaN for a blank. The mark decides only what could be read either way, as 1,234 could. Raises ValueError."""
    if cells.is_blank(cell):
        return math.nan
    value = float(read_number(_bare(cell), thousands=".,", decimals=decimal_mark))
    if value > LARGEST:
        raise ValueError("is not one amount")
    return value


def cost(cell: str, decimal_mark: str = ".") -> float:
    return amount(without_currency(cell) or cell, decimal_mark)


def has_its_own_unit(cell: str) -> bool:
    text = _bare(cell)
    return bool(_CLOCK.fullmatch(text) or (text[-1:].isalpha() and _PART_OF_A_TIME.match(text)))


def seconds(cell: str, unit: str = "s", decimal_mark: str = ".") -> float:
    """A cell's own unit, as in "850 ms", "1m 30s" or "0:01:30", overrules the column's. Raises ValueError."""
    text = _bare(cell)
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    if not has_its_own_unit(cell):
        return amount(cell, decimal_mark) * SECONDS_IN[unit]
    if _PART_OF_A_TIME.sub("", text):
        raise ValueError("is not one time")
    return sum(amount(part, decimal_mark) * _seconds_in(word) for part, word in _PART_OF_A_TIME.findall(text))


def _seconds_in(word: str) -> float:
    for unit, spellings in (TIME_UNITS | {"min": f"m|{TIME_UNITS['min']}"}).items():
        if re.fullmatch(spellings, word):
            return SECONDS_IN[unit]
    raise ValueError("has no unit of time")


def marks_before_three_digits(column: Iterable[str]) -> set[str]:
    """Those that could group thousands or begin a fraction."""
    return {found[1] for number in _numbers(column) if (found := re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", number))}


def decimal_marks(column: Iterable[str]) -> set[str]:
    """Those that can only begin a fraction, as the comma in 0,875 or 3,5 does."""
    certain = (number for number in _numbers(column) if not marks_before_three_digits([number]))
    last_marks = ((found[1], number) for number in certain if (found := re.search(r"([.,])\d+$", number)))
    return {mark for mark, number in last_marks if number.count(mark) == 1}


def _numbers(column: Iterable[str]) -> set[str]:
    return {number for cell in set(column) for number in re.findall(r"\d[\d.,]*\d", cell)}
