import json

import pytest

from advisor.cli import main
from tests.runlogs.writers import as_csv

GEN_AI = {
    "gen_ai.usage.input_tokens": 900,
    "gen_ai.usage.output_tokens": 50,
    "gen_ai.usage.cache_read.input_tokens": 600,
}
OLDER = {
    "gen_ai.usage.prompt_tokens": "400",
    "gen_ai.usage.completion_tokens": 20.0,
    "gen_ai.usage.cache_creation.input_tokens": 300,
}
ZEROS = {"gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": 0, "gen_ai.operation.name": "chat"}
# Each is an id, a parent, a start and attributes. The later call is logged first, and on three nested spans.
SPANS = [
    (1, None, 1, {"gen_ai.prompt": "SECRET"}),
    *((number, number - 1, 9, GEN_AI) for number in (2, 3, 4)),
    (5, 4, 9, ZEROS),
    (6, 1, 2, OLDER),
    (7, 1, 3, {"gen_ai.operation.name": "embeddings", "gen_ai.usage.input_tokens": 77}),
]
TWO_CALLS = [[(400, 20, 0, 300), (900, 50, 600, 0)]]
HUGE = 2**127


def otlp(spans=SPANS, trace="AAEC"):
    return [
        {
            "traceId": trace,
            "spanId": f"{own:016x}",
            "parentSpanId": f"{parent:016x}" if parent else "",
            "startTimeUnixNano": str((1_700_000_000 + start) * 10**9),
            "attributes": [{"key": key, "value": {"intValue": value}} for key, value in attributes.items()],
        }
        for own, parent, start, attributes in spans
    ]


