"""A file that can be read in two ways gets a question, whose answer gives the right totals."""

import json

import pytest

from advisor.cli import main
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Unsettled
from advisor.pilots import read_pasted, read_pilot
from tests.pilots.test_reading import inspect_sample, named, options, promptfoo_result, shares


def csv(header, *rows):
    return "\n".join([header, *rows]) + "\n"


def read(text, **said):
    return read_pasted(text, FileMapping(**said))


def asked(text, **said):
    with pytest.raises(Unsettled) as caught:
        read(text, **said)
    return {question.setting: question.choices for question in caught.value.questions}


def only(results, **grading):
    [found] = options(results, **grading).values()
    return found


def crossed(title, first, second):
    rows = [f"{case},m,{first},right" for case in range(5)] + [f"{case},m,{second},wrong" for case in range(5)]
    return csv(f"case,model,{title},outcome", *rows)


@pytest.mark.parametrize(
    ("title", "values", "names"),
    [
        ("prompt_version", ("v1", "v2"), ["m, v1", "m, v2"]),
        ("Pipeline", ("rag", "plain"), ["m, rag", "m, plain"]),
        ("temperature", ("0", "0.7"), ["m, temperature 0", "m, temperature 0.7"]),
        ("system_prompt", ("SECRET " * 9, "SECRET " * 8), ["m, system_prompt 1", "m, system_prompt 2"]),
    ],
)
def test_rows_of_different_setups_are_different_options(title, values, names):
    assert shares(read(crossed(title, *values))) == {names[0]: (5, 1), names[1]: (5, 0)}


def test_an_unknown_column_that_sets_rows_apart_is_asked_about():
    text = crossed("flavour", "sweet", "sour")
    assert asked(text) == {"differences.flavour": ("options", "cases", "tries")}
    assert shares(read(text, differences={"flavour": "options"})) == {"m, sweet": (5, 1), "m, sour": (5, 0)}
    assert shares(read(text, differences={"flavour": "cases"})) == {"m": (10, 0.5)}
    assert shares(read(text, differences={"flavour": "tries"})) == {"m": (5, 0.5)}


@pytest.mark.parametrize(
    ("title", "values"),
    [("run", ("base", "tuned")), ("trial", ("short", "long")), ("tools", ("", "search")), ("max_turns", ("5", "20"))],
)
def test_a_planned_comparison_is_seen_whatever_its_column_is_called(title, values):
    assert list(asked(crossed(title, *values))) == [f"differences.{title}"]


def test_a_column_of_hand_offs_overrules_the_grade():
    found = only(read(csv("id,correct,escalated", "1,1,no", "2,1,yes", "3,0,yes", "4,0,no")))
    assert [found[f"{key}_share"] for key in ("right", "wrong", "handed")] == [0.25, 0.25, 0.5]


def test_costs_that_are_mostly_rounded_to_nothing_give_way_to_the_tokens():
    found = only(read(csv("case,outcome,input_tokens,output_tokens,cost", "1,right,9,1,0.00", "2,right,91,9,0.01")))
    assert (found["input_tokens"], found["dollars"]) == (50, None)


def test_setups_that_ran_on_different_cases_are_asked_about():
    assert "differences.prompt" in asked(csv("id,prompt,pass", *(f"{n},v{n // 5},{n // 5}" for n in range(10))))


@pytest.mark.parametrize(
    "text",
    [
        csv("case,option,model,outcome", *(f"{n},Router,{'ab'[n % 2]},right" for n in range(12))),
        csv("id,category,prompt,passed", *(f"{n},{'ab'[n % 2]},Ask {n},yes" for n in range(12))),
        csv("case,answer,seconds,outcome", *(f"{n % 12},Said {n},{n}.5,right" for n in range(36))),
        csv("task,run,success", *(f"t{n % 12},{n // 12},1" for n in range(36))),
        csv("id,status,correct,score,timestamp", *(f"{n},ok,1,0.9,2026-01-0{n % 9 + 1}" for n in range(12))),
        csv("id,input,output,expected,correct", *(f"{n},{n},{n * n},{n * n},true" for n in range(12))),
        csv("id,result,correct", *(f"{n},Said {n},yes" for n in range(12))),
        json.dumps({"model": "m", "accuracy": 1, "cost": 9, "results": [{"id": n, "pass": True} for n in range(12)]}),
    ],
)
def test_an_ordinary_file_gets_no_question(text):
    found = only(read(text))
    assert (found["cases"], found["right_share"], found["input_tokens"], found["dollars"]) == (12, 1, None, None)


