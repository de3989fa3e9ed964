"""A draft stores what people said, and every other value follows from that with its origin."""

import json

import pytest

from advisor.core.assess import assess
from advisor.drafts.decision_file import dumps, loads
from advisor.drafts.draft import without_keys
from advisor.drafts.house import scale_estimates
from advisor.models import HouseDefaults, Record
from advisor.models.portfolio import track_record
from advisor.records.reading import read_record, recomputed_differences
from advisor.services import restructuring
from advisor.services.editing import change_draft
from advisor.services.importing import import_record
from advisor.services.superseding import start_successor
from tests.courses import enter_first_live_month
from tests.helpers import CALL, decision
from tests.review import AGENT, SINGLE_CALL, VOTING, Review

pytestmark = pytest.mark.django_db
GPT, MINI = "openai/gpt-4o", "openai/gpt-4o-mini"
VENDOR = "Vendor's quote"


@pytest.fixture
def base():
    review = Review(SINGLE_CALL)
    review.type("task", per_month="2000", minutes_by_hand="5", hourly_rate="30")
    review.type("Single call", build_hours="100", build_months="0", handoff_share="20")
    return review


def flips_of(review):
    return {flip["input"]: flip for flip in assess(review.decision.parsed()).result["flips"]}


def sources_in_workings(review):
    lines = assess(review.decision.parsed(), explore=False).workings()["lines"]
    return {line["path"]: line["source"] for line in lines if "path" in line}


def apply_track_record(review, times=2):
    change_draft(review.decision, "Scaling", "", lambda draft: scale_estimates(draft, "build_hours", times))


def test_a_draft_holds_no_guess():
    review = Review(AGENT)
    review.type("start", kind="coding_task")
    assert set(without_keys(review.option("Agent"))) == {"name", "id", "reference", "handoff_includes_caps", "steps"}
    assert without_keys(review.option("Agent"))["steps"] == [{"shape": "agent"}]
    assert without_keys(review.draft["models"]) == {"default": {}}
    assert review.resolved("Agent").steps[0].max_turns == 249


def test_a_flip_of_the_build_allows_for_the_guessed_upkeep(base):
    base.type("task", per_month="400", minutes_by_hand="10")
    base.type("Single call", build_hours="40", handoff_share="10")
    flip = flips_of(base)["options.Single call.build_hours"]
    assert flip["value"] == pytest.approx(186, abs=0.5)
    base.type("Single call", upkeep_per_month="33.33")
    assert flips_of(base)["options.Single call.build_hours"]["value"] == pytest.approx(201, abs=1)


def test_no_flip_is_stated_that_our_guess_would_follow_away(base):
    base.type("task", per_month="1000", error_cost="50", error_share_by_hand="5")
    assert "task.error_share_by_hand" not in flips_of(base)
    base.type("Single call", error_share="5")
    assert flips_of(base)["task.error_share_by_hand"]["value"] == pytest.approx(0.0276, abs=1e-4)


def test_the_cost_of_an_error_that_changes_the_answer_does_when_it_is_typed(base):
    base.add("quote")
    base.type(VENDOR, fee_per_task="0.5", build_hours="10", handoff_share="20")
    base.type("Single call", error_share="5")
    base.type(VENDOR, error_share="2")
    base.type("task", error_share_by_hand="3")
    note = next(note for note in assess(base.decision.parsed()).result["headline"]["notes"] if "If each" in note)
    assert note.endswith(f"{VENDOR} wins.")
    base.type("task", error_cost=note.split("$")[1].split(",")[0])
    assert base.winner == VENDOR


def test_a_range_that_a_guess_follows_is_drawn_once(base):
    base.type("Single call", build_hours="50 to 200")
    low, high = assess(base.decision.parsed()).result["options"][0]["lifetime_range"]
    assert high - low == pytest.approx(150 * 110, rel=1e-3)


def test_a_typed_share_comes_back_with_the_answer_that_it_was_given_for(base):
    base.answer("nnn", first="steps_knowable")
    restructuring.shortlist(base.decision, base.key("Single call"), "")
    assert (base.resolved("Single call").handoff_share, base.entry("Single call")["confirmed"]) == (1, False)
    base.type("Single call", handoff_share="60")
    base.answer("y", first="steps_knowable")
    assert (base.resolved("Single call").handoff_share, base.entry("Single call")["confirmed"]) == (0.2, True)
    base.answer("n", first="steps_knowable")
    restructuring.shortlist(base.decision, base.key("Single call"), "")
    assert base.resolved("Single call").handoff_share == 0.6


