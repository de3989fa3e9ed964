"""The numbers of imported logs and pilots. They stand apart from the draft, which is rewritten on every keystroke.

A draft, a revision or a change to the actuals holds a name in their place: `stored:` and the digest of the numbers.
"""

import hashlib
from functools import lru_cache
from typing import Any

import orjson
from django.db import models

from advisor.core.document.pilot import MAX_BATCHES
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.runs import INLINE_KEYS, Runs
from advisor.core.document.typed_numbers import quoted
from advisor.drafts.decision_file import with_pilot_results, with_runs

PREFIX = "stored:"
# These let a draft be edited while it waits for the numbers that its file only named. No option can be called "today".
NO_RUNS_YET = Runs.from_inline({"turns": [1], "input_tokens": [0], "output_tokens": [0]})
NO_RESULTS_YET = PilotRows.from_inline({"names": ["today"], "option": "0", "case": "0", "outcome": "0"})


class NotStored(ValueError):
    """A document names a file by its path. The web app never opens one."""


class StoredNumbers(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    numbers = models.JSONField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{PREFIX}{self.digest}"

    @staticmethod
    def in_order(numbers: dict[str, Any]) -> dict[str, Any]:
        """The order of keys that the digest is taken in. PostgreSQL gives them back in one of its own."""
        return {
            key: dict(sorted(value.items())) if isinstance(value, dict) else value
            for key, value in sorted(numbers.items())
        }

    @classmethod
    def named(cls, value: Any) -> Any:
        """Store valid inline numbers, and return their name. Anything else stays as it is."""
        if not isinstance(value, dict):
            return value
        numbers = cls.in_order(value)
        row = cls(digest=hashlib.sha256(orjson.dumps(numbers)).hexdigest(), numbers=numbers)
        if not cls._default_manager.filter(digest=row.digest).exists():
            cls._default_manager.bulk_create([row], ignore_conflicts=True)
        return str(row)

    @classmethod
    def inline(cls, value: Any) -> Any:
        """The numbers that a name stands for. Anything else stays as it is."""
        if not (isinstance(value, str) and value.startswith(PREFIX)):
            return value
        row = cls._default_manager.filter(digest=value.removeprefix(PREFIX)).first()
        return cls.in_order(row.numbers) if row else value


class RunLog(StoredNumbers):
    @staticmethod
    def in_order(numbers: dict[str, Any]) -> dict[str, Any]:
        return {key: numbers[key] for key in INLINE_KEYS if key in numbers}

    @classmethod
    def keep(cls, runs: Runs) -> str:
        return cls.named(runs.to_inline())


class PilotNumbers(StoredNumbers):
    """A pilot's results."""


def with_numbers_inline(document: dict[str, Any]) -> dict[str, Any]:
    return with_pilot_results(with_runs(document, RunLog.inline), PilotNumbers.inline)


@lru_cache(maxsize=8)  # safe, since a name is the digest of the numbers
def stored_runs(name: str) -> Runs:
    if isinstance(numbers := RunLog.inline(name), str):
        raise NotStored(f"names the log {quoted(name)}, and the web app opens no path. Import that log on this step")
    return Runs.from_inline(numbers)


@lru_cache(maxsize=2 * MAX_BATCHES)
def stored_pilot(name: str) -> PilotRows:
    if isinstance(numbers := PilotNumbers.inline(name), str):
        raise NotStored(f"names the file {quoted(name)}, and the web app opens no path. Bring it on the Pilot page")
    return PilotRows.from_inline(numbers)


def stored_or_awaited_runs(name: str) -> Runs:
    try:
        return stored_runs(name)
    except NotStored:
        return NO_RUNS_YET


def stored_or_awaited_pilot(name: str) -> PilotRows:
    try:
        return stored_pilot(name)
    except NotStored:
        return NO_RESULTS_YET
