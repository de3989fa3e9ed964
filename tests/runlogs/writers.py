"""The same made-up calls, written as each tool writes them. A writer takes runs, each a list of Call."""

import csv
import datetime
import io
import json
import sys
from itertools import accumulate
from typing import NamedTuple

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


class Call(NamedTuple):
    plain: int
    read: int
    short: int  # written to the cache for five minutes
    hour: int
    answer: int
    reasoning: int

    written = property(lambda call: call.short + call.hour)
    taken = property(lambda call: call.plain + call.read + call.written)
    given = property(lambda call: call.answer + call.reasoning)
    total = property(lambda call: call.taken + call.given)


def summed(calls):
    return Call(*map(sum, zip(*calls, strict=True)))


def each(runs):
    """Every call, with its run's id, its own and its start."""
    for run, calls in enumerate(runs):
        for turn, call in enumerate(calls):
            start = datetime.datetime(2026, 3, 1, run, turn, tzinfo=datetime.UTC).isoformat()
            yield f"run-{run}", f"call-{run}-{turn}", start, call


def as_csv(rows, inner=json.dumps):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}))
    writer.writeheader()
    writer.writerows({k: inner(v) if isinstance(v, dict | list) else v for k, v in row.items()} for row in rows)
    return text.getvalue()


def as_parquet(rows):
    import pyarrow
    from pyarrow import parquet

    keys, saved = {key: None for row in rows for key in row}, io.BytesIO()
    parquet.write_table(pyarrow.table({key: [row.get(key) for row in rows] for key in keys}), saved)
    return saved.getvalue()


def by_life(call):
    return {"ephemeral_5m_input_tokens": call.short, "ephemeral_1h_input_tokens": call.hour}


def anthropic(call):
    cache = {"cache_read_input_tokens": call.read, "cache_creation_input_tokens": call.written}
    return {"input_tokens": call.plain, "output_tokens": call.given, "cache_creation": by_life(call), **cache}


def chat(call, cache_beside=False, reasoning_beside=False):
    return {
        "prompt_tokens": call.plain if cache_beside else call.taken,
        "completion_tokens": call.answer if reasoning_beside else call.given,
        "total_tokens": call.total,
        "prompt_tokens_details": {
            "cached_tokens": call.read,
            "cache_write_tokens": call.written,
            "cache_creation_token_details": by_life(call),
        },
        "completion_tokens_details": {"reasoning_tokens": call.reasoning},
    }


def responses(call):
    return {key.replace("prompt", "input").replace("completion", "output"): n for key, n in chat(call).items()}


def gemini(call):
    counts = {"prompt": call.taken, "cachedContent": call.read, "candidates": call.answer, "thoughts": call.reasoning}
    return {f"{key}TokenCount": count for key, count in counts.items()}


def deepseek(call):
    cache = {"prompt_cache_hit_tokens": call.read, "prompt_cache_miss_tokens": call.taken - call.read}
    return {"prompt_tokens": call.taken, "completion_tokens": call.given, **cache}


def converse(call):
    counts = {"input": call.plain, "output": call.given, "cacheReadInput": call.read, "cacheWriteInput": call.written}
    details = [{"ttl": "1h", "inputTokens": call.hour}, {"ttl": "5m", "inputTokens": call.short}]
    return {f"{key}Tokens": count for key, count in counts.items()} | {"cacheDetails": details}


def langchain(call):
    return {"cache_read": call.read, "cache_creation": 0, **by_life(call)}


def usage_objects(usage, **how):
    return lambda runs: [{"run_id": run, "id": own, "usage": usage(call, **how)} for run, own, _, call in each(runs)]


def with_closing_totals(runs):
    return [
        {"run_id": run, "usage": anthropic(call), "type": "call" if turn < len(calls) else "summary"}
        for run, calls in enumerate(runs)
        for turn, call in enumerate([*calls, summed(calls)])
    ]


def anthropic_stream(runs):
    return [
        event | {"run_id": run}
        for run, own, _, call in each(runs)
        for event in (
            {"type": "message_start", "message": {"id": own, "usage": anthropic(call) | {"output_tokens": 1}}},
            {"type": "content_block_delta", "delta": {"text": "Hello"}},
            {"type": "message_delta", "usage": {"output_tokens": call.given, "input_tokens": None}},
            {"type": "message_stop"},
        )
    ]


def responses_stream(runs):
    return "".join(
        f"event: {event['type']}\ndata: {json.dumps(event | {'run_id': run})}\n\n"
        for run, own, _, call in each(runs)
        for event in (
            {"type": "response.created", "response": {"id": own, "usage": None}},
            {"type": "response.output_text.delta", "delta": "Hello"},
            {"type": "response.completed", "response": {"id": own, "usage": responses(call)}},
        )
    )


