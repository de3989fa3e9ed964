"""The tools that runs called, from every format that names them."""

import json
import random
from collections import Counter

import numpy as np
import pytest

from advisor.core.document.runs import Runs
from advisor.files.mapping import FileMapping
from tests.logs_with_tools import DRAWABLE, ODD, REFUND, TRACK, table_of

TURNS = [["search", "fetch"], ["search"], ["act"], []]
PATH = ("fetch", "search", "act")
ARGUMENTS = {"name": "SECRET", "tool_calls": [{"name": "SECRET"}]}
HEADER = "run_id,turn,input_tokens,output_tokens,tools\n"


def paths_of(runs):
    return [runs.paths.names_on(number) if number else None for number in runs.paths.taken]


def at(second):
    return f"2026-03-01T10:00:{second:02}Z"


def chat(turn, tools):
    calls = [{"type": "function", "function": {"name": name, "arguments": json.dumps(ARGUMENTS)}} for name in tools]
    usage = {"prompt_tokens": 100 + turn, "completion_tokens": 10}
    return {"id": f"chatcmpl-{turn}", "choices": [{"message": {"tool_calls": calls}}], "usage": usage}


def message(turn, tools):
    content = [{"type": "tool_use", "name": name, "input": ARGUMENTS} for name in tools]
    return {"id": f"msg_{turn}", "content": content, "usage": {"input_tokens": 100 + turn, "output_tokens": 10}}


def converse(turn, tools):
    content = [{"toolUse": {"name": name, "input": ARGUMENTS}} for name in tools]
    return {"output": {"message": {"content": content}}, "usage": {"inputTokens": 100 + turn, "outputTokens": 10}}


def responses(turn, tools):
    output = [{"type": "function_call", "name": name, "arguments": "SECRET"} for name in tools]
    return [message(turn, []) | {"output": output, "tools": [{"type": "function", "name": "only_offered"}]}]


def gemini(turn, tools):
    parts = [{"functionCall": {"name": name, "args": ARGUMENTS}} for name in tools]
    usage = {"promptTokenCount": 100 + turn, "candidatesTokenCount": 10}
    return [{"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}], "usageMetadata": usage}]


def chat_stream(turn, tools):
    chunks = [{"choices": [{"delta": {"tool_calls": [{"function": {"name": name}}]}}]} for name in tools]
    return [*(chunk | {"id": f"chatcmpl-{turn}", "usage": None} for chunk in chunks), chat(turn, [])]


def message_stream(turn, tools):
    blocks = [{"type": "content_block_start", "content_block": block} for block in message(turn, tools)["content"]]
    closing = {"type": "message_delta", "usage": {"output_tokens": 10}}
    return [{"type": "message_start", "message": message(turn, [])}, *blocks, closing]


def converse_stream(turn, tools):
    starts = [{"contentBlockStart": {"start": {"toolUse": {"name": name}}}} for name in tools]
    return [*starts, {"metadata": {"usage": converse(turn, [])["usage"]}}]


def claude_code(turn, tools):
    blocks = [[], *([name] for name in tools)]
    return [{"type": "assistant", "sessionId": "s", "message": message(turn, block)} for block in blocks]


def codex(turn, tools):
    items = [{"type": "response_item", "payload": item} for item in responses(turn, tools)[0]["output"]]
    count = {"type": "token_count", "info": {"last_token_usage": message(turn, [])["usage"]}}
    return [*items, {"type": "event_msg", "payload": count}]


def gemini_cli(turn, tools):
    calls = [{"name": name, "args": ARGUMENTS} for name in tools]
    return [{"type": "gemini", "id": turn, "tokens": {"input": 100 + turn, "output": 10}, "toolCalls": calls}]


def bedrock(turn, tools):
    output = {"outputTokenCount": 10, "outputBodyJson": converse(turn, tools)}
    return [{"schemaType": "ModelInvocationLog", "input": {"inputTokenCount": 100 + turn}, "output": output}]


def litellm(turn, tools):
    row = {"request_id": f"q{turn}", "call_type": "completion", "session_id": "s", **chat(turn, [])["usage"]}
    return [row | {"response": json.dumps(chat(turn, tools))}]


def spans(of_a_call, of_a_tool=None):
    """A tool starts at the very moment of the next call, and the rows are in no order."""

    def write(turn, tools):
        usage = {"gen_ai.usage.input_tokens": 100 + turn, "gen_ai.usage.output_tokens": 10}
        ids = {"traceId": "t", "spanId": f"c{turn}", "startTime": at(turn), "endTime": at(turn + 1)}
        own = [
            {"traceId": "t", "spanId": f"{name}{turn}", "startTime": at(turn + 1), **of_a_tool(name)}
            for name in (tools if of_a_tool else [])
        ]
        return [*own, ids | {"attributes": usage | of_a_call(tools)}]

    return write


def in_parts(tools):
    parts = [{"type": "tool_call", "name": name, "arguments": ARGUMENTS} for name in tools]
    return {"gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": parts}])}


