"""Typing comes before the draws and flips that follow it. One process does both, a thread at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_PAUSE = 0.1  # seconds, so that steady typing can't hold other work off for good
LONGEST_WAIT = 0.25  # for other keystrokes, so that one in a huge decision can't hold up the rest

_turn = threading.Lock()
_change = threading.Condition()
_keystrokes = 0
_own = threading.local()


@contextmanager
def answering_a_keystroke() -> Iterator[None]:
    """They take turns, since threads that run together each take longer than all would one after another."""
    global _keystrokes
    with _change:
        _keystrokes += 1
    _own.is_keystroke = True
    has_the_turn = _turn.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        if has_the_turn:
            _turn.release()
        _own.is_keystroke = False
        with _change:
            _keystrokes -= 1
            _change.notify_all()


def pause_for_keystrokes() -> None:
    """Slow work calls this between its pieces, and waits while anyone's keystroke is being answered."""
    if _keystrokes and not getattr(_own, "is_keystroke", False):
        with _change:
            _change.wait_for(lambda: not _keystrokes, LONGEST_PAUSE)
