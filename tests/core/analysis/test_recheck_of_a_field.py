"""Since the second method, a record is rechecked against its field, margin and all."""

import pytest

from advisor.core.analysis.course import Course, Month, Progress
from advisor.core.analysis.recheck import recheck
from advisor.core.analysis.so_far import so_far
from tests.courses import live
from tests.helpers import CALL, parsed, result, shortlist

SIMPLE = {"name": "Simple", "build_hours": 16, "handoff_share": 0.1, "steps": [CALL], "build_months": 0}
CLEVER = SIMPLE | {"name": "Clever", "build_hours": 25, "handoff_share": 0.06}


def rechecked(given, chosen, *months):
    return recheck(live(parsed(given), chosen, months), parsed(given), result(given))


def test_a_close_call_holds_until_the_rival_leads_by_more_than_the_margin():
    given = shortlist(SIMPLE, CLEVER, tie_margin=0.05)
    held = rechecked(given, "Simple")
    assert not held.overturned and "too small for its larger build" in held.sentence
    busier = Course.of(parsed(given), "Simple", [Month("2027-01", volume=900)], Progress("2027-01", "2027-01"))
    assert recheck(busier, parsed(given), result(given)).loses_to == "Clever"


def test_a_reference_overturns_nothing():
    given = shortlist(SIMPLE, CLEVER | {"reference": True})
    assert not rechecked(given, "Simple", Month("2027-01", volume=400, handoffs=200)).overturned


def test_a_sunk_build_does_not_make_an_option_that_is_like_it_free():
    given = shortlist(SIMPLE, {"name": "Like", "like": "Simple", "steps": [{"shape": "routing"}]})
    rows = {row["name"]: row for row in rechecked(given, "Simple", Month("2027-01", model_bill=2)).options}
    assert (rows["Simple"]["build"], rows["Like"]["build"]) == (0, 2400)


@pytest.mark.parametrize(
    ("month", "says"),
    [
        (Month("2027-01", volume=400, model_bill=4.4), "cash, more than twice"),
        (Month("2027-01", volume=400, handoffs=84), "hands off 21%"),
        (Month("2027-01", volume=400, model_bill=4.3, handoffs=80), ""),
    ],
)
def test_a_record_that_holds_needs_a_look_past_twice_its_forecast(month, says):
    found = rechecked(shortlist(SIMPLE), "Simple", month)
    assert not found.overturned
    assert says in " ".join(found.needs_a_look) and bool(found.needs_a_look) == bool(says)


def test_measured_hand_offs_are_what_is_left_after_the_fallback():
    given = shortlist(SIMPLE | {"steps": [CALL, {"shape": "script", "rescues": 0.5}]})
    found = rechecked(given, "Simple", Month("2027-01", volume=400, handoffs=80))
    assert found.values["options", 0, "handoff_share"] == pytest.approx(0.4)


def test_real_savings_are_against_what_ran_before_and_the_built_option_runs_in_a_successor():
    given, month = shortlist(SIMPLE | {"running": True}, CLEVER), Month("2027-01", volume=400, handoffs=20)
    assert so_far(live(parsed(given), "Clever", [month]))[0].saving == pytest.approx(400 * 0.05 * 5)
    values = rechecked(given, "Clever", month).values
    assert (values["options", 0, "running"], values["options", 1, "running"]) == (False, True)
