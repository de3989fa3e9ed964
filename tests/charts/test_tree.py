"""The verdict page's tree is the whole rule, with the team's path lit."""

import pytest

from advisor.charts.tree import decision_tree
from advisor.core.questions.rule import QUESTIONS, walk
from advisor.core.questions.wording import SHAPE_WORDS


def finished_answers(answers):
    following = walk(answers).next_question
    if following is None:
        return [answers]
    return [found for answer in ("yes", "no") for found in finished_answers(answers | {following: answer})]


def answering(letters):
    answers = {}
    for letter in letters:
        answers[walk(answers).next_question] = {"y": "yes", "n": "no", "u": "unsure"}[letter]
    return answers


def test_every_path_lights_its_questions_and_its_verdict_and_links_each_other_shape_to_a_question_that_it_asked():
    for answers in finished_answers({}):
        boxes, path = decision_tree(answers, str).boxes, walk(answers)
        questions, leaves = [box for box in boxes if not box.shape], [box for box in boxes if box.shape]
        assert len(questions) == len(QUESTIONS)
        assert [box.address for box in questions if box.is_lit] == list(path.taken)
        assert {box.shape for box in leaves} == set(SHAPE_WORDS)
        assert sorted(box.shape for box in leaves if box.is_lit) == sorted(path.shapes)
        assert all(box.address in path.taken for box in leaves if not box.is_lit)
        assert len({(box.x, box.y) for box in boxes}) == len(boxes)


@pytest.mark.parametrize(
    ("letters", "shape", "questions"),
    [
        ("yyy", "script", ["needs_judgment"]),
        ("yyy", "voting", ["one_call_enough"]),
        ("yyy", "agent", ["steps_knowable"]),
        ("nyyy", "agent", ["one_more_branch"]),
        ("nnyy", "script", ["one_more_branch"]),
        ("nnyy", "orchestrator", ["needs_to_act", "unbounded_cost_accepted"]),
        ("nnn", "agent", ["needs_to_act"]),
        ("yynnynyn", "chaining", ["dependent_steps"]),
        ("yynnynyn", "single_call", ["one_call_enough", "input_kinds"]),
    ],
)
def test_a_shape_links_to_the_question_at_which_its_path_leaves_the_teams(letters, shape, questions):
    assert [box.address for box in decision_tree(answering(letters), str).boxes if box.shape == shape] == questions


def test_an_unsure_answer_is_lit_as_what_it_counts_as_with_a_question_mark():
    assert [arrow.words for arrow in decision_tree(answering("uyy"), str).arrows if arrow.is_lit] == [
        "yes?",
        "yes",
        "yes",
    ]
