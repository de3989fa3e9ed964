"""The one place that decides what a count includes, for tables and for traces alike.

Cache reads and writes may be inside the input or beside it, and reasoning inside the output or beside it. A stated
total decides. Without one, the habit of whoever wrote the log does, unless the counts themselves rule that out.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALL_TOKENS
from advisor.files.errors import FileError

# A writer's habits, which are added together.
CACHE_BESIDE = 1
REASONING_BESIDE = 2
READS_INSIDE = 4  # even where its writes turn out to be beside the input, as in older versions of LiteLLM
ONLY_BY_NAME = 8  # the writer is not known, so the habits are those of the provider whose names it uses
TOTAL_UNCLEAR = 16  # what its total has beyond the counts is something other than reasoning

TELLING_SHARE = 0.25  # of a writer's rows with a cache: once this many have it beside the input, they all do


@dataclass
class Counts:
    """Columns with an item for each row. A count that isn't stated is 0."""

    inputs: Any
    outputs: Any
    read: Any
    written: Any
    hour: Any  # the part of `written` that is kept for an hour
    reasoning: Any
    total: Any

    def billed(self, rows: Any = slice(None)) -> list[Any]:
        return [col[rows].astype(np.int64) for col in (self.inputs, self.outputs, self.read, self.written, self.hour)]


@dataclass
class Adjustments:
    cache_added: Any  # the rows whose cache was added to the input on less than a total or a known writer
    reasoning_added: Any
    hidden: Any  # the reasoning that only the total showed
    gap: Any  # the stated total, less the input and the output


def make_inclusive(counts: Counts, habits: Any, writers: Any = 0) -> Adjustments:
    """Put the cache inside `inputs` and the reasoning inside `outputs`, in place. `writers` has each row's writer."""
    np.maximum(counts.written, counts.hour, out=counts.written)
    inputs, outputs, reasoning, has_total = counts.inputs, counts.outputs, counts.reasoning, counts.total > 0
    cache = counts.read + counts.written
    beyond = np.where(has_total, counts.total - inputs - outputs, 0)
    usually_beside = (habits & CACHE_BESIDE) > 0
    to_input = np.where(usually_beside, cache, 0)
    to_output = np.where(((habits & REASONING_BESIDE) > 0) | (reasoning > outputs), reasoning, 0)

    unexplained = has_total & (beyond - to_output != to_input)
    if unexplained.any():
        for cached in (to_input, cache, 0, counts.written, counts.read):
            for thought in (to_output, reasoning, 0):
                is_possible = (cache - cached <= inputs) & (reasoning - thought <= outputs)
                fits = unexplained & is_possible & (beyond - thought == cached)
                np.copyto(to_input, cached, where=fits)
                np.copyto(to_output, thought, where=fits)
                unexplained &= ~fits

    overflows = cache - to_input > inputs
    total_omits_cache = has_total & (cache > inputs) & (beyond == to_output)
    shown_beside = overflows | ((to_input > 0) & np.logical_not(usually_beside))
    follows = _is_usual(total_omits_cache, cache, writers) | (_is_usual(shown_beside, cache, writers) & ~has_total)
    moved = overflows | (follows & (to_input == 0))
    only_writes = ((habits & READS_INSIDE) > 0) & (counts.read <= inputs)
    np.copyto(to_input, np.where(only_writes, counts.written, cache), where=moved)

    gap = np.where(has_total & (beyond != to_output), beyond.astype(np.int64) - to_input - to_output, 0)
    is_assumed = moved | (((habits & ONLY_BY_NAME) > 0) & (beyond - to_output != to_input))
    hidden = _hidden_reasoning(counts, habits, gap)
    to_output += hidden
    gap -= hidden

    if (to_input > MAX_CALL_TOKENS - inputs).any() or (to_output > MAX_CALL_TOKENS - outputs).any():
        raise FileError(f"has a row whose input or output is above the limit of {MAX_CALL_TOKENS:,} tokens.")
    inputs += to_input
    outputs += to_output
    return Adjustments((to_input > 0) & is_assumed, to_output > 0, hidden, gap)


def hides_no_reasoning(model: str) -> bool:
    """These always count their thinking in the output. A larger total of theirs holds a cache that wasn't logged."""
    return "claude" in model.lower() or "nova" in model.lower()


def _hidden_reasoning(counts: Counts, habits: Any, gap: Any) -> Any:
    """What a total has beyond every count, unless the totals are running sums or those of whole runs."""
    is_hidden = (gap > 0) & (counts.reasoning == 0) & ((habits & TOTAL_UNCLEAR) == 0)
    if is_hidden.any():
        total, inputs = counts.total[is_hidden], counts.inputs[is_hidden]
        repeats = np.count_nonzero((total[1:] == total[:-1]) & (inputs[1:] != inputs[:-1]))
        runs_on = np.isin(gap[is_hidden], counts.total).mean() > 0.9
        if not runs_on and repeats < TELLING_SHARE * len(total):
            return np.where(is_hidden, gap, 0).astype(counts.outputs.dtype)
    return np.broadcast_to(counts.outputs.dtype.type(0), gap.shape)


def _is_usual(seen: Any, cache: Any, writers: Any) -> Any:
    """For each row, whether enough of its writer's rows with a cache show this."""
    if not seen.any():
        return seen
    writer = np.unique(np.broadcast_to(writers, seen.shape), return_inverse=True)[1]
    showing = np.bincount(writer, seen)
    return ((showing > 0) & (showing >= TELLING_SHARE * np.bincount(writer, cache > 0)))[writer]
