"""The providers' own usage objects: alone, or in a response with any `run_id` beside them."""

from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats.fields import first, table

_USAGE = ("usage", "usageMetadata", "usage_metadata")
_BARE = {
    "prompt_tokens",
    "input_tokens",
    "promptTokenCount",
    "prompt_token_count",
    "output_tokens",
    "completion_tokens",
}


def read(row: dict[str, Any]) -> Entry | None:
    response = row
    for key in ("response", "body", "message"):  # as batch results and transcripts wrap one
        if isinstance(inner := response.get(key), dict) and not any(name in response for name in _USAGE):
            response = inner
    if any(name in response for name in _USAGE):
        usage = table(first(response, *_USAGE))
    elif _BARE.isdisjoint(usage := row) or "turns" in row:
        return None
    entry = _entry(usage)
    entry.run = first(row, "run_id", "runId", "trace_id", "session_id", "sessionId")
    entry.response = first(response, "responseId", "response_id") or (None if usage is row else response.get("id"))
    entry.start = first(response | row, "turn", "timestamp", "start_time", "created", "created_at", "createTime")
    entry.model = first(response, "model", "modelVersion", "model_version") or row.get("model")
    entry.is_embedding = "embedding" in str(entry.model)
    entry.is_call, entry.success = True, row.get("success")
    return entry


def _entry(usage: dict[str, Any]) -> Entry:
    if "promptTokenCount" in usage or "prompt_token_count" in usage:
        return _gemini(usage)
    if "prompt_tokens" in usage or "completion_tokens" in usage:
        return _open_ai("OpenAI chat usage", usage, "prompt_tokens", "completion_tokens")
    if "cache_read_input_tokens" in usage or "cache_creation_input_tokens" in usage:
        return Entry(
            "Anthropic usage",
            input=(usage.get("input_tokens"),),
            output=(usage.get("output_tokens"),),
            read=usage.get("cache_read_input_tokens"),
            written=usage.get("cache_creation_input_tokens"),
            cache_is_apart=True,
        )
    name = "OpenAI responses usage" if "input_tokens_details" in usage else "Usage objects"
    return _open_ai(name, usage, "input_tokens", "output_tokens")


def _open_ai(name: str, usage: dict[str, Any], taken: str, given: str) -> Entry:
    details = usage | table(usage.get(f"{taken}_details")) | table(usage.get("input_token_details"))
    read = first(details, "cached_tokens", "cache_read_tokens", "cache_read", "prompt_cache_hit_tokens")
    written = first(details, "cache_write_tokens", "cache_creation", "cache_creation_input_tokens")
    written = None if isinstance(written, dict) else written
    return Entry(name, input=(usage.get(taken),), output=(usage.get(given),), read=read, written=written)


def _gemini(usage: dict[str, Any]) -> Entry:
    counts = {key.replace("_", "").lower().removesuffix("tokencount"): value for key, value in usage.items()}
    return Entry(
        "Gemini usage",
        input=(counts.get("prompt"), counts.get("tooluseprompt")),
        output=(counts.get("candidates"), counts.get("thoughts")),
        read=counts.get("cachedcontent"),
    )
