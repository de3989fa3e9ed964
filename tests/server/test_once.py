"""A form that is sent twice does its work once."""

import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from advisor.accounts.access import Role
from advisor.accounts.models import Account, Invitation
from advisor.drafts.decision_file import dumps
from advisor.examples import example
from advisor.models import Decision, Edit, Record, Revision, ShareLink, Submission
from advisor.services import restructuring, submissions
from tests.conftest import PASSWORD
from tests.pages import Page


def twin_of(client):
    """The same browser, which never got the answer to its first click."""
    twin = Client(enforce_csrf_checks=client.handler.enforce_csrf_checks)
    twin.cookies = copy.deepcopy(client.cookies)
    return twin


def double_click(page, address=None, **values):
    """The page that the second click leads to."""
    fields = page.filled(**values)[1] if values else page.forms[0]["fields"]
    address = address or page.filled(**values)[0]
    first = twin_of(page.client).post(address, fields, follow=True)
    second = page.client.post(address, fields, follow=True)
    assert second.redirect_chain == first.redirect_chain
    return Page(page.client, second)


def test_each_form_of_a_page_has_a_token_of_its_own(visit):
    tokens = [form["fields"]["once"] for form in visit("home").forms if "once" in form["fields"]]
    assert len(set(tokens)) == len(tokens) > 2


@pytest.mark.parametrize("values", [{"title": "A task"}, {"example": "leads"}])
def test_a_double_click_starts_one_decision(values, visit):
    double_click(visit("home"), **values)
    assert Decision.objects.count() == 1


def test_a_file_is_opened_once_and_another_of_the_same_name_is_opened_too(visit):
    home = visit("home")
    for title in ("One", "One", "Two"):
        home.send(open="", file=SimpleUploadedFile("d.toml", dumps(example("leads") | {"title": title}).encode()))
    assert sorted(Decision.objects.values_list("title", flat=True)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("address", "model", "count"),
    [("/decisions/{decision}/copy/", Decision, 2), ("/records/{record}/supersede/", Decision, 2)],
)
def test_a_double_click_makes_one_copy_or_successor(address, model, count, visit, saved_record):
    record = saved_record()
    double_click(visit("record", record.pk), address.format(decision=record.decision_id, record=record.pk))
    assert model.objects.count() == count


def test_a_double_click_makes_one_link_one_revision_and_one_month(visit, leads):
    saved = double_click(visit("save_record", leads.pk), status="accepted", deciders="Eng")
    assert "nothing was saved" not in saved.text and "Chosen: Single call" in saved.text
    record = Record.objects.get()
    double_click(saved, revision="1")
    double_click(visit("amend", record.pk), context="More")
    double_click(visit("actuals", record.pk), month="2026-01", volume="400")
    assert (ShareLink.objects.count(), Revision.objects.count(), record.actuals.count()) == (1, 2, 1)


def test_a_double_click_adds_one_option_step_or_model(visit, leads):
    option = leads.draft["options"][0]["_key"]
    double_click(visit("option", leads.pk, option), do="add_step")
    double_click(visit("option", leads.pk, option), f"/decisions/{leads.pk}/options/", do="copy", shape="routing")
    double_click(visit("models", leads.pk), do="add")
    labels = sorted(Edit.objects.values_list("label", flat=True))
    assert labels == ["Adding a step", "Adding an option", "Changing the models"]


def test_a_double_click_undoes_one_edit_and_names_it_once(visit, leads):
    restructuring.add_model(leads, "")
    restructuring.add_option(leads, "routing", "")
    page = double_click(visit("compare", leads.pk), f"/decisions/{leads.pk}/undo/")
    assert page.text.count("Undone: Adding an option") == 1 and len(Decision.objects.get().draft["models"]) == 2


def test_a_message_that_is_still_waiting_is_not_given_twice(client, visit, leads):
    fields = visit("compare", leads.pk).forms[0]["fields"]
    client.post(f"/decisions/{leads.pk}/copy/", fields)
    assert Page(client, client.post(f"/decisions/{leads.pk}/copy/", fields, follow=True)).text.count("is a copy") == 1


def test_requests_at_the_same_moment_share_one_result(transactional_db, client):
    address, fields = Page.at(client, "/").filled(example="leads")
    together = threading.Barrier(4)

    def click(_):
        together.wait()
        try:
            return Client().post(address, fields).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(click, range(4))) == {Decision.objects.get().get_absolute_url()}


def test_other_values_from_the_same_page_are_not_a_repeat(visit):
    home = visit("home")
    for name in ("leads", "crm", "leads"):
        home.send(example=name)
    assert Decision.objects.count() == 3


def test_a_program_that_sends_no_token_is_obeyed_each_time(client, db):
    for _ in range(2):
        client.post("/", {"example": "leads", "csrfmiddlewaretoken": "x" * 64})
    assert Decision.objects.count() == 2 and not Submission.objects.exists()


def test_a_refused_form_and_a_keystroke_leave_nothing_to_replay(visit, leads):
    assert "so say why" in visit("save_record", leads.pk).send(chosen="today", deciders="Eng").text
    visit("compare", leads.pk).type(per_month="500")
    assert not Submission.objects.exists()


def test_a_repeat_waits_for_the_first_and_takes_over_from_one_that_died(client, visit, monkeypatch):
    sent = visit("home").filled(example="leads")
    client.post(*sent)
    Submission.objects.all().delete()
    monkeypatch.setattr(submissions, "finish", lambda *_: None)
    monkeypatch.setattr(submissions, "PATIENCE", 0)
    client.post(*sent)
    assert b"still being done" in client.post(*sent).content and Decision.objects.count() == 2
    Submission.objects.update(started_at=timezone.now() - submissions.ABANDONED_AFTER)
    assert client.post(*sent).status_code == 302 and Decision.objects.count() == 3


def test_an_invitation_is_made_once_shown_again_and_never_stored_or_revived(client_as):
    people = Page.at(client_as(Role.ADMIN), "/people/")
    first, second = (re.search(r"/join/(\w+)/", people.send(name="Zoë").html)[1] for _ in range(2))
    assert first == second and Invitation.objects.count() == 1 and first not in str(Submission.objects.values().get())
    Invitation.objects.all().delete()
    assert "already used or withdrawn" in people.send(name="Zoë").text and not Invitation.objects.exists()


@pytest.mark.parametrize("got_the_first_answer", [False, True])
def test_a_double_click_on_make_my_account_signs_in(got_the_first_answer, make_account):
    token = Invitation(name="Zoë", made_by=make_account(Role.ADMIN)).issue()
    client = Client(enforce_csrf_checks=True)
    sent = Page.at(client, f"/join/{token}/").filled(username="zoe", password1=PASSWORD, password2=PASSWORD)
    (client if got_the_first_answer else twin_of(client)).post(*sent)
    assert "Sign out" in Page(client, client.post(*sent, follow=True)).text

    account = Account.objects.get(username="zoe")
    account.set_password("another long password")
    account.save()
    assert "Sign out" not in Page(client, Client().post(*sent, follow=True)).text
