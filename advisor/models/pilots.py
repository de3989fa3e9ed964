"""The numbers of imported pilots. As a log's do, they stand apart from the draft."""

import hashlib
from functools import lru_cache
from typing import Any

import orjson
from django.db import models

from advisor import catalogue
from advisor.core.document.pilot import Pilot
from advisor.core.document.pilot_cases import OptionCases
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.schema import Sources
from advisor.core.document.typed_numbers import quoted
from advisor.drafts.draft import Draft
from advisor.models.run_logs import PREFIX, stored_runs

# Lets a draft be edited while it waits for the results that its file only named. No option can have this name.
NO_RESULTS_YET = PilotRows.from_inline({"names": ["today"], "option": "0", "case": "0", "outcome": "0"})


class MissingPilot(ValueError):
    """A document names its results by their path. The web app never opens one."""


class PilotNumbers(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    numbers = models.JSONField()

    def __str__(self) -> str:
        return f"{PREFIX}{self.digest}"

    @classmethod
    def keep(cls, results: Any) -> Any:
        """Store valid inline results, and return what a draft holds in their place. A name stays as it is."""
        if not isinstance(results, dict):
            return results
        digest = hashlib.sha256(orjson.dumps(results, option=orjson.OPT_SORT_KEYS)).hexdigest()
        PilotNumbers.objects.bulk_create([PilotNumbers(digest=digest, numbers=results)], ignore_conflicts=True)
        return f"{PREFIX}{digest}"

    @classmethod
    def inline(cls, results: Any) -> Any:
        """The numbers that a name stands for. Anything else stays as it is."""
        if not (isinstance(results, str) and results.startswith(PREFIX)):
            return results
        found = cls.objects.filter(digest=results.removeprefix(PREFIX)).values_list("numbers", flat=True).first()
        return dict(sorted(found.items())) if found else results  # PostgreSQL has an order of its own


@lru_cache(maxsize=8)  # safe, since a name is the digest of the numbers
def stored_pilot(name: str) -> PilotRows:
    numbers = PilotNumbers.inline(name)
    if isinstance(numbers, str):
        raise MissingPilot(f"names the file {quoted(name)}, and the web app opens no path. Bring it on the Pilot page")
    return PilotRows.from_inline(numbers)


def stored_or_awaited(name: str) -> PilotRows:
    try:
        return stored_pilot(name)
    except MissingPilot:
        return NO_RESULTS_YET


def piloted_options(draft: Draft) -> dict[str, OptionCases]:
    """By name, each option whose hand-offs and errors a valid draft's pilot has measured."""
    pilot = draft.get("pilot")
    if not pilot:
        return {}
    settings = Pilot.model_validate(pilot, context=Sources(catalogue.listing, stored_runs, pilot=stored_or_awaited))
    found = settings.matches([option["name"] for option in draft.get("options", [])], [])
    return {name: cases for name, cases in found.items() if not cases.is_check}
