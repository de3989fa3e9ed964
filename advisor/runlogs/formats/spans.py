"""OpenTelemetry GenAI and OpenInference spans, from OTLP, Tempo, Jaeger or the Python SDK."""

from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats.fields import first, table

_CALLS = ("chat", "text_completion", "generate_content")


def read(span: dict[str, Any]) -> Entry | None:
    context = span.get("context")
    ids = context if isinstance(context, dict) and "span_id" in context else span
    own = first(ids, "spanId", "spanID", "span_id")
    if own is None or ("usage" in span and "attributes" not in span):
        return None
    found = _attributes(first(span, "attributes", "tags"))
    entry = _open_inference(found) if any(key.startswith("llm.token_count.") for key in found) else _gen_ai(found)
    kind, operation = str(found.get("openinference.span.kind")).upper(), found.get("gen_ai.operation.name")
    entry.is_call = kind == "LLM" or operation in _CALLS
    entry.is_embedding = kind == "EMBEDDING" or "embed" in str(operation or found.get("llm.request.type"))
    if kind != "NONE" and not any(key.startswith("gen_ai.usage.") for key in found):
        entry.format = "OpenInference spans"
    entry.run, entry.id, entry.parent = first(ids, "traceId", "traceID", "trace_id"), own, _parent(span)
    entry.start = first(span, "startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time")
    entry.response = found.get("gen_ai.response.id")
    entry.model = first(found, "gen_ai.response.model", "gen_ai.request.model", "llm.model_name")
    return entry


def _gen_ai(found: dict[str, Any]) -> Entry:
    def usage(*keys: str) -> Any:
        return first(found, *(f"gen_ai.usage.{key}" for key in keys))

    return Entry(
        "OpenTelemetry GenAI spans",
        input=(usage("input_tokens", "prompt_tokens"),),
        output=(usage("output_tokens", "completion_tokens"),),
        read=usage("cache_read.input_tokens", "cache_read_input_tokens"),
        written=usage("cache_write.input_tokens", "cache_creation.input_tokens", "cache_creation_input_tokens"),
    )


def _open_inference(found: dict[str, Any]) -> Entry:
    return Entry(
        "OpenInference spans",
        input=(found.get("llm.token_count.prompt"),),
        output=(found.get("llm.token_count.completion"),),
        read=found.get("llm.token_count.prompt_details.cache_read"),
        written=found.get("llm.token_count.prompt_details.cache_write"),
    )


def _attributes(given: Any) -> dict[str, Any]:
    if isinstance(given, list):
        pairs = ((str(item.get("key")), item.get("value")) for item in given if isinstance(item, dict))
        return {key: next(iter(value.values()), None) if isinstance(value, dict) else value for key, value in pairs}
    found, waiting = {}, [("", table(given))]
    while waiting:  # some exporters nest the dotted names
        prefix, inner = waiting.pop()
        for key, value in inner.items():
            if isinstance(value, dict):
                waiting.append((f"{prefix}{key}.", value))
            else:
                found[prefix + key] = value
    return found


def _parent(span: dict[str, Any]) -> Any:
    parent = first(span, "parentSpanId", "parentSpanID", "parent_span_id", "parent_id", "parent")
    if isinstance(parent, dict):
        return parent.get("span_id")
    references = span.get("references")
    if parent is None and isinstance(references, list):
        for reference in references:
            if isinstance(reference, dict) and reference.get("refType", "CHILD_OF") == "CHILD_OF":
                return reference.get("spanID")
    return parent
