"""`advisor serve`: bring the database up to date, then run the web app."""

import argparse
import errno
import gc
import ipaddress
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

from django.conf import settings
from django.core.cache import caches
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from advisor.server.guest_listener import local_addresses, serve_guests
from advisor.server.startup import django_ready, upgrade_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="default 8000; 0 takes any free port")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default 127.0.0.1")
    parser.add_argument("--no-browser", action="store_true", help="don't open the browser")
    parser.add_argument(
        "--room",
        nargs="?",
        const=True,
        type=_own_address,
        metavar="ADDRESS",
        help="let phones on the local network reach a room's pages, and nothing else; by default the address is found",
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a whole number from 0 to 65535, not {text!r}")
    return int(text)


def _own_address(text: str) -> str:
    with suppress(ValueError):
        if not ipaddress.IPv4Address(text).is_unspecified:
            return text
    raise argparse.ArgumentTypeError(f"give this machine's address on the network, such as 192.168.1.20, not {text!r}")


def run(arguments: argparse.Namespace) -> int:
    os.environ.update(ADVISOR_COLLECTED_ASSETS="1", ADVISOR_DEBUG="0")
    with django_ready():
        from advisor.accounts.access import MAKE_AN_ADMIN, is_loopback
        from advisor.accounts.models import Account
        from advisor.server.assets import collect_assets
        from advisor.server.workers import background_workers
        from advisor.services import uploads

        if not (settings.ADVISOR_URL or arguments.host == "localhost" or is_loopback(arguments.host)):
            raise CommandError(f"To listen on {arguments.host}, set ADVISOR_URL to the address that people will open.")
        listener = _listen(arguments.host, arguments.port)  # first, so as not to migrate under a running server
        guest_listener = _listen_for_phones(arguments.room, *listener.getsockname()[:2])
        upgrade_database()
        collect_assets()
        caches["previews"].clear()
        uploads.sweep(everything=True)
        needs_account = settings.ADVISOR_URL and not Account.objects.exists()
        connection.close()

    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=32,  # a room that opens one slow decision together must leave some free
        connection_limit=400,  # a browser keeps up to six open
        ident="Shape Advisor",
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        clear_untrusted_proxy_headers=False,  # the no-account guard must see that a request was forwarded
        url_scheme="https" if settings.ADVISOR_URL.startswith("https:") else "http",
    )
    host, port = listener.getsockname()[:2]
    address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"Shape Advisor is running at {address}" + (f" for {settings.ADVISOR_URL}" if settings.ADVISOR_URL else ""))
    if guest_listener:
        joining = serve_guests(get_wsgi_application(), guest_listener)
        print(f"Phones on this network can join a room at {joining} and reach nothing else.")
        print("This is plain http, so others on the network could read what guests see and send.")
        if arguments.room is True and (others := local_addresses()[1:]):
            print(f"If phones can't reach it, give --room another of this machine's addresses: {', '.join(others)}.")
    elif arguments.room:
        print("With ADVISOR_URL set, phones join rooms at that address, so --room isn't needed.")
    if needs_account:
        print(f"It serves only /health until it has an account. {MAKE_AN_ADMIN}")
    print(f"Its data folder is {settings.DATA_DIR}. Press Ctrl+C to stop.", flush=True)
    if not (arguments.no_browser or settings.ADVISOR_URL):
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # waitress then lets running requests end
    # After each query a thread waits its turn behind the busy ones. At Python's default, each wait is 5 ms.
    sys.setswitchinterval(0.001)
    gc.freeze()  # so that no collection pauses a request to walk all that was imported
    with background_workers():
        server.run()
    return 0


def _listen_for_phones(room: str | bool | None, own: str, port: int) -> socket.socket | None:
    if not room or settings.ADVISOR_URL:
        return None
    addresses = [room] if isinstance(room, str) else local_addresses()
    if not addresses:
        raise CommandError("This machine is on no local network. Join the phones' Wi-Fi, or give --room its address.")
    if addresses[0] == own:
        raise CommandError(f"The app itself is at {own}. Give --room this machine's address on the phones' network.")
    return _listen(addresses[0], port)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use, perhaps by another Shape Advisor. "
                f"Stop that program, or choose another port, such as --port {port % 65535 + 1}."
            ) from None
        raise CommandError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None
