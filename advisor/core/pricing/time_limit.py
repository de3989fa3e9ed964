"""A way to stop slow work part way. The core reads no clock, so the caller says when time is up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_up: ContextVar[Callable[[], bool] | None] = ContextVar("is_up", default=None)


class OutOfTime(Exception):
    pass


@contextmanager
def stopping_when(time_is_up: Callable[[], bool] | None) -> Iterator[None]:
    token = _is_up.set(time_is_up)
    try:
        yield
    finally:
        _is_up.reset(token)


def stop_if_out_of_time() -> None:
    """Called before each piece of work that a large document repeats many times."""
    if (time_is_up := _is_up.get()) and time_is_up():
        raise OutOfTime