def in_attributes(tools):
    return {f"llm.output_messages.0.message.tool_calls.{n}.tool_call.function.name": t for n, t in enumerate(tools)}


def langfuse(turn, tools):
    call = {"traceId": "t", "id": f"c{turn}", "type": "GENERATION", "startTime": at(2 * turn)}
    own = [
        call | {"id": f"{name}{turn}", "type": "TOOL", "name": name, "startTime": at(2 * turn + 1)} for name in tools
    ]
    reply = chat(turn, [*tools, "final_result"])["choices"][0]["message"]
    return [*own, call | {"usageDetails": {"input": 100 + turn, "output": 10}, "output": reply}]


def langsmith(turn, tools):
    call = {"trace_id": "t", "id": f"c{turn}", "run_type": "llm", "start_time": at(2 * turn)}
    own = [call | {"id": f"{t}{turn}", "run_type": "tool", "name": t, "start_time": at(2 * turn + 1)} for t in tools]
    return [*own, call | chat(turn, [])["usage"]]


def by_turn(write, **beside):
    return [beside | row for turn, tools in enumerate(TURNS) for row in write(turn, tools)]


def atif_step(turn, tools):
    calls = [{"function_name": name, "arguments": ARGUMENTS} for name in tools]
    return [{"step_id": turn, "metrics": chat(turn, [])["usage"], "tool_calls": calls}]


def inspect_event(turn, tools):
    calls = [{"function": name, "arguments": ARGUMENTS, "type": "function"} for name in tools]
    output = {"choices": [{"message": {"tool_calls": calls}}], "usage": message(turn, [])["usage"]}
    return [{"event": "model", "output": output}]


LOGS = {
    "OpenAI chat": by_turn(lambda *turn: [chat(*turn)], run_id="r"),
    "OpenAI chat, streamed": by_turn(chat_stream, run_id="r"),
    "OpenAI responses": by_turn(responses, run_id="r"),
    "Anthropic": by_turn(lambda *turn: [message(*turn)], run_id="r"),
    "Anthropic, streamed": by_turn(message_stream, run_id="r"),
    "Gemini": by_turn(gemini, run_id="r"),
    "Converse": by_turn(lambda *turn: [converse(*turn)], run_id="r"),
    "Converse, streamed": by_turn(converse_stream, run_id="r"),
    "Claude Code": by_turn(claude_code),
    "Codex": by_turn(codex),
    "Gemini CLI": by_turn(gemini_cli),
    "Bedrock": by_turn(bedrock, run_id="r"),
    "LiteLLM": by_turn(litellm),
    "GenAI replies": by_turn(spans(in_parts))[::-1],
    "GenAI tools and replies": by_turn(
        spans(
            in_parts, lambda t: {"name": f"execute_tool {t}", "attributes": {"gen_ai.operation.name": "execute_tool"}}
        )
    )[::-1],
    "OpenInference replies": by_turn(spans(in_attributes)),
    "OpenInference tools": by_turn(
        spans(lambda _: {}, lambda t: {"attributes": {"openinference.span.kind": "TOOL", "tool.name": t}})
    ),
    "Vercel": by_turn(spans(lambda _: {}, lambda t: {"name": "ai.toolCall", "attributes": {"ai.toolCall.name": t}})),
    "Langfuse": by_turn(langfuse),
    "LangSmith": by_turn(langsmith),
    "ATIF": [{"schema_version": "ATIF-v1.4", "steps": by_turn(atif_step)}],
    "Inspect": [{"eval": {}, "samples": [{"id": 1, "events": by_turn(inspect_event)}]}],
    "mini-swe-agent": [
        {
            "info": {},
            "trajectory_format": "1",
            "messages": by_turn(lambda *turn: [{"extra": {"response": chat(*turn)}}]),
        }
    ],
    "own rows": by_turn(lambda turn, tools: [{"turn": turn, "tools": tools, **message(turn, [])["usage"]}], run_id="r"),
}


