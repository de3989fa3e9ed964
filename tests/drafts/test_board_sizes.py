"""On a board, the kind of work is that of the open step."""

import pytest

from advisor.core.assess import assess
from advisor.core.resolving.resolve import parse
from tests.boards import board_of
from tests.helpers import parsed


def researching(needs="open", **task):
    given = board_of(["Read the form", "Research"])
    given["board"][1]["needs"] = needs
    given["options"][0]["steps"][1] |= {"shape": "orchestrator"}
    given["task"] |= task
    return given | {"start": {"kind": "open_research"}, "guesses": []}


def sizes(document):
    steps = [document.task.under(step) for step in document.options[0].steps]
    return [(step.context_tokens, step.answer_tokens) for step in steps]


def test_a_step_that_reads_a_form_is_not_sized_as_the_research_beside_it():
    assert sizes(parse(researching(), is_a_draft=True)) == [(250, 500), (72_000, 3000)]


@pytest.mark.parametrize(
    ("given", "context"), [(researching(needs="judgment"), 72_000), (researching(context_tokens=9000), 9000)]
)
def test_a_typed_size_holds_for_every_step_and_so_does_the_kinds_where_no_step_is_open(given, context):
    assert sizes(parse(given, is_a_draft=True))[0][0] == context


def test_the_largest_gain_is_told_as_the_amount_in_the_table():
    given = board_of(["Read", "Reply"])
    given["board"][1]["minutes"] = 12
    found = assess(parsed(given), explore=False).result
    gain = found["options"][0]["steps"][1]["gain"]
    assert f"gains the most, about ${round(gain, -2):,.0f}." in found["headline"]["board"]["sentence"]
