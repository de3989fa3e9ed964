"""A real `advisor serve --room`, with a loopback address in place of the laptop's on the network."""

import re
from types import SimpleNamespace

import ifaddr
import pytest
from django.urls import URLResolver, get_resolver

from advisor.server.guest_listener import local_addresses
from tests.rooms import GUESTS_HOST, needs_loopback_addresses


def every_route():
    """Each route's name, and an address that it matches."""

    def under(patterns, prefix):
        for each in patterns:
            path = prefix + re.sub("<[^>]+>", "1", str(each.pattern))
            yield from under(each.url_patterns, path) if isinstance(each, URLResolver) else [(each.name, path)]

    return list(under(get_resolver().url_patterns, "/"))


@needs_loopback_addresses
@pytest.mark.parametrize("has_an_account", [False, True])
def test_phones_reach_the_rooms_pages_and_their_assets_and_nothing_else(has_an_account, install, set_up, http):
    site = set_up(install())
    if has_an_account:
        site.make_admin("admin")
    with site.serving("--room", GUESTS_HOST) as own:
        door = own.replace("127.0.0.1", GUESTS_HOST)
        assert f"{door}/room/" in site.printed.readline() and "plain http" in site.printed.readline()
        page = http.get(f"{door}/room/")
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert "Join the room" in page.text and {http.get(door + path).status_code for path in assets} == {200}

        others = [path for name, path in every_route() if name not in ("join_room", "room_seat")]
        assert {"/", "/decisions/1/room/", "/shared/1/"} <= set(others)
        for path in (*others, "/health", "/static/js/live.js"):
            for method in ("GET", "POST"):
                answer = http.request(method, door + path, headers={"Host": "localhost"}, allow_redirects=False)
                assert (answer.status_code, "serves only the room" in answer.text) == (403, True), path
        assert http.get(own).status_code == 200


@pytest.mark.parametrize(("address", "cause"), [("0.0.0.0", "such as 192.168"), ("127.0.0.1", "The app itself is at")])
def test_an_address_that_cannot_be_the_door_is_refused(address, cause, install):
    assert cause in install().advisor("serve", "--port", "0", "--no-browser", "--room", address, status=2)


def test_the_wifis_address_is_offered_before_a_virtual_one_and_a_public_one_never(monkeypatch):
    own = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "93.184.216.34", "wlan0": "10.0.0.7"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in own.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert local_addresses() == ["10.0.0.7", "172.17.0.1"]
