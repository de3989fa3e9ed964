"""The one writer of a table's values and of their marks, which say where a value came from when it wasn't typed here.

A key that a draft leaves out is left to us, unless it is marked as a default.
"""

from collections.abc import Iterable
from typing import Any

from advisor.core.document.origins import TYPED, Origin
from advisor.drafts.draft import SHELF, Draft

ORIGINS = "origins"


def origin_of(table: Draft, key: str) -> Origin:
    """Of a value that the table states."""
    mark = table.get(ORIGINS, {}).get(key)
    return Origin.from_mark(mark) if mark else TYPED


def is_own(table: Draft, key: str) -> bool:
    """Whether the team gave this table this value."""
    return key in table and origin_of(table, key).is_the_teams


def state(table: Draft, key: str, value: Any, mark: str = "") -> None:
    """With no mark, it was typed."""
    table[key] = value
    _mark(table, key, mark)


def leave_to_us(table: Draft, key: str) -> None:
    table.pop(key, None)
    _mark(table, key, "")


def keep_at_its_default(table: Draft, key: str) -> None:
    table.pop(key, None)
    _mark(table, key, "default")


def guess_afresh(table: Draft, keys: Iterable[str]) -> None:
    """Give up the defaults and the old guesses that came with a file. What the team gave stays."""
    for key in keys:
        if origin_of(table, key).kind in ("default", "guess"):
            leave_to_us(table, key)


def _mark(table: Draft, key: str, mark: str) -> None:
    marks = {other: kept for other, kept in table.pop(ORIGINS, {}).items() if other != key}
    if mark:
        marks[key] = mark
    if marks:
        table[ORIGINS] = marks


def shelve(table: Draft, label: str, keys: Iterable[str]) -> None:
    """Take out values that were given for circumstances which have changed, and keep them for when those return."""
    kept = {}
    for key in keys:
        if key in table:
            kept[key] = {"value": table[key], "mark": table.get(ORIGINS, {}).get(key, "")}
        leave_to_us(table, key)
    if kept:
        table.setdefault(SHELF, {})[label] = kept


def is_shelved(table: Draft, label: str) -> bool:
    return label in table.get(SHELF, {})


def unshelve(table: Draft, label: str) -> None:
    shelf = table.pop(SHELF, {})
    for key, kept in shelf.pop(label, {}).items():
        state(table, key, kept["value"], kept["mark"])
    if shelf:
        table[SHELF] = shelf
