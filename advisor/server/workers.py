"""The task queue's workers, as threads of the server, so that trials need no second command."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, connections
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from advisor.services import trial_job
from advisor.trials.endpoints import is_switched_on

MOST_AT_ONCE = 4
LOOK_EVERY, GRACE = 0.5, 25  # seconds. Gunicorn kills a worker that takes 30 to stop


@contextmanager
def background_workers() -> Iterator[None]:
    """On the way out, calls that are under way get a moment to end. Their trials go on at the next start."""
    workers: list[threading.Thread] = []
    trial_job.closing.clear()
    if is_switched_on():
        threading.Thread(target=_hand_out_work, args=[workers], name="trials", daemon=True).start()
    try:
        yield
    finally:
        trial_job.closing.set()
        end = time.monotonic() + GRACE
        for worker in list(workers):
            worker.join(max(end - time.monotonic(), 0))


def _hand_out_work(workers: list[threading.Thread]) -> None:
    """A worker that polled for itself would take SQLite's write lock each time. This only reads."""
    while not trial_job.closing.wait(LOOK_EVERY):
        workers[:] = [worker for worker in workers if worker.is_alive()]
        try:
            trial_job.requeue_the_silent()
            if len(workers) < MOST_AT_ONCE and DBTaskResult.objects.ready().exists():
                worker = threading.Thread(target=work_once, name="trial", daemon=True)
                worker.start()
                workers.append(worker)
        except (DatabaseError, InterfaceError):  # the pages report it, and the next look connects afresh
            connections.close_all()
    connections.close_all()


def work_once() -> None:
    """Take one task from the queue, if there is one."""
    try:
        Worker(
            queue_names=["*"],
            excluded_queue_names=[],
            backend_name="default",
            interval=0,
            batch=True,
            startup_delay=False,
            max_tasks=1,
            worker_id=secrets.token_hex(8),
        ).run()
        DBTaskResult.objects.finished().delete()
    finally:
        connections.close_all()
