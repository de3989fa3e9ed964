"""Amazon Bedrock's model invocation logs, from S3 or inside CloudWatch's events."""

from typing import Any

from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats.fields import RUN_KEYS, first, inner, objects, table
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import called_in

NAME = "Amazon Bedrock invocation log"
MARKS = frozenset({"schemaType", "modelId", "message", "@message"})
_SCHEMA = "ModelInvocationLog"


def read(row: dict[str, Any]) -> Entry | None:
    message = first(row, "message", "@message")
    if isinstance(message, str) and _SCHEMA in message:
        row = table(message)
    request, response = table(row.get("input")), table(row.get("output"))
    if row.get("schemaType") != _SCHEMA and "inputTokenCount" not in request:
        return None
    counts = {key: value for key, value in (request | response).items() if "TokenCount" in key}
    entry = usage_entry(NAME, counts, cache_is_apart=True)
    for usage in _in_the_body(response.get("outputBodyJson")):  # older logs count the cache only there
        stated = usage_entry(NAME, usage)
        if "prompt_tokens" not in usage and "input_tokens_details" not in usage:
            entry.read, entry.written = entry.read or stated.read, entry.written or stated.written
        elif stated.read and stated.input == entry.input:  # in OpenAI's shape, the input includes the cache
            entry.read, entry.cache_is_apart = stated.read, False
        entry.written_1h, entry.total = max(entry.written_1h, stated.written_1h), stated.total or entry.total
        entry.doubts, entry.passes = entry.doubts or stated.doubts, entry.passes or stated.passes
    tags = {key.replace("-", "_"): value for key, value in table(row.get("requestMetadata")).items()}
    entry.run = first(tags | row, *RUN_KEYS, "conversationId")
    entry.response, entry.start, entry.model = row.get("requestId"), row.get("timestamp"), row.get("modelId")
    entry.is_call, entry.is_embedding = True, "embed" in str(entry.model)
    entry.tools = _tools(response.get("outputBodyJson"))
    if row.get("errorCode") and not any(entry.output):
        entry.left_out = FAILED
    return entry


def _tools(body: Any) -> tuple[str, ...]:
    """Of a response, or of the events of a stream that start its blocks."""
    events = objects(body) or [table(body)]
    blocks = [event.get("content_block") or inner(event, "contentBlockStart", "start") for event in events]
    return called_in(events + blocks)


def _in_the_body(body: Any) -> list[dict[str, Any]]:
    """The usage objects of a response, or of each event of a stream."""
    paths = (("usage",), ("message", "usage"), ("metadata", "usage"))
    return [usage for event in objects(body) or [table(body)] for path in paths if (usage := inner(event, *path))]
