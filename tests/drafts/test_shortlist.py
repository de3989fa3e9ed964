"""How a review starts, and how its shortlist follows answers and edits."""

import copy

import pytest

from advisor.core.assess import assess
from advisor.core.document.kinds import KINDS
from advisor.drafts import page_state
from advisor.drafts.decision_file import loads
from advisor.drafts.resolved import check_draft
from advisor.drafts.variants import with_every_shape
from advisor.examples import EXAMPLES, example
from advisor.services import restructuring
from tests.helpers import CASES
from tests.review import AGENT, SINGLE_CALL, VOTING, Review

pytestmark = pytest.mark.django_db


@pytest.fixture
def estimated():
    review = Review(SINGLE_CALL)
    review.type("Single call", build_hours="40 to 160", handoff_share="8")
    return review


def test_a_new_review_has_one_candidate_and_eight_references_that_are_like_it():
    review = Review(SINGLE_CALL)
    own, *others = review.draft["options"]
    assert (own["name"], own["reference"], review.draft["task"]["tie_margin"]) == ("Single call", False, 0.05)
    assert [(option["reference"], option["like"]) for option in others] == [(True, "Single call")] * 8
    assert review.winner is None


def test_an_edit_shortlists_a_reference_and_it_can_be_set_aside_again(estimated):
    estimated.type("Routing", handoff_share="2")
    assert estimated.candidates == ["Single call", "Routing"] and estimated.winner == "Single call"
    estimated.type("Routing", build_hours="60 to 240")
    assert (estimated.option("Routing")["build_hours"], estimated.winner) == ("60 to 240", "Routing")
    estimated.type("Routing", reference="on")
    assert estimated.candidates == ["Single call"] and estimated.option("Routing")["handoff_share"] == 0.02


def test_a_winner_that_the_answers_rule_out_stops_winning_and_its_numbers_stay(estimated):
    estimated.answer("nynnnn", first="one_call_enough")
    assert (estimated.candidates, estimated.winner) == (["Chaining"], None)
    assert estimated.entry("Chaining")["like"]["taken"]["build_hours"] == pytest.approx(120)
    estimated.type("Single call", upkeep_per_month="70")
    assert estimated.candidates == ["Chaining"]
    estimated.answer("y", first="one_call_enough")
    assert (estimated.candidates, estimated.winner) == (["Single call"], "Single call")


def test_a_ruled_out_candidate_comes_back_with_its_share_which_no_other_takes(estimated):
    estimated.answer("nynnnn", first="one_call_enough")
    estimated.type("Single call", handoff_share="40")
    assert estimated.candidates == ["Single call", "Chaining"]
    shares = {name: estimated.entry(name)["run"]["handoff_share"] for name in ("Single call", "Chaining", "Routing")}
    assert shares == pytest.approx({"Single call": 0.4, "Chaining": 0.08, "Routing": 0.08})
    assert not estimated.entry("Chaining")["confirmed"]


def test_the_references_follow_the_new_verdict_once_it_has_numbers_of_its_own(estimated):
    estimated.answer("nynnnn", first="one_call_enough")
    estimated.type("Chaining", build_hours="900", handoff_share="5")
    assert estimated.entry("Agent")["like"]["taken"]["build_hours"] == pytest.approx(3000)
    assert estimated.resolved("Chaining").upkeep_per_month == 750


def test_the_leads_example_names_no_ruled_out_winner_after_three_noes():
    review = Review(given=example("leads"))
    review.answer("nnn", first="steps_knowable")
    assert (review.candidates, review.winner) == (["Agent", "Orchestrator-workers"], None)


def test_a_verdict_that_changes_before_any_number_is_typed_starts_afresh():
    review = Review("yynyynnn")
    review.answer("y", first="one_call_enough")
    assert review.candidates == ["Single call"] and len(review.draft["options"]) == 9
    assert {option.get("like") for option in review.draft["options"]} == {None, "Single call"}
    assert review.resolved("Single call").build_hours == 16


