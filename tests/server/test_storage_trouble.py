import html
import re
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test import Client

from advisor.accounts.models import SignInAttempt

pytestmark = pytest.mark.usefixtures("transactional_db", "probe_pages")
TYPED = 'Two lines,\r\n"<b>見積もり</b>"'


@contextmanager
def locked():
    """A second connection holds the lock, and ours gives up sooner than it would in real use."""
    other, is_sqlite = connection.copy(), connection.vendor == "sqlite"
    connection.cursor().execute("PRAGMA busy_timeout = 20" if is_sqlite else "SET lock_timeout = 20")
    other.cursor().execute("BEGIN IMMEDIATE" if is_sqlite else "BEGIN; LOCK accounts_signinattempt")
    try:
        yield
    finally:
        other.close()
        connection.close()


def test_a_locked_database_keeps_the_form_which_can_then_be_sent_again():
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    with locked():
        response = client.post("/probe/write", {"note": TYPED, "csrfmiddlewaretoken": "a" * 32})
    assert response.status_code == 503
    assert "The database is locked" in response.text
    assert "<b>見積もり" not in response.text

    hidden = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', response.text)
    assert client.post("/probe/write", {name: html.unescape(value) for name, value in hidden}).text == "saved"
    assert SignInAttempt.objects.get().address == TYPED


def test_htmx_is_told_of_a_locked_database_in_plain_text(client):
    with locked():
        response = client.post("/probe/write", {"note": TYPED}, headers={"HX-Request": "true"})
    assert (response.status_code, response["Content-Type"]) == (503, "text/plain; charset=utf-8")
    assert response.text.startswith("The database is locked")


@pytest.mark.parametrize("page", ["fill_disk", "fill_database"])
def test_a_full_disk_is_named_and_all_but_passwords_are_kept(client, page):
    if page == "fill_database" and connection.vendor != "sqlite":
        pytest.skip("Only SQLite can be given a size limit.")
    response = client.post(f"/probe/{page}", {"ticked": ["one", "two"], "password": "hush-hush"})
    assert response.status_code == 503
    assert "disk is full" in response.text
    assert 'name="ticked" value="one"' in response.text and 'name="ticked" value="two"' in response.text
    assert "hush-hush" not in response.text


def test_a_bug_is_not_blamed_on_the_disk():
    response = Client(raise_request_exception=False).get("/probe/bug")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
