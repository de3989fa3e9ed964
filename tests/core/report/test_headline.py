"""What the headline, the flips and the warnings say."""

import json
import tomllib

import pytest

from advisor.core.display import about, payback
from advisor.core.report.ladder import ladder
from advisor.core.report.notes import plausible_flips
from advisor.core.report.objections import objections
from tests.helpers import CALL, CASES, logged, result, shortlist

OURS = {"name": "Single call", "build_hours": 16, "handoff_share": 0.1, "steps": [CALL]}
AGENT = OURS | {"name": "Agent", "handoff_share": 0, "steps": [{"shape": "agent", "max_turns": 50}]}
ONE_CALL = {"steps_knowable": "yes", "needs_judgment": "yes", "one_call_enough": "yes"}


def case(name):
    return result(tomllib.loads((CASES / f"advice-{name}.toml").read_text()), explore=True)


def test_one_sentence_names_one_option_with_cash_and_hours_apart():
    headline = result(shortlist(OURS))["headline"]
    assert headline["recommendation"] == (
        "Go with Single call: after its build it saves about $20,000 in staff time over 12 months, "
        "and pays back in month 1."
    )
    assert headline["spending"] == (
        "Once live it spends about $2.20 a month in cash, and frees about 60 hours of people's time a month. "
        "At worst it is about $1,600 out of pocket, if freed time counts as money."
    )


def test_with_growth_the_cash_is_given_for_today_and_for_the_last_month():
    given = shortlist({"name": "Vendor", "fee_per_task": 1, "handoff_share": 0})
    given["task"] |= {"per_month": 1000, "growth": 0.1, "growth_per": "month"}
    spending = result(given)["headline"]["spending"]
    assert spending.startswith("At today's volume it spends about $1,000 a month in cash")
    assert "In month 12 it spends about $2,850 in cash." in spending  # 1,000 × 1.1¹¹


def test_growth_does_not_swell_the_upkeep_in_why_the_verdict_lost():
    ours = OURS | {"build_hours": 400, "build_months": 0, "upkeep_per_month": 2000}
    vendor = {"name": "Vendor", "fee_per_task": 0.01, "handoff_share": 0.1, "build_months": 0}
    answers = {"steps_knowable": "yes", "needs_judgment": "yes", "one_call_enough": "yes"}
    why = result(shortlist(ours, vendor, growth=0.2, growth_per="month") | {"answers": answers})["headline"]["why"]
    assert why.endswith("mostly in building.")  # $40,000, against $24,000 of upkeep


def test_a_close_call_gives_the_money_forgone_and_the_failures_avoided():
    found = case("close-call")
    assert found["close_call"] == {"lowest": "Agent", "forgone": pytest.approx(29.76), "build_avoided": 900}
    assert "Agent would cost about $30 less" in found["headline"]["pays"] and "it loops" in found["headline"]["pays"]


def test_a_candidate_that_is_left_out_is_named_with_what_to_fill_in():
    headline = case("like-for-like")["headline"]
    assert headline["notes"] == ["Voting is left out until you fill in its hand-off share."]
    assert [wanted["input"] for wanted in headline["to_fill_in"]] == ["options.Voting.handoff_share"]


def test_a_stand_in_is_best_and_never_the_winner():
    found = result(shortlist(OURS) | {"guesses": ["options.Single call.build_hours"]})
    assert (found["best"], found["headline"]["winner"]) == ("Single call", None)
    assert "fill in the build hours of Single call" in found["headline"]["recommendation"]
    assert "if it takes under 210 hours to build" in found["headline"]["pays"]


def test_the_absurd_is_questioned():
    given = shortlist(OURS, per_month=131_246, hourly_rate=100) | {"guesses": ["options.Single call.build_hours"]}
    said = result(given)["headline"]["pays"]
    assert "about 120 people" in said and "any likely build" in said and "to build" not in said


def test_a_task_that_takes_no_time_is_asked_what_a_result_is_worth():
    headline = result(shortlist(OURS, minutes_by_hand=0))["headline"]
    assert headline["winner"] is None and "what a good result is worth" in headline["recommendation"]


def test_a_new_product_without_a_value_gets_its_break_even():
    headline = result(shortlist(OURS, today="nothing"))["headline"]
    least = (1600 + 12 * 2.16) / (12 * 400 * 0.9)
    assert (headline["winner"], headline["break_even_value"]) == (None, pytest.approx(least))
    assert "pays if a good result is worth more than $0.377" in headline["pays"]
    assert result(shortlist(OURS, today="nothing", value_per_task=0.377))["best"] == "Single call"
    assert result(shortlist(OURS, today="nothing", value_per_task=0.376))["best"] == "today"


@pytest.mark.parametrize("value", [None, 0.01, 12])
def test_a_new_product_is_never_said_to_be_done_by_hand(value):
    found = result(shortlist(OURS, today="nothing", value_per_task=value) | {"answers": ONE_CALL}, explore=True)
    assert "by hand" not in json.dumps(found).lower()


