"""LiteLLM's spend log."""

from collections.abc import Container
from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats.fields import first, table


def is_row(keys: Container[str]) -> bool:
    marked = "call_type" in keys or "cache_hit" in keys or "spend" in keys or "metadata" in keys
    return "prompt_tokens" in keys and ("request_id" in keys or "session_id" in keys) and marked


def read(row: dict[str, Any]) -> Entry | None:
    if not is_row(row):
        return None
    usage = table(table(row.get("metadata")).get("usage_object"))
    details = table(usage.get("prompt_tokens_details"))
    from_its_cache = str(row.get("cache_hit")).lower() in ("true", "t", "1")
    return Entry(
        "LiteLLM spend log",
        run=row.get("session_id"),
        response=row.get("request_id"),
        start=first(row, "startTime", "start_time"),
        model=row.get("model"),
        input=(row.get("prompt_tokens"),),
        output=(row.get("completion_tokens"),),
        read=details.get("cached_tokens"),
        written=first(details, "cache_write_tokens", "cache_creation_tokens")
        or usage.get("cache_creation_input_tokens"),
        is_call=True,
        is_embedding="embedding" in str(row.get("call_type")),
        left_out="LiteLLM answered it from its own response cache" if from_its_cache else "",
    )
