"""Count each call once, however many rows describe it.

A row may be exported twice. A parent may repeat or sum up its children, so only the innermost usage counts. A stream
logs one response many times, two instrumentations may log a call side by side, and a run may close with its total.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from advisor.files.errors import FileError
from advisor.runlogs.totals_rows import SUMS_UP
from advisor.runlogs.trace_rows import IS_CALL, IS_RUN, Kind, Rows

MAX_DEPTH = 200
REPEAT = "it repeats a call that was already read"
_NEIGHBOURS = 30  # how far back, among calls of equal output in order of time, a twin is looked for
_SAME_MOMENT = 1  # seconds between the starts of twins that state no end


class Deduplication:
    """`counted` marks the calls, and `left_out` the other rows that a reader should hear of, by cause."""

    def __init__(self, rows: Rows, models: Sequence[str]) -> None:
        self.rows, self.models = rows, models
        has_usage = rows.kind == Kind.USAGE
        self.fullness = np.where(has_usage, rows.counts.outputs + 1, 0)
        first = _firsts(rows.node, self.fullness)
        self.kind = np.where(first, rows.kind, Kind.OTHER).astype(np.int8)  # a repeated row has no kind and no id
        self.parents = _parents(np.where(first, rows.node, 0), rows.parent)
        self.innermost, incomplete = self._innermost()
        self._take_details_from_parents()
        self.counted = self.innermost.copy()
        repeats = self._drop(self._repeated_responses())
        self.left_out = {
            "it is a call without an input or an output count": self._never_completed(incomplete),
            "it is an embedding call, which is not a turn": self.kind == Kind.EMBEDDING,
            REPEAT: (~first & has_usage) | repeats,
            "a second instrumentation logged the same call": self._drop(self._twins()),
            SUMS_UP: self._drop(self._closing_totals()),
        }

    def _drop(self, chosen: Any) -> Any:
        dropped = np.zeros(len(self.kind), bool)
        dropped[chosen] = True
        self.counted &= ~dropped
        return dropped

    def _ancestors(self, chosen: Any) -> Iterator[tuple[Any, Any]]:
        """The chosen rows with their parents, then with their grandparents, and so on."""
        rows = ancestors = np.flatnonzero(chosen & (self.parents >= 0))
        for _ in range(MAX_DEPTH + 1):
            ancestors = self.parents[ancestors]
            rows, ancestors = rows[ancestors >= 0], ancestors[ancestors >= 0]
            if not len(rows):
                return
            yield rows, ancestors
        raise FileError(f"has rows that are nested in a circle, or more deeply than the limit of {MAX_DEPTH}.")

    def _innermost(self) -> tuple[Any, Any]:
        """The rows that count as calls, and the calls whose counts are missing."""
        kind = self.kind
        beneath = {each: np.zeros(len(kind), bool) for each in Kind if each}
        for rows, ancestors in self._ancestors(kind > 0):
            for each, marks in beneath.items():
                marks[ancestors[kind[rows] == each]] = True
        sums_up_others = ~self.rows.marked(IS_CALL) & (beneath[Kind.EMBEDDING] | beneath[Kind.LEFT_OUT])
        counted = (kind == Kind.USAGE) & ~beneath[Kind.USAGE] & ~sums_up_others
        usage_above, counted_above = np.zeros((2, len(kind)), bool)
        for rows, ancestors in self._ancestors((kind == Kind.ZEROS) | (kind == Kind.INCOMPLETE)):
            usage_above[rows] |= kind[ancestors] == Kind.USAGE
            counted_above[rows] |= counted[ancestors]
        innermost = ~beneath[Kind.USAGE] & ~beneath[Kind.ZEROS]
        counted |= (kind == Kind.ZEROS) & innermost & ~usage_above
        return counted, (kind == Kind.INCOMPLETE) & innermost & ~beneath[Kind.INCOMPLETE] & ~counted_above

    def _take_details_from_parents(self) -> None:
        counts = self.rows.counts
        for rows, ancestors in self._ancestors(self.innermost):
            self._fill_in(*(side[counts.outputs[rows] == counts.outputs[ancestors]] for side in (rows, ancestors)))

    def _fill_in(self, kept: Any, others: Any) -> None:
        """Of two rows for one call, only one may know of its cache, and the other's input may then leave that out."""
        counts = self.rows.counts
        ours, theirs = (counts.read[side] + counts.written[side] for side in (kept, others))
        is_same = (counts.inputs[kept] == counts.inputs[others]) | (
            counts.inputs[kept] == counts.inputs[others] - theirs
        )
        knows_more = is_same & ((theirs > ours) | ((theirs == ours) & (counts.hour[others] > counts.hour[kept])))
        for column in (counts.inputs, counts.read, counts.written, counts.hour):
            column[kept[knows_more]] = column[others[knows_more]]

    def _repeated_responses(self) -> Any:
        """Some servers reuse ids, so across runs a repeat must have the same input too."""
        rows, at = self.rows, np.flatnonzero(self.counted & (self.rows.response != 0))
        repeats = []
        for alike in (rows.run, rows.counts.inputs):
            is_first = _firsts(rows.response[at] * 1_000_003 + alike[at], self.fullness[at])
            repeats.append(at[~is_first])
            at = at[is_first]
        return np.concatenate(repeats)

    def _never_completed(self, incomplete: Any) -> Any:
        """A stream's early events have no counts, and are no loss when a later one has."""
        if not incomplete.any():
            return incomplete
        response = self.rows.response
        completed = (response != 0) & np.isin(response, response[self.innermost])
        return incomplete & ~completed & _firsts(np.where(incomplete, response, 0), self.fullness)

    def _twins(self) -> list[int]:
        rows, at = self.rows, np.flatnonzero(self.counted)
        if not len(at) or not np.ptp(rows.writer[at]):
            return []
        _, run, sizes = np.unique(rows.run, return_inverse=True, return_counts=True)
        at = at[np.lexsort((rows.run[at], rows.start[at], rows.counts.outputs[at]))]
        outputs, writer = rows.counts.outputs[at], rows.writer[at]
        is_contested = np.isin(outputs, outputs[1:][(outputs[1:] == outputs[:-1]) & (writer[1:] != writer[:-1])])
        groups: list[list[int]] = []  # each is the rows of one call
        for row in at[is_contested].tolist():
            for group in groups[-_NEIGHBOURS:]:
                if all(self._are_twins(other, row) for other in group):
                    group.append(row)
                    break
            else:
                groups.append([row])
        dropped = []
        for group in groups:
            # A span that lost its context has a trace to itself, so the row in the larger trace is kept.
            kept, *others = sorted(group, key=lambda row: (rows.run[row] == 0, -sizes[run[row]], rows.writer[row]))
            for other in others:
                self._fill_in(np.array([kept]), np.array([other]))
            dropped += others
        return dropped

    def _are_twins(self, earlier: int, later: int) -> bool:
        rows, counts, pair = self.rows, self.rows.counts, (earlier, later)
        if counts.outputs[earlier] != counts.outputs[later] or rows.writer[earlier] == rows.writer[later]:
            return False
        whole = [counts.inputs[row] for row in pair]
        uncached = [counts.inputs[row] - counts.read[row] - counts.written[row] for row in pair]
        shorter, longer = sorted((self.models[rows.model[row]].rpartition("/")[2] for row in pair), key=len)
        if min(whole) not in (max(whole), uncached[whole.index(max(whole))]) or shorter not in longer:
            return False
        if rows.response[earlier] and rows.response[later]:  # had they been equal, one would be gone by now
            return False
        if rows.end[earlier] > rows.start[earlier]:
            return bool(rows.start[later] < rows.end[earlier])
        is_apart = rows.start[later] - rows.start[earlier] >= _SAME_MOMENT
        return bool(rows.run[earlier] == rows.run[later] != 0 and not is_apart)

    def _closing_totals(self) -> Any:
        """A row that equals the sum of the rest of its run: one that is no call, or a last one that has no id."""
        rows, at = self.rows, np.flatnonzero(self.counted & (self.rows.run != 0))
        if not len(at):
            return at
        at = at[np.argsort(rows.run[at], kind="stable")]
        starts = np.flatnonzero(np.append(True, np.diff(rows.run[at]) != 0))
        sizes = np.diff(starts, append=len(at))
        is_half = rows.counts.outputs[at] > 0
        for column in (rows.counts.inputs, rows.counts.outputs):
            is_half &= np.repeat(np.add.reduceat(column[at], starts, dtype=np.int64), sizes) == 2 * column[at]
        is_last = np.zeros(len(at), bool)
        is_last[(starts + sizes - 1)[sizes > 2]] = True
        has_no_id = ((rows.node == 0) & (rows.response == 0))[at]
        is_whole = rows.marked(IS_RUN)[at]
        is_whole &= np.repeat(np.add.reduceat(is_whole, starts, dtype=np.int32) == 1, sizes)
        return at[is_half & (is_whole | (is_last & has_no_id))]

    def missing_beneath(self) -> Any:
        """For each outermost total, the tokens that the calls beneath it don't account for."""
        if not (self.parents >= 0).any():
            return np.zeros(0, np.int64)
        tokens = self.rows.counts.inputs.astype(np.int64) + self.rows.counts.outputs
        beneath, is_inner = np.zeros(len(tokens), np.int64), np.zeros(len(tokens), bool)
        # A tool may add up every call beneath a row, even those that repeat each other.
        explains = self.innermost | (self.kind > Kind.USAGE) | ((self.kind > 0) & self.rows.marked(IS_CALL))
        for rows, ancestors in self._ancestors(self.kind > 0):
            np.add.at(beneath, ancestors, tokens[rows] * explains[rows])
            is_inner[rows] |= self.kind[ancestors] == Kind.USAGE
        return np.maximum(tokens - beneath, 0)[(self.kind == Kind.USAGE) & ~self.innermost & ~is_inner]

    def bills(self) -> Any:
        """For each row, the one that states its cost: itself, or else the nearest above it with no cost beneath."""
        has_cost, bill = self.rows.cost > 0, np.arange(len(self.kind))
        is_a_sum = np.zeros(len(bill), bool)
        for _, ancestors in self._ancestors(has_cost):
            is_a_sum[ancestors] = True
        for rows, ancestors in self._ancestors(self.counted & ~has_cost):
            found = has_cost[ancestors] & ~is_a_sum[ancestors]
            bill[rows[found]] = ancestors[found]
        return bill


def _firsts(keys: Any, fullness: Any) -> Any:
    """Of the rows that share a key, the fullest and then the first. A key of 0 is no key."""
    if not keys.any():
        return np.ones(len(keys), bool)
    order = np.lexsort((-fullness, keys))
    kept = np.empty(len(keys), bool)
    kept[order] = np.append(True, keys[order][1:] != keys[order][:-1])
    return kept | (keys == 0)


def _parents(node: Any, parent: Any) -> Any:
    """Each row's parent's position, or -1."""
    if not parent.any():
        return np.full(len(node), -1, np.int32)
    order = np.argsort(node)
    found = order[np.minimum(np.searchsorted(node[order], parent), len(node) - 1)]
    return np.where((node[found] == parent) & (parent != 0) & (found != np.arange(len(node))), found, -1)
