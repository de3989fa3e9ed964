"""A write changes only what its author changed, whoever else has the page open."""

import pytest
from django.urls import reverse

from advisor.accounts.access import Role
from advisor.core.questions.rule import COST_QUESTION, FIRST_QUESTION
from advisor.models import Decision
from advisor.services import restructuring
from advisor.services.decisions import begin_decision, start_review
from advisor.services.what_if import end_what_if, start_what_if
from tests.helpers import CALL, decision
from tests.pages import Page


def draft():
    return Decision.objects.get().draft


@pytest.fixture
def both(visit, db):
    """One question of a new review, open twice."""
    review = start_review("A task", "")
    return lambda key=FIRST_QUESTION: [visit("question", review.pk, key) for _ in range(2)]


def test_an_answer_leaves_a_colleagues_note(both):
    mine, theirs = both()
    theirs.type(note="Ask legal")
    mine.send(answer="no")
    assert (draft()["answers"], draft()["notes"]) == ({FIRST_QUESTION: "no"}, {FIRST_QUESTION: "Ask legal"})


def test_a_second_answer_shows_both_and_is_saved_when_it_is_kept(both):
    mine, theirs = both()
    theirs.send(answer="no")
    asked = mine.send(answer="unsure", note="Not measured")
    assert "Someone else has changed this to No Yours is not saved yet: Unsure" in asked.text
    assert (draft()["answers"][FIRST_QUESTION], asked.value("note")) == ("no", "Not measured")
    asked.send(keep_mine="answer")
    assert draft()["answers"][FIRST_QUESTION] == "unsure"


def test_the_same_answer_from_both_is_no_conflict(both):
    mine, theirs = both()
    assert theirs.send(answer="no").url == mine.send(answer="no").url != mine.url


@pytest.mark.parametrize("button, kept", [("keep_mine", "Mine"), ("take_theirs", "<T>"), ("keep_both", "<T>\nMine")])
def test_two_notes_are_both_shown_until_their_author_chooses(both, button, kept):
    mine, theirs = both()
    theirs.type(note="<T>")
    assert "&lt;T&gt;" in mine.type(note="Mine").content.decode()
    asked = mine.send(note="Mine", answer="no")
    assert (asked.value("note"), draft()["notes"][FIRST_QUESTION]) == ("Mine", "<T>")
    assert "changed this to <T>" in asked.text
    assert asked.send(note="Mine", **{button: "note"}).value("note") == kept == draft()["notes"][FIRST_QUESTION]


def test_keeping_mine_does_not_replace_a_third_note_unseen(both):
    mine, theirs = both()
    theirs = theirs.send(note="First", answer="no").follow(FIRST_QUESTION)
    asked = mine.send(note="Mine")
    theirs.type(note="Second")
    assert "changed this to Second" in asked.send(note="Mine", keep_mine="note").text


def test_a_note_leaves_the_name_under_the_cost_question(both):
    mine, theirs = both(COST_QUESTION)
    theirs.send(answer="yes", cost_accepted_by="Finance")
    assert mine.type(note="Agreed in May")["Unsaved-Fields"] == ""
    assert (draft()["cost_accepted_by"], draft()["notes"][COST_QUESTION]) == ("Finance", "Agreed in May")


def test_a_yes_waits_while_two_names_are_in_conflict(both):
    mine, theirs = both(COST_QUESTION)
    theirs.type(cost_accepted_by="Finance")
    asked = mine.send(answer="yes", cost_accepted_by="Sales")
    assert "changed this to Finance" in asked.text and asked.value("cost_accepted_by") == "Sales"
    assert (draft()["answers"], draft()["cost_accepted_by"]) == ({}, "Finance")


