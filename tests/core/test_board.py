"""A board: its verdict, what a pipeline and its rivals cost, what each step gains, and what is refused."""

import copy
import random
from statistics import fmean

import numpy as np
import pytest

from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError
from advisor.core.resolving.resolve import parse

TASK = {"per_month": 2000, "hourly_rate": 30, "builder_rate": 100, "error_cost": 10, "error_share_by_hand": 0.02}
ROWS = [
    {"name": "Sort", "minutes": 2, "needs": "judgment"},
    {"name": "Look up", "minutes": 1, "needs": "code"},
    {"name": "Approve", "minutes": 3, "share": 0.1, "needs": "person"},
]
STEPS = [
    {"does": "Sort", "shape": "single_call", "build_hours": 20, "handoff_share": 0.1, "error_share": 0.01},
    {"does": "Look up", "shape": "script", "build_hours": 10, "handoff_share": 0.05},
]


def decision(rows=ROWS, steps=STEPS, task=TASK, **option):
    given = {"format": 1, "task": task, "board": rows, "models": {"default": {"input": 2, "output": 8}}}
    given["answers"] = {"needs_to_act": "yes", "unbounded_cost_accepted": "yes"}
    return copy.deepcopy(given | {"options": [{"name": "Pipeline", "steps": steps, **option}]})


def result_of(given, explore=False):
    return assess(parse(given), explore=explore).result


def random_job(seed):
    chance = random.Random(seed)
    rows, steps = [], []
    for number in range(chance.randint(1, 7)):
        needs = chance.choice(["code", "judgment", "open", "person"]) if number else "judgment"
        row = {"name": f"Row {number}", "minutes": chance.uniform(0.5, 12), "needs": needs}
        rows.append(row | ({"share": chance.uniform(0.05, 1)} if chance.random() < 0.6 else {}))
        if needs == "person" or (number and chance.random() < 0.2):
            continue
        step = {"does": row["name"], "shape": {"code": "script", "judgment": "single_call", "open": "agent"}[needs]}
        step |= {"build_hours": chance.randint(5, 200), "handoff_share": chance.uniform(0, 0.4)}
        step |= {"error_share": chance.uniform(0, 0.1)}
        step |= {"handoff_minutes": chance.uniform(1, 15)} if chance.random() < 0.5 else {}
        steps.append(step | ({"turns": [2, 4, 6, 9], "max_turns": chance.randint(4, 9)} if needs == "open" else {}))
    review = {"review_share": chance.random(), "review_minutes": 0.5, "review_catch_share": chance.random()}
    return decision(rows, steps, build_hours=10, **review)


def one_task(given, chance):
    """Walks the rows. Gives people's minutes, whether a step interrupted anyone, and the errors that got out."""
    option = given["options"][0]
    steps = {step["does"]: step for step in option["steps"]}
    whole = sum(row["minutes"] * row.get("share", 1) for row in given["board"])
    minutes, done_by_hand, interrupted, is_wrong = 0.0, 0.0, False, False
    for row in given["board"]:
        if chance.random() >= row.get("share", 1):
            continue
        step = steps.get(row["name"])
        if step is None:
            minutes, done_by_hand = minutes + row["minutes"], done_by_hand + row["minutes"]
        elif chance.random() < step["handoff_share"] or chance.choice(step.get("turns", [0])) > step.get(
            "max_turns", 0
        ):
            minutes += step.get("handoff_minutes", row["minutes"])
            done_by_hand, interrupted = done_by_hand + row["minutes"], True
        elif chance.random() < step["error_share"]:
            is_wrong = True
    if chance.random() < option["review_share"]:
        minutes += option["review_minutes"]
        is_wrong = is_wrong and chance.random() >= option["review_catch_share"]
    return minutes, interrupted, is_wrong + done_by_hand / whole * TASK["error_share_by_hand"]


