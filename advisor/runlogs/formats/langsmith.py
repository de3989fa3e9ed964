"""LangSmith, whose "run" is a span and whose session is the project: listed, queried, or through pandas or Parquet."""

from collections.abc import Collection
from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats.fields import first, inner, is_unreadable, items, table, tools_in, whole
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import tool_name

MARKS = frozenset({"run_type", "parent_run_id", "parent_run_ids", "dotted_order"})
_DETAILS = {"prompt_token_details": "input_token_details", "completion_token_details": "output_token_details"}


def is_row(keys: Collection[str]) -> bool:
    """Any log may have a `run_type` or a `parent_run_id`, so one alone is no signature."""
    marks = sum(key in keys for key in (*MARKS, "trace_id", "traceId", "prompt_token_details"))
    return "dotted_order" in keys or (marks > 1 and not MARKS.isdisjoint(keys) and "turn" not in keys)


def read(row: dict[str, Any]) -> Entry | None:
    if not is_row(row):
        return None
    kind, extra = str(row.get("run_type")).lower(), table(row.get("extra"))
    metadata = table(row.get("metadata")) or table(extra.get("metadata"))
    usage = {ours: table(row.get(theirs)) for theirs, ours in _DETAILS.items()}
    counts = {key: first(row, key) for key in ("prompt_tokens", "completion_tokens", "total_tokens")}
    details = usage["input_token_details"]
    if kind == "llm" and not details.get("raw", details):  # the fields that are listed by default have no details
        usage = table(metadata.get("usage_metadata")) or _in_outputs(table(row.get("outputs"))) or usage
    entry = usage_entry("LangSmith", _without_price_bands(usage) | counts)
    if not details and is_unreadable(row.get("prompt_token_details")):
        entry.doubts += ((doubts.DETAILS_UNREADABLE, entry.tokens),)
    ancestors = items(row.get("parent_run_ids"))  # from the root down
    entry.id, entry.parent = first(row, "id", "run_id"), first(row, "parent_run_id") or (ancestors or [None])[-1]
    entry.run = first(row, "trace_id", "traceId") or (ancestors or [entry.parent or entry.id])[0]
    entry.start, entry.end = first(row, "start_time", "startTime"), first(row, "end_time", "endTime")
    entry.cost = first(row, "total_cost", "totalCost")
    entry.model = metadata.get("ls_model_name") or first(table(extra.get("invocation_params")), "model", "model_name")
    entry.is_call, entry.is_embedding, entry.is_run = kind == "llm", kind == "embedding", kind == "chain"
    entry.is_span, entry.is_tool = True, kind == "tool"
    if entry.is_tool and (name := tool_name(row.get("name"))):
        entry.tools = (name,)
    elif entry.is_call:
        entry.tools = tools_in(row.get("outputs"))
    if entry.is_call and row.get("error") and not any(entry.output):
        entry.left_out = FAILED
    return entry


def _without_price_bands(usage: dict[str, Any]) -> dict[str, Any]:
    """Its wrapper for Gemini counts apart what is past 200,000 tokens, and stops `cache_read` there."""
    for side in _DETAILS.values():
        if "over_200k" in (details := table(usage.get(side))):
            kept = {key: count for key, count in details.items() if not key.endswith("over_200k")}
            if beyond := whole(details.get("cache_read_over_200k")):
                kept["cache_read"] = whole(details.get("cache_read")) + beyond
            usage = usage | {side: kept}
    return usage


def _in_outputs(outputs: dict[str, Any]) -> dict[str, Any]:
    """Where its own wrappers put the usage, or where LangChain does."""
    generation: Any = outputs.get("generations")
    while isinstance(generation, list) and generation:
        generation = generation[0]
    message = inner(table(generation), "message")
    return inner(outputs, "usage_metadata") or inner(table(message.get("kwargs")) or message, "usage_metadata")
