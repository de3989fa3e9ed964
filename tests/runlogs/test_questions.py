"""A column is taken only where its name and its values leave one reading. Anything else gets a question."""

import json

import pytest

from advisor import load_decision
from advisor.cli import main
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Unsettled
from tests.runlogs import writers

TOKENS = {"input_tokens": 1000, "output_tokens": 50}
CALL = writers.Call(plain=1000, read=6000, short=500, hour=0, answer=200, reasoning=100)


def with_usage(rows):
    return [{key: row[key] for key in row if key not in TOKENS} | {"usage": TOKENS} for row in rows]


SAVED = {"CSV": writers.as_csv, "flat lines": list, "usage objects": with_usage, "a list": lambda r: [{"rows": r}]}


@pytest.fixture(params=SAVED)
def read_rows(request, read):
    """Rows of a team's own, with the same tokens in each, however they are saved."""
    return lambda rows, **said: read(SAVED[request.param]([TOKENS | row for row in rows]), mapping=FileMapping(**said))


def asked(reader, *contents, **said):
    with pytest.raises(Unsettled) as refusal:
        reader(*contents, **said)
    return {question.setting: question for question in refusal.value.questions}


def test_a_task_that_is_a_kind_of_task_is_not_the_run(read_rows):
    rows = [{"task": ("refund", "billing")[run % 2], "turn": turn} for run in range(20) for turn in (1, 2, 3)]
    rows = [row | {"input_tokens": 1000} for row in rows]
    assert "columns.run_id" in asked(read_rows, rows)
    assert "columns.run_id" in asked(read_rows, [{"task": row["task"]} for row in rows])
    assert read_rows(rows, columns={"run_id": "", "turn": "turn"}).runs.turns.tolist() == [3] * 20


def test_a_task_that_is_an_id_needs_no_question(read_rows):
    assert read_rows([{"task": f"T-{run}"} for run in (1, 1, 2)]).runs.turns.tolist() == [2, 1]
    rows = [{"task": task, "turn": turn} for task in ("refund", "billing") for turn in (1, 2)]
    assert read_rows(rows).runs.turns.tolist() == [2, 2]


def test_two_ids_that_group_the_rows_differently_get_a_question_unless_the_turns_tell(read_rows):
    rows = [{"session_id": "s", "trace_id": f"t{run}"} for run in (1, 1, 2, 2)]
    assert asked(read_rows, rows)["columns.run_id"].choices == ("trace_id", "session_id")
    assert read_rows([row | {"turn": at % 2 + 1} for at, row in enumerate(rows)]).runs.turns.tolist() == [2, 2]


def test_a_task_that_is_run_again_far_down_the_file_gets_a_question(read):
    rows = [f"t{task},{turn},{900 + again},5\n" for again in (0, 1) for task in range(600) for turn in (1, 2)]
    assert "columns.run_id" in asked(read, "task_id,turn,input_tokens,output_tokens\n" + "".join(rows))


def test_an_unknown_outcome_is_asked_about_and_then_counted(read_rows):
    words = ["resolved"] * 6 + ["failed"] + ["Escalated"] * 3
    rows = [{"run_id": f"r{run}", "outcome": word} for run, word in enumerate(words)]
    assert list(asked(read_rows, rows)) == ["outcomes.escalated"]
    log = read_rows(rows, outcomes={"escalated": "failed"})
    assert log.runs.success_share == 0.6
    assert log.reading.mapping.outcomes == {"resolved": "succeeded", "failed": "failed", "escalated": "failed"}
    assert "No outcome is stated for 3 of 10" in str(read_rows(rows, outcomes={"escalated": "unknown"}).warnings)


def test_scores_are_no_outcomes(read_rows):
    rows = [{"run_id": run, "success": run / 41} for run in range(1, 40)]
    assert list(asked(read_rows, rows)) == ["columns.success"]
    assert read_rows(rows, columns={"success": ""}).runs.success is None


def test_two_outcomes_get_a_question_only_if_they_differ(read_rows):
    rows = [{"run_id": "a", "success": True, "resolved": "yes"}, {"run_id": "b", "success": True, "resolved": "no"}]
    assert asked(read_rows, rows)["columns.success"].choices == ("success", "resolved")
    assert read_rows(rows, columns={"success": "resolved"}).runs.success_share == 0.5
    assert read_rows(rows[:1]).runs.success_share == 1


def test_columns_that_part_only_far_down_the_file_get_a_question(read):
    table = "run_id,input_tokens,prompt_tokens,output_tokens\n" + "a,9,9,5\n" * 1500
    assert read(table).warnings == []
    assert "columns.input_tokens" in asked(read, f"{table}a,9,900,5\n")


