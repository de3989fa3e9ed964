"""LiteLLM's spend log, and the standard payload that its callbacks write."""

from collections.abc import Container
from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.count_rules import READS_INSIDE
from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats.fields import first, inner, is_unreadable, table, tools_in
from advisor.runlogs.formats.usage import usage_entry

MARKS = frozenset({"prompt_tokens"})


def is_row(keys: Container[str]) -> bool:
    """Other logs have any one of these names, so a signature takes its id and one that is more its own."""
    if "prompt_tokens" not in keys or any(key in keys for key in ("run_id", "turn", "turns")):
        return False
    is_marked = "call_type" in keys or "cache_hit" in keys or ("spend" in keys and "startTime" in keys)
    is_marked |= "metadata" in keys and ("spend" in keys or "startTime" in keys)
    has_its_id = "request_id" in keys or ("session_id" in keys and "spend" in keys)
    return (has_its_id and is_marked) or ("call_type" in keys and "response_cost" in keys)


def read(row: dict[str, Any]) -> Entry | None:
    if not is_row(row):
        return None
    metadata = table(row.get("metadata"))
    usage = (
        table(metadata.get("usage_object"))
        or inner(row, "response", "usage")
        or inner(row, "hidden_params", "usage_object")
        or table(metadata.get("additional_usage_values"))
    )
    counts = {key: value for key, value in row.items() if key.endswith("tokens") and value not in (None, "")}
    is_payload = "response_cost" in row
    entry = usage_entry("LiteLLM payload" if is_payload else "LiteLLM spend log", usage | counts, habits=READS_INSIDE)
    if not usage and not metadata and is_unreadable(row.get("metadata")):
        entry.doubts += ((doubts.DETAILS_UNREADABLE, entry.tokens),)
    entry.run, entry.response = first(row, "session_id", "trace_id", "traceId"), first(row, "request_id", "id")
    entry.start, entry.end = first(row, "startTime", "start_time"), first(row, "endTime", "end_time")
    entry.model, entry.cost = row.get("model"), first(row, "spend", "response_cost")
    entry.is_call, entry.is_embedding = True, "embedding" in str(row.get("call_type"))
    entry.tools = tools_in(row.get("response"))
    if str(row.get("cache_hit")).lower() in ("true", "t", "1"):
        entry.left_out = "LiteLLM answered it from its own response cache"
    elif str(row.get("status") or metadata.get("status")).lower() == "failure" and not any(entry.output):
        entry.left_out = FAILED
    return entry
