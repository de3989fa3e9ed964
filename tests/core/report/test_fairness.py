"""A blank never decides the winner, and "Go with" is earned."""

import pytest

from tests.helpers import CALL, case, result, shortlist
from tests.review import SINGLE_CALL, VOTING, Review

OURS = {"name": "Ours", "build_hours": 16, "handoff_share": 0.1, "steps": [CALL]}
VENDOR = {"name": "Vendor", "build_hours": 4, "handoff_share": 0.05, "fee_per_task": 0.1}
NEW = {"today": "nothing", "value_per_task": 9, "hourly_rate": None}


def asked_for(given):
    headline = result(given)["headline"]
    return headline["winner"], [wanted["input"] for wanted in headline["to_fill_in"]]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (shortlist(OURS | {"review_share": 0.5, "review_minutes": 4}, **NEW), "task.hourly_rate"),
        (shortlist(OURS | {"review_share": 0.5}), "options.Ours.review_minutes"),
        (shortlist(OURS, VENDOR) | {"models": {"default": {"input": 2}}}, "models.default.output"),
        (shortlist(OURS | {"error_share": 0.02}, error_cost=100), "task.error_share_by_hand"),
        (shortlist(OURS | {"catch_share": 0.7}, flaw_share=0.1, error_cost=9), "task.error_share_by_hand"),
        (
            shortlist(OURS | {"error_share": 0.02}, VENDOR | {"running": True}, error_cost=1),
            "options.Vendor.error_share",
        ),
    ],
    ids=lambda wanted: wanted if isinstance(wanted, str) else "",
)
def test_no_winner_is_named_over_a_blank(given, wanted):
    assert asked_for(given) == (None, [wanted])


@pytest.mark.parametrize(
    ("vendor", "wanted"),
    [
        ({"handoff_share": None}, "handoff_share"),
        ({"error_share": None}, "error_share"),
        ({"catch_share": None}, "catch_share"),
        ({"fee_per_task": None, "fee_minimum": 0}, "fee_per_task"),
        ({"fee_per_task": None, "fee_per_seat": 30}, "fee_per_task"),
    ],
)
def test_a_candidate_that_leaves_a_deciding_number_blank_waits_for_it(vendor, wanted):
    answers = {"error_share": 0.01, "catch_share": 0.6}
    given = shortlist(
        OURS | answers, VENDOR | answers | vendor, error_cost=5, error_share_by_hand=0.02, flaw_share=0.05
    )
    assert asked_for(given) == ("Ours", [f"options.Vendor.{wanted}"])


def test_code_alone_needs_only_its_hand_off_share():
    script = {"name": "Script", "build_hours": 1, "handoff_share": 0, "steps": [{"shape": "script"}]}
    given = shortlist(OURS | {"error_share": 0.01}, script, error_cost=5, error_share_by_hand=0.02)
    assert asked_for(given) == ("Script", [])


def test_a_typed_0_is_an_answer_and_the_headline_says_what_it_makes_free():
    given = shortlist(OURS | {"handoff_minutes": 0}, builder_rate=0) | {
        "models": {"default": {"input": 0, "output": 8}}
    }
    headline = result(given)["headline"]
    assert headline["winner"] == "Ours"
    free = "counts as free: the hours of building, the input of model default and the hand-offs from Ours."
    assert free in headline["pays"]


def test_it_only_leans_on_our_default_build_months_and_asks_for_them():
    given = case("calendar-build-takes-time")
    headline = result(given)["headline"]
    assert headline["recommendation"].startswith("Lean towards Vendor")
    assert headline["to_settle"]["input"] == "options.Chaining.build_months"
    given["options"][0]["build_months"] = 6
    assert result(given)["headline"]["recommendation"].startswith("Go with Vendor")


def test_it_only_leans_on_a_typed_share_near_its_flip_but_not_on_a_count():
    given = case("calendar-leans")
    assert result(given)["headline"]["to_settle"]["input"].endswith(".handoff_share")
    for option, count in zip(given["options"], ("3000 of 10000", "3400 of 10000"), strict=True):
        option["handoff_share"] = count
    assert not result(given, explore=True)["headline"]["leans"]


