"""The calendar's inputs on the pages: quotes, subscriptions, and the way from the headline to what it asks for."""

import html
import re

import pytest
from pytest import approx

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option
from advisor.drafts.opening import frozen
from tests.pages import Page
from tests.review import AGENT, SINGLE_CALL, Review

QUOTE, OURS, RUNNING = "Vendor's quote", "Single call", "Our current vendor"


@pytest.fixture
def review(db):
    """5,000 tasks a month, at 6 minutes and $40 an hour."""
    review = Review(SINGLE_CALL)
    review.type(OURS, build_hours="100", handoff_share="20")
    return review


@pytest.fixture
def quoted(review):
    review.add("quote")
    review.type(QUOTE, build_hours="10", handoff_share="40")
    return review


def fields(review, page, table):
    return set(re.findall(rf'name="was-{review.key(table)}-(\w+)"', page.html))


def asked(client, page):
    """The field that the headline's link leads to, which must be on the page that it names."""
    address, name = re.search(r'class="ask"\s+href="([^"#]+)#id_([^"]+)"', page.html).groups()
    assert f'id="id_{name}"' in Page.at(client, html.unescape(address)).html
    return name


@pytest.mark.parametrize(
    ("way", "typed", "fees"),
    [
        ("resolution", {"fee_per_task": "1", "included_tasks": "500"}, 3000 - 500),
        ("conversation", {"fee_per_attempt": "0.5"}, 2500),
        ("seat", {"fee_per_seat": "30", "seats": "200"}, 6000),
        ("flat", {"fee_per_month": "900", "included_tasks": "2000", "fee_per_task": "2"}, 900 + 1000 * 2),
    ],
)
def test_a_way_of_charging_shows_and_prices_only_its_own_fees_and_loses_none(quoted, visit, way, typed, fees):
    quoted.type(QUOTE, charges=way)
    quoted.type(QUOTE, **typed)
    shown = fields(quoted, visit("compare", quoted.decision.pk), QUOTE)
    assert {key for key in shown if re.search("fee|seats|included", key)} == {*typed, "fee_minimum_per_year"}
    for other in {"resolution", "conversation", "seat", "flat"} - {way}:
        quoted.type(QUOTE, charges=other)
        assert (quoted.entry(QUOTE)["monthly"]["fees"], quoted.entry(QUOTE)["unconfirmed"]) == (0, ["fee_per_task"])
    assert "_shelf" not in str(frozen(quoted.draft))
    quoted.type(QUOTE, charges=way)
    assert quoted.entry(QUOTE)["monthly"]["fees"] == approx(fees)


@pytest.mark.parametrize(("way", "fee"), [("resolution", "fee_per_task"), ("flat", "fee_per_month")])
def test_a_blanked_fee_is_no_fee_yet_and_a_fee_of_0_is_an_answer(quoted, visit, way, fee):
    quoted.type(QUOTE, charges=way)
    quoted.type(QUOTE, **{fee: "0"})
    assert quoted.entry(QUOTE)["confirmed"]
    assert quoted.type(QUOTE, **{fee: ""}).all_saved
    page = visit("compare", quoted.decision.pk)
    assert (page.value("charges"), page.value(fee), quoted.winner) == (way, "", OURS)
    assert 'placeholder="no fee yet"' in page.html


def test_a_fee_that_is_typed_from_a_page_of_the_old_way_stays_in_sight(quoted, visit):
    quoted.type(QUOTE, charges="seat")
    quoted.type(QUOTE, fee_per_attempt="2")
    assert {"fee_per_attempt", "fee_per_seat"} <= fields(quoted, visit("compare", quoted.decision.pk), QUOTE)


def test_an_option_with_steps_can_give_up_its_fees_and_a_quote_cannot(quoted):
    quoted.type(OURS, charges="flat")
    quoted.type(OURS, fee_per_month="50", fee_minimum_per_year="1200")
    quoted.type(OURS, charges="no_fees")
    assert not quoted.resolved(OURS).has_fees
    quoted.type(OURS, charges="flat")
    assert quoted.entry(OURS)["monthly"]["fees"] == 100
    (error,) = quoted.type(QUOTE, charges="no_fees").errors.values()
    assert "must name a fee" in error


