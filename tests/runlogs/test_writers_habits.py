"""What each tool writes at its edges, as its own source has it."""

import json

import pytest

from tests.runlogs import writers
from tests.runlogs.writers import Call, anthropic

CALL = Call(plain=1000, read=6000, short=500, hour=0, answer=200, reasoning=100)
COUNTS = (7500, 300, 6000, 500)
CODEX_USAGE = {"input_tokens": 7500, "cached_input_tokens": 6000, "cache_write_input_tokens": 500, "output_tokens": 300}


def said(log):
    return " ".join(log.warnings)


def vercel(taken, given, **by_provider):
    counts = {"ai.usage.promptTokens": taken, "ai.usage.completionTokens": given}
    attributes = counts | {"ai.response.providerMetadata": json.dumps(by_provider)}
    return {"traceId": "t", "spanId": "a", "name": "ai.generateObject.doGenerate", "attributes": attributes}


FROM_ANTHROPIC = {"usage": anthropic(CALL), "cacheCreationInputTokens": 500}
FROM_GOOGLE = {"promptTokenCount": 7500, "cachedContentTokenCount": 6000, "candidatesTokenCount": 200}
FROM_GOOGLE |= {"thoughtsTokenCount": 100, "totalTokenCount": 7800}


@pytest.mark.parametrize(
    ("span", "counts"),
    [
        (vercel(1000, 300, anthropic={"cacheCreationInputTokens": 500, "cacheReadInputTokens": 6000}), COUNTS),
        (vercel(1000, 300, anthropic=FROM_ANTHROPIC), COUNTS),
        (vercel(7500, 300, anthropic=FROM_ANTHROPIC), COUNTS),
        (vercel(7500, 200, google={"usageMetadata": FROM_GOOGLE}), (7500, 300, 6000, 0)),
        (vercel(7500, 300, google={"usageMetadata": FROM_GOOGLE}), (7500, 300, 6000, 0)),
        (vercel(40, 300, bedrock={"usage": {"cacheWriteInputTokens": 5000}}), (5040, 300, 0, 5000)),
        (vercel(5040, 300, bedrock={"usage": {"cacheWriteInputTokens": 5000}}), (5040, 300, 0, 5000)),
    ],
    ids=["Anthropic 4", "Anthropic 5", "Anthropic 6", "Google 5", "Google 6", "Bedrock 5", "Bedrock 6"],
)
def test_vercels_spans_are_made_up_from_the_providers_own_counts(span, counts, read, calls):
    assert calls(read([span])) == [[counts]]


def test_vercels_usage_has_its_one_hour_writes_only_in_the_raw_object(read):
    usage = {"inputTokens": 7500, "outputTokens": 300, "inputTokenDetails": {"cacheWriteTokens": 500}}
    log = read([{"usage": usage | {"raw": anthropic(CALL._replace(short=0, hour=500))}}])
    assert log.summary()["cache_write_1h_tokens"] == 500


def meta(own, **rest):
    return {"type": "session_meta", "payload": {"id": own} | rest}


def counted(turns):
    return writers.codex([[CALL] * turns])[1:]


def record(own, usage=CODEX_USAGE):
    return {"type": "token_usage_record", "payload": {"response_id": own, "usage": usage}}


@pytest.mark.parametrize("copies_its_ancestors", [True, False])
def test_a_fork_of_a_fork_has_only_its_own_calls(copies_its_ancestors, read):
    metas = [meta("c", forked_from_id="b"), meta("b", forked_from_id="a"), meta("a")]
    files = [metas[-depth:][: depth if copies_its_ancestors else 1] + counted(depth) for depth in (1, 2, 3)]
    assert read(*files).runs.turns.tolist() == [1, 1, 1]


def test_a_subagents_subagent_works_for_the_first_run(read):
    def under(own, parent):
        return [meta(own, source={"subagent": {"thread_spawn": {"parent_thread_id": parent}}}), *counted(1)]

    assert read([meta("a"), *counted(1)], under("b", "a"), under("c", "b")).runs.turns.tolist() == [3]


@pytest.mark.parametrize("record_is_first", [True, False])
def test_codex_has_a_compaction_only_among_its_records(record_is_first, read, calls):
    events, compaction = counted(2), record("r2", {"input_tokens": 200_000, "output_tokens": 900})
    pairs = [[record("r1"), events[0]], [compaction, events[0]], [record("r3"), events[2]]]
    rows = [row for pair in pairs for row in (pair if record_is_first else reversed(pair))]
    log = read([meta("a"), *rows], [meta("b", forked_from_id="a"), meta("a"), *rows])
    assert [sorted(run) for run in calls(log)] == [[COUNTS, COUNTS, (200_000, 900, 0, 0)]]


