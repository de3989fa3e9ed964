"""Typing comes before the draws and flips that follow it. One process does both, a thread at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_PAUSE = 0.1  # seconds, so that steady typing can't hold other work off for good
LONGEST_WAIT_FOR_A_TURN = 0.25

_answering = threading.Lock()
_change = threading.Condition()
_keystrokes = 0
_own = threading.local()


@contextmanager
def answering_a_keystroke() -> Iterator[None]:
    global _keystrokes
    with _change:
        _keystrokes += 1
    _own.is_keystroke = True
    # Threads that share Python slow one another down, so keystrokes go one by one, unless one of them is slow.
    has_its_turn = _answering.acquire(timeout=LONGEST_WAIT_FOR_A_TURN)
    try:
        yield
    finally:
        if has_its_turn:
            _answering.release()
        _own.is_keystroke = False
        with _change:
            _keystrokes -= 1
            _change.notify_all()


def give_way() -> None:
    """Slow work calls this between its pieces, and waits while anyone's keystroke is being answered."""
    if _keystrokes and not getattr(_own, "is_keystroke", False):
        with _change:
            _change.wait_for(lambda: not _keystrokes, LONGEST_PAUSE)
