"""No save that the server acknowledged is lost: not to other editors, and not to a kill."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests

from benchmarks.common import Editor, server, set_up_django, usual_decision

EDITORS, SAVES, KILLS = 20, 100, 20


def own_fields(decision: Any) -> list[tuple[str, str]]:
    """A field for each editor, all in one document, so that every save rewrites the others' values."""
    keys = ("review_minutes", "handoff_minutes")
    return [(option["_key"], key) for option in decision.draft["options"] for key in keys]


def stored(decision: Any, table: str, key: str) -> int:
    decision.refresh_from_db()
    return int(next(option for option in decision.draft["options"] if option["_key"] == table).get(key, 0))


def count_up(page: str, table: str, key: str, start: int, saves: int, busy: threading.Event) -> int:
    """Returns the last value that was acknowledged. Each save states the one before, so a lost one shows as a clash."""
    last = start
    try:
        editor = Editor(f"{page}options/{table}/")
        while last < start + saves:
            assert editor.type(f"{table}-{key}", str(last + 1)), "A save failed, or found its last one lost."
            last += 1
            busy.set()
    except requests.RequestException:
        pass
    return last


if __name__ == "__main__":
    set_up_django()
    from django.db import connection

    from advisor.services.decisions import begin_decision

    decision = begin_decision(usual_decision())
    fields, pace = own_fields(decision)[:EDITORS], random.Random(1)
    with server() as (address, _), ThreadPoolExecutor(EDITORS) as pool:
        page = f"{address}/decisions/{decision.pk}/"
        done = list(pool.map(lambda field: count_up(page, *field, 0, SAVES, threading.Event()), fields))
    lost = sum(stored(decision, *field) != SAVES for field in fields)
    print(
        f"{connection.vendor}: {sum(done):,} of {EDITORS * SAVES:,} saves by {EDITORS} editors succeeded, {lost} lost."
    )

    acknowledged = lost = 0
    for _ in range(KILLS):
        busy, before = threading.Event(), {field: stored(decision, *field) for field in fields[:6]}
        connection.close()  # or this process would keep SQLite from recovering as it does after a real crash
        with server() as (address, process), ThreadPoolExecutor(len(before)) as pool:
            page = f"{address}/decisions/{decision.pk}/"
            running = {field: pool.submit(count_up, page, *field, start, 5000, busy) for field, start in before.items()}
            busy.wait(60)
            time.sleep(pace.uniform(0.2, 1.2))
            process.kill()
        for field, editing in running.items():
            acknowledged += editing.result() - before[field]
            lost += stored(decision, *field) < editing.result()
    print(f"{connection.vendor}: killed {KILLS} times amid {acknowledged:,} acknowledged saves, {lost} lost.")
