import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from advisor.cli import main
from advisor.core.document.pilot_cases import graded
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.report.pilot_summary import pilot_summary
from advisor.exports.pilot_sheets import sheet_as_csv, sheet_as_workbook
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping
from advisor.pilots import gathering, read_pasted, read_pilot

LONG = "case,option,outcome\n1,A,right\n1,B,wrong\n2,A,handed\n2,B,right\n3,A,right\n3,B,right\n"


def named(content, name="results"):
    file = io.BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode())
    file.name = name
    return file


def options(results, **grading):
    return {option["name"]: option for option in pilot_summary(graded(results.rows, **grading))["options"]}


def shares(results, **grading):
    return {name: (one["cases"], round(one["right_share"], 3)) for name, one in options(results, **grading).items()}


@pytest.mark.parametrize(
    "cells",
    [
        LONG,
        LONG.replace(",", ";").replace("\n", "\r\n"),
        "Our pilot\n\n" + LONG.upper().replace(",", "\t"),
        LONG.replace("case,option,outcome", "Task ID,Model,Success").replace("right", "TRUE").replace("wrong", "0"),
        LONG + "case,option,outcome\nTotal,,0.67\n",
        "case,A,B,notes\n1,✓,✗,no\n2,handed off,✔️,\n3,pass,Yes,it was fine\n",
        "Ticket no.\tA\tB\n7\t1\t0\n8\t0\t1\n9\t1.0\t1,0\n",
        "\n".join(
            json.dumps(dict(zip(("case", "option", "outcome"), row.split(","), strict=True)))
            for row in LONG.split()[1:]
        ),
    ],
)
def test_a_table_gives_the_same_shares_however_it_was_written(cells):
    assert shares(read_pasted(cells)) == {"A": (3, 0.667), "B": (3, 0.667)}


def test_an_exact_repeat_counts_once_and_only_with_a_try_column():
    assert len(read_pasted("case,try,outcome\n1,1,right\n1,1,right\n1,2,right\n").rows.outcome) == 2
    assert len(read_pasted("case,outcome\n1,right\n1,right\n").rows.outcome) == 2
    clash = read_pasted("case,try,outcome\n1,1,right\n1,1,wrong\n")
    assert len(clash.rows.outcome) == 2 and "try of another" in clash.warnings[0]


def test_every_row_that_is_left_out_is_listed_and_blanks_that_swell_the_handed_are_warned_of():
    results = read_pasted(
        "case,outcome\n1,handed\n2,\n3,maybe\n,right\n5,right\n6,\n", FileMapping(outcomes={"Maybe": "left-out"})
    )
    assert [row.line for row in results.skipped] == [3, 4, 5, 7]
    assert results.ungraded == 2
    assert "50% of the graded rows, but 25% of all" in results.warnings[0]
    assert not any("commoner" in warning for warning in read_pasted("case,outcome\n1,right\n2,\n").warnings)


def test_a_wide_tables_column_of_unknown_words_is_asked_about_or_named():
    with pytest.raises(FileError, match="ends in 'meh'"):
        read_pasted("case,A,B\n1,pass,pass\n2,fail,meh\n3,pass,so-so\n")
    prose = "case,A,B\n0,pass,pass\n" + "".join(f"{n},pass,It said {n}\n" for n in range(1, 20))
    assert "the column B is mostly not" in read_pasted(prose).warnings[0]


def test_measures_are_read_as_people_write_them_and_a_bad_one_loses_no_outcome():
    cells = "id;score;prompt tokens;completion_tokens;cached_tokens;Cost (USD);latency_ms\n"
    results = read_pasted(cells + "a;0,9;1.200;50;200;$0,02;1500\nb;40%;1 000;70;;lots;500\n")
    (found,) = options(results, pass_at=0.5).values()
    assert [found[key] for key in ("right_share", "input_tokens", "dollars", "seconds")] == [0.5, 1100, 0.02, 1]
    assert "Cost (USD) (1)" in results.warnings[0]