def gemini_stream(runs):
    return [
        {"run_id": run, "candidates": [candidate], "usageMetadata": gemini(so_far)}
        for run, _, _, call in each(runs)
        for candidate, so_far in (({}, call._replace(answer=0)), ({"finishReason": "STOP"}, call))
    ]


def table(cache_beside=False, reasoning_beside=False, saved=as_csv):
    return lambda runs: saved(
        [
            {
                "Run": run,
                "Time": start,
                "Input tokens": call.plain if cache_beside else call.taken,
                "Output tokens": call.answer if reasoning_beside else call.given,
                "Cache read tokens": call.read,
                "Cache write tokens (5m)": call.short,
                "Cache write tokens (1h)": call.hour,
                "Thinking tokens": call.reasoning,
                "Total tokens": call.total,
            }
            for run, _, start, call in each(runs)
        ]
    )


def gen_ai(call, cache_beside=False, reasoning_beside=False):
    counts = {
        "input_tokens": call.plain if cache_beside else call.taken,
        "output_tokens": call.answer if reasoning_beside else call.given,
        "cache_read.input_tokens": call.read,
        "cache_creation.input_tokens": call.written,
        "reasoning.output_tokens": call.reasoning,
        "total_tokens": call.total,
    }
    return {f"gen_ai.usage.{key}": count for key, count in counts.items()}


def open_inference(call):
    counts = {"prompt": call.taken, "completion": call.given, "completion_details.reasoning": call.reasoning}
    counts |= {"prompt_details.cache_read": call.read, "prompt_details.cache_write": call.written}
    return {f"llm.token_count.{key}": count for key, count in counts.items()} | {"openinference.span.kind": "LLM"}


def vercel(call):
    counts = {"inputTokens": call.taken, "outputTokens": call.given, "cachedInputTokens": call.read}
    counts |= {"inputTokenDetails.noCacheTokens": call.plain, "inputTokenDetails.cacheWriteTokens": call.written}
    return {f"ai.usage.{key}": count for key, count in counts.items()}


def spans(*instrumentations, **how):
    def write(runs):
        roots = [
            {"traceId": f"run-{run}", "spanId": "root", "attributes": instrumentations[0](summed(calls), **how)}
            for run, calls in enumerate(runs)
        ]
        return roots + [
            {"traceId": run, "spanId": f"{own}-{number}", "parentSpanId": "root", "attributes": names(call, **how)}
            | {"startTime": start, "endTime": start.replace(":00+", ":30+")}
            for run, own, start, call in each(runs)
            for number, names in enumerate(instrumentations)
        ]

    return write


def phoenix(runs):
    return as_csv(
        [
            {"context.span_id": own, "context.trace_id": run, "start_time": start, "parent_id": None}
            | {f"attributes.{key}": value for key, value in open_inference(call).items()}
            for run, own, start, call in each(runs)
        ]
    )


def langfuse_plain(call):
    usage = {"input": call.plain, "input_cache_read": call.read, "output": call.answer, "total": call.total}
    return usage | {f"input_{key}": n for key, n in by_life(call).items()} | {"output_reasoning": call.reasoning}


def langfuse_tier(call, tier):
    """LangChain's handler takes the parts out of the bare counts on the flex tier, and not on the priority one."""
    usage = {"input": call.taken, "output": call.given} if tier == "priority" else {"input": 0, "output": 0}
    usage |= {f"input_{tier}": call.taken - call.read, f"input_{tier}_cache_read": call.read}
    usage |= {f"input_{tier}_cache_creation": call.written, "total": call.total}
    return usage | {f"output_{tier}": call.answer, f"output_{tier}_reasoning": call.reasoning}


def langfuse(usage, **how):
    return lambda runs: [
        {"id": own, "traceId": run, "type": "GENERATION", "startTime": start, "usageDetails": usage(call, **how)}
        for run, own, start, call in each(runs)
    ]


def langsmith(runs, details=lambda call: {"prompt_token_details": langchain(call)}, llm="llm"):
    roots = [
        {"id": f"run-{run}", "trace_id": f"run-{run}", "run_type": "chain", "parent_run_ids": []}
        | {"prompt_tokens": summed(calls).taken, "completion_tokens": summed(calls).given}
        for run, calls in enumerate(runs)
    ]
    return roots + [
        {"id": own, "trace_id": run, "run_type": llm, "parent_run_ids": [run], "start_time": start}
        | {"prompt_tokens": call.taken, "completion_tokens": call.given, **details(call)}
        for run, own, start, call in each(runs)
    ]


