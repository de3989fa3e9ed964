"""A log as it would have been with shorter instructions, a cache, or summaries of its transcript."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

import numpy as np

from advisor.core.document.calls import Changes, Compaction
from advisor.core.document.runs import Runs


@dataclass(frozen=True, eq=False)
class ChangedRuns(Runs):
    """Its token columns may hold fractions, since a call reads a share of the one before."""

    summaries: Runs | None = None  # for each turn, the call that summarises before it. All zeros where there is none
    unread_is_unknown: bool = False

    @property
    def counts_no_writes(self) -> bool:
        return self.unread_is_unknown


def changed(runs: Runs, changes: Changes, cache_minimum: float) -> Runs:
    """`changes` holds bare numbers, and no draws."""
    if changes.replays:
        return _replayed(runs, changes, cache_minimum)
    return _trimmed(runs, changes.trim) if changes.trim else runs


def _like(runs: Runs, **columns: Any) -> ChangedRuns:
    return ChangedRuns(**{field.name: getattr(runs, field.name) for field in fields(Runs)} | columns)


@lru_cache(maxsize=2)
def _trimmed(runs: Runs, trim: float) -> Runs:
    """Instructions stand first in a prompt, so they are the first part to be read, or written and kept."""
    off_the_writes = np.maximum(trim - runs.cache_read_tokens, 0)
    return _like(
        runs,
        input_tokens=np.maximum(runs.input_tokens - trim, 0),
        cache_read_tokens=np.maximum(runs.cache_read_tokens - trim, 0),
        cache_write_tokens=np.maximum(runs.cache_write_tokens - off_the_writes, 0),
        cache_write_1h_tokens=np.maximum(runs.hour_writes - off_the_writes, 0) if runs.has_hour_writes else None,
        unread_is_unknown=runs.counts_no_writes,
    )


@lru_cache(maxsize=2)
def _sizes(runs: Runs, trim: float, compaction: Compaction | None) -> tuple[Any, Any]:
    """Each turn's input, and that of the summary before it, which is 0 where there is none."""
    logged = runs.input_tokens.astype(float)
    sizes, summarised = np.maximum(logged - trim, 0), np.zeros(len(logged))
    if not trim and compaction is None:
        return sizes, summarised
    # Every run takes its nth turn at once. With the longest first, those that are still going are a slice.
    longest_first = np.argsort(-runs.turns, kind="stable")
    starts = runs.starts[longest_first]
    going = np.searchsorted(-runs.turns[longest_first], -np.arange(runs.turns.max()))
    growth, before = np.diff(logged, prepend=0), sizes[starts]
    afresh = before + (compaction.summary if compaction else 0)
    limit = np.maximum(afresh, compaction.at if compaction else np.inf)
    for turn, count in enumerate(going.tolist()[1:], 1):
        at, before = starts[:count] + turn, before[:count]
        size = np.where(growth[at] >= 0, before + growth[at], np.minimum(before, sizes[at]))
        if (too_long := size > limit[:count]).any():
            summarised[at] = size * too_long
            size = np.where(too_long, afresh[:count], size)
        sizes[at] = before = size
    return sizes, summarised


@lru_cache(maxsize=2)
def _replayed(runs: Runs, changes: Changes, cache_minimum: float) -> Runs:
    sizes, summarised = _sizes(runs, changes.trim, changes.compaction)
    has_summary, before, rate = summarised > 0, np.roll(sizes, 1), changes.cache_hit
    hour_share = runs.hour_writes.sum() / runs.cache_write_tokens.sum() if runs.has_hour_writes else 0

    def calls(inputs: Any, outputs: Any, shared: Any, hits: Any) -> ChangedRuns:
        """`shared` is the part of each input that an earlier call sent."""
        read = written = np.zeros(len(inputs))
        if rate is not None:
            read = np.where(shared >= cache_minimum, hits * shared, 0)
            written = np.where(inputs >= cache_minimum, inputs - read, 0)
        return _like(
            runs,
            input_tokens=inputs,
            output_tokens=outputs,
            cache_read_tokens=read,
            cache_write_tokens=written,
            cache_write_1h_tokens=written * hour_share if hour_share else None,
        )

    shared = np.where(has_summary, np.repeat(sizes[runs.starts], runs.turns), np.minimum(sizes, before))
    hits = np.full(len(sizes), rate or 0.0)
    shared[runs.starts], hits[runs.starts] = np.maximum(runs.cache_read_tokens[runs.starts] - changes.trim, 0), 1
    turns = calls(sizes, runs.output_tokens, shared, hits)
    if changes.compaction is None:
        return turns
    summaries = calls(summarised, has_summary * changes.compaction.summary, np.minimum(summarised, before), rate)
    return replace(turns, summaries=summaries)


def calls_of(runs: Runs) -> list[Runs]:
    """The turns, and then any summaries, which line up with them."""
    return [runs, runs.summaries] if isinstance(runs, ChangedRuns) and runs.summaries else [runs]


def calls_by_turn(runs: Runs) -> Any:
    """How many calls each turn takes: two where a summary comes before it."""
    return np.ones(len(runs.input_tokens), int) + sum(each.input_tokens > 0 for each in calls_of(runs)[1:])
