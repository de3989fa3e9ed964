"""The rules that hold for every reader, each at its edges."""

import io
import json
import sys

import openpyxl
import pytest

from advisor.cli import main
from advisor.files.errors import FileError
from advisor.files.opening import opened
from advisor.runlogs.formats.inspect_ai import inspect_samples
from advisor.runlogs.formats.promptfoo import promptfoo_results
from tests.runlogs import writers
from tests.runlogs.writers import Call, anthropic, chat, gen_ai, open_inference

CALL = Call(plain=1000, read=6000, short=500, hour=0, answer=200, reasoning=100)
COUNTS = (7500, 300, 6000, 500)
HEADER = "run_id,turn,input_tokens,output_tokens"


def said(log):
    return " ".join(log.warnings)


def span(own, attributes, start=0, end=5, **rest):
    return {"traceId": "t", "spanId": own, "startTime": start, "endTime": end, "attributes": attributes} | rest


def scoped(name, *spans):
    return {"scopeSpans": [{"scope": {"name": name}, "spans": list(spans)}]}


def used(usage, **rest):
    return {"run_id": "r", "usage": usage} | rest


BARE = {"llm.token_count.prompt": 1000, "llm.token_count.completion": 300}


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ([span("a", gen_ai(CALL)), span("b", gen_ai(CALL))], 2),
        ([span("a", gen_ai(CALL)), span("b", open_inference(CALL), 6, 9)], 2),
        ([scoped("one", span("a", gen_ai(CALL))), scoped("two", span("b", gen_ai(CALL), 1, 4))], 1),
        ([span("a", BARE), span("b", gen_ai(CALL), 1, 4)], 1),
        ([span("a", gen_ai(CALL)), span("b", BARE, parentSpanId="a")], 1),
        ([span(f"{n}{at}", names(CALL)) for n in "ab" for at, names in enumerate((gen_ai, open_inference))], 2),
        ([used(chat(CALL))] * 2, 2),
        ([used(chat(CALL)), used(chat(CALL)), used(chat(writers.summed([CALL] * 2)))], 2),
        ([used(chat(writers.summed([CALL] * 2)), calls=[{"usage": chat(CALL)}] * 2)], 2),
        ([used(None, id="c", choices=[{}]), used(chat(CALL), id="c", choices=[])], 1),
    ],
    ids=[
        *("at once from one instrumentation", "one after the other", "two scopes", "a twin that omits the cache"),
        *("a child that omits the cache", "two pairs at once", "equal calls", "a closing total", "a total around"),
        "chunks",
    ],
)
def test_each_call_is_counted_once(rows, count, read, calls):
    log = read(rows)
    assert calls(log) == [[COUNTS] * count]
    assert "without an input" not in said(log)


def test_an_id_that_is_reused_in_another_run_is_another_call(read):
    rows = [used(chat(CALL), id="chatcmpl-7"), used(chat(CALL._replace(plain=9)), id="chatcmpl-7", run_id="s")]
    assert read(rows).summary()["calls"] == 2


def claude(own, call, **rest):
    return {"type": "assistant", "session_id": "s", "message": {"id": own, "usage": anthropic(call)}} | rest


def claude_result(call, **rest):
    counts = {"inputTokens": call.plain, "outputTokens": call.given, "cacheReadInputTokens": call.read}
    by_model = {"claude-sonnet-4-5": counts | {"cacheCreationInputTokens": call.written}}
    return {"type": "result", "session_id": "s", "usage": anthropic(CALL), "modelUsage": by_model} | rest


def test_placeholder_outputs_are_made_up_from_totals_that_run_on_over_a_session(read, calls):
    early = CALL._replace(answer=1, reasoning=0)
    log = read([claude("a", early), claude_result(CALL), claude("b", early), claude_result(writers.summed([CALL] * 2))])
    assert calls(log) == [[COUNTS] * 2]
    assert "placeholder" in said(log) and "598 tokens" in said(log)


def test_a_forked_codex_session_does_not_count_its_history_again(read):
    first, fork = writers.codex([[CALL]]), writers.codex([[CALL, CALL]])
    fork.insert(0, {"type": "session_meta", "payload": {"id": "fork", "forked_from_id": "run-0"}})
    assert read(first, fork).runs.turns.tolist() == [1, 1]


def test_one_row_shows_where_its_writer_puts_the_cache_in_the_others(read, calls):
    beside = {"gen_ai.usage.output_tokens": 5, "gen_ai.usage.cache_read.input_tokens": 900}
    rows = [span(own, beside | {"gen_ai.usage.input_tokens": taken}, taken) for own, taken in (("a", 3), ("b", 950))]
    assert calls(read(rows)) == [[(903, 5, 900, 0), (1850, 5, 900, 0)]]