def in_generations(call):
    message = {"kwargs": {"usage_metadata": {"input_token_details": langchain(call)}}}
    return {"outputs": {"generations": [[{"message": message}]]}}


def litellm(runs):
    return [
        {"id": own, "trace_id": run, "call_type": "completion", "response_cost": 0, "startTime": start}
        | {"prompt_tokens": call.taken, "completion_tokens": call.given, "metadata": {"usage_object": chat(call)}}
        for run, own, start, call in each(runs)
    ]


def bedrock(runs):
    return [
        {"schemaType": "ModelInvocationLog", "requestId": own, "timestamp": start, "requestMetadata": {"run_id": run}}
        | {"input": {"inputTokenCount": call.plain, "cacheReadInputTokenCount": call.read}}
        | {"output": {"outputTokenCount": call.given, "outputBodyJson": [{"message": {"usage": anthropic(call)}}]}}
        for run, own, start, call in each(runs)
    ]


def claude_code(runs):
    rows = []
    for run, calls in enumerate(runs):
        for turn, call in enumerate(calls):
            message = {"id": f"msg_{run}_{turn}", "usage": anthropic(call)}
            rows += [{"type": "assistant", "session_id": run, "message": message}] * 2
            rows.append({"type": "user", "session_id": run, "message": {"content": "Go on"}})
        rows.append({"type": "result", "session_id": run, "usage": anthropic(summed(calls))})
    return rows


def codex(runs):
    def counts(call):
        usage = {"input": call.taken, "cached_input": call.read, "cache_write_input": call.written}
        usage |= {"output": call.given, "reasoning_output": call.reasoning, "total": call.total}
        return {f"{key}_tokens": count for key, count in usage.items()}

    rows = []
    for run, calls in enumerate(runs):
        rows.append({"type": "session_meta", "payload": {"id": f"run-{run}"}})
        for call, so_far in zip(calls, accumulate(calls, lambda *both: summed(both)), strict=True):
            info = {"last_token_usage": counts(call), "total_token_usage": counts(so_far)}
            rows += [{"type": "event_msg", "payload": {"type": "token_count", "info": info}}] * 2
    return rows


def gemini_chats(runs):
    def message(turn, call):
        tokens = {"input": call.taken, "cached": call.read, "output": call.answer, "thoughts": call.reasoning}
        return {"id": turn, "type": "gemini", "tokens": tokens | {"tool": 0, "total": call.total}}

    return [
        {"sessionId": f"run-{run}", "projectHash": "p", "messages": [message(*pair) for pair in enumerate(calls, 1)]}
        for run, calls in enumerate(runs)
    ]


def gemini_lines(runs):
    return [row for chat in gemini_chats(runs) for row in (chat | {"messages": []}, *chat["messages"] * 2)]


def atif(runs):
    def step(turn, call):
        extra = {key: value for key, value in anthropic(call).items() if "cache" in key}
        counts = {"prompt_tokens": call.taken, "completion_tokens": call.given, "cached_tokens": call.read}
        return {"step_id": turn, "source": "agent", "metrics": counts | {"extra": extra}}

    return [
        {"schema_version": "ATIF-v1.6", "session_id": f"run-{run}", "steps": [step(*p) for p in enumerate(calls, 1)]}
        | {
            "final_metrics": {
                "total_prompt_tokens": summed(calls).taken,
                "total_completion_tokens": summed(calls).given,
            }
        }
        for run, calls in enumerate(runs)
    ]


def mini_swe_agent(runs):
    return [
        {"info": {"model_stats": {"api_calls": len(calls)}}, "instance_id": "the same"}
        | {"messages": [{"role": "assistant", "extra": {"response": {"usage": chat(call)}}} for call in calls]}
        for calls in runs
    ]


def inspect(runs, cache_beside=True):
    def usage(call):
        counts = {"input_tokens": call.plain if cache_beside else call.taken, "output_tokens": call.given}
        counts |= {"input_tokens_cache_read": call.read, "input_tokens_cache_write": call.written}
        return counts | {"reasoning_tokens": call.reasoning, "total_tokens": call.total}

    samples = [
        {"id": 1, "epoch": epoch, "model_usage": {"m": usage(summed(calls))}}
        | {"events": [{"event": "model", "output": {"usage": usage(call)}} for call in calls]}
        for epoch, calls in enumerate(runs, 1)
    ]
    return [{"eval": {"eval_id": "e"}, "samples": samples}]