def test_a_run_keeps_an_outcome_that_stands_on_a_row_with_no_counts(read):
    assert read("run_id,input_tokens,output_tokens,outcome\na,9,5,\na,,,failed\nb,9,5,ok\n").runs.success_share == 0.5


def test_text_under_the_name_of_a_count_is_not_taken(read, calls):
    assert calls(read("run,input,output,tokens_in,tokens_out\na,Where is it?,Here,9,5\n")) == [[(9, 5, 0, 0)]]


def test_a_duration_called_time_does_not_order_the_calls(read, calls):
    assert calls(read("run,time,input,output\na,2.5,9,5\na,1.5,90,5\n")) == [[(9, 5, 0, 0), (90, 5, 0, 0)]]


@pytest.mark.parametrize(
    "cost", [{"cost_eur": 0.5}, {"cost": "€0,50"}, {"Cost (€)": "0.5"}, {"cost": 0.5, "currency": "EUR"}], ids=str
)
def test_a_cost_in_euros_needs_a_rate(cost, read_rows):
    rows = [{"run_id": "a"} | cost] * 2
    assert list(asked(read_rows, rows)) == ["dollar_rate"]
    assert read_rows(rows, dollar_rate=0.8).summary()["cost"]["stated"] == pytest.approx(1.25)


def test_a_sign_of_two_currencies_gets_a_question(read_rows):
    rows = [{"run_id": "a", "cost": "¥3"}]
    assert asked(read_rows, rows)["units.cost"].choices == ("CNY", "JPY")
    assert read_rows(rows, units={"cost": "jpy"}, dollar_rate=150).summary()["cost"]["stated"] == pytest.approx(0.02)


@pytest.mark.parametrize(
    "costs",
    [
        [{"cost_cents": 25}] * 2,
        [{"estimated_cost_usd": 0.25}] * 2,
        [{"input_cost": 0.2, "output_cost": 0.05}] * 2,
        [{"cost": 0.25, "total_cost": 0.25}, {"cost": 0.25, "total_cost": 0.5}],
        [{"cost_eur": 0.2, "cost_usd": 0.25}] * 2,
    ],
    ids=lambda costs: " ".join(costs[0]),
)
def test_a_cost_is_found_in_other_fields(costs, read_rows):
    assert read_rows([{"run_id": "a"} | cost for cost in costs]).summary()["cost"]["stated"] == pytest.approx(0.5)


def test_two_costs_that_differ_get_a_question_and_an_unread_one_a_warning(read_rows, read):
    assert "columns.cost" in asked(read_rows, [{"run_id": "a", "cost": 0.1, "spend": 0.3}])
    assert "If 'charge' is" in str(read("run,input,output,charge\na,9,5,0.1\n").warnings)


def test_what_a_provider_bills_to_your_own_key_is_part_of_the_cost(read):
    usage = TOKENS | {"cost": 0.001, "cost_details": {"upstream_inference_cost": 0.02}}
    stated = [read([{"usage": usage | {"is_byok": own}}]).summary()["cost"]["stated"] for own in (True, False)]
    assert stated == pytest.approx([0.021, 0.001])


@pytest.mark.parametrize(
    "times",
    [
        [{"date": "2026-03-01"}, {"date": "3/2/2026 0:00"}],
        [{"timestamp": "2026-03-01T09:00:00+05:30"}, {"timestamp": "2026-03-01T10:00:00+05:30"}],
        [{"start_time": 1772355600}, {"start_time": 1772359200}],
        [{"bucket_start": "2026-03-01 09:15"}, {"bucket_start": "2026-03-01 09:30"}],
    ],
    ids=str,
)
def test_a_row_that_sums_a_period_is_not_one_call(times, read_rows):
    assert "columns.requests" in asked(read_rows, times)
    log = read_rows([row | {"n": 10} for row in times], columns={"requests": "n"})
    assert (log.summary()["calls"], log.summary()["input_tokens"]) == (20, 2000)
    assert read_rows(times, columns={"requests": ""}).summary()["calls"] == 2


def test_calls_with_a_date_and_their_own_times_need_no_question(read_rows):
    assert read_rows([{"date": "2026-03-01", "time": "09:14:02"}] * 2).summary()["calls"] == 2


def test_runs_with_no_tokens_are_not_free(read):
    table = "run,input,output\na,0,0\n"
    with pytest.raises(FileError, match="recorded no tokens"):
        read(table)
    log = read(f"{table}b,9,5\n")
    assert log.summary()["runs"] == 1 and "No tokens were recorded for 1 of 2 runs" in str(log.warnings)


