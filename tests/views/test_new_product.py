"""Work that nobody does today is shown as what it earns, from the shortlist to a pilot and the record."""

import re

import pytest

from advisor.services.decisions import begin_decision
from tests.helpers import entries, result, shortlist
from tests.pilot_results import counts, results
from tests.views.test_pilots import cells, result_of, use

CALL = {"name": "Call", "build_hours": 100, "handoff_share": 0.2, "steps": [{"shape": "single_call"}]}
LOOP = {"name": "Loop", "build_hours": 110, "handoff_share": 0.1, "steps": [{"shape": "evaluator", "pass_share": 0.5}]}


def briefings(*options, **task):
    given = shortlist(*options, today="nothing", value_per_task=4, per_month=1500, builder_rate=100, **task)
    del given["task"]["hourly_rate"], given["task"]["minutes_by_hand"]
    return given


@pytest.fixture
def product(db):
    return begin_decision(briefings(CALL | {"handoff_share": "0.1 to 0.3"}, LOOP), "Ada")


def test_the_range_of_earnings_follows_the_volume_that_both_sides_share():
    given = briefings(CALL)
    at = {volume: entries(briefings(CALL) | {"task": given["task"] | {"per_month": volume}}) for volume in (800, 3000)}
    given["task"]["per_month"] = "800 to 3000"
    ends = result(given, explore=True)["options"][0]["lifetime_earned_range"]
    assert ends == pytest.approx([at[volume]["Call"]["lifetime_earned"] for volume in (800, 3000)], rel=0.002)


def test_the_shortlist_shows_earnings_and_all_that_a_cap_leaves_unfinished(product, visit):
    text = visit("compare", product.pk).text
    assert "Earns over 12 months" in text and "Cost over 12 months" not in text
    assert "Left unfinished in all" in text and "21.3%" in text  # 10%, and an eighth of the rest at the round cap


def test_grading_is_never_taken_to_be_free(product, visit):
    assert "and 8.3 hours of grading" in visit("plan_pilot", product.pk).text
    pasted = cells(Call=10, Loop=9)
    use(visit("bring_pilot", product.pk).send(pasted=pasted), failures="handed")
    assert result_of(product)["pilot"]["sentence"].startswith("Give the hourly rate of whoever grades")
    use(visit("bring_pilot", product.pk).send(pasted=pasted), failures="handed", adds="no", hourly_rate="60")
    assert result_of(product)["pilot"]["further"][0]["cost"] > 10 * 2 * 5  # cases, options, and $5 to grade each


def test_a_measured_option_shows_the_typed_share_that_it_followed_and_not_a_measured_one():
    follower = {"name": "Loop", "like": "Call", "steps": LOOP["steps"]}
    given = briefings(CALL | {"error_share": 0.03}, follower)
    given["pilot"] = {"results": results(Call=counts(r=35, w=4, h=11), Loop=counts(r=45, h=5))}
    measured = entries(given)["Loop"]["measured"]
    assert (measured["typed_handoff_share"], measured["typed_error_share"]) == (0.2, 0.03)


def test_an_option_that_is_best_under_half_the_time_is_only_leant_towards():
    rivals = [CALL | {"name": name, "handoff_share": "0.1 to 0.3"} for name in "ABC"]
    assert result(briefings(*rivals), explore=True)["headline"]["recommendation"].startswith("Lean towards A:")


def test_the_record_and_the_memo_show_the_share_that_was_priced_and_each_rivals_earnings(saved_record, visit):
    record = saved_record(briefings(CALL, LOOP))
    assert "Left unfinished, with what caps and checks stop: 21.3%" in visit("record", record.pk).text
    memo = visit("memo", record.pk, 1).text
    assert re.search(r"Call \S+ 0 \$47,500 Chosen Loop \S+ 0 \$45,500 \$\S+ behind: .* Not building it \$0", memo)
    assert "Not building it wins at" in memo


def test_a_share_that_our_guess_raises_says_so_until_the_team_gives_its_own(saved_record, visit):
    said = "Loop leaves 15.8% unfinished, not 10%, on our guess that 60% of drafts pass a round"
    record = saved_record(briefings(CALL, LOOP | {"steps": [{"shape": "evaluator"}]}))
    for page in (visit("compare", record.decision_id), visit("record", record.pk), visit("memo", record.pk, 1)):
        assert said in page.text
    assert "on our guess" not in visit("compare", record.decision_id).send(pass_share="100").text


def test_the_harm_that_would_change_the_answer_is_named_and_comes_true():
    options = CALL | {"error_share": 0.05}, CALL | {"name": "Careful", "error_share": 0.01, "build_hours": 140}
    [note] = [note for note in result(briefings(*options), explore=True)["headline"]["notes"] if "harm" in note]
    assert note == "A wrong result is taken to do no harm. If each does $3 of harm, Careful wins."
    assert [result(briefings(*options, error_cost=cost))["best"] for cost in (2.9, 3)] == ["Call", "Careful"]
