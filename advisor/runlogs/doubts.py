"""The warnings about counts that were read, each with the rows and the tokens at stake."""

import re
from typing import Any

from advisor.runlogs.count_rules import Adjustments, Counts

CACHE_ADDED = (
    "The input seems to leave out the cache, since the cache counts exceed the input or their names say so. "
    "They were added to it in {rows} ({tokens})."
)
TOTAL_ABOVE = (
    "In {rows} the stated total is above the input plus the output, by {tokens} in all. Those may be reasoning or "
    "cached tokens. They are not counted, so the cost may be too low."
)
REASONING_HIDDEN = (
    "In {rows} the stated total is above the input plus the output, by {tokens} in all. Those are taken to be "
    "reasoning, and are priced as output. If they are cached input, export the cache counts too."
)
TOTAL_BELOW = (
    "In {rows} the stated total is below the input plus the output, by {tokens} in all. The input and the output "
    "are used, so the cost may be too high."
)
CALLS_MISSING = (
    "The log's own totals have {tokens} more than the calls that it lists ({rows}). Some calls seem to be missing, "
    "and are not counted. Export every call."
)
WHOLE_RUNS = (
    "In {rows} ({tokens}) the counts are for a whole run, with none of its calls. Each is taken as one turn, so the "
    "totals are right, and turns, caps and long-context prices are not. Export a row for each model call."
)
SEVERAL_CALLS = (
    "In {rows} ({tokens}) the counts are for several calls or a whole run, and are spread over that many turns. The "
    "totals are right, and each turn is an estimate."
)
PERIODS = (
    "In {rows} ({tokens}) the counts seem to be totals for a day or another period. Each is shared evenly among its "
    "requests, if it states them, as runs of one turn. The totals are right, and the cost of a run is not. Export a "
    "row for each model call, with a run id."
)
MAY_BE_DAYS = (
    "There is a day or an hour and no run id in {rows} ({tokens}). If those are hourly or daily totals, each is being "
    "priced as one run: export a row for each model call, with a run id."
)
NO_RUN_ID = (
    "There is no run id in {rows}, so each looks like a run of one turn. Log a run, trace or session id with each call."
)
ONE_TURN_EACH = (
    "In {rows} the run id is not shared with any other, so each is a run of one turn. If a task takes several calls, "
    "export a row for each, with one run, trace or session id for the task."
)
NO_CACHE_COUNTS = (
    "There are no cache counts in {rows}, so their input ({tokens}) is priced as uncached. If a cache was used, the "
    "cost may be several times too high: export the cache counts too."
)
NO_READ_COUNTS = (
    "In {rows} the cache is written ({tokens}), and the log has no count of what was read from it, so the input and "
    "its cost may be far out. Export the cache reads too."
)
REASONING_ASSUMED = (
    "In {rows} the reasoning ({tokens}) is taken to be inside the output, as no total says otherwise. If it isn't, "
    "add a column of total tokens."
)
DETAILS_UNREADABLE = "In {rows} ({tokens}) the cell with the cache counts can't be read, so the cost may be too high."
COST_UNREADABLE = (
    "In {rows} the cost can't be read as dollars, so it is left out of the cost that the log states. The tokens are "
    "still counted."
)
PLACEHOLDERS = (
    "In {rows} the output count looks like a placeholder ({tokens} in all), and no closing total makes it up, so the "
    "cost may be too low. Export the stream with its result."
)
MEDIA = "In {rows} there is audio or generated imagery ({tokens}). It is priced as text, which is usually cheaper."
SEARCHES = "In {rows} ({tokens}) the provider ran web searches. It bills those apart, and they are not counted."
PASSES = "Compaction or advisor passes are billed beside their call, so each is counted as a call: {rows}, {tokens}."
NO_LAST_EVENT = "In {rows} ({tokens}) a stream has no closing count, so its output is too low."
OUTPUT_SHARED = (
    "In {rows} the output count is a placeholder, so the rest of the run's closing total ({tokens}) is shared evenly."
)
LEAST_CACHED = 1024  # tokens. Providers rarely cache a shorter input
_USUAL_TIERS = {"", "standard", "default", "auto", "on_demand", "global", "not_available", "none", "unspecified"}


def unknown_count(key: str) -> str:
    return f"The count {_shown(key)} is not known, and is not used: {{tokens}} in {{rows}}."


def unknown_part(key: str) -> str:
    return f"The count {_shown(key)} is not known, and is priced as plain tokens: {{tokens}} in {{rows}}."


def is_other_tier(tier: Any) -> bool:
    return isinstance(tier, str) and tier.strip().lower() not in _USUAL_TIERS


def other_tier(tier: str) -> str:
    return f"The service tier is {_shown(tier)} in {{rows}} ({{tokens}}). It has its own prices, which are not applied."


def about(doubt: str, at_stake: Any) -> list[str]:
    """The warning, if there are any such rows. `at_stake` has the tokens of each."""
    if not len(at_stake):
        return []
    return [doubt.format(rows=_so_many(len(at_stake), "row"), tokens=_so_many(int(at_stake.sum()), "token"))]


def about_counts(counts: Counts, adjustments: Adjustments, counted: Any = True) -> list[str]:
    added, gap = adjustments.cache_added & counted, adjustments.gap
    return [
        *about(CACHE_ADDED, counts.read[added] + counts.written[added]),
        *about(REASONING_HIDDEN, adjustments.hidden[(adjustments.hidden > 0) & counted]),
        *about(TOTAL_ABOVE, gap[(gap > 0) & counted]),
        *about(TOTAL_BELOW, -gap[(gap < 0) & counted]),
    ]


def _so_many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _shown(name: str) -> str:
    """Only what looks like a key, since no message holds a log's contents."""
    return f"'{name}'" if re.fullmatch(r"[\w.()/-]+( [\w.()/-]+){0,5}", name[:81]) and len(name) <= 80 else "(unnamed)"
