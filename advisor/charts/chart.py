"""A chart as a page takes it: the figure, the same numbers as a table, and what to say of them."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Chart:
    id: str  # unique on its page, and the same from one edit to the next
    title: str
    figure: dict[str, Any]
    header: list[str]  # the same figures as a table, already in words
    rows: list[list[str]]
    lead: str = ""  # what to take from it, in a sentence
    suggestion: dict[str, Any] = field(default_factory=dict)  # a button's `label`, a step's `key` and its `value`
    wide: bool = False
    key: list[str] = field(default_factory=list)  # the parts of a stacked bar, which the page lists above it
