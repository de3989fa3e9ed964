"""The providers' own usage objects: alone, or in a response with any `run_id` beside them."""

import re
from functools import lru_cache
from typing import Any

from advisor.runlogs import values
from advisor.runlogs.count_rules import READS_INSIDE, REASONING_BESIDE
from advisor.runlogs.entry import Entry
from advisor.runlogs.formats.fields import RUN_KEYS, first, table
from advisor.runlogs.formats.usage import note_tier, usage_entry
from advisor.runlogs.tool_names import HOLDERS, called_in
from advisor.runlogs.usage_keys import Role, role_of

_USAGE = ("usage", "usageMetadata", "usage_metadata")
_STARTS = ("turn", "timestamp", "start_time", "startTime", "created", "created_at", "createTime")
_BARE = {
    *("prompt_tokens", "input_tokens", "promptTokenCount", "prompt_token_count", "inputTokens", "promptTokens"),
    *("output_tokens", "completion_tokens"),
}
_PERIOD = {"num_model_requests", "uncached_input_tokens"}
_WHOLE_RUN = {"total", "totals", "summary", "result", "run", "run_end", "run_summary", "run_total"}
_ENVELOPE = frozenset({"response", "body", "message", "metadata"})
_COSTS = ("cost_usd", "costUSD", "cost", "total_cost")


def is_plain_usage(entry: Entry) -> bool:
    """Whether it came from a usage object in a row that is no tool's own."""
    return entry.format.lower().endswith(("usage", "usage objects"))


def reads(path: str) -> bool:
    """Whether `read` makes use of what stands at this path of a row."""
    key = path.rpartition(".")[2]
    if path in ("success", *_COSTS) or (key in RUN_KEYS and (key == path or path.startswith("top."))):
        return True
    return any(part in _USAGE for part in path.split(".")[:-1]) or key in _PERIOD


def read(row: dict[str, Any]) -> Entry | None:
    response = row if _ENVELOPE.isdisjoint(row) else _unwrapped(row)
    usage = first(response, *_USAGE)
    is_bare = not isinstance(usage, dict) and not _BARE.isdisjoint(row) and not table(usage)
    if is_bare:
        entry = provider_entry({key: value for key, value in row.items() if _is_usage(key)})
        entry.is_period = not _PERIOD.isdisjoint(row) or values.is_a_day(first(row, "date", "day", "month"))
    elif usage is not None or any(name in response for name in _USAGE) or "choices" in response:
        entry = provider_entry(table(usage))
    else:
        return None
    both = row if response is row else response | row
    entry.run, entry.start = first(row, *RUN_KEYS), first(both, *_STARTS)
    entry.is_period = entry.is_period and entry.run is None
    entry.is_call, entry.success = True, row.get("success")
    if len(both) > 2 or entry.run is None:  # else it holds only its run and its usage
        _describe(entry, both, response, is_bare)
    if not HOLDERS.isdisjoint(response):
        entry.tools = called_in(response)
    return entry


def _describe(entry: Entry, both: dict[str, Any], response: dict[str, Any], is_bare: bool) -> None:
    entry.response = first(response, "responseId", "response_id") or (None if is_bare else response.get("id"))
    if "ResponseMetadata" in response or "$metadata" in response:
        entry.response = first(table(first(response, "ResponseMetadata", "$metadata")), "RequestId", "requestId")
    entry.model = first(response, "model", "modelVersion", "model_version") or first(both, "model", "modelId")
    entry.is_embedding = "embed" in str(entry.model)
    entry.is_run = str(first(both, "type", "event")) in _WHOLE_RUN
    entry.is_call = not entry.is_run
    entry.cost = entry.cost or first(both, *_COSTS)
    note_tier(entry, response.get("service_tier"))


def _unwrapped(row: dict[str, Any]) -> dict[str, Any]:
    """As batch results, transcripts and a Bedrock stream's last event wrap a response."""
    for key in ("response", "body", "message", "metadata"):
        inner = row.get(key)
        is_found = any(name in row for name in _USAGE)
        if isinstance(inner, dict) and not is_found and (key != "metadata" or "usage" in inner):
            row = inner
    return row


@lru_cache(maxsize=1024)
def _is_usage(key: str) -> bool:
    """Of the keys of a row that holds its counts among other things."""
    return bool(re.search("token|cache_creation", key.lower())) or role_of(key) in (Role.CALLS, Role.COST, Role.TIER)


def provider_entry(usage: dict[str, Any], name: str = "") -> Entry:
    """The writer is told from the object's whole shape, since gateways borrow each other's names for the cache."""
    cache_is_apart, habits = False, 0
    if "promptTokenCount" in usage or "prompt_token_count" in usage:
        writer, habits = "Gemini usage", REASONING_BESIDE
    elif "prompt_tokens" in usage or "completion_tokens" in usage:
        writer, habits = "OpenAI chat usage", READS_INSIDE if "cache_creation_input_tokens" in usage else 0
    elif "input_tokens_details" in usage:
        writer = "OpenAI responses usage"
    elif "input_token_details" in usage:
        writer = "LangChain usage"
    elif "cache_read_input_tokens" in usage or "cache_creation_input_tokens" in usage or "cache_creation" in usage:
        writer, cache_is_apart = "Anthropic usage", True
    elif "inputTokens" in usage and not {"cachedInputTokens", "inputTokenDetails"} & usage.keys():
        writer, cache_is_apart = "Amazon Bedrock usage", True
    else:
        writer = "Usage objects"
    if "raw" in usage:  # the Vercel AI SDK repeats the provider's own object, which alone says how long a write is kept
        by_life = {"cache_creation": table(usage["raw"]).get("cache_creation")}
        usage = by_life | {key: value for key, value in usage.items() if key != "raw"}
    return usage_entry(name or writer, usage, cache_is_apart, habits)
