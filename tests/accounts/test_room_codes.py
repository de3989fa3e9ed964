from datetime import timedelta

import pytest
from django.utils import timezone

from advisor.accounts.models import Role, SignInAttempt
from advisor.services.room.presenting import open_room


@pytest.fixture
def room(leads, make_account):
    make_account(Role.ADMIN)
    return open_room(leads)


def status_of(client, code, address="127.0.0.1"):
    return client.get("/room/", {"code": code}, REMOTE_ADDR=address).status_code


def test_an_address_that_keeps_mistyping_is_refused_even_the_right_code_for_a_while(room, client):
    assert [status_of(client, "0000") for _ in range(21)] == [404] * 20 + [429]
    assert status_of(client, room.code) == 429
    assert status_of(client, room.code, "127.0.0.2") == 200
    SignInAttempt.objects.update(made_at=timezone.now() - timedelta(minutes=16))
    assert status_of(client, room.code) == 200


def test_a_whole_office_can_send_the_right_code(room, client):
    assert {status_of(client, room.code) for _ in range(25)} == {200}


def test_wrong_passwords_do_not_keep_an_office_out_of_the_room(room, client):
    SignInAttempt.objects.bulk_create(SignInAttempt(address="127.0.0.1") for _ in range(50))
    assert status_of(client, room.code) == 200


def test_wrong_codes_do_not_keep_an_office_from_signing_in(room, client, make_account):
    SignInAttempt.objects.bulk_create(SignInAttempt(address="127.0.0.1", is_room_code=True) for _ in range(50))
    password = make_account(Role.VIEWER).typed_password
    assert client.post("/sign-in/", {"username": "viewer", "password": password}).status_code == 302