@pytest.mark.parametrize("seed", range(8))
def test_a_pipeline_agrees_with_tasks_that_pass_through_its_rows(seed):
    given, chance = random_job(seed), random.Random(seed)
    entry = result_of(given)["options"][0]
    priced = [entry["monthly"]["hours"] * 60, entry["run"]["handoff_share"] * 2000, entry["monthly"]["errors"] / 10]
    tasks = [one_task(given, chance) for _ in range(20_000)]
    for figure, simulated in zip(priced, zip(*tasks, strict=True), strict=True):
        assert figure / 2000 == pytest.approx(fmean(simulated), abs=4 * np.std(simulated) / len(tasks) ** 0.5 + 1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_steps_gain_is_what_leaving_it_out_of_the_file_would_cost(seed):
    given = random_job(seed)
    given["task"] = TASK | {"growth": 0.2, "discount_rate": 0.1, "life_months": 20}
    entry, steps = result_of(given)["options"][0], given["options"][0]["steps"]
    assert sum(step["monthly"]["model"] for step in entry["steps"]) == pytest.approx(entry["monthly"]["model"])
    for position, step in enumerate(entry["steps"] if len(steps) > 1 else []):
        without = copy.deepcopy(given)
        del without["options"][0]["steps"][position]
        assert step["gain"] == pytest.approx(result_of(without)["options"][0]["lifetime"] - entry["lifetime"])


@pytest.mark.parametrize("seed", range(8))
def test_a_board_of_one_row_costs_what_the_same_option_does_without_one(seed):
    chance = random.Random(seed)
    shape = chance.choice(
        [{"shape": "evaluator"}, {"shape": "agent", "max_turns": 9, "turns": {"median": 6, "p95": 14}}]
    )
    own = {"build_hours": 90, "handoff_share": chance.random() / 2, "error_share": chance.random() / 9}
    own |= {"handoff_minutes": chance.uniform(1, 9)}
    includes, row = {"handoff_includes_caps": seed % 2 == 0}, {"name": "All", "minutes": 7, "needs": "open"}
    plain = decision([], [shape], TASK | {"minutes_by_hand": 7}, **own, **includes)
    expected = result_of(plain)["options"][0]
    for given in (
        decision([row], [shape | own | {"does": "All"}], **includes),
        decision([row], [shape], **own, **includes),
    ):
        entry = result_of(given)["options"][0]
        for key in ("lifetime", "payback_months", "monthly", "run"):
            assert entry[key] == pytest.approx(expected[key])


def test_an_option_for_the_whole_job_leaves_the_persons_rows_to_them():
    entry = result_of(decision(steps=[{"shape": "single_call"}], handoff_share=0.2))["options"][0]
    assert entry["monthly"]["hours"] == pytest.approx(2000 * (0.3 + 0.2 * 3) / 60)
    assert entry["monthly"]["errors"] == pytest.approx(2000 * (0.3 + 0.2 * 3) / 3.3 * 0.02 * 10)


@pytest.mark.parametrize(
    ("answers", "picker", "asked"),
    [
        ({}, None, "needs_to_act"),
        ({"needs_to_act": "no"}, "orchestrator", None),
        (decision()["answers"], "agent", None),
    ],
)
def test_only_an_open_row_raises_a_question(answers, picker, asked):
    assert result_of(decision() | {"answers": {}})["verdict"]["shapes"] == ["single_call", "script"]
    verdict = result_of(decision([*ROWS, {"name": "Dig", "minutes": 9, "needs": "open"}]) | {"answers": answers})[
        "verdict"
    ]
    assert [step["shape"] for step in verdict["steps"]] == ["single_call", "script", "person", picker]
    assert verdict["next_question"] == asked


def test_a_job_for_people_alone_is_left_with_them():
    headline = result_of(decision([ROWS[2]]) | {"options": []})["headline"]
    assert headline["recommendation"].startswith("Leave the job with people")


@pytest.mark.parametrize("key", ["build_hours", "handoff_share", "error_share"])
def test_a_pipeline_is_unconfirmed_until_every_step_has_its_numbers(key):
    given = decision(
        [*ROWS, {"name": "Reply", "minutes": 4, "needs": "judgment"}], [*STEPS, STEPS[0] | {"does": "Reply"}]
    )
    assert result_of(given)["options"][0]["confirmed"]
    del given["options"][0]["steps"][2][key]
    result = result_of(given)
    assert result["headline"]["winner"] is None
    assert [wanted["input"] for wanted in result["headline"]["to_fill_in"]] == [f"options.Pipeline.steps.2.{key}"]


def test_a_script_on_a_row_that_needs_judgment_is_ruled_out():
    result = result_of(decision(steps=[STEPS[1] | {"does": "Sort"}]))
    assert result["options"][0]["ruled_out"]
    assert any("needs more than code" in warning for warning in result["warnings"])


def test_one_dear_step_does_not_condemn_the_others():
    given = decision()
    given["options"][0]["steps"][1]["build_hours"] = 900
    result = result_of(given)
    headline = result["headline"]
    assert (result["best"], headline["leans"], headline["board"]["leave"]) == ("today", True, ["Look up"])
    assert "Pipeline would then be best" in headline["pays"]


def test_a_rows_minutes_take_a_range_and_a_flip_comes_true():
    given = decision([ROWS[0] | {"minutes": "1 to 4"}], STEPS[:1], TASK | {"error_cost": 0})
    result = result_of(given, explore=True)
    low, high = result["today"]["lifetime_range"]
    assert low < result["today"]["lifetime"] < high
    flip = next(flip for flip in result["flips"] if flip["input"] == "board.Sort.minutes")
    assert "“Sort” takes less than" in flip["sentence"]
    for factor, best in ((0.99, "today"), (1.01, "Pipeline")):
        given["board"][0]["minutes"] = flip["value"] * factor
        assert result_of(given)["best"] == best


def test_every_figure_of_a_step_has_its_working():
    assessment = assess(parse(random_job(3)))
    for position, step in enumerate(assessment.result["options"][0]["steps"]):
        figures = {f"monthly.{key}": value for key, value in step["monthly"].items()} | {"gain": step["gain"]}
        for key, value in figures.items():
            assert assessment.figures[f"options.Pipeline.steps.{position}.{key}"].value == pytest.approx(value)


def with_step(**more):
    return decision(steps=[STEPS[0] | more, STEPS[1]])


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (decision([*ROWS, *({"name": f"R{n}", "minutes": 1} for n in range(4, 22))]), "board.R21 is row 21"),
        (decision([*ROWS, ROWS[0] | {"name": "sort"}]), "two rows are called 'sort'"),
        (decision([ROWS[0] | {"share": 1.2}, ROWS[1]]), "board.Sort.share is a share"),
        (decision([ROWS[0] | {"needs": "magic"}, ROWS[1]]), "board.Sort.needs must be code, judgment, open or person"),
        (decision(task=TASK | {"minutes_by_hand": 3}), "task.minutes_by_hand can't stand beside a board"),
        (decision(task=TASK | {"today": "nothing"}), "task.today can't stand beside a board"),
        (decision(task=TASK | {"exchanges": 3}), "task.exchanges can't stand beside a board"),
        (decision(task=TASK | {"flaw_share": 0.1}), "task.flaw_share can't stand beside a board"),
        (decision([]), "'Sort', which is no row of the board"),
        (with_step(does="Sorting"), "'Sorting', which is no row of the board"),
        (with_step(does="Approve"), "'Approve', which needs a person"),
        (with_step(does="Look up"), "'Look up', which another step"),
        (with_step(does=None), "steps.0.does is missing"),
        (with_step(share=0.5), "share can't be set on the step that does 'Sort'"),
        (with_step(catch_share=0.5), "catch_share can't be set on the step that does 'Sort'"),
        (with_step(handoff_share=2), "the step that does 'Sort'"),
        (
            decision(steps=[STEPS[0], STEPS[1] | {"rescues": 0.5}]),
            "rescues can't be set on the step that does 'Look up'",
        ),
        (decision(steps=[{"shape": "script", "build_hours": 3}]), "only for a step that does a row"),
        *((decision(**{key: 0.1}), f"{key} can't be set on a pipeline") for key in ("handoff_share", "error_share")),
        *((decision(**{key: 0.1}), f"{key} can't be set on a pipeline") for key in ("handoff_minutes", "catch_share")),
        (decision(like="Other"), "like can't be set on a pipeline"),
    ],
)
def test_what_a_board_cannot_mean_is_refused_by_its_row(given, said):
    with pytest.raises(DocumentError) as refusal:
        parse(given)
    assert said in str(refusal.value)