def inspect_archive(runs):
    [log], saved = inspect(runs), io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_ZSTANDARD) as archive:
        for sample in log.pop("samples"):
            archive.writestr(f"samples/1_epoch_{sample['epoch']}.json", json.dumps(sample))
        archive.writestr("header.json", json.dumps(log))
    return saved.getvalue()


def promptfoo(runs):
    def usage(call, requests):
        details = {"reasoning": call.reasoning, "cacheReadInputTokens": call.read}
        details["cacheCreationInputTokens"] = call.written
        counts = {"prompt": call.taken, "completion": call.answer, "total": call.total, "numRequests": requests}
        return counts | {"completionDetails": details, "assertions": {"total": 99}}

    results = [{"response": {"tokenUsage": usage(summed(calls), len(calls))}} for calls in runs]
    return [{"evalId": "e", "results": {"version": 3, "results": results}}]


def cursor(runs):
    return as_csv(
        [
            {"Kind": "Included", "Input (w/ Cache Write)": call.written, "Input (w/o Cache Write)": call.plain}
            | {"Cache Read": call.read, "Output Tokens": call.given, "Total Tokens": call.total, "Cost": "Included"}
            for call in map(summed, runs)
        ]
    )


WAYS = {
    f"cache {'beside' if cache else 'inside'}, reasoning {'beside' if reasoning else 'inside'}": {
        "cache_beside": cache,
        "reasoning_beside": reasoning,
    }
    for cache in (False, True)
    for reasoning in (False, True)
}
# Each with what it can't hold: "writes", the "hour" of a write, single "calls", or even their number, the "turns".
WRITERS = {
    **{f"table, {way}": (table(**how), "") for way, how in WAYS.items()},
    **{f"chat usage, {way}": (usage_objects(chat, **how), "") for way, how in WAYS.items()},
    **{f"spans, {way}": (spans(gen_ai, **how), "hour") for way, how in WAYS.items()},
    "table in Parquet": (table(saved=as_parquet), ""),
    "Anthropic": (usage_objects(anthropic), ""),
    "Anthropic with closing totals": (with_closing_totals, ""),
    "Anthropic's stream": (anthropic_stream, ""),
    "OpenAI responses": (usage_objects(responses), ""),
    "OpenAI's raw stream": (responses_stream, ""),
    "Gemini": (usage_objects(gemini), "writes hour"),
    "Gemini's stream": (gemini_stream, "writes hour"),
    "DeepSeek": (usage_objects(deepseek), "writes hour"),
    "Bedrock Converse": (usage_objects(converse), ""),
    "Bedrock's log": (bedrock, ""),
    "Bedrock in CloudWatch": (lambda runs: [{"events": [{"message": json.dumps(r)} for r in bedrock(runs)]}], ""),
    "OpenInference": (spans(open_inference), "hour"),
    "Vercel": (spans(vercel), "hour"),
    "three instrumentations": (spans(gen_ai, open_inference, vercel), "hour"),
    "Phoenix": (phoenix, "hour"),
    "Langfuse": (langfuse(langfuse_plain), ""),
    "Langfuse as CSV": (lambda runs: as_csv(langfuse(langfuse_plain)(runs)), ""),
    "Langfuse with Anthropic's names": (langfuse(anthropic), ""),
    "Langfuse on the priority tier": (langfuse(langfuse_tier, tier="priority"), "hour"),
    "Langfuse on the flex tier": (langfuse(langfuse_tier, tier="flex"), "hour"),
    "LangSmith": (langsmith, ""),
    "LangSmith's default fields": (lambda runs: langsmith(runs, in_generations), ""),
    "LangSmith's query": (lambda r: langsmith(r, lambda c: {"prompt_token_details": {"raw": langchain(c)}}, "LLM"), ""),
    "LangSmith through pandas": (lambda runs: as_csv(langsmith(runs), repr), ""),
    "LangSmith in Parquet": (lambda runs: as_parquet(langsmith(runs)), ""),
    "LiteLLM": (litellm, ""),
    "Claude Code": (claude_code, ""),
    "Codex": (codex, "hour"),
    "Gemini CLI": (gemini_chats, "writes hour"),
    "Gemini CLI in lines": (gemini_lines, "writes hour"),
    "ATIF": (atif, ""),
    "mini-swe-agent": (mini_swe_agent, ""),
    "Inspect": (inspect, "hour"),
    "an older Inspect": (lambda runs: inspect(runs, cache_beside=False), "hour"),
    "Inspect's archive": (inspect_archive, "hour"),
    "promptfoo": (promptfoo, "hour calls"),
    "Cursor": (cursor, "hour calls turns"),
}
