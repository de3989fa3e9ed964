"""Traces in the layouts of Braintrust and MLflow, with made-up numbers. Each comes in as a table of paths."""

import json

import pytest

from advisor.files.mapping import FileMapping, Unsettled
from tests.runlogs.writers import as_csv

RUNS = [[(1200, 80, 0, 0), (1900, 60, 1024, 0)], [(700, 40, 0, 0)]]


def braintrust():
    """An event for each span, the latest first. A wrapper around a call repeats its counts."""
    events = []
    for run, calls in enumerate(RUNS):
        root = {"root_span_id": f"root-{run}", "log_id": "g", "tags": None, "context": {"caller_lineno": 4}}
        events.append(root | {"span_id": f"root-{run}", "span_parents": None, "input": "Where is my order?"})
        for turn, (taken, given, read, _) in enumerate(calls):
            metrics = {"prompt_tokens": float(taken), "completion_tokens": float(given), "tokens": taken + given}
            metrics |= {"prompt_cached_tokens": read, "time_to_first_token": 0.4, "start": 1780000000.5 + turn}
            call = root | {"created": f"2026-05-28T10:0{run}:1{turn}Z", "metadata": {"model": "gpt-4o"}}
            call |= {"metrics": metrics, "span_attributes": {"type": "llm"}, "output": {"success": True}}
            events.append(call | {"span_id": f"outer-{run}{turn}", "span_parents": [f"root-{run}"]})
            events.append(call | {"span_id": f"inner-{run}{turn}", "span_parents": [f"outer-{run}{turn}"]})
    return events[::-1]


def in_cells(rows):
    return as_csv([{key: json.dumps(v) if isinstance(v, dict | list) else v for key, v in row.items()} for row in rows])


@pytest.mark.parametrize("saved", [list, json.dumps, lambda rows: [{"events": rows, "cursor": None}], in_cells])
def test_braintrust(saved, read, calls):
    log = read(saved(braintrust()))
    assert calls(log) == RUNS[::-1]
    assert (log.runs.models, log.runs.success, log.reading.known_as) == (("gpt-4o",), None, "")


def mlflow():
    """A trace has its total beside its spans, and every attribute is JSON in a string."""

    def usage(taken, given):
        return json.dumps({"input_tokens": taken, "output_tokens": given, "total_tokens": taken + given})

    traces = []
    for run, calls in enumerate(RUNS):
        span = {"trace_id": f"dHI{run}", "status": {"code": "STATUS_CODE_OK"}, "events": []}
        spans = [span | {"span_id": "cm9", "parent_span_id": None, "name": "agent"}]
        spans[0] |= {"start_time_unix_nano": 178 * 10**16, "attributes": {"mlflow.spanType": '"AGENT"'}}
        for turn, (taken, given, *_) in enumerate(calls, 1):
            attributes = {"mlflow.spanType": '"CHAT_MODEL"', "mlflow.llm.model": '"gpt-4o"'}
            spans.append(span | {"span_id": f"c3A{turn}", "parent_span_id": "cm9", "name": f"Completions_{turn}"})
            spans[-1]["start_time_unix_nano"] = 178 * 10**16 + turn * 10**9
            spans[-1]["attributes"] = attributes | {"mlflow.chat.tokenUsage": usage(taken, given)}
        total = usage(sum(call[0] for call in calls), sum(call[1] for call in calls))
        info = {"trace_id": f"tr-{run}", "state": "OK", "trace_metadata": {"mlflow.trace.tokenUsage": total}}
        traces.append({"info": info, "data": {"spans": spans}})
    return traces


def by_column(rows):
    """As pandas writes JSON unless it is told otherwise."""
    rows = [row | {"state": "OK"} for row in rows]
    return json.dumps({key: {str(at): row[key] for at, row in enumerate(rows)} for key in rows[0]})


@pytest.mark.parametrize("saved", [list, lambda traces: json.dumps(traces, indent=2), in_cells, by_column])
def test_mlflow(saved, read, calls):
    with pytest.raises(Unsettled) as refusal:
        read(saved(mlflow()))
    assert [(each.setting, each.choices) for each in refusal.value.questions] == [("records", (".", "data.spans"))]
    log = read(saved(mlflow()), mapping=FileMapping(records="data.spans"))
    assert calls(log) == [[(taken, given, 0, 0) for taken, given, *_ in run] for run in RUNS]
    assert log.runs.models == ("gpt-4o",)


def test_a_row_whose_list_of_calls_was_cut_short_is_named(read):
    rows = [{"trace_id": name, "spans": json.dumps([{"input_tokens": 900, "output_tokens": 40}])} for name in "abc"]
    rows[1]["spans"] = rows[1]["spans"][:20]
    log = read(as_csv(rows))
    assert len(log.runs.turns) == 2
    assert any("line 3 was left out, since its 'spans' can't be read as JSON" in each for each in log.warnings)
