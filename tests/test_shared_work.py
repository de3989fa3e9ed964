import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from advisor import shared_work
from advisor.server import keystrokes_first
from advisor.shared_work import SharedWork


def test_work_that_is_under_way_is_done_once(monkeypatch):
    shared, calls, all_asked = SharedWork(kept=1).outcome, [], threading.Semaphore(0)

    class Counted(shared_work.Future):
        def result(self):
            all_asked.release()
            return super().result()

    def work():
        calls.append(1)
        for _ in range(3):
            assert all_asked.acquire(timeout=30)
        return len(calls)

    monkeypatch.setattr(shared_work, "Future", Counted)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: shared("same", work), range(4))) == [1] * 4


def test_only_the_outcomes_that_were_last_asked_for_are_kept():
    shared = SharedWork(kept=2).outcome
    for key in "abac":
        shared(key, lambda: "kept")
    assert [shared(key, lambda: "afresh") for key in "acb"] == ["kept", "kept", "afresh"]


def test_a_failure_reaches_the_asker_and_is_not_kept():
    shared = SharedWork(kept=1).outcome
    with pytest.raises(ZeroDivisionError):
        shared("key", lambda: 1 / 0)
    assert shared("key", lambda: 2) == 2


def test_slow_work_waits_for_a_keystroke_but_a_keystroke_never_for_itself(monkeypatch):
    monkeypatch.setattr(keystrokes_first, "LONGEST_PAUSE", 60)
    with ThreadPoolExecutor(1) as pool:
        with keystrokes_first.answering_a_keystroke():
            keystrokes_first.pause_for_keystrokes()
            waiting = pool.submit(keystrokes_first.pause_for_keystrokes)
            with pytest.raises(TimeoutError):
                waiting.result(timeout=0.05)
        waiting.result(timeout=30)
