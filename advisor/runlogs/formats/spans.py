"""OpenTelemetry spans, in any instrumentation's names, from OTLP, Tempo, Jaeger or the Python SDK."""

import re
from typing import Any

from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats import vercel
from advisor.runlogs.formats.fields import first, items, table, tools_in, whole
from advisor.runlogs.formats.usage import note_tier, usage_entry
from advisor.runlogs.tool_names import tool_name
from advisor.runlogs.usage_keys import Role, role_of

MARKS = frozenset({"spanId", "spanID", "span_id", "context"})
_CALLS = ("chat", "text_completion", "generate_content")
_RUNS = ("invoke_agent", "invoke_workflow", "AGENT", "CHAIN")
_USAGE = re.compile(r"(llm\.token_count|(?:gen_ai|llm|ai|anthropic|openai)\.usage)\.(.+)")
_VERCEL_RUN = re.compile(r"ai\.(generate|stream)(Text|Object)")
_CLAUDE_CODE = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_creation_tokens")
_TOOL_SPANS = ("ai.toolCall", "claude_code.tool")
_TOOL_NAMES = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "tool_name", "traceloop.entity.name")
_ASKED = re.compile(r"(llm\.output_messages|gen_ai\.completion)\.\d+\.(message\.)?tool_calls\.\d+\.[\w.]*name")
_TIERS = ("openai.response.service_tier", "gen_ai.openai.response.service_tier", "anthropic.response.service_tier")


def read(span: dict[str, Any]) -> Entry | None:
    context = span.get("context")
    ids = context if isinstance(context, dict) and "span_id" in context else span
    if first(ids, "spanId", "spanID", "span_id") is None or ("usage" in span and "attributes" not in span):
        return None
    if "attributes" not in span and first(ids, "traceId", "traceID", "trace_id") is None:
        return None
    return entry_of(span, ids)


def entry_of(span: dict[str, Any], ids: dict[str, Any]) -> Entry:
    found, name = _attributes(first(span, "attributes", "tags")), str(span.get("name"))
    entry = _counts(found, name)
    kind = str(found.get("openinference.span.kind") or span.get("span_kind")).upper()
    operation = found.get("gen_ai.operation.name")
    entry.is_call = kind == "LLM" or operation in _CALLS or name.endswith((".doGenerate", ".doStream"))
    entry.is_embedding = kind == "EMBEDDING" or "embed" in str(operation or found.get("llm.request.type"))
    entry.is_embedding |= name.startswith("ai.embed")
    entry.is_run = not entry.is_call and (kind in _RUNS or operation in _RUNS or bool(_VERCEL_RUN.fullmatch(name)))
    entry.run, entry.id = first(ids, "traceId", "traceID", "trace_id"), first(ids, "spanId", "spanID", "span_id")
    entry.parent = _parent(span)
    entry.start = first(span, "startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time")
    entry.end = first(span, "endTimeUnixNano", "end_time_unix_nano", "endTime", "end_time")
    if type(entry.start) is type(span.get("duration")) is int:  # Jaeger
        entry.end = entry.start + span["duration"]
    entry.response = found.get("gen_ai.response.id")
    entry.model = first(
        found, "gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id", "model"
    )
    entry.cost = entry.cost or first(found, "llm.cost.total", "gen_ai.cost.total_cost", "operation.cost")
    entry.writer += str(found.get("otel.scope.name") or table(span.get("instrumentation_scope")).get("name") or "")
    note_tier(entry, first(found, *_TIERS))
    entry.is_span = True
    entry.is_tool = kind == "TOOL" or operation == "execute_tool" or name in _TOOL_SPANS
    entry.is_tool |= found.get("traceloop.span.kind") == "tool" or ("gen_ai.tool.name" in found and not entry.is_call)
    if entry.is_tool:
        named = tool_name(first(found, *_TOOL_NAMES) or str(span.get("name") or "").removeprefix("execute_tool "))
        entry.tools = (named,) if named else ()
    elif entry.tokens:
        entry.tools = _asked_for(found)
    status = str(first(table(span.get("status")), "code", "status_code") or span.get("status_code"))
    if entry.is_call and (status == "2" or "ERROR" in status) and not entry.tokens:
        entry.left_out = FAILED
    return entry


def _asked_for(found: dict[str, Any]) -> tuple[str, ...]:
    """The tools in a model's reply, which is one attribute or has one for each of its values."""
    names = [tool_name(found[key]) for key in found if key.endswith(".name") and _ASKED.fullmatch(key)]
    calls = [{"tool_calls": items(found["ai.response.toolCalls"])}] if "ai.response.toolCalls" in found else None
    reply = calls or first(found, "gen_ai.output.messages", "llm.output_messages")
    return (*filter(None, names), *tools_in(reply))


def _counts(found: dict[str, Any], name: str) -> Entry:
    if name.startswith("claude_code."):
        return usage_entry("Claude Code spans", {key: found.get(key) for key in _CLAUDE_CODE}, cache_is_apart=True)
    named = {key: match for key in found if ("usage" in key or "token_count" in key) and (match := _USAGE.match(key))}
    # Under `details`, Pydantic AI repeats the provider's own counts, which its main ones already include.
    usage = {
        match[2]: found[key]
        for key, match in sorted(named.items(), key=lambda pair: whole(found[pair[0]]))
        if not (match[2].startswith("details.") and role_of(match[2]) is Role.TOOL_INPUT)
    }
    families = {match[1] for match in named.values()}
    is_open_inference = "llm.token_count" in families or ("openinference.span.kind" in found and not families)
    entry = usage_entry("OpenInference spans" if is_open_inference else "OpenTelemetry GenAI spans", usage)
    entry.writer = " ".join(sorted(key for key, match in named.items() if role_of(match[2]) is Role.INPUT))[:200]
    if "ai.response.providerMetadata" in found:
        vercel.add_details(entry, found["ai.response.providerMetadata"])
    return entry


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
