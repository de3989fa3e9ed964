"""A review with three phones, against a real `advisor serve --room`."""

import select
import socket
import socketserver
import sqlite3
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, click, expect_charts_drawn, field, open_example, press, send
from tests.rooms import GUESTS_HOST, needs_loopback_addresses

PHONES = ["127.0.0.11", "127.0.0.12", "127.0.0.13"]


@contextmanager
def relay(source, port):
    """A proxy that reaches the door from `source`, since a browser can't choose its own address."""

    class Pipe(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((GUESTS_HOST, port), source_address=(source, 0)) as door:
                other = {door: self.request, self.request: door}
                while sent := (end := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[end].sendall(sent)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Pipe) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {"server": f"http://localhost:{server.server_address[1]}"}
        finally:
            server.shutdown()


@pytest.fixture
def site(install, set_up):
    return set_up(install())


@pytest.fixture
def screens(browser, site):
    """The projector, and then each phone. No script may fail on any, and none may be refused an asset."""
    failures = []
    with site.serving("--room", GUESTS_HOST) as address, ExitStack() as stack:

        def screen(host, width, height, **options):
            size = {"width": width, "height": height}
            context = stack.enter_context(
                browser.new_context(base_url=f"http://{host}:{port}", viewport=size, **options)
            )
            context.on("weberror", lambda event: failures.append(event.error))
            context.on("response", lambda got: "/static/" in got.url and got.status >= 400 and failures.append(got.url))
            return context.new_page()

        port = urlsplit(address).port
        proxies = [stack.enter_context(relay(source, port)) for source in PHONES]
        yield (
            screen("localhost", 1280, 720),
            *(screen(GUESTS_HOST, 390, 700, proxy=one, is_mobile=True) for one in proxies),
        )
    assert failures == []


@needs_loopback_addresses
def test_three_phones_answer_estimate_and_object(screens, site):
    slide, *phones = screens
    first, second, third = phones
    open_example(slide, "Replying to leads")
    click(slide, "link", "Room")
    click(slide, "button", "Open the room")

    for phone in phones:
        assert phone.goto("/decisions/1/room/").status == 403
        assert phone.goto("/room/?code=mistyped").status == 404
    with closing(sqlite3.connect(site.folder / "advisor.sqlite3")) as database:
        assert [address for (address,) in database.execute("SELECT address FROM accounts_signinattempt")] == PHONES
    field(first, "The code on the screen").fill(slide.locator("#room-code").inner_text().lower())
    click(first, "button", "Go on")
    for number, phone in enumerate(phones, 1):
        if phone is not first:
            phone.goto(slide.locator(".room-code a").get_attribute("href"))  # what the QR code holds
        field(phone, "Your name").fill(f"Guest {number}")
        click(phone, "button", "Join")
    expect(slide.locator("#tally")).to_have_text("3 joined")

    click(slide, "button", "Start asking")
    for phone, answer in zip(phones, ("Yes", "No", "Yes"), strict=True):
        send(phone, answer)
    second.reload()
    expect(second.get_by_role("button", pressed=True)).to_contain_text("No")
    expect(slide.locator("#tally")).to_have_text("3 of 3 answered")
    third.context.set_offline(True)
    expect(third.locator("#trouble")).to_contain_text("can't be reached")
    click(slide, "button", "Reveal")
    expect(slide.locator(".sides h2")).to_have_text(["Yes 2", "No 1", "Unsure 0"])

    ask(slide, "Estimates", "Volume")
    third.context.set_offline(False)
    for phone, estimate in zip(phones, ("10", "400", "2k"), strict=True):
        field(phone, "Your best guess").fill(estimate)
        with phone.expect_response(lambda response: response.status == 204):
            pass  # a look at the room leaves what was typed
        send(phone)
    expect(third.locator("#trouble")).to_be_empty()
    click(slide, "button", "Reveal")
    expect_charts_drawn(slide)
    expect(slide.locator(".plot .point")).to_have_count(3)
    expect(slide.locator(".plot")).to_contain_text("Flips at")
    click(slide, "button", "Use the range 10 to 2,000")

    ask(slide, "The final choice", "Single call")
    for phone, stance in zip(phones, ("Agree", "Go along", "Object"), strict=True):
        phone.get_by_role("radio", name=stance).check()
    field(third, "Your objection").fill("Nobody has tried it.")
    field(third, "Show my name").check()
    for phone in phones:
        send(phone)
    field(second, "Your objection").fill("Who is on")
    click(slide, "button", "Reveal")
    expect(second.locator("#seat")).to_contain_text("You can still send an objection")
    expect(field(second, "Your objection")).to_have_value("Who is on")
    second.keyboard.type(" call?")
    second.get_by_role("button", name="Send the objection").click()
    expect(slide.locator(".objections")).to_contain_text("Who is on call? — A guest (after the reveal)")
    field(first, "Your objection").fill("On second thoughts")
    click(slide, "button", "Close the room")
    expect(first.locator("h1")).to_have_text("This room has closed")
    expect(first.locator("#unsent")).to_contain_text("On second thoughts")
    expect(second.locator("#unsent")).to_be_hidden()
    press(slide, "ArrowLeft")
    field(slide, "Deciders").fill("The team")
    click(slide, "button", "Save the record")
    for words in ("Yes 2, no 1", "The review took: 10 to 2000", "Agree 1, go along 1, object 1", "tried it. — Guest 3"):
        expect(slide.locator(".heard")).to_contain_text(words)
