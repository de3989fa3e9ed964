"""Langfuse observations."""

from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats.fields import first, table

_MARKS = {"usageDetails", "usage_details", "parentObservationId", "parent_observation_id"}
_READ = ("input_cached_tokens", "input_cache_read", "cache_read_input_tokens")
_WRITTEN = ("input_cache_creation", "input_cache_write_tokens", "cache_creation_input_tokens")


def read(row: dict[str, Any]) -> Entry | None:
    if _MARKS.isdisjoint(row) and not ("traceId" in row and "type" in row):
        return None
    usage = table(first(row, "usageDetails", "usage_details"))
    if not usage:  # older versions have only these
        older = table(row.get("usage"))
        usage = {side: older.get(side, row.get(f"{side}Usage")) for side in ("input", "output")}
    kind = str(row.get("type")).upper()
    # Anthropic's own names for the cache are passed through, and are no part of any `input` key.
    apart = [usage.get(key) for key in (_READ[-1], _WRITTEN[-1])]
    return Entry(
        "Langfuse",
        run=first(row, "traceId", "trace_id"),
        id=row.get("id"),
        parent=first(row, "parentObservationId", "parent_observation_id"),
        start=first(row, "startTime", "start_time"),
        model=first(row, "model", "providedModelName", "provided_model_name"),
        input=(*(count for key, count in usage.items() if key.startswith("input")), *apart),
        output=tuple(count for key, count in usage.items() if key.startswith("output")),
        read=first(usage, *_READ),
        written=first(usage, *_WRITTEN),
        is_call=kind == "GENERATION",
        is_embedding=kind == "EMBEDDING",
    )
