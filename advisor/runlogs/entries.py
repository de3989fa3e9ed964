"""Rows of traces, from any number of files, and which of them count as calls.

One call can appear on several nested rows, and a parent may sum up its children, so only the innermost row with
usage counts. Ids are held only as hashes.
"""

import math
from array import array
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALL_TOKENS, MAX_CALLS, Runs
from advisor.runlogs import values
from advisor.runlogs.assemble import as_runs, too_many_calls
from advisor.runlogs.log import LogError, Notes

MAX_DEPTH = 200


@dataclass(slots=True)
class Entry:
    """A row as its format's reader understands it. The counts are still as they were written."""

    format: str
    run: Any = None
    id: Any = None
    parent: Any = None
    response: Any = None
    start: Any = None
    model: Any = None
    input: tuple[Any, ...] = ()  # the parts to add up
    output: tuple[Any, ...] = ()
    read: Any = None
    written: Any = None
    cache_is_apart: bool = False  # the input leaves out reads and writes
    is_call: bool = False  # it says that it is a model call
    is_embedding: bool = False
    left_out: str = ""
    success: Any = None


class Kind(IntEnum):
    OTHER = 0
    USAGE = 1
    ZEROS = 2
    INCOMPLETE = 3
    EMBEDDING = 4


def _key(*parts: Any) -> int:
    return 0 if parts[-1] in (None, "") else hash(tuple(map(str, parts))) or 1


def _sum(parts: tuple[Any, ...]) -> int | None:
    counts = [found for found in map(values.count, parts) if found is not None]
    return sum(counts) if counts else None


class Entries:
    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.keys, self.numbers, self.starts = array("q"), array("i"), array("d")
        self.files: dict[str, int] = {}
        self.models: dict[Any, int] = {}
        self.cache_added = 0

    def add(self, entry: Entry, file: str, line: int) -> None:
        if len(self.starts) >= MAX_CALLS:
            raise too_many_calls()
        kind, tokens = Kind.OTHER, (0, 0, 0, 0)
        try:
            if entry.left_out:
                self.notes.skip(file, line, entry.left_out)
            else:
                kind, tokens = self._counted(entry)
        except ValueError as error:
            self.notes.skip(file, line, f"a token count {error}")
        if kind or entry.left_out:
            self.notes.formats[entry.format] = None
        run = entry.run
        self.keys.extend((_key(run), _key(run, entry.id), _key(run, entry.parent), _key("response", entry.response)))
        model = self.models.setdefault(entry.model if isinstance(entry.model, str) else "", len(self.models))
        success = values.NOT_STATED if entry.success is None else values.outcome(str(entry.success))
        place = (self.files.setdefault(file, len(self.files)), line)
        self.numbers.extend((kind, entry.is_call, *tokens, model, success, *place))
        self.starts.append(math.nan if entry.start is None else values.moment(entry.start))

    def _counted(self, entry: Entry) -> tuple[Kind, tuple[int, int, int, int]]:
        taken, given = _sum(entry.input), _sum(entry.output)
        if entry.is_embedding:
            return Kind.EMBEDDING if taken else Kind.OTHER, (0, 0, 0, 0)
        if taken is None or given is None:
            return Kind.INCOMPLETE if entry.is_call or taken or given else Kind.OTHER, (0, 0, 0, 0)
        read, written = values.count(entry.read) or 0, values.count(entry.written) or 0
        if entry.cache_is_apart or read + written > taken:
            if not entry.cache_is_apart:
                self.cache_added += 1
            taken += read + written
        if max(taken, given) > MAX_CALL_TOKENS:
            raise ValueError(f"is above the limit of {MAX_CALL_TOKENS:,}")
        tokens = (taken, given, read, written)
        if taken or given:
            return Kind.USAGE, tokens
        return Kind.ZEROS if entry.is_call else Kind.OTHER, tokens

    def runs(self) -> Runs | None:
        if not self.starts:
            return None
        run, node, parent, response = np.frombuffer(self.keys, np.int64).reshape(-1, 4).T
        kind, is_call, *tokens, model, success, file, line = np.frombuffer(self.numbers, np.int32).reshape(-1, 10).T
        start, names = np.frombuffer(self.starts), list(self.files)

        def skip(rows: Any, cause: str) -> None:
            for row in np.flatnonzero(rows).tolist():
                self.notes.skip(names[file[row]], int(line[row]), cause)

        fullness = np.where(kind == Kind.USAGE, tokens[1].astype(np.int64) + 1, 0)
        first = _firsts(node, fullness)
        kind_once = np.where(first, kind, Kind.OTHER)  # a repeated row has no kind and no id
        counted, incomplete = _counted_rows(kind_once, is_call > 0, _parents(np.where(first, node, 0), parent))
        unique = _firsts(np.where(counted, response, 0), fullness)
        skip(incomplete, "it is a call without an input or an output count")
        skip(kind_once == Kind.EMBEDDING, "it is an embedding call, which is not a turn")
        skip((~first & (kind == Kind.USAGE)) | (counted & ~unique), "it repeats a call that was already read")
        rows = np.flatnonzero(counted & unique)
        if not len(rows):
            return None
        if self.cache_added:
            self.notes.warnings.append(
                f"In {self.cache_added:,} rows the cache counts exceed the input, so they were added to it."
            )
        if alone := np.count_nonzero(run[rows] == 0):
            self.notes.warnings.append(f"{alone:,} calls have no run id, so each looks like a run of one turn.")
        used = list(self.models)
        models = tuple(filter(None, dict.fromkeys(values.model_name(used[at]) for at in np.unique(model[rows]))))
        counts = [column[rows].astype(np.int64) for column in tokens]
        run = _in_order_of_appearance(np.where(run[rows] == 0, rows + 1, run[rows]))
        # A run is put in order of time only if all its calls have one. Otherwise it keeps the order of its rows.
        timed = np.bincount(run, np.isnan(start[rows]), len(rows))[run] == 0
        return as_runs(run, np.where(timed, start[rows], 0), counts, success[rows], models)


