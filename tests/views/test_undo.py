"""Undo takes back only one's own edit, whoever else is working on the decision."""

import pytest
from django.urls import reverse

from advisor.accounts.access import Role
from tests.pages import Page


@pytest.fixture
def ada(client_as):
    return client_as(Role.EDITOR, "ada", "Ada")


@pytest.fixture
def ben(client_as):
    return client_as(Role.EDITOR, "ben", "Ben")


def edit(client, decision, **numbers):
    Page.at(client, reverse("compare", args=[decision.pk])).send(**numbers)


def undo(client, decision):
    return Page(client, client.post(f"/decisions/{decision.pk}/undo/", follow=True)).text


def volume_and_rate(decision):
    decision.refresh_from_db()
    return decision.draft["task"]["per_month"], decision.draft["task"]["hourly_rate"]


def test_undo_takes_back_ones_own_edit_and_leaves_a_colleagues_later_one(ada, ben, leads):
    edit(ada, leads, per_month="900")
    edit(ben, leads, hourly_rate="45")
    assert "Undone: Tasks a month" in undo(ada, leads)
    assert volume_and_rate(leads) == (400, 45)
    assert "was made by Ben, so it was not undone" in undo(ada, leads)
    undo(ben, leads)
    assert volume_and_rate(leads) == (400, 30)


def test_two_people_typing_in_one_field_make_two_edits(ada, ben, leads):
    edit(ada, leads, per_month="900")
    edit(ben, leads, per_month="950")
    undo(ada, leads)
    assert volume_and_rate(leads) == (950, 30)
    undo(ben, leads)
    assert volume_and_rate(leads) == (900, 30)


def test_an_edit_from_before_there_were_accounts_is_anyones_to_undo(client, client_as, leads):
    edit(client, leads, per_month="900")
    assert "Undone" in undo(client_as(Role.EDITOR), leads)
    assert volume_and_rate(leads) == (400, 30)


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["without scripts", "by htmx"])
def test_an_undo_that_is_sent_twice_takes_back_one_edit_and_offers_redo(ada, ben, leads, headers):
    edit(ada, leads, per_month="900")
    edit(ada, leads, hourly_rate="45")
    address = reverse("compare", args=[leads.pk])
    action, values = Page.at(ada, address).filled(back=address)
    for _ in range(2):
        ada.post(action, values, headers=headers)
    assert volume_and_rate(leads) == (900, 30)
    assert ["Redo" in Page.at(person, address).text for person in (ada, ben)] == [True, False]
    ada.post(reverse("redo", args=[leads.pk]))
    assert volume_and_rate(leads) == (900, 45)


def test_a_what_if_is_on_every_page_and_slide_and_stops_a_save(ada, leads):
    ada.post(reverse("what_if", args=[leads.pk]))
    edit(ada, leads, per_month="1200")
    pages = ["answers/", "verdict/?present=1", "task/", "present/numbers/", "present/advice/", "save/?present=1"]
    for page in (Page.at(ada, f"/decisions/{leads.pk}/{name}") for name in pages):
        assert "What if. Tasks a month: 400 → 1,200" in page.text and "Undo" in page.text, page.url
    refused = page.send(deciders="Eng")
    assert "Keep or discard its changes" in refused.text and refused.value("deciders") == "Eng"
    assert not hasattr(leads, "record")
