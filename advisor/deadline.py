"""How long the draws and flips of one assessment may take."""

import time
from collections.abc import Callable

SECONDS = 1.5


def deadline(seconds: float = SECONDS) -> Callable[[], bool]:
    """For `assess(..., time_is_up=)`. It counts this thread's own work, so a busy machine leaves out no more."""
    earliest, end = time.monotonic() + seconds, time.thread_time() + seconds
    return lambda: time.monotonic() > earliest and time.thread_time() > end  # the first is far quicker to read