def test_what_was_typed_for_a_model_comes_back_with_it(base):
    model = base.draft["models"]["default"]
    base.type(model, catalogue=GPT)
    base.type(model, input="1.5", discount="10")
    base.type(model, catalogue=MINI)
    assert (base.model.states("input"), base.model.discount) == (False, 0.1)
    base.type(model, discount="25")
    base.type(model, catalogue=GPT)
    assert (base.model.input, base.model.discount) == (1.5, 0.1)
    base.type(model, catalogue=MINI)
    assert base.model.discount == 0.25


def test_a_successor_keeps_the_houses_discount_and_a_file_gives_away_no_other():
    models = [{"catalogue": GPT, "discount": 0.2}, {"catalogue": "anthropic/claude-haiku-4-5", "discount": 0.37}]
    HouseDefaults.objects.create(pk=1, values={"task": {"builder_rate": 120}, "models": models})
    review = Review(SINGLE_CALL)
    review.type("Single call", build_hours="10", handoff_share="20")
    assert "0.37" not in dumps(review.decision.portable())
    successor = Review.of(start_successor(review.save(), "").decision)
    model = successor.draft["models"]["default"]
    successor.type(model, catalogue="anthropic/claude-haiku-4-5")
    assert successor.model.discount == 0.37
    successor.type(model, catalogue=GPT)
    assert successor.model.discount == 0.2
    sources = sources_in_workings(successor)
    assert (sources["models.default.discount"], sources["task.builder_rate"]) == ("house", "house")
    successor.type("task", builder_rate="130")
    assert sources_in_workings(successor)["task.builder_rate"] == "typed"


def test_borrowed_numbers_keep_their_marks_when_their_lender_is_removed(base):
    base.type("Single call", review_share="10", review_minutes="2")
    restructuring.shortlist_shape(base.decision, "routing", "")
    keys = ("build_hours", "handoff_share", "upkeep_per_month", "review_share")
    lifetime = base.entry("Routing")["lifetime"]
    restructuring.remove_option(base.decision, base.key("Single call"), "")
    restructuring.shortlist_shape(base.decision, "single_call", "")
    for review in (base, Review(given=base.decision.portable())):
        assert [review.resolved("Routing").origin(key).kind for key in keys] == ["taken", "taken", "guess", "taken"]
        assert review.entry("Routing")["unconfirmed"] == ["build_hours", "handoff_share"]
        assert review.entry("Single call")["unconfirmed"] == ["build_hours", "handoff_share"]
        assert review.entry("Routing")["lifetime"] == pytest.approx(lifetime, abs=0.12)


@pytest.mark.parametrize("original", ["A", "B"])
def test_a_copy_starts_from_what_a_pilot_measured_of_its_original(original):
    given = decision(CALL, build_hours=40, handoff_share=0.1) | {"guesses": ["options.A.handoff_share"]}
    given["options"].append({"name": "B", "like": "A", "steps": [{"shape": "chaining"}]})
    outcomes = "2 0 0 0 2 2 2 0"
    results = {"names": ["A", "B"], "option": "0 0 0 0 1 1 1 1", "case": "0 1 2 3 0 1 2 3", "outcome": outcomes}
    review = Review(given=given | {"pilot": {"results": results | {"cost": "1 1 1 1 3 3 3 3"}}})
    restructuring.copy_option(review.decision, review.key(original), "")
    copy = review.entry(f"{original} copy")
    assert copy["lifetime"] == pytest.approx(review.entry(original)["lifetime"])
    assert copy["run"]["handoff_share"] == {"A": 0.25, "B": 0.75}[original]
    assert "handoff_share" in copy["unconfirmed"]


def test_a_working_gives_the_real_origin_of_a_catch_rate():
    review = Review(VOTING)
    review.type("start", catch_share="70", false_flag_share="5", missed_by_hand_share="10")
    review.type("task", flaw_share="5", error_cost="100")
    review.type(review.option("Voting")["steps"][0], false_flag_share="4")
    restructuring.copy_option(review.decision, review.key("Voting"), "")
    sources = sources_in_workings(review)
    assert sources["start.catch_share"] == "typed"
    assert "options.Voting.steps.0.catch_share" not in sources
    assert sources["options.Voting copy.steps.0.false_flag_share"] == "copied"
    assert "task.error_share_by_hand" not in sources


def test_the_track_record_is_applied_once_wherever_the_estimate_goes(base):
    apply_track_record(base)
    record = base.save()
    exported = read_record(json.loads(record.to_file().model_dump_json()))
    assert recomputed_differences(exported) == []
    Record.objects.update(archived=True)  # or the import would be recognised
    reviews = [
        Review.of(start_successor(record, "").decision),
        Review(given=loads(dumps(base.decision.portable()).encode())),
        Review.of(import_record(exported, "").decision),
    ]
    restructuring.copy_option(base.decision, base.key("Single call"), "")
    for review in (*reviews, base):
        apply_track_record(review)
        for name in review.candidates:
            assert (review.option(name)["build_hours"], review.entry(name)["build"]) == (100, 20_000)
    assert sources_in_workings(base)["options.Single call.build_overrun"] == "track_record"