def test_a_name_that_is_rubbed_out_under_a_yes_is_kept_whole(both, client):
    both(COST_QUESTION)[0].send(answer="yes", cost_accepted_by="Finance")
    action, values = both(COST_QUESTION)[0].filled(cost_accepted_by="F")
    del values["once"]
    values["burst-cost_accepted_by"] = "0000000a.1"
    client.post(action, values, headers={"HX-Request": "true"})
    values |= {"burst-cost_accepted_by": "0000000a.2", "cost_accepted_by": ""}
    assert b"It is back at Finance" in client.post(action, values, headers={"HX-Request": "true"}).content
    assert draft()["cost_accepted_by"] == "Finance"


def test_a_refused_note_is_still_in_its_field(both):
    refused = both()[0].send(note="n" * 10_001, answer="no")
    assert "the limit is 10,000" in refused.text and len(refused.value("note")) == 10_001


@pytest.mark.parametrize("button", ["copy", "remove", "add_step"])
def test_a_button_of_a_removed_option_says_so(visit, leads, button):
    key = leads.draft["options"][0]["_key"]
    stale = visit("option", leads.pk, key)
    restructuring.remove_option(leads, key, "")
    assert "already removed that option" in stale.send(do=button).text
    assert draft() == leads.draft


@pytest.mark.parametrize("pressed, said", [(0, "already removed that"), (1, "now the only step of A")])
def test_removing_a_step_from_a_stale_page_says_what_changed(visit, db, pressed, said):
    review = begin_decision(decision(CALL, CALL))
    option = review.draft["options"][0]
    stale = visit("option", review.pk, option["_key"])
    restructuring.change_step(review, "remove_step", option["steps"][0]["_key"], "")
    assert said in stale.send(do=f"remove_step:{option['steps'][pressed]['_key']}").text
    assert draft() == review.draft


def test_removing_the_last_route_or_a_removed_model_from_a_stale_page_says_so(visit, db):
    review = begin_decision(decision({"shape": "routing", "routes": [{"share": 0.5}, {"share": 0.5}]}))
    option = review.draft["options"][0]
    first, second = option["steps"][0]["routes"]
    stale = visit("option", review.pk, option["_key"])
    restructuring.change_step(review, "remove_route", first["_key"], "")
    assert "now the step's only route" in stale.send(do=f"remove_route:{second['_key']}").text
    stale = visit("models", review.pk).send(do="add")
    key = draft()["models"]["model 2"]["_key"]
    restructuring.remove_model(review, key, "")
    assert "already removed that" in stale.send(do=f"remove:{key}").text


def test_two_accounts_with_one_name_undo_only_their_own_edits(client_as, leads):
    first, second = client_as(Role.EDITOR, "sam", "Sam"), client_as(Role.EDITOR, "sam2", "Sam")
    Page.at(first, reverse("compare", args=[leads.pk])).send(per_month="900")
    undo = reverse("undo", args=[leads.pk])
    assert "another account called Sam" in Page(second, second.post(undo, follow=True)).text
    first.account.name = "Samantha"
    first.account.save()
    assert "Undone" in Page(first, first.post(undo, follow=True)).text


@pytest.mark.parametrize(("choice", "is_saved"), [("again", True), ("real", True), ("drop", False)])
def test_an_answer_from_a_what_if_that_has_ended_waits_for_a_choice(visit, leads, choice, is_saved):
    start_what_if(leads)
    stale = visit("question", leads.pk, FIRST_QUESTION)
    end_what_if(leads, "", discard=True)
    asked = stale.send(answer="no")
    assert "The what-if is over" in asked.text
    assert draft()["answers"][FIRST_QUESTION] == "yes"
    action, values = asked.filled(note="")
    asked.client.post(action, values | {"after_what_if": choice})
    assert (draft()["answers"][FIRST_QUESTION] == "no") == is_saved
    assert bool(Decision.objects.get().draft_before_what_if) == (choice == "again")


def test_a_button_on_a_page_whose_what_if_has_ended_changes_nothing(visit, leads):
    start_what_if(leads)
    stale = visit("models", leads.pk)
    end_what_if(leads, "", discard=True)
    assert "The what-if is over" in stale.send(outline="", do="add").text
    assert list(draft()["models"]) == ["default"]
