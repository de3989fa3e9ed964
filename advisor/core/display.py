"""Numbers in words. This is the only place that rounds."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from babel.numbers import get_currency_precision, get_currency_symbol

_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
DAYS_A_MONTH = 365.25 / 12
_WORDS = {"days": "day", "weeks": "week", "minutes": "minute", "hours": "hour", "months": "month", "tokens": "token"}


@cache
def symbol(currency: str) -> str:
    sign = get_currency_symbol(currency, "en_US")
    return f"{sign} " if sign[-1].isalpha() else sign


def _fixed(value: float, places: int) -> str:
    # Twelve digits first, so that 2.675 rounds as a person checking it would, whatever binary made of it.
    rounded = _WIDE.quantize(Decimal(f"{value:.12g}"), Decimal(1).scaleb(-places))
    return f"{rounded:,f}".replace("-", "−")


def _places(value: float, digits: int) -> int:
    return min(max(digits - 1 - math.floor(math.log10(abs(value))), 0), 15) if value else 0


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and every digit before the point."""
    text = _fixed(value + 0.0, _places(value, digits))
    return text.rstrip("0").rstrip(".") if "." in text else text


def money(value: float, currency: str = "USD", digits: int = 3) -> str:
    """Cents below 1,000, and as many more places as a small amount needs: $0.0054, $23.68, $2,000."""
    size = abs(value)
    cents = get_currency_precision(currency)
    usual = cents if size < 1000 else 0
    whole, _, fraction = _fixed(size, max(_places(size, digits), usual)).partition(".")
    fraction = fraction.rstrip("0")
    return f"{'−' if value < 0 else ''}{symbol(currency)}{whole}{'.' + fraction.ljust(cents, '0') if fraction else ''}"


def rounded(value: float, digits: int = 3, towards: Callable[[float], int] = round) -> float:
    """To that many significant digits. Give `math.floor` or `math.ceil` to keep a limit on its safe side."""
    if not value:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1)
    return float(f"{towards(float(f'{value / step:.9g}')) * step:.12g}")


def about(value: float, currency: str = "USD") -> str:
    """A forecast in a headline, which is not known to the cent: $0.0054, $2.20, $58, $1,800, $36,800."""
    return money(rounded(value, 3 if abs(value) >= 100 else 2), currency)


def about_hours(hours: float) -> str:
    return show(rounded(hours, 3 if hours >= 100 else 2), "hours")


def percent(share: float, digits: int = 3) -> str:
    if 0 < share < 1e-6:
        return "under 0.0001%"
    text = number(share * 100, digits)
    if text == "100" and share < 1 - 1e-9:
        return "over 99.9%" if share > 0.999 else "over 99%"
    return f"{text}%"


def duration(seconds: float) -> str:
    if seconds >= 7200:
        return f"{number(seconds / 3600)} h"
    return f"{number(seconds / 60)} min" if seconds >= 180 else f"{number(seconds, 2 if seconds < 10 else 3)} s"


def payback(months: float | None) -> str:
    if months is None:
        return "never"
    days = months * DAYS_A_MONTH
    if days < 1:
        return "under a day" if months else "at once"
    if months < 1:
        return show(round(days), "days") if days < 14 else show(round(days / 7), "weeks")
    if 1e-9 < months % 1 < 0.05 and months < 100:  # it falls in the next month, so it mustn't look whole
        return show(math.ceil(round(months * 100, 6)) / 100, "months", digits=4)
    return "over 100 years" if months > 1200 else show(float(f"{months:.1f}"), "months")


def show(value: float | None, unit: str, currency: str = "USD", digits: int = 3) -> str:
    """A value with its unit. Workings ask for more `digits`, so that a reader's sums come out."""
    if unit == "payback":
        return payback(value) if digits <= 3 or not value else show(value, "months", digits=digits)
    if value is None:
        return {"ceiling": "no ceiling", "unknown": "not known"}.get(unit, "no price")
    if unit in ("money", "run_money", "ceiling"):
        return money(value, currency, digits)
    if unit == "price":
        return money(value, "USD", max(digits, 6))
    if unit in ("share", "growth"):
        return percent(value, digits)
    if unit == "seconds":
        return duration(value) if digits <= 3 else f"{number(value, digits)} s"
    text = number(value, digits)
    return f"{text} {_WORDS[unit]}{'' if text == '1' else 's'}" if unit in _WORDS else text


def listed(words: list[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int) -> str:
    """A small count in words, for a sentence."""
    words = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    return words[count] if count < len(words) else f"{count:,}"
