"""Over seeded random reviews, made through the services that the pages use."""

import copy
import math
import os
import random
from contextlib import suppress

import pytest

from advisor.core.analysis.flips import each_flip
from advisor.core.assess import assess
from advisor.core.document.inputs import inputs_of
from advisor.core.document.kinds import KINDS
from advisor.core.document.shortlist import without_references
from advisor.core.document.stated_numbers import input_tables, stated_numbers
from advisor.core.pricing.comparison import Comparison
from advisor.core.questions.rule import walk
from advisor.core.resolving.like import TAKEN
from advisor.core.resolving.resolve import _resolved, with_values
from advisor.drafts.draft import draft_tables
from advisor.drafts.field_text import to_text
from advisor.drafts.house import scale_estimates
from advisor.drafts.inputs import draft_input
from advisor.models import Decision
from advisor.services import restructuring
from advisor.services.editing import change_draft
from tests.helpers import parsed
from tests.review import AGENT, SINGLE_CALL, VOTING, Review

pytestmark = pytest.mark.django_db
SEEDS = range(50, 50 + int(os.environ.get("EXAMPLES", 12)))
OF_AN_OPTION = {
    "build_hours": ["20", "100", "60 to 240"],
    "handoff_share": ["5", "20", "10 to 30", "9 of 50"],
    "error_share": ["1", "6"],
    "upkeep_per_month": ["40"],
    "review_share": ["10"],
    "run_cost": ["0.2"],
    "build_months": ["0.5", "2 to 5"],
    "rollout_months": ["3"],
}
OF_THE_CALENDAR = {"growth": ["60", "-20 to 40"], "discount_rate": ["12"], "freed_time_used": ["70"]}
QUOTES = [
    {"fee_per_task": "0.6"},
    {"fee_per_task": "0.6", "included_tasks": "100", "fee_minimum_per_year": "6000"},
    {"seats": "10", "fee_per_seat": "30"},
]


def random_review(dice):
    answers = dice.choice([SINGLE_CALL, AGENT, VOTING, "yynyynnn"])
    review = Review(answers)
    review.type("task", per_month=dice.choice(["300", "1000", "500 to 8000"]))
    if answers == VOTING:
        review.type("start", catch_share="70", false_flag_share="5", missed_by_hand_share="20")
        review.type("task", flaw_share="5", error_cost="80")
    elif dice.random() < 0.6:
        review.type("task", error_cost="50", error_share_by_hand="5")
    if dice.random() < 0.5:
        review.type("start", kind=dice.choice(list(KINDS)), reads=dice.choice(["", "8", "4 to 30"]))
    if dice.random() < 0.25:
        review.type("start", who="system")
        review.type("Our current system", run_cost="0.3", handoff_share="25")
    for added in dice.sample(["quote", "routing", "agent", "voting", "branch", "agent_for_misses"], dice.randint(0, 2)):
        review.add(added)
    for name in review.candidates:
        likely = {"build_hours": 0.85, "handoff_share": 0.85}
        typed = {key: dice.choice(texts) for key, texts in OF_AN_OPTION.items() if dice.random() < likely.get(key, 0.2)}
        review.type(name, **typed, **(dice.choice(QUOTES) if review.entry(name)["quote"] else {}))
    review.type("task", **{key: dice.choice(texts) for key, texts in OF_THE_CALENDAR.items() if dice.random() < 0.4})
    if dice.random() < 0.3:
        change_draft(review.decision, "Scaling", "", lambda draft: scale_estimates(draft, "build_hours", 2))
    return review


def comparison_of(review):
    return Comparison.of(without_references(review.decision.parsed()))


def text_just_past(flip, field):
    if flip.stated.input.unit == "count":
        return str(int(flip.value))
    if flip.stated.input.unit == "counts":
        end = flip.stated.key.rpartition(".")[2]
        turns = field.value | {end: flip.value} if end in ("median", "p95") else flip.value
        return to_text(field.input, turns)
    outwards = math.copysign(flip.value * 1e-6, flip.value - flip.stated.value)
    return to_text(field.input, min(flip.value + outwards, field.input.highest))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_value_typed_just_past_a_flip_gives_the_option_named(seed):
    review = random_review(random.Random(seed))
    comparison, before = comparison_of(review), copy.deepcopy(review.draft)
    found = list(each_flip(comparison))
    assert found
    for flip in found:
        owner = next(
            table for table in draft_tables(before) if flip.stated.key.startswith(table.path_of(flip.stated.path[-1]))
        )
        key = flip.stated.path[-1]
        edits = review.type(owner.key, **{key: text_just_past(flip, draft_input(before, owner, key))})
        assert edits.all_saved, flip.stated.key
        after = comparison_of(review)
        assert after.name(after.best) == comparison.name(flip.best), flip.stated.key
        Decision.objects.filter(pk=review.decision.pk).update(draft=before)
        review.decision.refresh_from_db()


@pytest.mark.parametrize("seed", SEEDS)
def test_trying_one_number_resolves_all_that_resolving_everything_would(seed):
    document = random_review(random.Random(seed)).decision.parsed()
    for stated in stated_numbers(document):
        if stated.input.unit in ("share", "hours", "money", "minutes", "months"):
            tried, _ = with_values(document, {stated.path: stated.value * 0.5 + 0.01})
            assert _resolved(tried, None)[1] == set(), stated.key


@pytest.mark.parametrize("seed", SEEDS)
def test_a_download_has_the_same_result_and_origins_and_opens_as_it_was(seed):
    review = random_review(random.Random(seed))
    given = review.decision.portable()
    assert assess(parsed(given)).result == assess(review.decision.parsed()).result
    reopened = Review(given=given)
    assert origins(reopened) == origins(review)
    for each in (review, reopened):
        each.type("task", builder_rate="130", error_cost="9", context_tokens="7000")
    assert reopened.result == review.result


def origins(review):
    tables = input_tables(review.decision.parsed())
    return {str(name / key): table.origin(key).mark for _, name, table in tables for key in inputs_of(type(table))}


def typed_values(review):
    """By each option's key, the values that count as typed for it."""
    return {
        (table["_key"], key): float(option.own(key).value)
        for table, option in zip(review.draft["options"], review.decision.parsed().options, strict=True)
        for key in TAKEN
        if option.own(key).origin.kind == "typed"
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_no_restructuring_loses_a_typed_value_or_makes_another_look_typed(seed):
    dice = random.Random(seed)
    review = random_review(dice)
    typed, first_answers = typed_values(review), dict(review.draft["answers"])
    assert typed

    def change_an_answer(_):
        review.answer(dice.choice("yn"), first=dice.choice(list(walk(review.draft["answers"]).taken)))
        while walk(review.draft["answers"]).next_question:
            review.answer(dice.choice("yn"))

    def rename(option):
        review.type(option, name=f"Option {dice.randrange(10**6)}")

    def restructure(service):
        return lambda option: service(review.decision, option["_key"], "")

    services = (restructuring.shortlist, restructuring.set_aside, restructuring.copy_option)
    for _ in range(14):
        with suppress(ValueError):  # such as setting aside what runs today
            dice.choice([change_an_answer, rename, *map(restructure, services)])(dice.choice(review.draft["options"]))
        assert typed_values(review).items() <= typed.items()
    for question, answer in first_answers.items():
        review.answer(answer[0], first=question)
    assert typed_values(review) == typed