@pytest.mark.parametrize("name", LOGS)
def test_each_format_gives_the_same_path_and_no_arguments(name, read):
    log = read(LOGS[name])
    assert paths_of(log.runs) == [PATH]
    assert log.runs.turns.tolist() == [4]
    assert "SECRET" not in json.dumps([log.runs.to_inline(), log.summary()])


@pytest.mark.parametrize("name", ["OpenAI chat", "Langfuse", "Claude Code", "GenAI tools and replies"])
def test_a_log_that_is_imported_twice_has_its_path_once(name, read):
    assert paths_of(read(LOGS[name], LOGS[name]).runs) == [PATH]


@pytest.mark.parametrize(
    ("cell", "path"),
    [
        (" b ; a;;a ", ("a", "b")),
        ('"[""b"", ""a""]"', ("a", "b")),
        ("\"['b', 'a']\"", ("a", "b")),
        ('"b(q=""SECRET);x"", n=f(1)); a"', ("a", "b")),
        ('"[{""name"": ""a"", ""arguments"": ""SECRET""}]"', ("a",)),
        ('"[{""name"": ""a"", ""arguments"": ""SECR"', ("other",)),
        ("\x1b[1;32ma\x1b[0m", ("a",)),
        ("a;b;c;d;e;f;g;h", tuple("abcdefgh")),
        ("x" * 300, ("x" * 80,)),
        ("a\x1b[2J", ("a[2J",)),
    ],
)
def test_a_cell_gives_only_names(cell, path, read):
    assert paths_of(read(f"{HEADER}1,1,100,10,{cell}\n2,1,100,10,none\n").runs) == [path, ()]


@pytest.mark.parametrize("cell", ["", "3", "true", '"[{""name"": ""a"", ""parameters"": {""type"": ""object""}}]"'])
def test_a_count_a_flag_or_a_definition_is_no_tool_call(cell, read):
    assert read(f"{HEADER}1,1,100,10,{cell}\n1,2,200,10,{cell}\n").summary()["paths"] is None


def test_a_tools_own_row_needs_no_counts(read):
    rows = "1,1,100,10,\n1,2,,,b\n1,3,200,10,\n1,4,,,a\n"
    assert paths_of(read(HEADER + rows).runs) == [("b", "a")]


def test_a_row_for_a_whole_run_keeps_its_order(read):
    assert paths_of(read("turns,input_tokens,output_tokens,tools\n3,900,30,b;a;b\n1,90,3,\n").runs) == [("b", "a"), ()]


def test_a_dotted_path_can_name_the_tools_and_a_blank_declines_them(read):
    rows = [{"run_id": 1, "input_tokens": 9, "output_tokens": 1, "did": {"what": [{"name": t}]}} for t in "ba"]
    assert paths_of(read(rows, mapping=FileMapping({"tools": "did.what"})).runs) == [("b", "a")]
    assert read(LOGS["Anthropic"], mapping=FileMapping({"tools": ""})).runs.paths is None