def test_a_log_gives_its_row_its_failures_and_a_pilot_passes_a_pipeline_over():
    runs = {"turns": [1, 1, 1, 1], "input_tokens": [100] * 4, "output_tokens": [10] * 4, "success": [1, 1, 1, 0]}
    given = with_step(shape="agent", runs=runs, failures="handed")
    given["pilot"] = {"results": {"names": ["Pipeline"], "option": "0", "case": "0", "outcome": "2"}}
    result = result_of(given)
    assert result["options"][0]["steps"][0]["handed_share"] == pytest.approx(0.25)
    assert "measured" not in result["options"][0]
    assert any("passes over Pipeline" in warning for warning in result["warnings"])


def test_a_step_may_have_its_own_cost_of_an_error():
    steps = [STEPS[0] | {"error_cost": 1500}, STEPS[1] | {"error_share": 0.02}]
    entry = result_of(decision(steps=steps))["options"][0]
    left_to_people = (2 * 0.1 + 1 * 0.05 + 0.3) / 3.3
    assert entry["monthly"]["errors"] == pytest.approx(
        2000 * (0.9 * 0.01 * 1500 + 0.95 * 0.02 * 10 + left_to_people * 0.02 * 10)
    )
    assert [step["gain"] > 0 for step in entry["steps"]] == [False, True]


def test_the_headline_says_what_the_pipeline_gains_without_a_losing_step():
    steps = [STEPS[0], STEPS[1] | {"build_hours": 130}]
    with_it, without = (result_of(decision(steps=each)) for each in (steps, steps[:1]))
    gain = float(f"{without['options'][0]['gain']:.3g}")
    assert with_it["best"] == "Pipeline"
    assert f"The figures here still include it: without, the gain is ${gain:,.0f}." in with_it["headline"]["pays"]