def _in_order_of_appearance(keys: Any) -> Any:
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _firsts(keys: Any, fullness: Any) -> Any:
    """Of the rows that share a key, the fullest and then the first. A key of 0 is no key."""
    order = np.lexsort((-fullness, keys))
    kept = np.empty(len(keys), bool)
    kept[order] = np.append(True, keys[order][1:] != keys[order][:-1])
    return kept | (keys == 0)


def _parents(node: Any, parent: Any) -> Any:
    """Each row's parent's position, or -1."""
    order = np.argsort(node)
    found = order[np.minimum(np.searchsorted(node[order], parent), len(node) - 1)]
    return np.where((node[found] == parent) & (parent != 0) & (found != np.arange(len(node))), found, -1)


def _counted_rows(kind: Any, is_call: Any, parents: Any) -> tuple[Any, Any]:
    """The rows that count as calls, and the calls whose counts are missing."""
    kinds = (Kind.USAGE, Kind.ZEROS, Kind.INCOMPLETE, Kind.EMBEDDING)
    beneath = {each: np.zeros(len(kind), bool) for each in kinds}
    for rows, ancestors in _generations(kind > 0, parents):
        for each in kinds:
            beneath[each][ancestors[kind[rows] == each]] = True
    counted = (kind == Kind.USAGE) & ~beneath[Kind.USAGE] & (is_call | ~beneath[Kind.EMBEDDING])
    usage_above, counted_above = np.zeros((2, len(kind)), bool)
    for rows, ancestors in _generations((kind == Kind.ZEROS) | (kind == Kind.INCOMPLETE), parents):
        usage_above[rows] |= kind[ancestors] == Kind.USAGE
        counted_above[rows] |= counted[ancestors]
    innermost = ~beneath[Kind.USAGE] & ~beneath[Kind.ZEROS]
    counted |= (kind == Kind.ZEROS) & innermost & ~usage_above
    return counted, (kind == Kind.INCOMPLETE) & innermost & ~beneath[Kind.INCOMPLETE] & ~counted_above


def _generations(chosen: Any, parents: Any) -> Any:
    """The chosen rows with their parents, then with their grandparents, and so on."""
    rows = ancestors = np.flatnonzero(chosen)
    for _ in range(MAX_DEPTH + 1):
        ancestors = parents[ancestors]
        rows, ancestors = rows[ancestors >= 0], ancestors[ancestors >= 0]
        if not len(rows):
            return
        yield rows, ancestors
    raise LogError(f"The log's rows are nested in a circle, or more deeply than the limit of {MAX_DEPTH}.")