def test_a_table_of_metrics_is_never_a_table_of_options():
    text = csv("user_input,faithfulness,zest,total_cost", "a,1.0,0.9,0.01", "b,0.2,0.8,0.03")
    assert asked(text) == {"columns.outcome": ("faithfulness", "zest", "each-column")}
    found = only(read(text, columns={"outcome": "faithfulness"}), pass_at=0.7)
    assert (found["right_share"], found["dollars"]) == (0.5, 0.02)
    unknown = csv("id,zest,vim", "1,1,0", "2,1,1")
    assert "columns.outcome" in asked(unknown)
    assert shares(read(unknown, columns={"outcome": "each-column"})) == {"zest": (2, 1), "vim": (2, 0.5)}


@pytest.mark.parametrize(("good", "bad"), [("0", "1"), ("no", "yes"), ("0.1", "0.8")])
def test_a_metric_where_lower_is_better_is_not_read_upside_down(good, bad):
    text = csv("id,hallucination", f"1,{good}", f"2,{good}", f"3,{good}", f"4,{bad}")
    said = {"columns": {"outcome": "hallucination"}}
    assert "units.outcome" in asked(text, **said)
    assert only(read(text, units={"outcome": "lower-is-better"}, **said), pass_at=0.9)["right_share"] == 0.75


@pytest.mark.parametrize("other", ["correct", "score", "judge_verdict"])
def test_two_columns_that_could_be_the_outcome_are_asked_about_unless_they_agree(other):
    text = csv(f"id,success,{other}", "1,true,1", "2,true,0")
    assert asked(text) == {"columns.outcome": ("success", other)}
    assert only(read(text, columns={"outcome": other}))["right_share"] == 0.5
    assert only(read(text, columns={"outcome": "success"}), pass_at=1)["right_share"] == 1
    assert only(read(text.replace("2,true", "2,false")))["right_share"] == 0.5


def test_a_graders_failure_in_a_table_is_no_wrong_answer():
    assert only(read(csv("id,score,judge_error", "1,1,", "2,0,HTTP 429", "3,0,")))["right_share"] == 0.5
    assert only(read(csv("id,passed,score", "1,yes,1", "2,,0", "3,no,0")))["right_share"] == 0.5
    assert "outcomes.-1" in asked(csv("id,score", "1,1", "2,-1", "3,0"))
    text = csv("id,score,error", "1,1,", "2,0,Timed out")
    assert asked(text) == {"columns.error": ("error", "")}
    assert [only(read(text, columns={"error": title}))["right_share"] for title in ("error", "")] == [1, 0.5]


def test_each_unknown_outcome_is_asked_about():
    text = csv("case,outcome", "1,right", "2,Deferred", "3,deferred", "4,partial")
    assert list(asked(text)) == ["outcomes.Deferred", "outcomes.partial"]
    found = only(read(text, outcomes={"deferred": "handed", "partial": "wrong"}))
    assert [found[f"{key}_share"] for key in ("right", "wrong", "handed")] == [0.25, 0.25, 0.5]


@pytest.mark.parametrize(
    ("title", "cells", "seconds"),
    [
        ("latency_ms", ("1200", "800"), 1),
        ("Latency (ms)", ("1,200", "800"), 1),
        ("responseTimeMs", ("1200.5", "799.5"), 1),
        ("duration (min)", ("1", "2"), 90),
        ("latency", ("1.5", "2.5"), 2),
        ("latency", ("1200 ms", "0,8 s"), 1),
        ("duration", ("0:01:30", "1m 10s"), 80),
        ("seconds", ("2,345", "0,655"), 1.5),
        ("seconds", ("1,200", "800.5"), 1000.25),
    ],
)
def test_a_time_is_read_in_its_unit(title, cells, seconds):
    text = csv(f"case;outcome;{title}", f"1;right;{cells[0]}", f"2;wrong;{cells[1]}")
    assert only(read(text))["seconds"] == pytest.approx(seconds)


def test_a_time_that_could_be_read_two_ways_is_asked_about():
    text = csv("case,outcome,latency", "1,right,1200")
    assert "units.seconds" in asked(text)
    assert only(read(text, units={"seconds": "ms"}))["seconds"] == 1.2
    text = csv("case;outcome;seconds", "1;right;2,345")
    assert "units.numbers" in asked(text)
    assert only(read(text, units={"numbers": "decimal-comma"}))["seconds"] == 2.345


@pytest.mark.parametrize(
    ("titles", "cells"),
    [("cost_eur", "0.4"), ("Cost (€)", "0,4"), ("cost", "€0.40"), ("cost", "0,40 EUR"), ("cost;currency", "0.4;GBP")],
)
def test_another_currency_needs_its_rate(titles, cells):
    text = csv(f"case;outcome;{titles}", f"1;right;{cells}")
    assert asked(text) == {"dollar_rate": ()}
    assert only(read(text, dollar_rate=0.8))["dollars"] == 0.5


