"""`advisor serve --room`: a second listener, on the local network, that leads only to the guests' pages.

Whoever comes through it is a stranger, whatever their address or headers say. The app's own listener stays on loopback.
"""

import ipaddress
import socket
import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from waitress.server import create_server

_MARK = "advisor.guest_listener"  # no header can become a key of this form
_ROUTES = ("join_room", "room_seat")
_ASSETS = (
    "icon.svg",
    "css/base.css",
    "css/forms.css",
    "css/room.css",
    "js/theme.js",
    "js/phone.js",
    "django_htmx/htmx-2.min.js",
    "vendor/inter-5.3.2/inter-latin-wght-normal.woff2",
)
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "virtual", "vpn")
LARGEST_REQUEST = 64 * 1024

_origin = ""  # once it is listening


def is_from_guest_listener(request: HttpRequest) -> bool:
    return _MARK in request.META


def guests_origin() -> str:
    """Where phones reach this server. Empty on a laptop that they can't reach."""
    return str(settings.ADVISOR_URL or _origin)


def local_addresses() -> list[str]:
    """This machine's own on private networks, the likeliest to be the room's first."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL)
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if address.is_private and not (address.is_loopback or address.is_link_local):
                found.append((is_virtual, not str(address).startswith("192.168."), str(address)))
    return [address for *_, address in sorted(found)]


def for_guests_only(application: WSGIApplication) -> WSGIApplication:
    pages = [reverse(name) for name in _ROUTES]
    paths = {*pages, *(page.rstrip("/") for page in pages), *map(static, _ASSETS)}
    refusal = f"This address serves only the room. To join it, open {pages[0]}".encode()

    def only_guests_pages(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("PATH_INFO") in paths:
            return application(environ | {_MARK: True}, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8")])
        return [refusal]

    return only_guests_pages


def serve_guests(application: WSGIApplication, listener: socket.socket) -> str:
    """Gives the address to join at. It has threads and connections of its own, so phones can't use up the app's."""
    global _origin
    host, port = listener.getsockname()[:2]
    _origin = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS.append(host)
    server = create_server(
        for_guests_only(application),
        sockets=[listener],
        threads=4,
        connection_limit=400,
        channel_timeout=20,
        cleanup_interval=5,
        ident="Shape Advisor",
        max_request_body_size=LARGEST_REQUEST,
    )
    threading.Thread(target=server.run, daemon=True).start()
    return _origin + reverse(_ROUTES[0])
