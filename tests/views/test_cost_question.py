"""The question about an agent's bill."""

import re

import pytest
from django.urls import reverse

from advisor.core.open_bill import open_bill
from advisor.core.questions.rule import COST_QUESTION
from advisor.models import Decision
from advisor.services.decisions import begin_decision
from tests.helpers import CALL, decision, option, parsed
from tests.pages import Page

AGENT = {"shape": "agent", "turns": {"median": 6, "p95": 14}}


def amounts(page):
    return re.findall(r"\$[\d,.]+", page.text.partition("What an agent would cost")[2])


def bill_of(given):
    return {row["key"]: row for row in open_bill(parsed(given)).rows}


@pytest.fixture
def asked(visit):
    page = visit("home").send(title="A task").send(answer="no").send(answer="no").send(answer="yes")
    return page.send(per_month="400")


@pytest.mark.parametrize("answer", ["no", "unsure", "yes"])
def test_opened_again_it_shows_the_same_bill_and_says_which_cap_was_added(asked, client, answer):
    asked.send(answer=answer, cost_accepted_by="Finance")
    again = Page.at(client, asked.url)
    assert amounts(again) == amounts(asked)
    assert "$400" in amounts(asked)
    assert "no ceiling" in again.text
    assert "gives Agent a cap of 53 turns. That is our guess" in again.text


def test_the_teams_own_cap_is_kept_to_and_named(visit, db):
    page = visit("question", begin_decision(decision(AGENT | {"max_turns": 20})).pk, COST_QUESTION)
    assert "your cap on A: 20 turns a run" in page.text
    assert "no ceiling" not in page.text


def test_a_cleared_name_under_a_yes_is_refused_and_the_focus_goes_to_it(asked, client):
    asked.send(answer="yes", cost_accepted_by="Finance")
    page = Page.at(client, asked.url)
    typed = page.type(cost_accepted_by=" ")
    assert typed["Unsaved-Fields"] == "cost_accepted_by"
    for sent in (page.send(cost_accepted_by=""), page.send(answer="yes", cost_accepted_by="")):
        assert "A yes needs a name" in sent.text
        assert "autofocus" in re.search(r'<input[^>]*id="who"[^>]*>', sent.html)[0]
    assert Decision.objects.get().draft["cost_accepted_by"] == "Finance"
    page.send(answer="no", cost_accepted_by="")
    assert "cost_accepted_by" not in Decision.objects.get().draft


def test_a_yes_that_came_without_a_name_can_still_take_a_note(client, db):
    review = begin_decision(decision(AGENT))
    page = Page.at(client, reverse("question", args=[review.pk, COST_QUESTION]))
    assert page.type(note="Ask finance")["Unsaved-Fields"] == ""


def test_a_run_is_the_whole_conversation(visit, db):
    task, capped = {"exchanges": 4}, AGENT | {"max_turns": 50}
    bill, run = bill_of(decision(AGENT, task=task)), option(capped, task=task)["run"]
    assert bill["typical"]["run"] == pytest.approx(run["cost_p50"], rel=0.01)
    assert bill["runaway"]["run"] == pytest.approx(run["cost_max"])
    page = visit("question", begin_decision(decision(AGENT, task=task)).pk, COST_QUESTION)
    assert "A run is a conversation of 4 exchanges" in page.text


@pytest.mark.parametrize("exchanges", [1, 3])
def test_a_fallbacks_month_counts_only_the_misses_that_it_takes_through_like(exchanges):
    fallback, task = {"shape": "agent", "turns": 8, "rescues": 0.5}, {"exchanges": exchanges}
    given = decision(CALL, task=task, handoff_share=0.2)
    given["options"].append({"name": "B", "like": "A", "steps": [CALL, fallback]})
    with_it, without = (option(*steps, task=task, handoff_share=0.2) for steps in ([CALL, fallback], [CALL]))
    typical = bill_of(given)["typical"]
    assert typical["month"] == pytest.approx(with_it["monthly"]["model"] - without["monthly"]["model"])
    assert typical["month"] == pytest.approx(80 * typical["run"])


def test_the_bill_is_that_of_the_agent_on_the_shortlist_before_a_reference():
    given = decision(AGENT, reference=True)
    given["options"].append({"name": "B", "steps": [{"shape": "agent", "turns": 3}]})
    assert bill_of(given)["typical"]["turns"] == 3


def test_the_turns_beside_the_bill_are_those_of_its_agent(visit, db):
    given = decision(AGENT, reference=True) | {"guesses": ["options.A.steps.0.turns"]}
    given["options"].append({"name": "B", "steps": [{"shape": "agent", "turns": 3}]})
    page = visit("question", begin_decision(given).pk, COST_QUESTION)
    assert page.value("turns") == "3"
    assert "Typical 5 " in page.send(turns="5").text