def test_a_vendor_that_runs_today_is_asked_for_its_fee_and_then_for_its_contract(review, visit, client):
    review.type("start", who="vendor")
    review.type(RUNNING, handoff_share="50")
    page = visit("compare", review.decision.pk)
    assert (review.winner, asked(client, page)) == (None, f"{review.key(RUNNING)}-fee_per_task")
    assert "Gain over" not in page.text
    review.type(RUNNING, fee_per_task="1")
    assert "committed_months" not in fields(review, visit("compare", review.decision.pk), RUNNING)
    review.type(RUNNING, fee_minimum_per_year="24000")
    assert "committed_months" in fields(review, visit("compare", review.decision.pk), RUNNING)
    review.type("start", who="system")
    assert review.result["baseline"]["name"] == "Our current system"
    review.type("start", who="vendor")
    assert review.entry(review.result["baseline"]["name"])["monthly"]["fees"] == 2500


def test_a_new_product_earns_in_one_way_and_keeps_the_other(review, visit, client):
    review.type("start", who="nobody")
    review.type("task", value_per_task="3")
    review.type("task", earns="subscription")
    assert asked(client, visit("compare", review.decision.pk)) == "task-revenue_per_month"
    review.type("task", revenue_per_month="9000")
    assert review.result["today"]["monthly"] == approx(9000)
    review.type("task", earns="each_result")
    assert review.result["today"]["monthly"] == 15000
    review.type("task", earns="subscription")
    assert review.result["today"]["monthly"] == approx(9000)


def test_one_tick_says_that_a_person_still_reads_them_all(review, visit, client):
    review.type(OURS, reads_all="on")
    assert asked(client, visit("compare", review.decision.pk)) == f"{review.key(OURS)}-review_minutes"
    review.type(OURS, review_minutes="4.5")
    assert review.entry(OURS)["hours_freed"] == approx(5000 * 1.5 / 60)
    review.type(OURS, reads_all="")
    assert review.entry(OURS)["hours_freed"] == approx(5000 * 0.8 * 6 / 60)


@pytest.mark.parametrize(
    ("edits", "table", "key"),
    [
        ([(QUOTE, {"charges": "seat"}), (QUOTE, {"fee_per_seat": "30"})], QUOTE, "seats"),
        ([("task", {"error_cost": "5"}), (OURS, {"error_share": "2"})], "task", "error_share_by_hand"),
        (
            [
                (QUOTE, {"fee_per_task": "1", "catch_share": "70"}),
                ("task", {"flaw_share": "5", "error_share_by_hand": "1"}),
            ],
            OURS,
            "catch_share",
        ),
        (
            [
                ("start", {"who": "nobody"}),
                ("task", {"value_per_task": "", "minutes_by_hand": "0"}),
                ("start", {"who": "people"}),
            ],
            "start",
            "who",
        ),
    ],
)
def test_what_the_headline_asks_for_is_one_click_away_on_each_page_and_slide(quoted, visit, client, edits, table, key):
    for edited, typed in edits:
        quoted.type(edited, **typed)
    pk = quoted.decision.pk
    for page in (visit("compare", pk), visit("slide", pk, "advice"), visit("task", pk)):
        assert asked(client, page) == f"{quoted.key(table)}-{key}"


def test_an_open_question_is_one_click_away(review, visit):
    review.answer("n", first=list(review.draft["answers"])[-1])
    page = visit("compare", review.decision.pk)
    assert review.winner is None
    assert re.search(r'class="ask"\s+href="[^"]*/questions/\w+/"', page.html)


def test_a_hand_off_share_says_when_the_caps_decide(db, visit):
    review = Review(AGENT)
    review.type("Agent", build_hours="100", handoff_share="10")
    assert "Its caps decide" not in visit("compare", review.decision.pk).text
    review.type(review.option("Agent")["steps"][0], turns="2, 2, 2, 9", max_turns="5")
    for page in (visit("compare", review.decision.pk), visit("option", review.decision.pk, review.key("Agent"))):
        assert "Its caps decide: 25% of runs hit one" in page.text


def test_every_input_of_a_quote_has_a_field(quoted, visit):
    pk = quoted.decision.pk
    missing = set(inputs_of(Option)) - fields(quoted, visit("option", pk, quoted.key(QUOTE)), QUOTE)
    assert missing == {"committed_months", "build_overrun", "handoff_overrun"}  # each appears once it applies


def test_the_gain_and_the_time_until_it_is_live_open_their_workings(review, visit):
    review.type("task", growth="8", discount_rate="10")
    page = visit("compare", review.decision.pk)
    assert "Gain over the life" in page.follow(r"Single%20call\.gain").text
    assert "Months until it is live" in page.follow(r"Single%20call\.calendar\.build_months").text
