"""Of several requests that send the same form with the same values, one does the work. The rest get its result."""

import time
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from advisor.models import Submission

REMEMBERED_FOR = timedelta(days=1)
ABANDONED_AFTER = timedelta(minutes=2)  # with no result, as when the server was killed
PATIENCE, PAUSE = 30, 0.05  # seconds


class StillAtWork(Exception):
    """The first request has not finished in the time that a repeat waits."""


def claim(digest: str, form: str) -> Submission:
    """One with no result is the caller's, to `finish` or `give_up`. Raises StillAtWork."""
    while True:
        if first := finished(digest):
            return first
        # Only a form's latest values count, so that Yes, No and Yes again are three answers.
        replaced = Q(form=form) & ~Q(digest=digest)
        try:
            with transaction.atomic():
                Submission.objects.filter(replaced | _forgotten()).delete()
                return Submission.objects.create(digest=digest, form=form)
        except IntegrityError:
            continue  # its twin got there first


def finished(digest: str) -> Submission | None:
    """The same submission with its result, waited for if it is under way. Raises StillAtWork."""
    deadline = time.monotonic() + PATIENCE
    while True:
        first = Submission.objects.filter(digest=digest).exclude(_forgotten()).first()
        if first is None or first.result is not None:
            return first
        if time.monotonic() >= deadline:
            raise StillAtWork
        time.sleep(PAUSE)


def finish(submission: Submission, result: dict[str, Any]) -> None:
    Submission.objects.filter(digest=submission.digest).update(result=result)


def give_up(submission: Submission) -> None:
    """Nothing was done, so the same values may be tried again."""
    Submission.objects.filter(digest=submission.digest).delete()


def _forgotten() -> Q:
    now = timezone.now()
    return Q(started_at__lt=now - REMEMBERED_FOR) | Q(result__isnull=True, started_at__lt=now - ABANDONED_AFTER)
