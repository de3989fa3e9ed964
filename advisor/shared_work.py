"""Slow work that is asked for again, at once or soon after, is done once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedWork(Generic[T]):
    """Keeps the outcomes that were last asked for. Everyone gets the same object, so nobody may change it."""

    def __init__(self, kept: int) -> None:
        self._kept, self._lock = kept, threading.Lock()
        self._outcomes: dict[Hashable, Future[T]] = {}  # the one that was asked for longest ago comes first

    def outcome(self, key: Hashable, work: Callable[[], T]) -> T:
        """`key` must hold all that the outcome rests on. A failure is not kept."""
        own: Future[T] = Future()
        with self._lock:
            outcome = self._outcomes[key] = self._outcomes.pop(key, own)
            if len(self._outcomes) > self._kept:
                del self._outcomes[next(iter(self._outcomes))]
        if outcome is own:
            try:
                own.set_result(work())
            except BaseException as error:
                with self._lock:
                    self._outcomes.pop(key, None)
                own.set_exception(error)
        return outcome.result()

    def forget(self) -> None:
        with self._lock:
            self._outcomes.clear()
