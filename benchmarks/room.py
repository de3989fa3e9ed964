"""Thirty phones in a room: how soon each sees a new question, and what they cost the presenter's edits.

The phones are threads of another process, each with a loopback address of its own. As the page does, each looks once
a second, and it answers every question within the next second. Spells with and without them take turns.
"""

import html
import multiprocessing
import random
import re
import statistics
import threading
import time
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from benchmarks.common import Editor, p95, report, server, set_up_django, usual_decision

PHONES, SPELLS, EDITS, PAUSE = 30, 10, 20, 0.2
DOOR = "127.0.0.2"
HTMX = {"HX-Request": "true"}


class Screen:
    """One open page of the room: a phone's, or the slide."""

    def __init__(self, address: str, source: str = "127.0.0.1") -> None:
        self.session, adapter = requests.Session(), HTTPAdapter()
        adapter.init_poolmanager(1, 1, source_address=(source, 0))
        self.session.mount("http://", adapter)
        self.session.trust_env = False
        self.address, self.page = address, ""
        self._show(self.session.get(address, timeout=30))

    def _show(self, answer: requests.Response) -> None:
        answer.raise_for_status()
        self.address, self.page = answer.url.partition("?stage")[0], answer.text or self.page

    def found(self, pattern: str) -> str:
        return html.unescape(re.findall(pattern, self.page)[0])

    def send(self, headers: dict[str, str] | None = None, **values: str) -> None:
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page))
        self._show(self.session.post(self.address, hidden | values, headers=headers, timeout=30))

    def look(self) -> bool:
        """Whether there was something new."""
        before = self.page
        self._show(self.session.get(self.address + self.found(r'hx-get="[^?]*([^"]*)"'), headers=HTMX, timeout=30))
        return self.page != before


def be_a_phone(link: str, number: int, awake: Any, seen: Any) -> None:
    phone, pace = Screen(link, f"127.0.0.{10 + number}"), random.Random(number)
    phone.send(name=f"Guest {number}")
    seen.put(time.time())
    offset = pace.random()
    while awake.wait():
        time.sleep((offset - time.time()) % 1)
        if awake.is_set() and phone.look():
            seen.put(time.time())
            time.sleep(pace.random())
            phone.send(HTMX, answer=pace.choice(["yes", "no"]))
            assert "Counted" in phone.page, "An answer wasn't counted."


def be_the_phones(link: str, awake: Any, seen: Any) -> None:
    for number in range(PHONES):
        threading.Thread(target=be_a_phone, args=[link, number, awake, seen], daemon=True).start()
    time.sleep(600)  # it is ended long before, unless the benchmark itself was killed


def edit_for_a_spell(editor: Editor) -> list[float]:
    taken = []
    for number in range(EDITS):
        start = time.perf_counter()
        assert editor.type("task-hourly_rate", str(31 + number)), "An edit failed."
        taken.append((time.perf_counter() - start) * 1000)
        time.sleep(PAUSE)
    return taken


if __name__ == "__main__":
    set_up_django()
    from advisor.models import Ballot
    from advisor.services.decisions import begin_decision

    pk, processes = begin_decision(usual_decision()).pk, multiprocessing.get_context("spawn")
    awake, seen = processes.Event(), processes.Queue()
    alone: list[float] = []
    together: list[float] = []
    waits: list[float] = []
    with server("--room", DOOR) as (address, _):
        slide, editor = Screen(f"{address}/decisions/{pk}/room/"), Editor(f"{address}/decisions/{pk}/compare/")
        slide.send(do="open")
        link = slide.found(r'href="([^"]+code=\w+)"')
        processes.Process(target=be_the_phones, args=[link, awake, seen], daemon=True).start()
        for _ in range(PHONES):
            seen.get(timeout=60)
        edit_for_a_spell(editor)  # warms up
        for spell in range(SPELLS):
            alone += edit_for_a_spell(editor)
            awake.set()
            time.sleep(1 + random.random())
            asked_at = time.time()
            slide.send(ask="question:" + ("steps_knowable", "needs_judgment")[spell % 2])
            together += edit_for_a_spell(editor)
            waits += [seen.get(timeout=30) - asked_at for _ in range(PHONES)]
            awake.clear()
            time.sleep(1)
    assert Ballot.objects.count() == PHONES * SPELLS, "An answer was lost, or counted twice."
    print(f"All {len(waits)} answers were counted once. The median wait was {statistics.median(waits):.2f} s.")
    report("The longest wait for a new question", max(waits), 2, " s")
    for name, figure in (("median", statistics.median), ("p95", p95)):
        print(f"An edit's {name}: {figure(alone):.0f} ms alone, {figure(together):.0f} ms with {PHONES} phones.")
        report("With phones against alone", figure(together) / figure(alone), 2, "×")
