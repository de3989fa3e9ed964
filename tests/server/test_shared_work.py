import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from advisor.server import keystrokes_first, shared_work
from advisor.server.shared_work import shared


def test_work_that_is_under_way_is_done_once_and_not_kept(monkeypatch):
    calls, all_asked = [], threading.Semaphore(0)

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
    assert shared("same", lambda: "afresh") == "afresh"


def test_a_failure_reaches_the_asker_and_is_not_kept():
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