def wrapped(spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


JAEGER = [
    {
        "traceID": "t",
        "spanID": str(own),
        "startTime": start,
        "references": [{"refType": "CHILD_OF", "spanID": str(parent)}] if parent else [],
        "tags": [{"key": key, "value": value} for key, value in attributes.items()],
    }
    for own, parent, start, attributes in SPANS
]
SDK = [
    {"context": {"trace_id": HUGE, "span_id": HUGE + own}, "parent": parent and {"span_id": HUGE + parent}}
    | {"start_time": f"2026-03-01T10:00:0{start}Z", "attributes": attributes}
    for own, parent, start, attributes in SPANS
]
WRAPPERS = {
    "OTLP": json.dumps(wrapped(otlp()), indent=2),
    "OTLP in an array": json.dumps([wrapped(otlp())]),
    "OTLP, one to a line": [wrapped([span]) for span in otlp()],
    "Tempo": [{"batches": [{"instrumentationLibrarySpans": [{"spans": otlp()}]}]}],
    "Jaeger": [{"data": [{"traceID": "t", "spans": JAEGER}]}],
    "the Python SDK": [{"spans": SDK}],
    "the console exporter": "\n".join(json.dumps(span, indent=4) for span in SDK),
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_spans_count_once_in_every_wrapper(wrapper, read, calls):
    log = read(WRAPPERS[wrapper])
    assert calls(log) == TWO_CALLS
    assert "SECRET" not in f"{log.summary()} {log.runs.to_inline()}"


def test_a_trace_may_be_split_over_files_that_overlap(read, calls):
    assert calls(read([wrapped(otlp(SPANS[:4]))], [wrapped(otlp(SPANS[2:]))])) == TWO_CALLS


def test_long_integer_ids_stay_apart(read):
    assert (
        read([{"context": {"trace_id": HUGE + n, "span_id": 1}, "attributes": GEN_AI} for n in (1, 2)]).summary()[
            "runs"
        ]
        == 2
    )


def test_zeros_count_only_as_a_model_call_with_no_usage_above(read, calls):
    spans = [
        (1, None, 1, ZEROS | {"gen_ai.operation.name": "invoke_agent"}),
        (2, 1, 2, ZEROS),
        (3, 2, 2, ZEROS),
        (4, 1, 3, GEN_AI),
    ]
    assert calls(read([wrapped(otlp(spans))])) == [[(0, 0, 0, 0), (900, 50, 600, 0)]]


def test_a_cache_larger_than_the_input_is_added_with_a_warning(read, calls):
    log = read([wrapped(otlp([(1, None, 1, GEN_AI | {"gen_ai.usage.input_tokens": 5})]))])
    assert calls(log) == [[(605, 50, 600, 0)]]
    assert "exceed the input" in log.warnings[0]


def test_open_inference(read, calls):
    counts = {
        "prompt": 900,
        "completion": 50,
        "prompt_details.cache_read": 600,
        "prompt_details.cache_write": 100,
        "total": 1,
    }
    call = {f"llm.token_count.{key}": value for key, value in counts.items()} | {"openinference.span.kind": "LLM"}
    log = read([wrapped(otlp([(1, None, 1, call), (2, None, 2, call | {"openinference.span.kind": "EMBEDDING"})]))])
    assert (calls(log), log.formats) == ([[(900, 50, 600, 100)]], ["OpenInference spans"])


LANGFUSE = [
    {
        "id": "p",
        "traceId": "t",
        "type": "AGENT",
        "parentObservationId": None,
        "usageDetails": {"input": 1300, "output": 70},
    },
    {
        "id": "b",
        "traceId": "t",
        "type": "GENERATION",
        "parentObservationId": "p",
        "startTime": "2026-03-01T10:00:09Z",
        "input": "a\nb",
    }
    | {"usageDetails": {"input": 300, "input_cached_tokens": 600, "output": 10, "output_reasoning": 40, "total": 9}},
    {"id": "a", "traceId": "t", "type": "GENERATION", "parentObservationId": "p", "startTime": "2026-03-01T10:00:02Z"}
    | {"usageDetails": {"input": 100, "input_cache_creation": 300, "output": 20, "reasoning_tokens": 15}},
]
LANGSMITH = [
    {
        "id": "p",
        "trace_id": "t",
        "session_id": "project",
        "run_type": "chain",
        "prompt_tokens": 1300,
        "completion_tokens": 70,
    },
    {"id": "b", "trace_id": "t", "run_type": "llm", "parent_run_id": "p", "start_time": "2026-03-01T10:00:09"}
    | {"prompt_tokens": 900, "completion_tokens": 50, "prompt_token_details": {"cache_read": 600}},
    {"id": "a", "trace_id": "t", "run_type": "llm", "parent_run_id": "p", "start_time": "2026-03-01T10:00:02"}
    | {"prompt_tokens": 400, "completion_tokens": 20, "prompt_token_details": {"cache_creation": 300}},
    {"id": "c", "trace_id": "t", "run_type": "tool", "parent_run_id": "p", "prompt_tokens": 0, "completion_tokens": 0},
]
LITELLM = [
    {
        "request_id": "b",
        "session_id": "t",
        "startTime": "2026-03-01 10:00:09",
        "prompt_tokens": 900,
        "completion_tokens": 50,
    }
    | {
        "cache_hit": "False",
        "metadata": json.dumps({"usage_object": {"prompt_tokens_details": {"cached_tokens": 600}}}),
    },
    {
        "request_id": "a",
        "session_id": "t",
        "startTime": "2026-03-01 10:00:02",
        "prompt_tokens": 400,
        "completion_tokens": 20,
    }
    | {"cache_hit": None, "metadata": {"usage_object": {"cache_creation_input_tokens": 300}}},
    {"request_id": "c", "session_id": "t", "prompt_tokens": 400, "completion_tokens": 20, "cache_hit": "True"},
    {"request_id": "d", "session_id": "t", "prompt_tokens": 400, "completion_tokens": 0, "call_type": "aembedding"},
]


@pytest.mark.parametrize(
    "saved",
    [lambda rows: rows, json.dumps, as_csv, lambda rows: [{"data": rows}]],
    ids=["lines", "array", "CSV", "page"],
)
@pytest.mark.parametrize("rows", [LANGFUSE, LANGSMITH, LITELLM], ids=["Langfuse", "LangSmith", "LiteLLM"])
def test_an_export_reads_alike_however_it_is_saved(rows, saved, read, calls):
    assert calls(read(saved(rows))) == TWO_CALLS


def test_langfuse_traces_lend_their_id_to_nested_observations(read):
    bare = [{key: value for key, value in row.items() if key != "traceId"} for row in LANGFUSE]
    assert read([{"id": trace, "observations": bare} for trace in "xy"]).runs.turns.tolist() == [2, 2]


@pytest.mark.parametrize(
    "row",
    [
        {"usage": {"prompt_tokens": 900, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 600}}},
        {
            "usage": {
                "input_tokens": 900,
                "output_tokens": 50,
                "input_tokens_details": {"cached_tokens": 600},
                "total_tokens": 1,
            }
        },
        {
            "usage": {
                "input_tokens": 300,
                "output_tokens": "50",
                "cache_read_input_tokens": 600,
                "cache_creation_input_tokens": None,
            }
        },
        {
            "usageMetadata": {"promptTokenCount": 800, "toolUsePromptTokenCount": 100, "cachedContentTokenCount": 600}
            | {"candidatesTokenCount": 10, "thoughtsTokenCount": 40}
        },
        {"usage_metadata": {"prompt_token_count": 900, "cached_content_token_count": 600, "thoughts_token_count": 50}},
        {"input_tokens": 900, "output_tokens": 50, "cached_tokens": 600},
    ],
    ids=["OpenAI chat", "OpenAI responses", "Anthropic", "Gemini", "Gemini's SDK", "a table's row"],
)
def test_a_providers_usage_is_reduced_to_the_same_call(row, read, calls):
    assert calls(read([row | {"run_id": 0}] * 2)) == [[(900, 50, 600, 0)] * 2]
    assert "no run id" in read([row]).warnings[-1]


def test_repeats_and_calls_without_counts_are_left_out_and_said(read):
    call = {"id": "msg_1", "run_id": "r", "model": "gpt-4o", "usage": {"input_tokens": 9, "output_tokens": 5}}
    log = read(
        [call, {"run_id": "r", "usage": {"total_tokens": 14}}],
        [call, call | {"id": "msg_2", "model": "ann@example.com"}],
    )
    assert (log.summary()["calls"], log.runs.models) == (2, ("gpt-4o",))
    assert [str(row) for row in log.skipped] == [
        "log1, line 2: it is a call without an input or an output count",
        "log2, line 1: it repeats a call that was already read",
    ]


def test_the_command_prints_one_line_for_all_the_files(tmp_path, capsys):
    for name in "ab":
        (tmp_path / name).write_text(json.dumps(wrapped(otlp(trace=name))))
    assert main(["runs", str(tmp_path / "a"), str(tmp_path / "b"), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["runs"], summary["input_tokens"], summary["turns"]) == (2, 2600, {"median": 2, "p95": 2, "max": 2})
    assert main(["runs", str(tmp_path / "missing")]) == 2
    assert "missing can't be read" in capsys.readouterr().err
