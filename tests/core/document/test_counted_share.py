import pytest

from advisor.core.document.counted_share import read_count
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import DocumentError, Option
from advisor.drafts.field_text import from_text, to_text
from tests.helpers import CALL, parsed, result, shortlist

HANDOFFS = inputs_of(Option)["handoff_share"]


@pytest.mark.parametrize("typed", ["12 of 50", " 12 OUT OF 50 ", "12/50", "12 in 50", "12 of 50 cases", "１２ of ５０"])
def test_a_count_is_read_as_people_type_it(typed):
    assert from_text(HANDOFFS, typed) == to_text(HANDOFFS, typed) == "12 of 50"
    assert HANDOFFS.check(typed) == 0.24


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("51 of 50", "more than all"), ("1 of 0", "from 1 to"), ("1.5 of 20", "whole"), ("-1 of 20", "negative")],
)
def test_a_count_that_cannot_be_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        HANDOFFS.check(typed)


def test_a_share_that_takes_no_range_takes_no_count():
    with pytest.raises(DocumentError, match="not a count"):
        parsed(shortlist({"name": "A", "steps": [CALL]}, tie_margin="1 of 20"))


@pytest.mark.parametrize(
    ("typed", "ends"),
    # Beta(1/2, 3/2) and Beta(3/2, 1/2) mirror each other. With a million cases, the Beta is normal.
    [
        ("0 of 1", (0.001543, 0.771480)),
        ("1 of 1", (0.228520, 0.998457)),
        ("500,000 of 1,000,000", (0.499178, 0.500822)),
    ],
)
def test_its_interval_is_the_betas(typed, ends):
    count = read_count(typed)
    assert (count.low, count.high) == pytest.approx(ends, abs=2e-5)


@pytest.mark.parametrize(("handoffs", "winner"), [("2 of 19", None), ("2 of 20", "A"), ("0 of 50", "A")])
def test_a_hand_off_share_from_under_twenty_cases_is_unconfirmed(handoffs, winner):
    found = result(shortlist({"name": "A", "steps": [CALL], "handoff_share": handoffs}), True)
    assert found["headline"]["winner"] == winner
    assert winner or "20 cases or more, not 19" in found["headline"]["recommendation"]
    low, high = found["options"][0]["lifetime_range"]
    assert high > low * 1.1