def test_a_sign_of_two_currencies_is_asked_about_and_a_mixture_is_refused():
    assert asked(csv("case,outcome,cost", "1,right,¥3")) == {"units.cost": ("CNY", "JPY")}
    assert asked(csv("case,outcome,cost", "1,right,€3"), units={"cost": "USD"}) == {"dollar_rate": ()}
    with pytest.raises(FileError, match="several currencies"):
        read(csv("case,outcome,cost", "1,right,€3", "2,right,$3"))


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("llm_cost", "0.03"),
        ("cost_cents", "3"),
        ("input_cost,output_cost", "0.01,0.02"),
        ("input_cost,total_cost,judge_cost", "0.01,0.03,5"),
        ("cost_eur,cost_usd", "0.02,0.03"),
    ],
)
def test_a_cost_is_found_under_other_names(titles, cells):
    assert only(read(csv(f"case,outcome,{titles}", f"1,right,{cells}")))["dollars"] == pytest.approx(0.03)


def test_nothing_recorded_is_not_free():
    header = "case,outcome,input_tokens,output_tokens,cost"
    found = only(read(csv(header, "1,right,0,0,0", "2,wrong,0,0,0")))
    assert (found["input_tokens"], found["dollars"]) == (None, None)
    found = only(read(csv(header, "1,right,100,10,0.5", "2,wrong,0,0,0")))
    assert (found["input_tokens"], found["dollars"]) == (100, 0.5)


def test_reasoning_that_only_the_total_shows_is_output():
    results = read(csv("case,outcome,input_tokens,output_tokens,total_tokens", "1,right,100,10,610"))
    assert only(results)["output_tokens"] == 510
    assert "500 tokens beyond" in results.warnings[0]


def test_a_task_column_of_kinds_is_not_taken_for_the_case():
    text = csv("task,success", *(f"{('refund', 'address')[n % 2]},{int(n < 60)}" for n in range(100)))
    assert asked(text) == {"columns.case": ("task", "")}
    assert shares(read(text, columns={"case": ""})) == {"": (100, 0.6)}


def test_rows_with_ids_of_their_own_may_be_tries_of_one_request():
    text = csv("id,input,score", *(f"row{n},Ask {n % 4},1" for n in range(12)))
    assert asked(text) == {"columns.case": ("input", "id", "")}
    assert only(read(text, columns={"case": "input"}))["tries"] == 3


@pytest.mark.parametrize("second_header", ["case,try,outcome", "id,trial,passed"])
def test_two_files_with_the_same_ids_are_asked_about(second_header):
    def both(meaning=None):
        first = csv("case,try,outcome", *(f"{n},1,right" for n in range(50)))
        second = csv(second_header, *(f"{n},1,{'right' if n < 25 else 'wrong'}" for n in range(50)))
        files = [named(first.encode(), "a.csv"), named(second.encode(), "b.csv")]
        return read_pilot(files, FileMapping(differences={"files": meaning} if meaning else {}))

    with pytest.raises(Unsettled, match=r"a.csv and b.csv share 50 case ids.*--differ files="):
        both()
    assert shares(both("cases")) == {"": (100, 0.75)}
    assert (only(both("tries"))["tries"], shares(both("tries"))) == (2, {"": (50, 0.75)})
    assert shares(both("options")) == {"a": (50, 1), "b": (50, 0.5)}
    assert shares(both("copies")) == {"": (50, 1)}


def test_files_of_different_options_or_later_tries_get_no_question():
    def files(*rows):
        return [named(csv("case,option,try,outcome", row).encode(), "results.csv") for row in rows]

    assert shares(read_pilot(files("1,A,1,right", "1,B,1,wrong"))) == {"A": (1, 1), "B": (1, 0)}
    assert only(read_pilot(files("1,A,1,right", "1,A,2,wrong")))["tries"] == 2


def promptfoo(*results):
    return [named({"evalId": "e", "results": {"version": 3, "results": list(results)}})]


def test_promptfoos_provider_listed_twice_is_two_options():
    files = promptfoo(promptfoo_result(0, "q", "m", True), promptfoo_result(1, "q", "m", False, promptIdx=1))
    assert shares(read_pilot(files)) == {"m, setup 1": (1, 1), "m, setup 2": (1, 0)}