def test_a_winner_that_is_best_in_under_half_the_draws_is_too_close_to_call():
    options = [OURS | {"name": name, "handoff_share": "5% to 15%"} for name in "ABC"]
    headline = result(shortlist(*options), explore=True)["headline"]
    assert headline["winner"] == "A" and "too close to call" in headline["pays"]


def test_when_the_money_differs_from_the_verdict_one_line_says_why():
    vendor = {"name": "Vendor", "fee_per_task": 0.05, "handoff_share": 0.1}
    headline = result(shortlist(OURS, vendor) | {"answers": ONE_CALL})["headline"]
    assert headline["why"] == (
        "Your answers point to Single call, but it would cost about $1,410 more over 12 months, mostly in building."
    )


def test_a_capped_bill_is_never_called_open():
    found = result(shortlist(OURS, AGENT))
    assert objections(found["options"][1]) == ["ceiling not accepted"]
    assert found["warnings"] == [
        "Agent would win once someone accepts its ceiling: $1 a run, or $400 for a month of such runs."
    ]


def test_flips_read_as_sentences_and_the_far_fetched_are_marked():
    found = case("released-guesses")
    assert [flip["sentence"] for flip in plausible_flips(found)] == [
        "Doing it by hand wins at 80 tasks a month or fewer. Your figure is 400.",
        "Doing it by hand wins if Single call takes more than 213 hours to build. Your figure is 40 hours.",
    ]
    assert not any("“" in flip["sentence"] for flip in found["flips"])


def test_a_logs_failures_are_asked_about_until_they_are_priced():
    runs = logged(*[[(1000, 100)]] * 6, success=[1, 0, 0, 0, 0, 0])
    agent = AGENT | {"ceiling_accepted_by": "Finance", "steps": [{"shape": "agent", "runs": runs, "max_turns": 5}]}

    def asks(**shares):
        return any("Only 17% of the runs" in warning for warning in result(shortlist(agent | shares))["warnings"])

    assert asks(handoff_share=0.1) and not asks(handoff_share=0.83) and not asks(error_share=0.83)


def test_caching_that_only_writes_is_said_to_cost_more():
    def warnings(**caching):
        given = shortlist(OURS | {"steps": [CALL | caching]})
        given["models"]["default"] |= {"cache_read": 0.2, "cache_write": 2.5}
        return result(given)["warnings"]

    assert "Caching costs Single call 11% more" in warnings(cache_hit=0.9)[0]
    assert warnings(cache_hit=0.9, warm_share=0.9) == []


def test_the_ladder_has_the_cheapest_run_first_with_its_multiple_of_a_call():
    rungs = ladder(result(shortlist(AGENT, OURS)))
    assert [(rung.shape, round(rung.times_a_call)) for rung in rungs] == [("single_call", 1), ("agent", 11)]


def test_short_paybacks_and_forecasts_are_worded_for_people():
    assert [payback(months) for months in (0.01, 0.2, 0.89, 1.33)] == ["under a day", "6 days", "4 weeks", "1.3 months"]
    assert [about(amount) for amount in (0.0054, 57.63, 36_820, -49_990)] == ["$0.0054", "$58", "$36,800", "−$50,000"]


def test_a_saving_in_cash_is_not_called_time():
    running = {"name": "Vendor", "running": True, "fee_per_task": 2, "handoff_share": 0.1}
    own = {"name": "Ours", "steps": [CALL], "handoff_share": 0.1, "build_hours": 10}
    sentence = result(shortlist(running, own))["headline"]["recommendation"]
    assert "saves about" in sentence and "staff time" not in sentence


def test_a_rival_that_is_cheaper_to_run_or_is_excluded_is_named_under_the_headline():
    simple = {"name": "A", "steps": [CALL], "handoff_share": 0.1, "build_hours": 10}
    thorough = {"name": "B", "steps": [CALL], "handoff_share": 0.05, "build_hours": 30}
    slow = {"name": "C", "steps": [CALL | {"tool_seconds": 99}], "handoff_share": 0, "build_hours": 1}
    found = result(shortlist(simple, thorough, slow, wait_limit_seconds=30))
    assert found["headline"]["notes"] == [
        "B would cost less over 21 months or more, though not over 12.",
        "C is left out: too slow.",
        "Errors are not priced.",
    ]


def test_a_chance_that_the_margin_lifts_says_what_money_alone_gives():
    simple = {"name": "A", "steps": [CALL], "handoff_share": "0.1 to 0.3", "build_hours": 10}
    thorough = {"name": "B", "steps": [CALL], "handoff_share": 0.17, "build_hours": 20}
    found = result(shortlist(simple, thorough, tie_margin=0.1), explore=True)
    without = result(shortlist(simple, thorough), explore=True)
    assert found["options"][0]["chance_best"] > found["chance_cheapest"] == without["options"][0]["chance_best"]
    assert any(note.startswith("Across your ranges A is the cheapest") for note in found["headline"]["notes"])