def test_a_rename_a_copy_and_a_removal_change_no_candidates_figures(estimated):
    estimated.type("Routing", review_share="10")
    before = estimated.entry("Routing")
    estimated.type("Single call", name="Ours")
    assert estimated.option("Agent")["like"] == "Ours"
    restructuring.copy_option(estimated.decision, estimated.key("Routing"), "")
    restructuring.remove_option(estimated.decision, estimated.key("Ours"), "")
    estimated.type("task", counted_as="leads")
    for name in ("Routing", "Routing copy"):
        assert estimated.entry(name)["lifetime"] == pytest.approx(before["lifetime"], abs=0.12)  # upkeep, to the cent
        assert not estimated.entry(name)["confirmed"]
    assert "took from Ours are kept" in page_state.notices(estimated.draft)[0]


def test_a_released_draft_opens_unchanged_and_converts_at_its_first_edit():
    given = loads((CASES / "advice-released-guesses.toml").read_bytes())
    review = Review(given=given)
    opened, figures = copy.deepcopy(review.draft), review.result
    review.type("task", per_month=str(given["task"]["per_month"]))
    assert review.draft == opened
    review.type("task", counted_as="leads")
    references = [option for option in review.draft["options"] if option.get("reference")]
    assert references and all("like" in option for option in references)
    assert review.winner == figures["headline"]["winner"]
    assert "Every number that you typed is kept" in page_state.notices(review.draft)[0]
    assert "_memo" not in review.decision.portable()


def test_a_value_that_is_listed_as_a_guess_and_is_not_ours_survives_the_conversion():
    given = Review(SINGLE_CALL).decision.portable()
    agent = {"name": "Agent", "build_hours": 333, "handoff_share": 0.1, "steps": [{"shape": "agent"}]}
    given["options"][1:] = [agent]
    given["guesses"] += ["options.Agent.build_hours", "options.Agent.handoff_share"]
    review = Review(given=given)
    review.type("task", per_month="9")
    assert (review.option("Agent")["build_hours"], review.option("Agent")["like"]) == (333, "Single call")
    assert "handoff_share" not in review.option("Agent")


def test_a_released_draft_in_euros_keeps_its_builders_rate_and_converts_its_upkeep_too():
    given = Review(SINGLE_CALL).decision.portable()
    given["task"] |= {"currency": "EUR", "dollar_rate": 0.9}
    numbers = {"build_hours": 80, "handoff_share": 0.1, "upkeep_per_month": 66.67}
    given["options"][1:] = [{"name": "Agent", "steps": [{"shape": "agent"}], **numbers}]
    given["guesses"] += [f"options.Agent.{key}" for key in numbers]
    review = Review(given=given)
    review.type("task", per_month="9")
    assert review.task.builder_rate == 100 and not numbers.keys() & review.option("Agent").keys()


@pytest.mark.parametrize("answers", [SINGLE_CALL, AGENT])
@pytest.mark.parametrize(
    ("kind", "logged"), [("support_conversation", 0.170), ("coding_task", 0.416), ("searching_documents", 0.292)]
)
def test_from_its_kind_alone_an_agent_costs_within_a_quarter_of_the_logged_runs(kind, logged, answers):
    review = Review(answers)
    review.type("start", kind=kind)
    assert review.entry("Agent")["run"]["cost"] == pytest.approx(logged, rel=0.25)
    assert review.decision.parsed().options[0].handoff_share == KINDS[kind].handoff_share


def test_a_kind_keeps_typed_values_and_takes_its_own_guesses_with_it():
    review = Review(AGENT)
    untouched = review.entry("Agent")["run"]["cost"]
    review.type("start", kind="coding_task", reads="30")
    assert (review.task.context_tokens, review.decision.parsed().models["default"].cache_read) == (20_000, 0.2)
    review.type("start", kind="", reads="")
    assert (
        review.entry("Agent")["run"]["cost"] == untouched
        and "cache_read" not in review.decision.portable()["models"]["default"]
    )
    review.type("task", answer_tokens="77")
    review.type("start", kind="open_research")
    assert (review.task.answer_tokens, review.decision.parsed().start.typical_turns) == (77, 20)


def test_typed_prices_come_back_after_a_catalogue_model(estimated):
    model = estimated.draft["models"]["default"]
    estimated.type(model, input="0.35", output="1.4")
    estimated.type(model, catalogue="openai/gpt-4o")
    assert estimated.decision.portable()["models"]["default"] == {"catalogue": "openai/gpt-4o"}
    estimated.type(model, catalogue="openai/gpt-4o-mini")
    estimated.type(model, catalogue="")
    assert estimated.decision.portable()["models"]["default"] == {"input": 0.35, "output": 1.4}
    assert "models.default.input" not in estimated.decision.portable()["guesses"]


