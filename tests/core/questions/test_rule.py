import pytest

from advisor.charts.diagrams import DIAGRAMS
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.questions.rule import walk
from advisor.core.questions.verdict import verdict
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import first_options
from advisor.drafts.opening import frozen, opened
from advisor.examples import EXAMPLES, example
from tests.helpers import TASK, result


def paths(choices, answers=None):
    answers = answers or {}
    if (question := walk(answers).next_question) is None:
        yield answers
    else:
        for answer in choices:
            yield from paths(choices, answers | {question: answer})


def first_comparison(answers, task=None, **start):
    given = first_options.new_review("A task") | {"answers": answers, "start": start}
    given["task"] |= TASK | (task or {})
    first_options.fill_if_empty(given)
    return frozen(given)


def test_every_path_ends_within_nine_answers_with_reasons_for_every_shape():
    for answers in paths(["yes", "no", "unsure"]):
        found = verdict(answers)
        assert len(answers) <= 9
        assert found["provisional"] == ("unsure" in answers.values()) == bool(found["unsure"])
        assert set(found["shapes"]) | set(found["lost"]) == set(STEP_CLASSES)
        assert found["reasons"] and found["safeguards"]


def test_on_every_path_the_verdicts_own_option_starts_allowed_and_no_guess_wins():
    for answers in paths(["yes", "no"]):
        found = result(first_comparison(answers))
        own = found["options"][0]
        assert (own["shapes"], own["excluded"], own["ruled_out"]) == (found["verdict"]["shapes"], [], False), answers
        assert {shape for entry in found["options"] for shape in entry["shapes"]} == set(STEP_CLASSES)
        assert found["headline"]["winner"] is None


def test_answers_off_the_path_change_nothing():
    answers = {"steps_knowable": "yes", "needs_judgment": "no"}
    assert verdict(answers | {"needs_to_act": "unsure", "written_bar": "yes"}) == verdict(answers)


def test_the_break_even_hours_pay_back_exactly_at_the_end_of_life():
    given = first_comparison({"steps_knowable": "yes", "needs_judgment": "yes", "one_call_enough": "yes"})
    hours = result(given)["headline"]["break_even_hours"]
    draft = opened(given)  # so that the guessed upkeep follows the build
    draft["options"][0]["build_hours"] = hours
    given = frozen(draft)
    assert result(given)["options"][0]["payback_months"] == pytest.approx(12, rel=1e-4)


def test_a_starting_agent_does_all_the_work_that_the_others_are_billed_for():
    answers = {"steps_knowable": "no", "one_more_branch": "no", "needs_to_act": "yes", "unbounded_cost_accepted": "yes"}
    given = first_comparison(answers, {"context_tokens": 9000, "answer_tokens": 3000}, typical_turns=10)
    step = given["options"][0]["steps"][0]
    assert (step["turns"], step["max_turns"]) == ({"median": 10, "p95": 22}, 66)
    assert not [warning for warning in result(given)["warnings"] if "skipping the work" in warning]


def test_every_shape_has_its_wording_and_its_diagram():
    assert list(STEP_CLASSES) == list(SHAPE_WORDS) == list(DIAGRAMS)


@pytest.mark.parametrize(
    ("name", "shapes", "winner"),
    [
        ("leads", ["single_call"], "Single call"),
        ("crm", ["script"], "Script"),
        ("payments", ["agent"], "today"),
        ("code-check", ["sectioning", "voting"], "Sections, then a vote"),
        ("alerts", ["orchestrator"], "Orchestrator-workers"),
    ],
)
def test_an_example_shows_what_the_home_page_says_of_it(name, shapes, winner):
    found = result(example(name))
    assert name in EXAMPLES and example(name)["example"]
    assert (found["verdict"]["shapes"], found["headline"]["winner"]) == (shapes, winner)