def test_only_numbers_and_names_are_kept_and_they_come_back_whole():
    rows = read_pasted("case,option,outcome,request,cost\nSECRET,A,right,SECRET,0.000012\nb,A,0.25,SECRET,\n").rows
    assert "SECRET" not in str(rows.to_inline())
    assert PilotRows.from_inline(rows.to_inline()).to_inline() == rows.to_inline()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("case,request\n1,hello\n", "no column of outcomes"),
        ("case,outcome\n1,\n", "no graded row"),
        ("case,option,outcome\n1,A,right\n2,,right\n", "some name none"),
        ("case,flawed,flagged\n1,yes,no\n1,no,no\n", "both flawed and sound"),
        ("case,option,outcome\n" + "".join(f"1,{n},right\n" for n in range(51)), "more than 50 options"),
        ('{"hello": "there"}', "no column of outcomes"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(cells, cause):
    with pytest.raises(FileError, match=cause):
        read_pasted(cells)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(gathering, "MAX_ROWS", 5)
    with pytest.raises(FileError, match="more than 5 results"):
        read_pasted(LONG)


def test_the_plans_sheets_come_back_once_filled_in_and_a_name_stays_text():
    planned = [{"name": "=1+1", "is_check": False, "tries": 1}, {"name": "Vote", "is_check": True, "tries": 3}]
    plan = {"cases": 4, "options": planned}
    book = load_workbook(io.BytesIO(sheet_as_workbook(plan)))
    sheet, saved = book.active, io.BytesIO()
    assert sheet["B2"].data_type == "s"
    assert '"right,wrong,handed"' in [rule.formula1 for rule in sheet.data_validations.dataValidation]
    for _, option, _, outcome, flawed, flagged, *_ in sheet.iter_rows(min_row=2):
        if option.value == "Vote":
            flawed.value, flagged.value = "yes", "no"
        else:
            outcome.value = "right"
    book.save(saved)
    found = options(read_pilot([named(saved.getvalue())]))
    assert (found["=1+1"]["right_share"], len(found["Vote"]["votes"])) == (1, 3)
    filled = sheet_as_csv(plan).replace("'=1+1,1,", "'=1+1,1,wrong")
    assert shares(read_pilot([named(filled.encode())])) == {"=1+1": (4, 0)}


def promptfoo_result(number, question, provider, success, **more):
    usage = {"prompt": 100, "completion": 10, "total": 110, "cached": 0, "assertions": {"total": 900}}
    return {
        "id": f"r{number}",
        "testIdx": number,
        "promptIdx": 0,
        "testCase": {"vars": {"question": question}, "assert": [{"type": "contains", "value": "4"}]},
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": f"SECRET {question}", "label": "SECRET {{question}}"},
        "response": {"output": "SECRET", "tokenUsage": usage},
        "gradingResult": {"pass": success, "reason": "SECRET"},
        "success": success,
        "score": 1 if success else 0.6,
        "failureReason": 0 if success else 1,
        "error": None if success else "An assertion failed",
        "latencyMs": 2000,
        "cost": 0.002,
    } | more


@pytest.mark.parametrize("as_lines", [False, True])
def test_promptfoos_repeats_are_tries_and_its_errors_are_no_outcome(as_lines):
    rows = [
        promptfoo_result(0, "2+2", "openai:a", True),
        promptfoo_result(1, "2+2", "openai:a", False),
        promptfoo_result(
            2, "3+1", "openai:a", True, response={"cached": True, "tokenUsage": {"cached": 9, "total": 9}}
        ),
        promptfoo_result(3, "5-1", "openai:a", False, failureReason=2, gradingResult=None),
        promptfoo_result(4, "6-2", "openai:a", True, gradingResult={"pass": True, "reason": "No assertions"}),
        promptfoo_result(5, "2+2", "openai:b", False, cost=0),
    ]
    whole = {"evalId": "e", "results": {"version": 3, "results": rows, "stats": {}}}
    results = read_pilot([named("\n".join(map(json.dumps, rows)).encode() if as_lines else whole)])
    assert shares(results) == {"openai:a": (2, 0.75), "openai:b": (1, 0)}
    assert shares(results, pass_at=0.5)["openai:b"] == (1, 1)
    first, second = options(results).values()
    assert (first["input_tokens"], first["dollars"], first["seconds"], second["dollars"]) == (100, 0.002, 2, None)
    assert (results.skipped_count, results.ungraded) == (2, 1)


def inspect_sample(number, epoch, grade, **more):
    usage = {"input_tokens": 100, "input_tokens_cache_read": 400, "output_tokens": 20, "total_tokens": 520}
    call = {"event": "model", "model": "m", "output": {"usage": usage | {"total_cost": 0.01}}}
    events = [call, call, {"event": "span_begin", "id": "s", "type": "scorers"}, call]
    return {
        "id": number,
        "epoch": epoch,
        "scores": {"match": {"value": grade}},
        "events": events,
        "total_time": 3,
    } | more


def test_inspects_epochs_are_tries_and_its_scorers_calls_are_left_out():
    samples = [inspect_sample(1, 1, "C"), inspect_sample(1, 2, "P"), inspect_sample(2, 1, "N")]
    samples.append(inspect_sample(3, 1, "I", error={"message": "SECRET"}))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("header.json", json.dumps({"eval": {"eval_id": "2", "task": "t", "model": "b"}}))
        packed.writestr("samples/1_epoch_1.json", json.dumps(inspect_sample(1, 1, "I")))
    log = {"eval": {"eval_id": "1", "task": "t", "model": "a"}, "samples": samples}
    results = read_pilot([named(log), named(archive.getvalue(), "b.eval")])
    assert shares(results, pass_at=1) == {"a": (2, 0.25), "b": (1, 0)}
    found = options(results, pass_at=0.5)["a"]
    assert [found[key] for key in ("right_share", "input_tokens", "output_tokens", "dollars")] == [0.5, 1000, 40, 0.02]


def test_the_command_prints_one_line_and_a_decision_file_finds_its_results(tmp_path, capsys):
    (tmp_path / "pilot.csv").write_text("case,score\n1,0.9\n2,0.2\n")
    path = str(tmp_path / "pilot.csv")
    assert main(["pilot", path]) == 2
    assert "--pass-at is needed" in capsys.readouterr().err
    assert main(["pilot", path, "--pass-at", "0.5", "--failures", "handed", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["options"][0]["handed_share"] == 0.5
    decision = tmp_path / "decision.toml"
    options = '[[options]]\nname = "A"\nsteps = [{ shape = "script" }]\n'
    decision.write_text(f'format = 1\n[pilot]\nresults = "pilot.csv"\npass_at = 0.5\nfailures = "handed"\n{options}')
    assert main(["assess", str(decision), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["options"][0]["run"]["handoff_share"] == 0.5
    assert main(["export", str(decision), "--format", "madr", "--out", str(tmp_path)]) == 0
    assert "## Evidence" in next(tmp_path.glob("*.md")).read_text()


def test_the_same_ids_are_numbered_alike_in_any_order_and_whether_graded_or_not():
    first = read_pasted("case,outcome\nt10,right\nt2,wrong\nt1,right\n")
    second = read_pasted("case,outcome\nt1,\nt2,right\nt10,wrong\n")
    assert first.rows.case.tolist() == [2, 1, 0]
    assert second.rows.case.tolist() == [1, 2]
    assert first.ids_digest == second.ids_digest
    assert first.ids_digest != read_pasted("case,outcome\nt10,right\nt2,wrong\nt3,right\n").ids_digest
    assert read_pasted("option,outcome\nA,right\n").ids_digest == ""
