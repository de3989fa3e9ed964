"""Langfuse observations. A key that starts with `input_` or `output_` has been taken out of the bare count."""

from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.count_rules import REASONING_BESIDE
from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats.fields import first, inner, table, tools_in, whole
from advisor.runlogs.formats.providers import provider_entry
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import tool_name
from advisor.runlogs.usage_keys import Role, role_of

NAME = "Langfuse"
_SURE = {"usageDetails", "usage_details", "parentObservationId", "parent_observation_id"}
MARKS = frozenset({*_SURE, "traceId"})
_KINDS = {"GENERATION", "SPAN", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"}
_CACHE = (Role.READ, Role.WRITTEN, Role.WRITTEN_5M, Role.WRITTEN_1H)
_READ_ALREADY = (*_CACHE, Role.REASONING, Role.INPUT, Role.OUTPUT, Role.UNCACHED, Role.TOOL_INPUT)


def read(row: dict[str, Any]) -> Entry | None:
    if _SURE.isdisjoint(row) and not ("traceId" in row and str(row.get("type")).upper() in _KINDS):
        return None
    usage = table(first(row, "usageDetails", "usage_details"))
    if not usage:  # older versions have only these
        older = table(row.get("usage"))
        usage = {side: older.get(side, row.get(f"{side}Usage")) for side in ("input", "output", "total")}
        if usage["input"] in (None, "") and usage["output"] in (None, ""):
            usage = older or {key: row.get(key) for key in ("promptTokens", "completionTokens")}
    is_its_own = any(key.startswith(("input", "output")) and not key.endswith("put_tokens") for key in usage)
    entry = _counts(usage) if is_its_own else provider_entry(usage, NAME)
    kind = str(row.get("type")).upper()
    entry.run, entry.id = first(row, "traceId", "trace_id"), row.get("id")
    entry.parent = first(row, "parentObservationId", "parent_observation_id")
    entry.start, entry.end = first(row, "startTime", "start_time"), first(row, "endTime", "end_time")
    entry.model = first(row, "model", "providedModelName", "provided_model_name")
    entry.cost = table(first(row, "costDetails", "cost_details")).get("total")
    entry.cost = entry.cost or first(row, "totalCost", "total_cost", "calculatedTotalCost")
    entry.writer = str(inner(row, "metadata", "scope").get("name", ""))[:200]
    entry.is_call, entry.is_embedding, entry.is_run = (
        kind == "GENERATION",
        kind == "EMBEDDING",
        kind in ("AGENT", "CHAIN"),
    )
    entry.is_span, entry.is_tool = True, kind == "TOOL"
    if entry.is_tool:
        name = tool_name(inner(row, "metadata", "attributes").get("gen_ai.tool.name") or row.get("name"))
        entry.tools = (name,) if name else ()
    elif entry.is_call:
        entry.tools = tools_in(row.get("output"))
    if entry.is_call and row.get("level") == "ERROR" and not any(entry.output):
        entry.left_out = FAILED
    return entry


def _counts(usage: dict[str, Any]) -> Entry:
    counts = {key: whole(value) for key, value in usage.items()}
    others = {key: count for key, count in counts.items() if key.startswith(("input_", "output_"))}
    entry = usage_entry(NAME, usage)
    as_parts = {doubts.unknown_count(key): doubts.unknown_part(key) for key in others} if entry.doubts else {}
    entry.doubts = tuple((as_parts.get(words, words), tokens) for words, tokens in entry.doubts)
    if by_modality := sum(count for key, count in counts.items() if key.startswith("cached_modality")):
        entry.read, entry.cache_is_apart = max(entry.read or 0, by_modality), True
    # Anthropic's own names for the cache are passed through, and are no part of the bare input either.
    cache_keys = [key for key in counts if role_of(key) in _CACHE and counts[key]]
    entry.cache_is_apart |= any("input" in key for key in cache_keys)
    if any(role_of(key) is Role.REASONING and key.startswith(("output_", "thoughts")) for key in counts):
        entry.habits = REASONING_BESIDE
    parts = [key for key in others if role_of(key) not in _READ_ALREADY and not key.endswith(("_priority", "_flex"))]
    entry.input += tuple(counts[key] for key in parts if key.startswith("input"))
    entry.output += tuple(counts[key] for key in parts if key.startswith("output"))
    for tier in ("priority", "flex"):
        _undo_tier(entry, counts, tier)
    if (
        entry.total
        and any(key.startswith("input_ephemeral") for key in cache_keys)
        and counts.get("input_cache_creation")
    ):
        # LangChain once stated its writes twice over, and both were taken out of the input.
        rest = entry.total - entry.tokens - entry.reasoning * bool(entry.habits)
        entry.input += (max(min(rest, entry.written), 0),)
    if entry.total == sum(counts.values()) - entry.total:
        entry.total = 0  # given none, Langfuse adds up every key, so this says nothing of what each includes
    return entry


def _undo_tier(entry: Entry, counts: dict[str, int], tier: str) -> None:
    """LangChain's count for a tier is all but the cache reads, or the reasoning. The bare count may be whole or 0."""
    if f"input_{tier}" in counts:
        entry.input, entry.cache_is_apart = (counts[f"input_{tier}"], entry.read), False
    if f"output_{tier}" in counts:
        entry.output, entry.habits = (counts[f"output_{tier}"],), REASONING_BESIDE
