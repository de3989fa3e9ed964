"""Phoenix's table of spans, which has a column for each attribute."""

import re
from collections.abc import Container
from typing import Any

from advisor.runlogs.columns import squeezed
from advisor.runlogs.entry import Entry
from advisor.runlogs.formats import spans
from advisor.runlogs.formats.fields import table

MARKS = frozenset({"context.span_id", "context.trace_id"})
_OF_A_SPAN = ("name", "span_kind", "parent_id", "status_code", "start_time", "startTime", "end_time", "endTime")


def is_row(keys: Container[str]) -> bool:
    return any(mark in keys for mark in MARKS)


def key_for(header: str) -> str:
    """An attribute's column, even if a spreadsheet has made words of its name."""
    header = header.strip()
    if header.startswith("attributes."):
        return header
    counted = re.fullmatch("attributesllmtokencount(.+)", squeezed(header))
    return f"attributes.llm.token_count.{counted[1]}" if counted else header.lower()


def read(row: dict[str, Any]) -> Entry | None:
    attributes = dict(table(row.get("attributes")))
    for key, value in row.items():
        if key.startswith("attributes.") and value not in (None, ""):
            holds_counts = key.endswith(("llm", "token_count", "details", "gen_ai", "usage", "cost"))
            attributes[key.removeprefix("attributes.")] = (holds_counts and table(value)) or value
    span = {key: row.get(key) for key in _OF_A_SPAN}
    ids = {"trace_id": row.get("context.trace_id"), "span_id": row.get("context.span_id") or ""}
    entry = spans.entry_of(span | ids | {"attributes": attributes}, ids)
    entry.format = "Phoenix"
    return entry