@pytest.mark.parametrize(
    ("rows", "outputs"),
    [
        ([{"total_tokens": 1450}], [450]),
        ([{"total_tokens": 1450, "model": "claude-sonnet-4-5"}], [50]),
        ([{"total_tokens": 1450, "stored_tokens": 400}], [50]),
        ([{"total_tokens": 1050}, {"total_tokens": 2100}, {"total_tokens": 3150}], [50, 50, 50]),
    ],
    ids=["hidden", "a cache", "an unknown count", "a running total"],
)
@pytest.mark.parametrize("saved", [writers.as_csv, list])
def test_reasoning_that_only_the_total_shows_is_output(rows, outputs, saved, read):
    log = read(saved([{"run_id": "a"} | TOKENS | row for row in rows]))
    assert log.runs.output_tokens.tolist() == outputs and "stated total is above" in str(log.warnings)


@pytest.mark.parametrize(
    "extra", [{"run_type": "prod"}, {"parent_run_id": ""}, {"session_id": "s", "metadata": "x"}, {"span_id": "x"}]
)
def test_one_borrowed_name_is_no_tools_signature(extra, read):
    rows = [{"run_id": "a", "prompt_tokens": 900, "completion_tokens": 5, "cached_tokens": 600} | extra] * 2
    for content in (rows, writers.as_csv(rows)):
        log = read(content)
        assert (log.runs.turns.tolist(), log.summary()["cache_read_tokens"]) == ([2], 1200)


def test_a_named_column_that_no_file_has_is_not_passed_over(read):
    for content in ("run,input,output\na,9,5\n", writers.langsmith([[CALL]])):
        assert "no column 'prize'" in asked(read, content, mapping=FileMapping({"cost": "prize"}))["columns.cost"].asks


def test_a_tools_export_shows_its_paths_and_can_be_read_by_them(read):
    rows = writers.litellm([[CALL, CALL]])
    reading = read(rows).reading
    assert reading.known_as.startswith("LiteLLM") and reading.samples["prompt_tokens"][0] == "7500"
    log = read(rows, mapping=FileMapping({"input_tokens": "completion_tokens", "cached_tokens": ""}))
    assert log.reading.first_rows[0]["input_tokens"] == "300" and "as a plain table" in str(log.warnings)


def test_a_reading_given_back_as_the_mapping_changes_nothing(read_rows):
    rows = [{"ticket": f"T{run}", "outcome": "pass", "cost": 0.1} for run in (1, 1, 2)]
    log = read_rows(rows)
    assert read_rows(rows, **vars(log.reading.mapping)).summary() == log.summary()


def test_flags_and_a_decision_file_settle_the_same_questions(tmp_path, capsys):
    rows = [{"job": "a", "n": {"up": 900, "down": 5}, "outcome": "gave up"}] * 2
    (tmp_path / "log.json").write_text(json.dumps({"rows": rows}))
    columns = {"run_id": "job", "input_tokens": "n.up", "output_tokens": "n.down"}
    command = ["runs", str(tmp_path / "log.json"), "--json", *(f"--column={a}={b}" for a, b in columns.items())]
    assert main(command) == 2 and "--outcome 'gave up=MEANING'" in capsys.readouterr().err
    assert main([*command, "--outcome", "gave up=failed"]) == 0
    assert json.loads(capsys.readouterr().out)["success_share"] == 0

    def runs_by(mapping):
        step = {"shape": "agent", "runs": "log.json", "mapping": mapping}
        given = {"format": 1, "models": {"default": {}}, "options": [{"name": "Agent", "steps": [step]}]}
        (tmp_path / "decision.json").write_text(json.dumps(given))
        return load_decision(tmp_path / "decision.json").options[0].steps[0].runs

    with pytest.raises(ValueError, match=r'mapping\.outcomes\."gave up" = "MEANING"'):
        runs_by({"columns": columns})
    with pytest.raises(ValueError, match="Did you mean 'columns'"):
        runs_by({"colums": columns})
    assert runs_by({"columns": columns, "outcomes": {"gave up": "failed"}}).input_tokens.tolist() == [900, 900]


@pytest.mark.parametrize(
    "part",
    [
        [{"type": "summary", "summary": "Refunds", "leafUuid": "u"}],
        [{"traceId": "t", "spanId": "root", "attributes": {"http.status_code": 200}}],
    ],
    ids=["a transcript", "spans"],
)
def test_a_part_of_an_export_with_no_counts_is_asked_about_only_when_it_is_alone(part, read):
    assert "columns.input_tokens" in asked(read, part)
    log = read(part, writers.langsmith([[CALL]]))
    assert (log.summary()["calls"], log.reading.mapping.columns) == (1, {})


@pytest.mark.parametrize("word", ["Pass.", "\x1b[32mpassed\x1b[0m", " OK "])
def test_an_outcome_may_be_dressed_up(word, read_rows):
    assert read_rows([{"run_id": "a", "outcome": word}]).runs.success_share == 1
