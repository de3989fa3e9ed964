"""What a chain of records had gained before its latest, whose own figures are against what the chain had built."""

from typing import NamedTuple

from advisor.core.document.schema import TODAY
from advisor.core.report.reading import baseline
from advisor.core.report.result import Result, option_named
from advisor.records.data import RevisionData


class Gained(NamedTuple):
    """In a month."""

    saving: float = 0
    hours: float = 0


def gained_before(data: RevisionData, first_baseline: str) -> Gained | None:
    """What its baseline gains on the chain's first, by this revision's figures. None when those don't price both."""
    running = baseline(data.results)["name"]
    if running in (TODAY, first_baseline):
        return Gained()
    before, after = _a_month_of(data.results, first_baseline), _a_month_of(data.results, running)
    if before is None or after is None:
        return None
    task, hours = data.as_saved().task, before[1] - after[1]
    unused = (1 - task.freed_time_used) * max(hours, 0) * task.hourly_rate
    return Gained(float(before[0] - after[0] - unused), hours)


def _a_month_of(results: Result, name: str) -> tuple[float, float] | None:
    """Its cost, and its hours."""
    if name == TODAY:
        return results["today"]["monthly"], results["today"].get("hours") or 0
    entry = option_named(results, name)
    if entry is None or entry["monthly"]["total"] is None:
        return None
    return entry["monthly"]["total"], entry["monthly"].get("hours") or 0
