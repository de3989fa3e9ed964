"""Guests, as phones without scripts."""

from django.test import Client
from django.urls import reverse

from tests.pages import Page


def joined(room, name):
    page = Page.at(Client(), f"{reverse('join_room')}?code={room.code}").send(name=name)
    assert page.url == reverse("room_seat"), page.text
    return page


def reloaded(page):
    return Page.at(page.client, page.url)
