"""A month of actuals, and a change to one, in words. A month has the keys of ActualData."""

from collections.abc import Iterable, Mapping
from typing import Any

from advisor.core.display import money, number

Month = Mapping[str, Any]
LABELS = {
    "volume": "tasks",
    "model_bill": "model bill",
    "fees": "fees",
    "handoffs": "tasks not finished",
    "build_hours": "build hours",
    "runs": "log",
    "counts_as": "counted as",
}
COUNTS_AS = {"whole": "a whole month", "partial": "a partial month", "left_out": "left out"}


def figure_in_words(month: Month, key: str, currency: str) -> str:
    """`currency` is that of a month which names none."""
    if key == "counts_as":
        return COUNTS_AS[month.get(key) or "whole"]
    if (value := month.get(key)) is None:
        return "none"
    if key == "runs":
        return "imported"
    return money(value, month.get("currency") or currency) if key in ("model_bill", "fees") else number(value)


def figures_in_words(month: Month, currency: str, keys: Iterable[str] | None = None) -> str:
    """Those keys, or else all that it states."""
    keys = [key for key in LABELS if month.get(key) not in (None, "whole")] if keys is None else keys
    return ", ".join(f"{LABELS[key]} {figure_in_words(month, key, currency)}" for key in keys)


def change_in_words(before: Month | None, after: Month | None, currency: str) -> str:
    if before is None or after is None:
        month = before or after or {}
        return f"{'Removed' if before else 'Added'} {month['month']}: {figures_in_words(month, currency)}."
    changes = [
        "a new log"
        if key == "runs" and after.get(key)
        else f"{LABELS[key]} from {figure_in_words(before, key, currency)} to {figure_in_words(after, key, currency)}"
        for key in LABELS
        if before.get(key) != after.get(key)
    ]
    is_moved = before["month"] != after["month"]
    done = f"Moved {before['month']} to {after['month']}" if is_moved else f"Changed {after['month']}"
    return f"{done}: {', '.join(changes)}." if changes else f"{done}."