def test_codex_execs_total_runs_on_into_the_file_of_a_resumed_thread(read, calls):
    def turn(times):
        usage = {key: count * times for key, count in CODEX_USAGE.items()}
        return [{"type": "thread.started", "thread_id": "t"}, {"type": "turn.completed", "usage": usage}]

    log = read(turn(1), turn(2), [turn(0)[0], {"type": "turn.failed"}])
    assert calls(log) == [[COUNTS] * 2]
    assert "failed" in said(log)


def result(times, **more):
    counts = {"inputTokens": 1000, "outputTokens": 300, "cacheReadInputTokens": 6000, "cacheCreationInputTokens": 500}
    by_model = {"claude-sonnet-4-5": {key: count * times for key, count in counts.items()} | more}
    return {"type": "result", "session_id": "s", "usage": anthropic(CALL) if times else {}, "modelUsage": by_model}


ANSWER = {"type": "assistant", "session_id": "s", "message": {"id": "m", "usage": anthropic(CALL)}}


def test_claude_codes_total_runs_on_into_the_file_of_a_resumed_session_even_past_a_crash(read):
    totals = read([result(1)], [result(0)], [result(2)], [result(3)]).summary()
    assert (totals["input_tokens"], totals["output_tokens"]) == (22_500, 900)


def test_the_output_of_calls_that_are_not_listed_is_not_shared_among_those_that_are(read, calls):
    log = read([ANSWER, {"type": "tool_progress", "session_id": "s"}, result(3)])
    assert calls(log) == [[COUNTS]]
    assert "15,600 tokens more than the calls" in said(log) and not log.skipped


@pytest.mark.parametrize("listed", [[], [ANSWER]])
def test_claude_codes_result_alone_knows_of_web_searches(listed, read):
    assert "web searches" in said(read([*listed, result(1, webSearchRequests=4)]))


def test_claude_codes_result_counts_one_hour_writes(read):
    assert read([result(2, cacheCreationEphemeral1hInputTokens=800)]).summary()["cache_write_1h_tokens"] == 800


def trajectory(**extra):
    metrics = {"prompt_tokens": 7500, "completion_tokens": 300, "cached_tokens": 6000, "extra": extra}
    return [{"schema_version": "ATIF-v1.6", "steps": [{"step_id": 1, "source": "agent", "metrics": metrics}]}]


def test_harbor_has_put_geminis_tool_tokens_in_the_output_already(read, calls):
    assert calls(read(trajectory(thoughts_tokens=100, tool_tokens=50))) == [[(7500, 300, 6000, 0)]]


def test_harbor_keeps_the_rest_of_anthropics_usage(read):
    passes = [{"type": "compaction", "input_tokens": 90_000, "output_tokens": 700}]
    log = read(trajectory(speed="fast", server_tool_use={"web_search_requests": 2}, iterations=passes))
    assert log.summary()["input_tokens"] == 97_500
    assert "'fast'" in said(log) and "web searches" in said(log)


def test_gemini_clis_stream_has_its_thoughts_only_in_the_total(read, calls):
    stats = {"total_tokens": 7800, "input_tokens": 7500, "output_tokens": 200, "cached": 6000, "input": 1500}
    assert calls(read([{"type": "result", "stats": {"models": {"gemini-2.5-pro": stats}}}])) == [[(7500, 300, 6000, 0)]]


def test_langsmith_splits_geminis_cache_at_the_long_context_price(read, calls):
    details = {"cache_read": 200_000, "cache_read_over_200k": 50_000, "over_200k": 10_000}
    row = {"run_type": "llm", "id": "a", "prompt_tokens": 460_000, "completion_tokens": 9}
    log = read([row | {"prompt_token_details": details}])
    assert (calls(log), log.warnings) == ([[(460_000, 9, 250_000, 0)]], [])


def test_vercels_spans_have_bedrocks_writes_and_not_its_reads(read):
    assert "no count of what was read" in said(read([vercel(40, 9, bedrock={"usage": {"cacheWriteInputTokens": 900}})]))


def test_bedrock_counts_the_cache_of_an_openai_model_in_the_body(read, calls):
    usage = {"prompt_tokens": 7500, "completion_tokens": 300, "prompt_tokens_details": {"cached_tokens": 6000}}
    taken = {"inputTokenCount": 7500, "cacheReadInputTokenCount": 0}
    row = {"modelId": "m", "input": taken, "output": {"outputTokenCount": 300, "outputBodyJson": {"usage": usage}}}
    assert calls(read([row])) == [[(7500, 300, 6000, 0)]]