def test_promptfoos_failed_grader_is_left_out_and_a_failed_run_keeps_its_time_and_cost():
    outage = {"pass": False, "reason": "", "componentResults": [{"pass": False, "metadata": {"graderError": True}}]}
    files = promptfoo(
        promptfoo_result(0, "a", "m", True),
        promptfoo_result(1, "b", "m", False, gradingResult=outage),
        promptfoo_result(2, "c", "m", False, response={"output": "no"}, latencyMs=30_000, cost=0.004),
    )
    found = only(read_pilot(files))
    assert [found[key] for key in ("cases", "right_share", "seconds", "dollars")] == [2, 0.5, 16, 0.003]


def test_a_known_tools_reading_can_be_changed():
    results = [promptfoo_result(n, n, "m", True, namedScores={"tone": n}, metadata={"eur": 2}) for n in (0, 1)]
    said = FileMapping({"outcome": "namedScores.tone", "cost": "metadata.eur"}, dollar_rate=0.5)
    found = only(read_pilot(promptfoo(*results), said))
    assert (found["right_share"], found["dollars"]) == (0.5, 4)


def inspect_log(number, *samples, **evaluation):
    return named({"eval": {"eval_id": number, "task": "t", "model": "m"} | evaluation, "samples": samples}, f"{number}")


def test_inspects_task_arguments_set_options_apart_and_a_seed_does_not():
    logs = [
        inspect_log(1, inspect_sample(1, 1, "C"), task_args={"style": "short", "seed": 1}),
        inspect_log(2, inspect_sample(1, 1, "I"), task_args={"style": "short", "seed": 2}),
        inspect_log(3, inspect_sample(1, 1, "I"), task_args={"style": "long", "seed": 1}),
    ]
    assert shares(read_pilot(logs)) == {"m, style short": (1, 0.5), "m, style long": (1, 0)}


def test_inspects_scorers_that_disagree_are_asked_about_and_one_that_failed_gives_no_outcome():
    def log():
        scores = {"format": {"value": "C"}, "truth": {"value": "I"}}
        lost = {"format": {"value": "C"}, "truth": {"value": "I", "explanation": "Grade not found in model output: x"}}
        return [inspect_log(1, inspect_sample(1, 1, "", scores=scores), inspect_sample(2, 1, "", scores=lost))]

    with pytest.raises(Unsettled, match=r"scores\.format, scores\.truth"):
        read_pilot(log())
    assert shares(read_pilot(log(), FileMapping({"outcome": "scores.truth"}))) == {"m": (1, 0)}


def test_the_command_names_the_flag_and_takes_dotted_paths(tmp_path, capsys):
    cases = [{"about": {"n": n}, "marks": {"a": n > 0, "b": True}, "took": {"wall": 1500}} for n in range(4)]
    (path := tmp_path / "results.json").write_text(json.dumps({"run": {"cases": cases}}))
    assert main(["pilot", str(path)]) == 2
    assert "--column outcome=NAME, where NAME is one of: marks.a, marks.b" in capsys.readouterr().err
    assert main(["pilot", str(path), "--column", "outcome=marks.c"]) == 2
    assert "no column 'marks.c'" in capsys.readouterr().err
    flags = "--column case=about.n --column outcome=marks.a --column seconds=took.wall --unit seconds=ms --json"
    assert main(["pilot", str(path), *flags.split()]) == 0
    [found] = json.loads(capsys.readouterr().out)["options"]
    assert (found["cases"], found["right_share"], found["seconds"]) == (4, 0.75, 1.5)


def test_a_decision_file_holds_the_mapping(tmp_path, capsys):
    (tmp_path / "pilot.csv").write_text(csv("id,success,correct", "1,1,1", "2,1,0"))
    start = 'format = 1\n[[options]]\nname = "A"\nsteps = [{ shape = "script" }]\n'
    pilot = '[pilot]\nresults = "pilot.csv"\nfailures = "handed"\n'
    (decision := tmp_path / "decision.toml").write_text(start + pilot)
    assert main(["assess", str(decision), "--json"]) == 2
    assert 'mapping.columns.outcome = "NAME"' in capsys.readouterr().err
    decision.write_text(start + pilot + 'mapping.columns.outcome = "correct"\n')
    assert main(["assess", str(decision), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["options"][0]["run"]["handoff_share"] == 0.5


def test_a_run_that_broke_before_it_was_graded_is_asked_about():
    text = csv("case,outcome,error", "1,right,", "2,,TimeoutError", "3,,")
    assert list(asked(text)) == ["outcomes.ungraded error"]
    assert only(read(text, outcomes={"ungraded error": "handed"}))["handed_share"] == 0.5


def test_an_id_of_each_row_is_not_taken_for_the_case_that_two_options_share():
    rows = [f"{option}{case},Ticket {case},{option},right" for case in range(4) for option in "ab"]
    assert asked(csv("id,input,model,outcome", *rows)) == {"columns.case": ("input", "id", "")}
