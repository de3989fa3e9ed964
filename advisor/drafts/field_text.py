"""An input's value as a page shows it, and back. Shares are percentages here, and fractions in the document."""

import re
from typing import Any

from advisor.core.document.counted_share import CountedShare, read_count
from advisor.core.document.counts import P95_RATIO, Counts
from advisor.core.document.inputs import Input, Misfit
from advisor.core.document.typed_numbers import Range, quoted, read_ends, spell

_SPREAD = re.compile(r"(?:median|typically)\W*([\d.,]*\d)(?:\W*p95[\s:=]*([\d.,]*\d))?\W*", re.IGNORECASE)


def to_text(described: Input, stored: Any, currency: str = "USD") -> str:
    if stored is None:
        return ""
    if described.unit == "flag":
        return "on" if stored else ""
    if not described.is_number:
        return str(described.check(stored))
    if isinstance(stored, dict):
        return f"median {stored['median']}, p95 {stored['p95']}"
    if isinstance(stored, list):
        return "; ".join(to_text(described, item, currency) for item in stored)
    if described.unit == "share" and isinstance(stored, str) and (count := read_count(stored)) is not None:
        return count.text
    ends = read_ends(stored, described.unit, currency) if isinstance(stored, str) else [stored]
    return " to ".join(spell(end, described.unit, percentages=True) for end in ends)


def as_stored(value: Any) -> Any:
    """A resolved value, as a document would state it."""
    if isinstance(value, Counts):
        return value.stated.get("") or dict(value.stated)
    if isinstance(value, CountedShare):
        return value.text
    if isinstance(value, Range):
        return " to ".join(
            spell(_without_dust(end), "share" if value.is_share else "number") for end in (value.low, value.high)
        )
    return _tidy(_without_dust(value)) if isinstance(value, int | float) else value


def _without_dust(value: float) -> float:
    return float(f"{value:.12g}")


def from_text(described: Input, text: str, currency: str = "USD") -> Any:
    """What the document stores, or None for a blank. Raises ValueError, worded to follow the input's label."""
    text = text.replace("\r\n", "\n").strip()
    if described.unit == "flag":
        return bool(text)
    if not text:
        return None
    value: Any = text
    if described.unit == "counts":
        value = _counts(text)
    elif described.many:
        value = [_amount(described, part, currency) for part in _items(text)]
    elif described.is_number:
        value = _amount(described, text, currency)
    try:
        described.check(value, currency)
    except Misfit as error:
        raise ValueError(f"has a {error.path[0]} that {error}") from None
    return value


def _amount(described: Input, text: str, currency: str) -> float | str:
    if described.unit == "share" and (count := read_count(text)) is not None:
        return count.text
    ends = read_ends(text, described.unit, currency, percentages=True)
    if len(ends) == 2:
        return " to ".join(spell(end, described.unit) for end in ends)
    return _tidy(ends[0])


def _tidy(value: float) -> float:
    return int(value) if value.is_integer() and value < 1e15 else value


def _items(text: str) -> list[str]:
    """With semicolons between the items, a comma may be a decimal mark and a space may be part of a range."""
    return [part for part in re.split(r";" if ";" in text else r"[,\s]+", text.strip("[]")) if part.strip()]


def _counts(text: str) -> Any:
    def count(part: str) -> float:
        return _tidy(read_ends(part, "counts")[0])

    if found := _SPREAD.fullmatch(text):
        median = count(found[1])
        return {"median": median, "p95": count(found[2]) if found[2] else _tidy(round(median * P95_RATIO, 1) + 0.0)}
    if re.search(r"\d\s*(to|[-–—~])\s*\d", text):
        raise ValueError("takes no range. For a count that varies, write it as: median 8, p95 20")
    if re.fullmatch(r"\d,\d{3}", text):
        raise ValueError(f"is ambiguous: {quoted(text)} could be one count or two. Leave out the comma, or add a space")
    counts = [count(part) for part in _items(text)]
    return counts[0] if len(counts) == 1 else counts
