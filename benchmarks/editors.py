"""Twenty editors, each on a decision of their own and making an edit every two seconds, against one editor."""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.common import Editor, p95, report, server, set_up_django, usual_decision

EDITS, PAUSE = 20, 2
FOLLOW_UP_DELAY = 0.35


def edit_for_a_while(editor: Editor, seed: int, follow_up: bool) -> list[float]:
    taken, start, pace = [], time.monotonic(), random.Random(seed)
    for number in range(EDITS):
        time.sleep(max(start + PAUSE * (number + pace.random()) - time.monotonic(), 0))
        sent = time.perf_counter()
        assert editor.type("task-hourly_rate", str(31 + number)), "An edit failed."
        taken.append((time.perf_counter() - sent) * 1000)
        if follow_up:
            time.sleep(FOLLOW_UP_DELAY)
            assert editor.follow_up(), "A follow-up failed."
    return taken


if __name__ == "__main__":
    set_up_django()
    from advisor.models import Decision

    follow_up = "--edits-only" not in sys.argv
    with server() as (address, _):
        editors = [Editor(f"{address}/decisions/{Decision.begin(usual_decision()).pk}/compare/") for _ in range(21)]
        alone = edit_for_a_while(editors.pop(), 99, follow_up)
        with ThreadPoolExecutor(20) as pool:
            together = [ms for each in pool.map(edit_for_a_while, editors, range(20), [follow_up] * 20) for ms in each]
    print(f"No error. An edit's p95: {p95(alone):.0f} ms alone, {p95(together):.0f} ms among 20.")
    report("20 editors against one", p95(together) / p95(alone), 5, "×")
