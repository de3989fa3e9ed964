import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from advisor.accounts.access import Role
from advisor.accounts.models import Account, Invitation, SignInAttempt

NEW = "seven blue lanterns"


@pytest.fixture
def admin(client_as):
    return client_as(Role.ADMIN)


def link_in(response):
    return re.search(r"/join/[\w-]+/", response.text)[0]


def invite(admin, role=Role.EDITOR):
    return link_in(admin.post(reverse("people"), {"name": "Newcomer", "role": role.value}))


def join(client, link, username="newcomer", password=NEW, **more):
    return client.post(link, {"name": "New", "username": username, "password1": password, "password2": password} | more)


def sign_in(username, password, query="", **origin):
    return Client().post(reverse("sign_in") + query, {"username": username, "password": password}, **origin)


def is_signed_in(client):
    return client.get(reverse("account")).status_code == 200


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/account/", "/account/"), ("https://elsewhere.example/", "/"), ("//elsewhere.example", "/"), ("people", "/")],
)
def test_signing_in_ignores_case_and_leads_on_only_within_the_site(make_account, wanted, reached):
    account = make_account(Role.VIEWER)
    assert sign_in(" Viewer ", account.typed_password, f"?next={wanted}")["Location"] == reached


def test_five_wrong_passwords_stop_even_the_right_one_for_a_while_but_only_from_there(make_account):
    right = make_account(Role.VIEWER).typed_password
    assert [sign_in("viewer", "wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    assert sign_in("VIEWER", right).status_code == 429
    assert sign_in("viewer", right, HTTP_X_FORWARDED_FOR="192.0.2.1").status_code == 429
    assert sign_in("viewer", "wrong", REMOTE_ADDR="192.0.2.1").status_code == 200
    SignInAttempt.objects.update(made_at=timezone.now() - timedelta(minutes=16))
    assert sign_in("viewer", right).status_code == 302


def test_guesses_spread_over_addresses_or_usernames_are_stopped_too(admin):
    assert [sign_in("admin", "x", REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(26)][-2:] == [200, 429]
    assert [sign_in(f"user{n}", "x").status_code for n in range(51)][-2:] == [200, 429]


def test_behind_a_proxy_tries_are_counted_by_the_address_that_the_proxy_added(admin, settings):
    settings.ADVISOR_URL = "http://testserver"
    tries = [sign_in("admin", "x", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}, 198.51.100.1") for n in range(6)]
    assert tries[-1].status_code == 429
    assert sign_in("admin", admin.account.typed_password, HTTP_X_FORWARDED_FOR="198.51.100.2").status_code == 302


def test_signing_out_ends_the_session(admin):
    admin.post(reverse("sign_out"))
    assert not is_signed_in(admin)


def test_an_invitation_survives_a_preview_gives_its_own_role_and_works_once(admin, client):
    link = invite(admin, Role.VIEWER)
    assert link.split("/")[2] not in str(Invitation.objects.values())
    assert Client().get(link).status_code == 200
    assert join(client, link, "New@Example.com", role=Role.ADMIN.value).status_code == 302
    assert is_signed_in(client)
    assert Account.objects.get(username="new@example.com").role == Role.VIEWER
    assert join(Client(), link, "second").status_code == 410


@pytest.mark.parametrize(
    ("mistake", "message"), [({"username": "ADMIN"}, "already has that username"), ({"password": "short"}, "too short")]
)
def test_a_mistake_in_joining_does_not_use_up_the_link(admin, client, mistake, message):
    link = invite(admin)
    assert message in join(client, link, **mistake).text
    assert join(client, link).status_code == 302


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "maker demoted"])
def test_an_invitation_stops_working(admin, client, make_account, ending):
    link = invite(admin)
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif ending == "withdrawn":
        admin.post(reverse("invitation_withdraw", args=[Invitation.objects.get().pk]))
    else:
        make_account(Role.ADMIN, "other")
        admin.account.change_role(Role.EDITOR)
    assert join(client, link).status_code == 410


def test_a_reset_link_sets_a_new_password_and_ends_old_sessions(admin, client, client_as):
    editor = client_as(Role.EDITOR)
    link = link_in(admin.post(reverse("person_reset_link", args=[editor.account.pk])))
    client.post(link, {"new_password1": NEW, "new_password2": NEW})
    assert is_signed_in(client) and not is_signed_in(editor)
    assert sign_in("editor", NEW).status_code == 302
    assert client.get(link).status_code == 410


def test_a_viewer_changes_their_own_name_and_password_but_not_their_role(client_as):
    viewer = client_as(Role.VIEWER)
    viewer.post(reverse("account"), {"name": "<i>Finance</i>", "role": Role.ADMIN.value})
    change = {"new_password1": NEW, "new_password2": NEW}
    assert viewer.post(reverse("change_password"), change | {"old_password": "wrong"}).status_code == 200
    viewer.post(reverse("change_password"), change | {"old_password": viewer.account.typed_password})
    saved = Account.objects.get()
    assert (saved.name, saved.role, saved.check_password(NEW)) == ("<i>Finance</i>", Role.VIEWER, True)
    assert is_signed_in(viewer)


def test_the_last_admin_can_be_neither_removed_nor_demoted(admin):
    pk = admin.account.pk
    assert "last admin" in admin.post(reverse("person", args=[pk]), {"role": Role.EDITOR.value}).text
    admin.post(reverse("person_remove", args=[pk]))
    assert Account.objects.get().role == Role.ADMIN


def test_a_new_role_or_a_removal_takes_effect_at_once(admin, client_as):
    other = client_as(Role.ADMIN, "other")
    admin.post(reverse("person", args=[other.account.pk]), {"role": Role.VIEWER.value})
    assert other.get(reverse("people")).status_code == 403
    admin.post(reverse("person_remove", args=[other.account.pk]))
    assert not is_signed_in(other)


def test_the_first_account_cannot_be_made_from_a_page(client, db):
    assert "advisor admin" in client.post(reverse("people"), {"name": "Me", "role": Role.ADMIN.value}).text
    assert not Invitation.objects.exists()
