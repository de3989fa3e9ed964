"""SQLite's waiting writers poll for the lock, so under many editors one can be passed over until it times out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

LONGEST_WAIT = 15  # seconds. After that a writer takes its chance with SQLite, which says if the database is locked
_writing = threading.Lock()


@contextmanager
def write_lock() -> Iterator[None]:
    """This process's writers queue here instead. One that is inside a transaction holds SQLite's lock already."""
    must_queue = connection.vendor == "sqlite" and not connection.in_atomic_block
    is_acquired = must_queue and _writing.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        if is_acquired:
            _writing.release()