def test_the_rarest_names_past_the_limit_are_other(read):
    runs = [[f"rare{number}"] for number in range(230)] + [["usual"]] * 2
    for log in (read(table_of(runs)), read(table_of(runs[:150]), table_of(runs[150:]))):
        found = Counter(paths_of(log.runs))
        assert (len(found), found["other",], found["usual",]) == (201, 31, 2)


def test_runs_from_a_file_without_tools_are_not_taken_to_call_none(read):
    log = read(table_of([REFUND]), "run_id,turn,input_tokens,output_tokens\n1,1,5,5\n", table_of([[], REFUND]))
    assert paths_of(log.runs) == [tuple(REFUND), None, (), tuple(REFUND)]
    assert log.summary()["paths"]["common_share"] == 2 / 3
    assert any("1 of 4 runs are from a log that names no tool" in warning for warning in log.warnings)


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_rows_give_the_paths_of_a_plain_loop(seed, read):
    luck = random.Random(seed)
    runs = [[luck.sample("abcde", luck.randint(0, 2)) for _ in range(luck.randint(1, 3))] for _ in range(80)]
    rows = [f"r{n},{turn},100,10,{';'.join(tools)}\n" for n, run in enumerate(runs) for turn, tools in enumerate(run)]
    luck.shuffle(rows)
    counts = Counter(tuple(dict.fromkeys(name for tools in run for name in sorted(tools))) for run in runs)
    top = sorted((path for path in counts if counts[path] > 1), key=lambda path: (-counts[path], path))[:10]
    found = read(HEADER + "".join(rows)).summary()["paths"]
    assert found["top"] == [{"tools": list(path), "runs": counts[path]} for path in top]
    assert found["distinct"] == len(counts)
    assert found["unseen_share"] == list(counts.values()).count(1) / 80
    assert found["common_share"] == sum(counts[path] for path in top) / 80


def lone(count):
    return [[f"tool{number}"] for number in range(count)]


@pytest.mark.parametrize(
    ("runs", "reading"),
    [
        ([REFUND] * 24 + lone(6), "drawable"),
        ([REFUND] * 23 + lone(7), "partly"),
        ([REFUND] * 9 + lone(21), "open"),
        ([REFUND] * 10 + lone(20), "partly"),
        (lone(40) * 2, "partly"),
        ([REFUND] * 24 + lone(5), None),
        ([REFUND] * 30 + [TRACK], None),
    ],
)
def test_the_reading_at_its_thresholds(runs, reading, read):
    assert read(table_of(runs)).summary()["paths"]["reading"] == reading


def test_paths_last_through_storage_and_a_choice_of_runs(read):
    runs = read(table_of([[], *DRAWABLE])).runs
    stored = Runs.from_inline(runs.to_inline())
    assert stored.to_inline() == runs.to_inline()
    assert paths_of(stored.without_cache()) == [(), *map(tuple, DRAWABLE)]
    assert paths_of(stored.only(np.arange(41) > 36)) == list(map(tuple, ODD))


@pytest.mark.parametrize(
    "damage",
    [
        {"tools": "a"},
        {"tools": ["a", "a"]},
        {"tools": ["\n"]},
        {"paths": "0 7"},
        {"paths": 1},
        {"path": "9"},
        {"path": ""},
    ],
)
def test_damaged_paths_are_refused_by_their_key(damage, read):
    with pytest.raises(ValueError, match=f"^{next(iter(damage))} "):
        Runs.from_inline(read(table_of([TRACK])).runs.to_inline() | damage)


@pytest.mark.parametrize(
    ("column", "cell", "volume"),
    [
        ("date", lambda run: f"2026-03-{run % 4 + 1:02}", 304),
        ("timestamp", lambda run: str(1_772_000_001 + run * 2 * 86_400 // 39), 609),
        ("timestamp", lambda run: at(run), None),
        ("note", "2026-03-01", None),
    ],
)
def test_the_dates_imply_a_volume_from_a_day_on(column, cell, volume, read):
    assert read(table_of(DRAWABLE, **{column: cell})).dates.a_month(40) == volume
