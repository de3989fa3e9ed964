"""The tools that a log's rows name, to the path of each run."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from advisor.core.document.paths import MOST_TOOLS, OTHER, Paths
from advisor.core.document.runs import Runs
from advisor.runlogs.entry import Entry
from advisor.runlogs.trace_rows import IS_RUN, Rows

_MOST_WEIGHED = 50_000  # names, among which the commonest are kept


class ToolNames:
    """Numbers each name, and each group of names that a row has. Group 0 is the empty one."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.groups: dict[tuple[int, ...], int] = {(): 0}

    def group(self, names: Sequence[str]) -> int:
        return self.groups.setdefault(tuple(map(self._number, dict.fromkeys(names))), len(self.groups))

    def _number(self, name: str) -> int:
        is_kept = len(self.names) < _MOST_WEIGHED or name in self.names
        return self.names.setdefault(name if is_kept else OTHER, len(self.names))

    def paths(self, runs: Any, run: Any, turn: Any, group: Any, is_in_order: bool = False) -> Paths | None:
        """`runs` has the runs' ids, rising, and the others an item for each row. Turns are whole, and below 2³¹.

        The tools of one turn go by name, unless a row `is_in_order`, as one for a whole run is.
        """
        position = np.minimum(np.searchsorted(runs, run), len(runs) - 1)
        is_used = (group > 0) & (runs[position] == run)
        if not is_used.any():
            return None
        position, turn, group = position[is_used], turn[is_used], group[is_used]
        sizes = np.fromiter(map(len, self.groups), np.int32)
        ends, each = np.cumsum(sizes), sizes[group]
        at = np.repeat(ends[group] - np.cumsum(each), each)
        at += np.arange(len(at))
        name = np.fromiter(chain.from_iterable(self.groups), np.int32)[at]
        del at
        tools, renumbered = _within_the_limit(list(self.names), np.bincount(name, minlength=len(self.names)))
        # A run, a turn and a tool as one number, which sorts quickly.
        uses = np.repeat(position << 39 | turn.astype(np.int64) << 8, each) | renumbered[name]
        del name, position, turn
        uses = uses[np.argsort(uses >> 8, kind="stable")] if is_in_order else np.sort(uses)
        steps = uses.astype(np.uint8).tobytes()
        bounds = np.searchsorted(uses >> 39, np.arange(len(runs) + 1)).tolist()
        paths = [bytes(dict.fromkeys(steps[start:end])) for start, end in pairwise(bounds)]
        starts_a_turn = np.append(True, np.diff(uses >> 8) != 0)
        return Paths.numbered(tools, paths, np.bincount(uses[starts_a_turn] >> 39, minlength=len(runs)))


def _within_the_limit(names: list[str], uses: Any) -> tuple[list[str], Any]:
    """The names to keep, sorted, and each name's position among them. The least used become OTHER."""
    used = [number for number in np.argsort(-uses, kind="stable").tolist() if uses[number]]
    kept = sorted({names[number] for number in used[:MOST_TOOLS]} | ({OTHER} if used[MOST_TOOLS:] else set()))
    positions = {name: position for position, name in enumerate(kept)}
    return kept, np.array([positions.get(name, positions.get(OTHER, 0)) for name in names], np.uint8)


def joined_paths(parts: Sequence[Runs]) -> Paths | None:
    uses: Counter[str] = Counter()
    for paths in (part.paths for part in parts if part.paths):
        for number, count in enumerate(paths.counts[1:].tolist(), 1):
            uses.update(dict.fromkeys(paths.names_on(number), count))
    if not uses:
        return None
    tools, renumbered = _within_the_limit(list(uses), np.array(list(uses.values())))
    positions = dict(zip(uses, renumbered.tolist(), strict=True))
    of_each_run: list[bytes | None] = []
    for part in parts:
        if part.paths is None:
            of_each_run += [None] * len(part.turns)
            continue
        table = bytes(positions.get(name, 0) for name in part.paths.tools).ljust(256, b"\0")
        of_each_run += [path and bytes(dict.fromkeys(path.translate(table))) for path in part.paths.of_each_run()]
    tool_turns = [part.paths.tool_turns if part.paths else np.zeros_like(part.turns) for part in parts]
    return Paths.numbered(tools, of_each_run, np.concatenate(tool_turns))


