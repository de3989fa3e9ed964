"""Guests as phones without scripts, and a room that has answered."""

import sys

import pytest
from django.test import Client
from django.urls import reverse

from advisor.services.room import guests, presenting, topics
from tests.pages import Page

GUESTS_HOST = "127.0.0.2"  # stands for the laptop's address on the network
needs_loopback_addresses = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address.")


def joined(room, name):
    page = Page.at(Client(), f"{reverse('join_room')}?code={room.code}").send(name=name)
    assert page.url == reverse("room_seat"), page.text
    return page


def reloaded(page):
    return Page.at(page.client, page.url)


def topic(decision, label):
    every = [*topics.estimates(decision.draft), *topics.choices(decision.draft)]
    return next(each.name for each in every if each.label == label)


def guest(room, number):
    return guests.join(room, f"Guest {number}", f"phone {number}")


def asked(room, name, *answers, reveal=True):
    """Each answer is one guest's. It may be a tuple with an objection, and whether that is signed."""
    room.refresh_from_db()
    presenting.ask(room, name, room.stage)
    asking = room.present_round()
    for number, answer in enumerate(answers):
        guests.cast(guest(room, number), str(asking.pk), *([answer] if isinstance(answer, str) else answer))
    if reveal:
        presenting.reveal(room, room.stage)
    return room.present_round()
