"""Phoenix's table of spans, which has a column for each attribute."""

from collections.abc import Container
from typing import Any

from advisor.runlogs.entry import Entry
from advisor.runlogs.formats import spans
from advisor.runlogs.formats.fields import table

MARKS = frozenset({"context.span_id", "context.trace_id"})


def is_row(keys: Container[str]) -> bool:
    return any(mark in keys for mark in MARKS)


def read(row: dict[str, Any]) -> Entry | None:
    attributes = dict(table(row.get("attributes")))
    for key, value in row.items():
        if key.startswith("attributes.") and value not in (None, ""):
            holds_counts = key.endswith(("llm", "token_count", "details", "gen_ai", "usage", "cost"))
            attributes[key.removeprefix("attributes.")] = (holds_counts and table(value)) or value
    span = {key: row.get(key) for key in ("name", "span_kind", "parent_id", "start_time", "end_time", "status_code")}
    ids = {"trace_id": row.get("context.trace_id"), "span_id": row.get("context.span_id") or ""}
    entry = spans.entry_of(span | ids | {"attributes": attributes}, ids)
    entry.format = "Phoenix"
    return entry
