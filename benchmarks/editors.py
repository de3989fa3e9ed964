"""Twenty editors, each on a decision of their own and making an edit every two seconds, against one editor.

As the page does, each then asks for the draws and flips, until they come or the next edit is due. With --ladders,
every editor has unfolded the ladder, and asks for that too.
"""

import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.common import Editor, p95, report, server, set_up_django, usual_decision

EDITS, PAUSE = 30, 2
FOLLOW_UP_DELAY, RETRY_DELAY = 0.1, 0.4
WITH_LADDERS = "--ladders" in sys.argv


def comes_in_time(editor: Editor, part: str, due: float) -> bool:
    while not (has_come := editor.follow_up(part)) and time.monotonic() + RETRY_DELAY < due:
        time.sleep(RETRY_DELAY)
    return has_come and time.monotonic() <= due


def edit_for_a_while(editor: Editor, seed: int) -> list[tuple[float, bool, bool]]:
    """Each edit's milliseconds, whether its draws and flips came, and whether its ladder did."""
    taken, pace = [], random.Random(seed)
    due = time.monotonic() + PAUSE * pace.random()
    for number in range(EDITS):
        time.sleep(max(due - time.monotonic(), 0))
        sent, due = time.perf_counter(), due + PAUSE * pace.uniform(0.8, 1.2)
        assert editor.type("task-hourly_rate", str(31 + number)), "An edit failed."
        milliseconds = (time.perf_counter() - sent) * 1000
        time.sleep(FOLLOW_UP_DELAY)
        has_draws = comes_in_time(editor, "draws", due)
        taken.append((milliseconds, has_draws, has_draws and WITH_LADDERS and comes_in_time(editor, "ladder", due)))
    return taken


if __name__ == "__main__":
    set_up_django()
    from advisor.services.decisions import begin_decision

    with server() as (address, _):
        editors = [Editor(f"{address}/decisions/{begin_decision(usual_decision()).pk}/compare/") for _ in range(21)]
        alone = p95([edit[0] for edit in edit_for_a_while(editors.pop(), 99)])
        with ThreadPoolExecutor(20) as pool:
            edits = [edit for each in pool.map(edit_for_a_while, editors, range(20)) for edit in each]
    together, followed = p95([edit[0] for edit in edits]), statistics.fmean(edit[1] for edit in edits)
    print(f"No error. An edit's p95: {alone:.0f} ms alone, {together:.0f} ms among 20.")
    print(f"The draws and flips of {followed:.0%} of their edits came before the next edit.")
    if WITH_LADDERS:
        print(f"So did the ladder of {statistics.fmean(edit[2] for edit in edits):.0%}.")
    report("20 editors against one", together / alone, 3, "×")