def test_a_total_overrules_a_borrowed_name_unless_it_omits_the_cache(read, calls):
    assert calls(read([used(anthropic(CALL) | {"input_tokens": 7500, "total_tokens": 7800})])) == [[COUNTS]]
    log = read([used(anthropic(CALL) | {"total_tokens": 1300})])
    assert (calls(log), log.warnings) == ([[COUNTS]], [])


def test_older_litellm_has_reads_inside_and_writes_beside(read, calls):
    usage = {"prompt_tokens": 6010, "completion_tokens": 5, "cache_read_input_tokens": 6000}
    assert calls(read([used(usage | {"cache_creation_input_tokens": 500})])) == [[(6510, 5, 6000, 500)]]


COMPACTED = [anthropic(CALL._replace(plain=90_000)) | {"type": "compaction"}, anthropic(CALL) | {"type": "message"}]
MORE = {"data": [used(chat(CALL))]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ([used(chat(CALL) | {"citation_tokens": 4321})] * 2, "'citation_tokens' is not known, and is not used: 8,642"),
        ([used(chat(CALL) | {"ann@example.com {0}": 7})], "(unnamed) is not known"),
        ([span("a", gen_ai(CALL) | {"gen_ai.usage.odd_tokens": 77})], "'odd_tokens' is not known"),
        (f"{HEADER},draft_tokens\na,1,9,5,70\na,2,9,5,7\n", "'draft_tokens' is not known, and is not used: 77"),
        ([used(chat(CALL) | {"total_tokens": 9000})], "above the input plus the output, by 1,200 tokens"),
        (f"{HEADER},total_tokens\na,1,900,50,920\n", "below the input plus the output, by 30 tokens"),
        (f"{HEADER},reasoning_tokens\na,1,900,50,20\n", "reasoning (20 tokens) is taken to be inside"),
        ([used(chat(CALL), service_tier="flex")], "'flex' in 1 row (7,800 tokens)"),
        (f"{HEADER},service_tier\na,1,900,50,batch\na,2,9,5,default\n", "'batch' in 1 row (950 tokens)"),
        ([used(anthropic(CALL) | {"iterations": COMPACTED})], "counted as a call: 1 row, 96,800 tokens"),
        ([used(chat(CALL) | {"prompt_tokens_details": {"audio_tokens": 40}})], "audio or generated imagery (40"),
        (writers.anthropic_stream([[CALL]])[:2], "no closing count"),
        (writers.langsmith([[CALL, CALL]])[:-1], "7,800 tokens more than the calls"),
        ([claude("a", CALL), claude_result(CALL._replace(plain=1900))], "900 tokens more than the calls"),
        (writers.langsmith([[CALL, CALL]])[:1], "for a whole run"),
        ([claude_result(CALL, num_turns=3)], "spread over that many turns"),
        ([{"type": "turn.completed", "usage": {"input_tokens": 9, "output_tokens": 5}}], "for a whole run"),
        ([{"results": [{"input_tokens": 90, "output_tokens": 9, "num_model_requests": 3}]}], "totals for a day"),
        (writers.litellm([[CALL], [CALL]]), "each is a run of one turn"),
        ([MORE | {"meta": {"page": 1, "totalPages": 4}}], "1 of an export's 4 pages"),
        ([MORE | {"cursors": {"next": "abc"}}], "next page"),
        ([claude("a", CALL._replace(answer=1, reasoning=0))], "looks like a placeholder"),
        (writers.langsmith([[CALL]], lambda call: {"prompt_token_details": "{'cache_re"}), "can't be read"),
        (writers.langsmith([[CALL]], lambda call: {}), "no cache counts in 1 row, so their input (7,500 tokens)"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_in_doubt_is_said_with_its_tokens(content, words, read):
    assert words in said(read(content))


def test_every_page_together_needs_no_warning(read):
    assert read(*([MORE | {"meta": {"page": page, "totalPages": 2}}] for page in (1, 2))).warnings == []
    assert read([MORE | {"meta": {"cursor": "abc"}}], [MORE | {"meta": {}}]).warnings == []


def test_daily_totals_are_shared_among_their_requests(read, calls):
    log = read("date,requests,prompt_tokens,completion_tokens\n2026-03-01,3,900,30\n2026-03-02,1,50,5\n")
    assert calls(log) == [[(300, 10, 0, 0)]] * 3 + [[(50, 5, 0, 0)]]


LISTED = (1000 * 3 + 6000 * 0.3 + 500 * 6 + 300 * 15) / 1e6  # Claude Sonnet 4.5, with the writes kept for an hour


@pytest.mark.parametrize(("stated", "warns"), [(LISTED * 1.05, False), (LISTED * 2, True), (LISTED * 0.85, True)])
def test_a_logs_own_cost_stands_beside_ours(stated, warns, read):
    usage, model = anthropic(CALL._replace(short=0, hour=500)), "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
    by_run = claude("a", CALL, message={"usage": usage, "model": "claude-sonnet-4-5"})
    table = f"{HEADER},cached,cache_write_1h_tokens,model,cost\na,1,7500,300,6000,500,claude-sonnet-4-5,${stated}\n"
    with_prefix = used(usage, model="anthropic/claude-sonnet-4-5-20250929", cost=stated)
    for content in ([with_prefix], [by_run, claude_result(CALL, total_cost_usd=stated)], table):
        log = read(content)
        expected = {"calls": 1, "stated": stated, "compared": stated, "at_list_prices": LISTED}
        assert log.summary()["cost"] == pytest.approx(expected)
        assert ("more than 10%" in said(log)) == warns
    assert read([used(usage, model=model, cost=stated)]).summary()["cost"]["at_list_prices"] >= LISTED * 0.999


def with_costs(*costs):
    """The same calls as a table and as lines of JSON."""
    table = f"{HEADER},cost\n" + "".join(f'a,{turn},100,10,"{cost}"\n' for turn, cost in enumerate(costs, 1))
    return table, [used({"prompt_tokens": 100, "completion_tokens": 10}, cost=cost) for cost in costs]


@pytest.mark.parametrize("cost", ["1234.56", "$1,234.56", "1.234,56", "1 234,56 $", "1'234.56", "US$ 1234,56 "])
def test_a_cost_is_the_same_however_it_is_spelled(cost, read):
    for content in with_costs(cost):
        log = read(content)
        assert log.summary()["cost"]["stated"] == 1234.56
        assert "can't be read" not in said(log)


def test_a_cost_may_be_grouped_in_lakhs(read):
    for content in with_costs("1,23,456.50"):
        assert read(content).summary()["cost"]["stated"] == 123456.5


@pytest.mark.parametrize(("other", "stated"), [("0,125", 1.359), ("2,5", 3.734), ("2.5", 1236.5), ("10,000", 11234)])
def test_the_rest_of_a_column_says_what_the_comma_in_a_cost_is(other, stated, read):
    table, _ = with_costs("1,234", other)
    assert read(table).summary()["cost"]["stated"] == pytest.approx(stated)


@pytest.mark.parametrize("cost", ["#VALUE!", "-0.25", "0.2.5", "1,2.5", "inf", "1e15"])
def test_a_cost_that_cant_be_read_is_said_to_be_left_out(cost, read):
    for content in with_costs("0.5", cost):
        log = read(content)
        assert (log.summary()["cost"]["stated"], log.summary()["cost"]["calls"]) == (0.5, 1)
        assert log.runs.turns.sum() == 2
        assert "In 1 row the cost can't be read as dollars" in said(log)


@pytest.mark.parametrize("cost", ["", "0", "$0.00", "-", "$ -", "NaN", "Included", "Free"])
def test_a_call_with_no_cost_is_no_cause_for_a_warning(cost, read):
    for content in with_costs("0.5", cost):
        log = read(content)
        assert log.summary()["cost"]["stated"] == 0.5
        assert "can't be read" not in said(log)


def test_cursors_name_for_a_model_finds_its_price(read):
    header = "Model,Input (w/ Cache Write),Input (w/o Cache Write),Cache Read,Output Tokens,Cost"
    cost = read(f"{header}\nclaude-4.5-sonnet-thinking,0,10000,0,1000,0.045\n").summary()["cost"]
    assert cost["at_list_prices"] == pytest.approx(0.045)


def test_the_command_shows_the_cost_and_the_warnings(tmp_path, capsys):
    (tmp_path / "log").write_text(json.dumps(used(chat(CALL) | {"cost": 0.5, "odd_tokens": 9}, model="in-house")))
    assert main(["runs", str(tmp_path / "log")]) == 0
    printed = capsys.readouterr().out
    assert "cost of $0.50 for 1 call. It names no model with a list price" in printed and "'odd_tokens'" in printed


def test_calls_that_are_not_the_agents_own_are_left_out_and_said(read, calls):
    [log] = writers.inspect([[CALL] * 4])
    events = log["samples"][0]["events"]
    events[1]["cache"] = "read"
    events[2:3] = [{"event": "span_begin", "id": "s", "type": "scorer"}, events[2], {"event": "span_end", "id": "s"}]
    found = read([log])
    assert calls(found) == [[COUNTS] * 2]
    assert [warning.split(": ", 2)[2][:16] for warning in found.warnings] == ["Inspect answered", "it is a scorer's"]
    [output] = writers.promptfoo([[CALL], [CALL]])
    output["results"]["results"][1]["response"] = {"tokenUsage": {"cached": 7800, "total": 7800}}
    assert calls(read([output])) == [[COUNTS]] and "its own cache" in said(read([output]))


@pytest.mark.parametrize(
    ("table", "inputs", "words"),
    [
        (f'{HEADER},note\na,1,9,5,"3 inch\na,2,8,5,x\nb,1,7,5,a 2" nail\n', [[9, 8], [7]], "stray quotation mark"),
        (f'note,{HEADER}\n"3 inch,a,1,9,5\nx,a,2,8,5\n2" nail,b,1,7,5\n', [[9, 8], [7]], "stray quotation mark"),
        (f'{HEADER},note\na,1,9,5,"one, two\nand three"\na,2,8,5,\n', [[9, 8]], ""),
        (f"{HEADER}\na,1,9,5\n\nModel,Out,In,Step,Run\nm,5,8,1,b\n", [[9], [8]], ""),
        (f"{HEADER}\ntotal,1,9,5\ntotal,2,8,5\nb,1,7,5\n", [[9, 8], [7]], ""),
        (f"{HEADER}\na,1,9,5\na Total,1,9,5\nb,1,7,5\nb Total,1,7,5\nGrand Total,2,16,10\n", [[9], [7]], "3 rows"),
        ("run,turns,input,output\norder total,1,90,5\nrefund,1,7,5\n", [[90], [7]], "a row for each run"),
        ("run,turns,input,output\na,1,9,5\nb,1,6,5\nAverage,1,8,5\nTotal,2,15,10\n", [[9], [6]], "2 rows were left"),
        (f"task,{HEADER}\nsum,a,1,9,5\ntotal,b,1,7,5\n", [[9], [7]], ""),
        (f"{HEADER}\na,1,9,112.125\nb,1,8,98.5\nc,1,7,5\n", [[7]], "2 rows were left out"),
        (f"{HEADER},status\na,1,9,0,error\na,2,9,5,ok\n", [[9]], "the call failed"),
        (f"a,1,9,5\n{HEADER}\nb,1,7,5\n", [[7]], "above the header"),
    ],
)
def test_a_table_loses_no_row_without_a_word(table, inputs, words, read, calls):
    log = read(table)
    assert [[call[0] for call in run] for run in calls(log)] == inputs
    assert words in said(log) and bool(words) == bool(log.warnings)


def test_an_export_that_went_through_a_spreadsheet_keeps_its_calls(read, calls):
    header, rest = writers.as_csv(writers.langsmith([[CALL, CALL]])).split("\n", 1)
    log = read(f"{header.replace('_', ' ').title()}\n{rest}Total,,,,30000,1200,,\n")
    assert calls(log) == [[COUNTS] * 2] and "sums up other rows" in said(log)


def test_a_fraction_in_a_workbook_is_not_thousands(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (HEADER.split(","), ["a", 1, 900, 12.375], ["b", 1, 900, 50]):
        book.active.append(row)
    book.save(saved)
    assert [str(row) for row in read(saved.getvalue()).skipped] == [
        "log1, line 2: its count of output tokens is not a whole number"
    ]


def test_parquet_without_its_extra_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(FileError, match=r"pip install '\.\[parquet\]\'"):
        read(b"PAR1 and the rest")


@pytest.mark.parametrize(
    "content", [b"PAR1 and the rest", writers.inspect_archive([[CALL]])[:-30]], ids=["Parquet", "eval"]
)
def test_a_binary_file_that_is_cut_off_is_refused(content, read):
    with pytest.raises(FileError, match=r"cut off|needs an extra"):
        read(content)


def test_files_open_apart_from_any_reading_of_calls():
    with opened(io.BytesIO(b"Our pilot\n\ncase\tright\n1\tyes\n"), lambda row: "case" in row, print) as sheet:
        assert (sheet.header, list(sheet.rows())) == (["case", "right"], [(4, ["1", "yes"])])
    with opened(io.BytesIO(writers.inspect_archive([[CALL], [CALL]])), bool, print) as logs:
        assert [sample["epoch"] for _, log in logs for sample in inspect_samples(log)] == [1, 2]
    assert len(promptfoo_results(writers.promptfoo([[CALL]] * 3)[0])) == 3