def test_an_empty_quote_is_left_out_and_any_stated_fee_is_its_price(estimated):
    estimated.add("quote")
    assert estimated.winner == "Single call" and "steps" not in estimated.option("Vendor's quote")
    estimated.type("Vendor's quote", fee_minimum="200", build_hours="4", handoff_share="5")
    assert estimated.winner == "Vendor's quote"


def test_a_blank_share_of_errors_is_guessed_to_be_the_rivals(estimated):
    estimated.add("quote")
    estimated.type("task", error_cost="50")
    estimated.type("Vendor's quote", error_share="1")
    assert estimated.resolved("Single call").error_share == 0.01
    assert "options.Single call.error_share" in estimated.decision.portable()["guesses"]
    estimated.type("task", error_cost="0")
    assert not estimated.resolved("Single call").states("error_share")


@pytest.mark.parametrize("order", [("Routing", "chaining"), ("Chaining", "routing")])
def test_steps_put_together_by_hand_cost_what_the_verdicts_do(order, estimated):
    name, added = order
    restructuring.add_step(estimated.decision, estimated.key(name), added, "")
    assert estimated.entry(name)["shapes"] == ["routing", "chaining"]
    by_verdict = Review("yynyynnn").entry("Routing + chaining")["run"]["cost"]
    assert estimated.entry(name)["run"]["cost"] == by_verdict == pytest.approx(0.0196, abs=5e-5)


def test_an_added_vote_takes_the_teams_catch_rate_and_a_steps_own_rate_stays():
    review = Review(VOTING)
    review.type("start", catch_share="70", false_flag_share="5")
    restructuring.add_step(review.decision, review.key("Single call"), "voting", "")
    call, vote = review.resolved("Single call").steps
    assert (call.check(), vote.catch_share) == (None, 0.7)
    review.type(review.option("Single call")["steps"][1], catch_share="70")
    review.type("start", catch_share="80")
    assert review.option("Single call")["steps"][1]["catch_share"] == 0.7
    assert review.resolved("Voting").steps[0].catch_share == 0.8


def test_a_new_currency_needs_its_own_rate_and_converts_our_guesses():
    review = Review(SINGLE_CALL)
    review.type("task", currency="EUR", dollar_rate="0.9")
    assert review.task.builder_rate == 90
    assert not review.type("task", currency="JPY").all_saved and review.draft["task"]["currency"] == "EUR"
    review.type("task", currency="JPY", dollar_rate="150")
    assert (review.task.builder_rate, review.resolved("Single call").upkeep_per_month) == (15_000, 2000)
    assert review.type("task", currency="USD").all_saved and review.task.builder_rate == 100


def test_a_fallback_adds_its_own_cost_to_the_known_cost_of_what_runs_today():
    review = Review(AGENT)
    review.type("start", who="system")
    review.add("agent_for_misses")
    review.type("Our current system", run_cost="0.5", handoff_share="20")
    review.add("agent_for_misses")
    review.type("Our current system", run_cost="0.3")
    agent = review.entry("Agent")["run"]["cost"]
    for name in ("An agent for the misses", "An agent for the misses 2"):
        assert review.entry(name)["run"]["cost"] == pytest.approx(0.3 + 0.2 * agent)
        assert review.entry(name)["build"] == 6400


@pytest.mark.parametrize("name", [name for name in EXAMPLES if "board" not in example(name)])  # a board has no ladder
def test_the_ladders_references_change_no_advice(name):
    review = Review(given=example(name))
    whole = assess(check_draft(with_every_shape(review.draft)), explore=False).result
    assert len({entry["shapes"][0] for entry in whole["options"] if len(entry["shapes"]) == 1}) == 9
    assert (whole["headline"], whole["warnings"]) == (review.result["headline"], review.result["warnings"])


def test_our_guess_at_a_fallbacks_rescues_never_picks_the_winner(estimated):
    estimated.add("branch")
    estimated.type("One more branch", build_hours="90", handoff_share="8")
    assert estimated.winner == "Single call"
    assert [wanted["input"] for wanted in estimated.result["headline"]["to_fill_in"]] == [
        "options.One more branch.steps.1.rescues"
    ]
    estimated.type(estimated.option("One more branch")["steps"][1], confirm="rescues")
    assert estimated.winner == "One more branch"
