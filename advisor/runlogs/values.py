"""Counts, costs, times and outcomes as logs write them."""

import datetime
import math
import re
from typing import Any

from advisor.core.document.runs import MAX_CALL_TOKENS
from advisor.core.document.typed_numbers import normalised, read_number

_BLANKS = {"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none", "\\n"}
_DOLLAR_SIGN = re.compile(r"usd|(?:us)?\$")
_COVERED = {"included", "free"}  # Cursor's words for a call that the plan covers
NOT_STATED = 2
MOST_DOLLARS = 1e12


def count(value: Any) -> int | None:
    """None for a blank. Raises ValueError, worded to follow "a count"."""
    if type(value) is int and 0 <= value <= MAX_CALL_TOKENS:
        return value
    if isinstance(value, str):
        value = _number(value, decimals="")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("is not a number")
    if value < 0:
        raise ValueError("is negative")
    if value > MAX_CALL_TOKENS:
        raise ValueError(f"is above the limit of {MAX_CALL_TOKENS:,}")
    if value != int(value):
        raise ValueError("is not a whole number")
    return int(value)


def _number(cell: str, decimals: str) -> float | None:
    """None for a blank. A lone mark before three digits groups thousands, unless it is one of `decimals`."""
    text = normalised(cell)
    if text in _BLANKS:
        return None
    text = text.removeprefix("=").strip("\"' ").removeprefix("+")  # how spreadsheets mark a number as text
    try:
        size = float(read_number(text.removeprefix("-"), ".,", ".," if "e" in text else decimals))
    except ValueError:
        raise ValueError("is not a number") from None  # a message never holds a log's contents
    return -size if text.startswith("-") else size


def moment(value: Any) -> float:
    """Seconds since 1970, from an ISO time or a count of seconds or their thousandths. NaN when it can't be read."""
    try:
        seconds = float(value)
    except (TypeError, OverflowError):
        return math.nan
    except ValueError:
        try:
            time = datetime.datetime.fromisoformat(value.strip().removesuffix(" UTC"))
            return (time if time.tzinfo else time.replace(tzinfo=datetime.UTC)).timestamp()
        except (ValueError, OverflowError):
            return math.nan
    while 1e11 < seconds < math.inf:
        seconds /= 1000
    return seconds


def is_a_day(value: Any) -> bool:
    """Whether a date has no time of day, other than midnight."""
    return bool(value) and not re.search(r"(?<![+\d:-])(?!0?0:00(?!:(?!00)))\d?\d:\d\d", str(value)[:60])


def is_on_the_hour(cell: str) -> bool:
    """Whether a time has no minutes or seconds, as the start of an hour or a day has none."""
    if re.fullmatch(r"\d{9,}(\.\d+)?", cell.strip()):
        return moment(cell) % 3600 == 0
    clock = re.search(r"\d(:\d\d(?::\d\d(?:[.,]\d+)?)?)", cell[:60])
    return not clock or not re.search("[1-9]", clock[1])


def stated_cost(value: Any) -> float:
    """In dollars. 0 where none is stated, and NaN where it can't be read."""
    try:
        amount = float(_spelled_cost(value) if isinstance(value, str) else value)
    except TypeError:
        return 0
    except (ValueError, OverflowError):
        return math.nan
    if math.isnan(amount):  # how pandas writes a blank
        return 0
    return amount if 0 <= amount < MOST_DOLLARS else math.nan


def _spelled_cost(cell: str) -> float:
    text = _DOLLAR_SIGN.sub("", normalised(cell)).strip()
    if text in _COVERED:
        return 0
    return _number(text, decimals=".") or 0  # in a cost, 1.234 is not a thousand


def dollars(value: Any) -> float:
    """0 for anything but an amount."""
    amount = stated_cost(value)
    return 0 if math.isnan(amount) else amount


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def model_name(value: Any) -> str:
    """Only what looks like a model's name, so that a prompt or an address in that place is not kept."""
    name = value.strip().strip('"') if isinstance(value, str) and len(value) < 300 else ""
    name = name.rpartition("/")[2] if name.count("/") > 1 or name.startswith("arn:") else name
    return name if re.fullmatch(r"[\w./:+()-]+(?: [\w.()-]+){0,4}(?:@[\w-]+)?", name) and len(name) <= 100 else ""