def test_a_flip_of_a_scaled_estimate_is_in_the_hours_that_would_be_typed(base):
    unscaled = flips_of(base)["options.Single call.build_hours"]["value"]
    apply_track_record(base)
    flip = flips_of(base)["options.Single call.build_hours"]
    assert flip["value"] == pytest.approx(unscaled / 2, rel=1e-3)
    assert "before the track record" in flip["sentence"]


def test_the_track_record_is_against_the_teams_own_estimate_at_the_first_acceptance():
    for number in range(4):
        review = Review(SINGLE_CALL)
        review.type("Single call", build_hours="100", handoff_share="20")
        if number == 3:
            apply_track_record(review)
            change_draft(review.decision, "", "", lambda draft: scale_estimates(draft, "handoff_share", 1.5))
        record = review.save()
        if number == 2:
            review.type("Single call", build_hours="190", handoff_share="29")
            review.save()
        enter_first_live_month(record, "2025-01", volume=1000, handoffs=300, build_hours=200)
    assert [overrun.times for overrun in track_record()] == [2, 1.5]


def with_vendor(review, name):
    review.add("quote")
    review.type(VENDOR, fee_per_task="0.01", build_hours="1", handoff_share="5", name=name)


def months_of_its_choice(record):
    file = record.to_file()
    return [actual.month for actual in file.actuals if not actual.is_of_another_than(file.latest)]


@pytest.mark.parametrize("successor", ["Beta", "Acme"])
def test_a_new_vendor_inherits_no_actuals(base, successor):
    with_vendor(base, "Acme")
    record = base.save()
    enter_first_live_month(record, "2025-01", volume=1000, handoffs=300)
    restructuring.remove_option(base.decision, base.key("Acme"), "")
    with_vendor(base, successor)
    assert months_of_its_choice(base.save()) == []


@pytest.mark.parametrize("from_a_file", [False, True])
def test_actuals_stay_with_what_ran_when_options_swap_their_names(base, from_a_file):
    with_vendor(base, "Acme")
    with_vendor(base, "Beta")
    if from_a_file:
        given = base.decision.portable()
        base = Review(given=given | {"options": [option | {"id": None} for option in given["options"]]})
    enter_first_live_month(base.save(chosen="Acme"), "2025-01", volume=1000, handoffs=300)
    for old, new in (("Acme", "For now"), ("Beta", "Acme"), ("For now", "Beta")):
        base.type(old, name=new)
    assert months_of_its_choice(base.save(chosen="Beta")) == ["2025-01"]
    assert months_of_its_choice(base.save(chosen="Acme")) == []


def test_what_a_file_leaves_out_keeps_its_default_through_edits_and_downloads():
    given = decision({"shape": "agent", "turns": 3}, task={"builder_rate": None}, error_share=0.1)
    given["options"].append({"name": "B", "steps": [CALL, {"shape": "sectioning"}], "build_hours": 50})
    review = Review(given=given | {"start": {"kind": "coding_task", "catch_share": 0.5}})
    typed = {"context_tokens": 9000, "error_cost": 20}
    review.type("task", **{key: str(value) for key, value in typed.items()})
    downloaded = review.decision.portable()
    assert downloaded["options"] == given["options"]
    assert downloaded["task"] == without_keys(given["task"]) | typed
    assert "guesses" not in downloaded


def test_a_listed_guess_that_is_not_ours_stays_as_stated_and_unconfirmed():
    given = decision(CALL, build_hours=333, handoff_share=0.1, upkeep_per_month=7, reference=False)
    review = Review(given=given | {"guesses": ["options.A.build_hours", "options.A.upkeep_per_month"]})
    review.type("task", builder_rate="200")
    assert (review.resolved("A").build_hours, review.resolved("A").upkeep_per_month) == (333, 7)
    assert review.entry("A")["unconfirmed"] == ["build_hours"]


def test_a_blanked_cap_means_none_and_any_other_blank_goes_back_to_our_guess():
    review = Review(AGENT)
    review.type("Agent", upkeep_per_month="5")
    review.type("Agent", upkeep_per_month="")
    review.type(review.option("Agent")["steps"][0], max_turns="")
    for each in (review, Review(given=review.decision.portable())):
        assert (each.resolved("Agent").upkeep_per_month, each.entry("Agent")["bounded"]) == (66.67, False)
