"""What would change the answer, and one option on other models."""

import pytest

from advisor.core.assess import assess
from advisor.core.document.schema import Option
from advisor.core.report.notes import plausible_flips
from advisor.drafts.draft import tables_of_kind
from advisor.drafts.resolved import parse_draft
from advisor.drafts.variants import on_model
from advisor.examples import example
from advisor.services.decisions import begin_decision
from tests.helpers import CALL, decision, result

pytestmark = pytest.mark.django_db
OTHER_MODEL = "openai/gpt-4o-mini"


@pytest.fixture
def explored(visit):
    return lambda given: visit("explore", begin_decision(given).pk).text


def test_only_plausible_flips_are_listed_and_the_likeliest_first(explored):
    given = decision(CALL, build_hours=40, handoff_share=0.2)
    text, found = explored(given), result(given, explore=True)
    places = [text.index(flip["sentence"]) for flip in plausible_flips(found)]
    far_fetched = [flip["sentence"] for flip in found["flips"] if not flip["plausible"]]
    assert places == sorted(places) != []
    assert far_fetched and not any(sentence in text for sentence in far_fetched)


def test_it_says_when_no_plausible_change_alters_the_answer(explored):
    text = explored(decision(CALL, build_hours=2, handoff_share=0.05))
    assert "No plausible change to any one number alters the answer" in text
    assert "From a tenth to ten times the volume, A wins." in text


def test_without_a_winner_it_names_none(explored):
    text = explored(decision(CALL, build_hours=40) | {"guesses": ["options.A.build_hours"]})
    assert "There is no answer yet. To get a recommendation, fill in the build hours of A." in text
    assert " wins" not in text and "lead of" not in text


def test_caching_is_shown_only_when_it_changes_a_bill(explored):
    loop = {"shape": "agent", "turns": 8}
    assert "What caching saves" not in explored(decision(loop))
    assert "What caching saves" in explored(decision(loop, model={"input": 2, "output": 8, "cache_read": 0.2}))


def test_a_new_product_is_never_done_by_hand(explored):
    text = explored(example("reports"))
    assert "not building it wins" in text
    assert "by hand" not in text.lower()


@pytest.mark.parametrize("name", ["tickets", "leads", "reports"])
def test_side_by_side_an_option_as_it_is_has_the_figures_of_the_comparison(name):
    review = begin_decision(example(name))
    whole = assess(review.parsed(), explore=False).result["options"]
    for option, entry in zip(tables_of_kind(review.draft, Option), whole, strict=True):
        alone = assess(parse_draft(on_model(review.draft, option, "")), explore=False).result["options"][0]
        for key in ("name", "build", "saving", "payback_months", "lifetime"):
            assert alone[key] == entry[key]


def test_on_another_model_the_saving_is_against_what_runs_today_at_its_own_prices():
    review = begin_decision(example("tickets"))
    now = assess(review.parsed(), explore=False).result
    branch = tables_of_kind(review.draft, Option)[1]
    other = assess(parse_draft(on_model(review.draft, branch, OTHER_MODEL)), explore=False).result
    assert other["baseline"] == now["baseline"]
    assert other["options"][0]["monthly"]["model"] < now["options"][1]["monthly"]["model"]


@pytest.mark.parametrize(
    ("name", "position", "shown", "not_shown"),
    [("leads", 3, "Model bill", "Payback"), ("tickets", 0, "Lifetime", "Payback"), ("reports", 0, "Earns", "Lifetime")],
    ids=["a reference", "what runs today", "a new product"],
)
def test_side_by_side_shows_only_the_figures_that_apply(visit, name, position, shown, not_shown):
    review = begin_decision(example(name))
    text = visit("side_by_side", review.pk, tables_of_kind(review.draft, Option)[position].key).text
    assert shown in text and not_shown not in text
