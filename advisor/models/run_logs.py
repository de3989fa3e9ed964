"""The numbers of imported logs. They stand apart from the draft, which is rewritten on every keystroke."""

import hashlib
from functools import lru_cache
from typing import Any

import orjson
from django.db import models

from advisor.core.document.runs import INLINE_KEYS, Runs
from advisor.core.document.typed_numbers import quoted

PREFIX = "stored:"


class MissingLog(ValueError):
    """A document names a log by its path. The web app never opens one."""


class RunLog(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    numbers = models.JSONField()

    def __str__(self) -> str:
        return f"{PREFIX}{self.digest}"

    @classmethod
    def keep(cls, runs: Runs) -> str:
        """Store the runs, and return what a draft's `runs` holds in their place."""
        return cls.keep_inline(runs.to_inline())

    @classmethod
    def keep_inline(cls, inline: dict[str, Any]) -> str:
        """`inline` is valid. Its keys may be in any order, since PostgreSQL has one of its own."""
        numbers = {key: inline[key] for key in INLINE_KEYS if key in inline}
        digest = hashlib.sha256(orjson.dumps(numbers)).hexdigest()
        if not cls.objects.filter(digest=digest).exists():
            RunLog.objects.bulk_create([RunLog(digest=digest, numbers=numbers)], ignore_conflicts=True)
        return f"{PREFIX}{digest}"

    @classmethod
    def inline(cls, name: str) -> dict[str, Any] | None:
        found = cls.objects.filter(digest=name.removeprefix(PREFIX)) if name.startswith(PREFIX) else cls.objects.none()
        return found.values_list("numbers", flat=True).first()


@lru_cache(maxsize=8)  # safe, since a name is the digest of the numbers
def stored_runs(name: str) -> Runs:
    if (numbers := RunLog.inline(name)) is None:
        raise MissingLog(f"names the log {quoted(name)}, and the web app opens no path. Import that log on this step")
    return Runs.from_inline(numbers)
