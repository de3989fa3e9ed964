"""The background job that runs a trial, with its journal in the database. Each write is one short transaction."""

import asyncio
import logging
import secrets
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from importlib import import_module
from itertools import count
from typing import TypeVar

from django.db import DatabaseError, connections, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from advisor.core.document.schema import DocumentError
from advisor.models import Trial, TrialCall, TrialCharge, TrialRun
from advisor.trials.budget import Budget, Stopped
from advisor.trials.endpoints import endpoints_of, is_installed
from advisor.trials.engine import run_trial
from advisor.trials.journal import Call, Run
from advisor.trials.refusal import TrialRefused

T = TypeVar("T")
logger = logging.getLogger(__name__)
closing = threading.Event()  # the server is shutting down
SILENCE = timedelta(seconds=15)  # after which a job is taken to have died
ABANDONED = timedelta(days=1)  # as in a restored backup, which must not start spending by itself
_CLOSING, _GONE = "The server is restarting.", "It is no longer this job's to run."


@task()
def run_in_background(pk: int) -> None:
    if is_installed():
        import_module("advisor.trials.providers")  # slow enough to look like silence, so before the lease starts
    lease, now = secrets.token_hex(8), timezone.now()
    waiting = Trial.objects.filter(pk=pk, state=Trial.State.QUEUED)
    waiting.filter(alive_at__lt=now - ABANDONED).update(stopped="It was interrupted more than a day ago.")
    if not waiting.update(state=Trial.State.RUNNING, lease=lease, alive_at=now, waiting=""):
        return
    ours = Trial.objects.filter(pk=pk, lease=lease)
    try:
        trial = ours.first()
        stopped = (trial.stopped or _run(trial, ours)) if trial else None
    except (TrialRefused, DocumentError) as error:
        stopped = str(error)
    except Exception as error:
        stopped = _CLOSING if closing.is_set() else _logged(pk, error)  # Python may be shutting down under it
    if stopped == _CLOSING:
        requeue(ours)
    else:
        ours.update(state=Trial.State.ENDED, stopped=stopped or "", lease="")


def _logged(pk: int, error: Exception) -> str:
    where = "".join(traceback.format_tb(error.__traceback__))  # its own words may quote a case
    logger.error("Trial %s failed with %s\n%s", pk, type(error).__name__, where)
    return f"It met an error on the server ({type(error).__name__}). What it had done is kept."


def _run(trial: Trial, ours: QuerySet[Trial]) -> str | None:
    plan, history = trial.plan(), trial.history()
    history.calls = trial.calls_of()
    endpoints = endpoints_of(plan)
    with ThreadPoolExecutor(1, "trial-journal") as writer:
        journal = _Journal(trial.pk, ours, writer)
        try:
            work = run_trial(plan, endpoints, journal, history, trial.budget, trial.concurrency, journal.watch)
            return asyncio.run(work)
        finally:
            writer.submit(connections.close_all)


def requeue(trials: QuerySet[Trial]) -> None:
    for pk in trials.values_list("pk", flat=True):
        with transaction.atomic():
            if trials.filter(pk=pk).update(state=Trial.State.QUEUED, lease=""):
                run_in_background.enqueue(pk)


def requeue_the_silent() -> None:
    """Those whose server was killed, even between taking a task and starting on it. A second task does no harm."""
    silent = Trial.objects.filter(alive_at__lt=timezone.now() - SILENCE)
    requeue(silent.filter(state=Trial.State.RUNNING))
    if not DBTaskResult.objects.ready().exists():
        requeue(silent.filter(state=Trial.State.QUEUED))


class _Journal:
    def __init__(self, pk: int, ours: QuerySet[Trial], writer: ThreadPoolExecutor) -> None:
        self.pk, self.ours, self.writer = pk, ours, writer

    async def _aside(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.writer, work)

    @contextmanager
    def _while_ours(self) -> Iterator[bool]:
        """False once the trial is deleted, or another job has taken it over."""
        with transaction.atomic():
            yield bool(self.ours.update(alive_at=timezone.now()))

    async def watch(self, budget: Budget) -> None:
        def why_stop(shows_life: bool) -> str:
            if shows_life:
                self.ours.update(alive_at=timezone.now(), waiting=budget.waiting)
            asked = self.ours.values_list("stopped", flat=True).first()
            return _GONE if asked is None else asked

        for look in count():
            with suppress(DatabaseError):
                if why := await self._aside(partial(why_stop, shows_life=look % 8 == 0)):
                    budget.halt(why)
            if closing.is_set():
                budget.halt(_CLOSING)
            await asyncio.sleep(0.25)

    async def started(self, attempt: str, dearest: float) -> None:
        def write() -> None:
            with self._while_ours() as is_ours:
                if not is_ours:
                    raise Stopped(_GONE)
                TrialCharge.objects.create(attempt=attempt, trial_id=self.pk, amount=dearest)

        await self._aside(write)

    async def settled(self, attempt: str, cost: float, call: Call | None) -> None:
        def write() -> None:
            with self._while_ours() as is_ours:
                TrialCharge.objects.filter(attempt=attempt).update(amount=cost, is_settled=True)
                if call and is_ours:
                    TrialCall.objects.create(trial_id=self.pk, run=call.run, data=asdict(call))

        await self._aside(write)

    async def ended(self, run: Run) -> None:
        await self._aside(lambda: self._keep_run(run.key, data=asdict(run), failure=""))

    async def failed(self, key: str, why: str) -> None:
        await self._aside(lambda: self._keep_run(key, failure=why))

    def _keep_run(self, key: str, **values: object) -> None:
        with self._while_ours() as is_ours:
            if not is_ours:
                return
            run, _ = TrialRun.objects.select_for_update().get_or_create(trial_id=self.pk, key=key, defaults=values)
            if not (run.data and run.data["outcome"]):  # a person may have graded it while a model was asked again
                TrialRun.objects.filter(pk=run.pk).update(**values)