def test_it_only_leans_when_it_is_best_in_under_four_fifths_of_the_draws():
    found = result(shortlist(OURS | {"build_hours": 100}, per_month="70 to 1400"), explore=True)
    assert 0.5 < found["options"][0]["chance_best"] < 0.8
    assert found["headline"]["leans"]
    assert "Narrow the ranges" in found["headline"]["pays"]


@pytest.mark.django_db
def test_no_winner_is_named_while_a_changed_answer_leaves_a_question_open():
    review = Review(SINGLE_CALL)
    review.type("Single call", build_hours="40", handoff_share="8")
    review.answer("n", first="steps_knowable")
    assert review.winner is None
    assert review.result["headline"]["to_fill_in"][0]["input"].startswith("answers.")
    review.answer("y", first="steps_knowable")
    assert review.winner == "Single call"


@pytest.mark.django_db
def test_a_vendors_blanks_start_from_the_candidate_that_states_them():
    review = Review(SINGLE_CALL)
    review.type("Single call", review_share="50", review_minutes="2", handoff_minutes="9")
    review.add("quote")
    review.type("Vendor's quote", build_hours="60")
    vendor = review.resolved("Vendor's quote")
    assert (vendor.review_share, vendor.review_minutes, vendor.handoff_minutes) == (0.5, 2, 9)
    assert vendor.origin("review_share").words == "as Single call"
    assert vendor.upkeep_per_month == 50


@pytest.mark.django_db
def test_a_yearly_commitment_is_no_price_while_the_fee_is_blank():
    review = Review(SINGLE_CALL)
    review.add("quote")
    review.type("Vendor's quote", build_hours="1", handoff_share="0", fee_minimum_per_year="10")
    assert not review.entry("Vendor's quote")["in_field"]
    review.type("Vendor's quote", fee_per_task="0")
    assert review.winner == "Vendor's quote"


@pytest.mark.django_db
def test_a_reviewer_still_catches_the_flaws_that_they_would_by_hand():
    review = Review(VOTING)
    review.type("task", flaw_share="10", error_cost="2000")
    review.type("start", catch_share="0", false_flag_share="0", missed_by_hand_share="20")
    review.type("Voting", build_hours="40", handoff_share="0", review_share="100", review_minutes="4")
    assert review.entry("Voting")["monthly"]["errors"] == pytest.approx(review.result["today"]["errors"])


@pytest.mark.django_db
def test_with_no_flaws_a_vote_is_asked_only_for_its_false_flags():
    review = Review(VOTING)
    review.type("task", flaw_share="0")
    review.type("Voting", build_hours="40", handoff_share="0")
    assert [wanted["input"] for wanted in review.result["headline"]["to_fill_in"]] == ["start.false_flag_share"]


def test_a_close_call_says_what_the_margin_is_a_share_of():
    found = result(shortlist(OURS | {"build_hours": 20, "handoff_share": 0.9, "build_months": 0}, tie_margin=0.05))
    assert found["best"] == "today" and found["options"][0]["gain"] > 0
    assert "the most that can be gained is small" in found["headline"]["recommendation"]
    assert "A call is close within 5% of the $23,600 that Ours would cost in all" in found["headline"]["pays"]


@pytest.mark.django_db
def test_what_runs_today_is_asked_for_its_errors_and_not_taken_to_match_the_newcomers():
    review = Review(SINGLE_CALL)
    review.type("start", who="system")
    review.type("task", error_cost="60", error_share_by_hand="1")
    review.type("Our current system", run_cost="0.5", handoff_share="30")
    review.type("Single call", build_hours="20", handoff_share="10", error_share="9")
    assert review.winner is None
    assert review.result["headline"]["to_fill_in"][0]["input"] == "options.Our current system.error_share"
    review.type("Our current system", error_share="1.5")
    assert review.winner == "Our current system"