class TracedTools:
    """A tool is named by the reply that asks for it, by a row of its own, or by both."""

    def __init__(self) -> None:
        self.names, self.uses = ToolNames(), array("i")

    def add(self, row: int, entry: Entry) -> None:
        self.uses.extend((row, self.names.group(entry.tools), entry.is_tool, entry.is_span))

    def paths(self, rows: Rows, calls: Any, run: Any, formats: Any) -> Paths | None:
        """`calls` are the rows that count, and `run` and `formats` have an item for each of them."""
        row, group, *flags = np.frombuffer(self.uses, np.int32).reshape(-1, 4).T
        is_tool, is_span = (flag > 0 for flag in flags)
        # Where the tools that ran have spans, a reply adds only what never ran, such as the schema of its answer.
        is_kept = is_tool | ~is_span | ~(is_tool & is_span).any()
        row, group, is_tool = row[is_kept], group[is_kept], is_tool[is_kept]
        # A stream's events, and a call that is logged again, belong to the one row of their response that counts.
        is_counted = np.isin(row, calls)
        row = np.where(is_counted, row, _looked_up(rows.response[row], rows.response[calls], calls, row))
        own_run = _looked_up(row + 1, calls + 1, run, _looked_up(rows.run[row], rows.run[calls], run, -1))
        row, group, is_tool, own_run = (column[own_run >= 0] for column in (row, group, is_tool, own_run))
        runs, first_calls = np.unique(run, return_index=True)
        paths = self.names.paths(runs, own_run, _turns(rows, calls, run, row, own_run, is_tool), group)
        if paths is None:
            return None
        calls_tools = np.array([bool(path) for path in paths.of_each_run()])
        is_known = np.isin(formats[first_calls], formats[first_calls][calls_tools]).tolist()
        pairs = zip(paths.of_each_run(), is_known, strict=True)
        return Paths.numbered(paths.tools, [path if known else None for path, known in pairs], paths.tool_turns)


def _looked_up(wanted: Any, keys: Any, found: Any, otherwise: Any) -> Any:
    """A key of 0 is no key."""
    order = np.argsort(keys, kind="stable")
    at = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where((keys[at] == wanted) & (wanted != 0), found[at], otherwise)


def _turns(rows: Rows, calls: Any, run: Any, used: Any, own_run: Any, is_tool: Any) -> Any:
    """A number for each use that puts it in order. A tool's own row goes with the last call that began before it."""
    row, run = np.concatenate([calls, used]), np.concatenate([run, own_run])
    is_a_turn = np.concatenate([((rows.calls == 1) & ~rows.marked(IS_RUN))[calls], np.zeros(len(used), bool)])
    start = np.where(np.bincount(run, np.isnan(rows.start[row]))[run] == 0, rows.start[row], 0)
    takes_time = (start > 0) & (rows.end[row] > start) & np.isin(row, calls)  # so no tool of its own starts with it
    order = np.lexsort((row, takes_time, start, run))
    starts_a_run = np.append(True, np.diff(run[order]) != 0)
    starts_a_row = starts_a_run | np.append(True, np.diff(row[order]) != 0)
    own, last_call = np.empty((2, len(row)), np.int64)
    own[order] = np.cumsum(starts_a_row)
    last_call[order] = np.maximum.accumulate(np.where(is_a_turn[order] | starts_a_run, own[order], 0))
    has_turns = np.bincount(run, is_a_turn)[own_run] > 0
    return np.where(is_tool & has_turns, last_call[len(calls) :], own[len(calls) :])
