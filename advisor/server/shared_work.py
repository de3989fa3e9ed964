"""Slow work that several requests ask for at once is done once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_lock = threading.Lock()
_under_way: dict[Hashable, Future[Any]] = {}


def shared(key: Hashable, work: Callable[[], T]) -> T:
    """The outcome of `work`, or of the same work that another thread has begun. Nothing is kept afterwards."""
    own: Future[T] = Future()
    with _lock:
        outcome = _under_way.setdefault(key, own)
    if outcome is own:
        try:
            own.set_result(work())
        except BaseException as error:
            own.set_exception(error)
        finally:
            with _lock:
                del _under_way[key]
    return outcome.result()
