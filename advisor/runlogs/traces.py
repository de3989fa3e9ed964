"""Gather the rows of traces, from any number of files, and make runs of those that are calls."""

import math
from array import array
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALLS, Runs
from advisor.files.tables import SAMPLES
from advisor.runlogs import doubts, stated_cost, values
from advisor.runlogs.assemble import as_runs, shared_out, too_many_calls
from advisor.runlogs.count_rules import (
    CACHE_BESIDE,
    TOTAL_UNCLEAR,
    Adjustments,
    Counts,
    hides_no_reasoning,
    make_inclusive,
)
from advisor.runlogs.deduplicate import Deduplication
from advisor.runlogs.entry import Entry
from advisor.runlogs.log import Notes
from advisor.runlogs.outcomes import SHOWN
from advisor.runlogs.tool_uses import TracedTools
from advisor.runlogs.trace_rows import IS_CALL, IS_PERIOD, IS_RUN, STATES_CACHE, Kind, Rows

MOST_DOUBTS = 30  # different ones. A log could have a new unknown key on every row
MOSTLY = 0.9


def _key(*parts: Any) -> int:
    return hash(tuple(map(str, parts))) or 1


def _sum(parts: tuple[Any, ...]) -> int | None:
    if len(parts) == 1:
        return values.count(parts[0])
    counts = [found for found in map(values.count, parts) if found is not None]
    return values.count(sum(counts)) if counts else None


class _Sparse:
    """A column that most logs leave empty."""

    def __init__(self) -> None:
        self.rows, self.numbers = array("i"), array("d")

    def add(self, row: int, number: float) -> None:
        self.rows.append(row)
        self.numbers.append(number)

    def column(self, length: int, otherwise: float) -> Any:
        if not self.rows:
            return np.broadcast_to(otherwise, length)
        column = np.full(length, otherwise)
        column[np.frombuffer(self.rows, np.int32)] = np.frombuffer(self.numbers)
        return column


class Traces:
    def __init__(self, notes: Notes, dollars_each: float = 1) -> None:
        self.notes, self.dollars_each = notes, dollars_each  # the worth of one unit of a stated cost
        self.keys, self.small, self.numbers, self.starts = array("q"), array("b"), array("i"), array("d")
        self.ends, self.calls, self.costs = _Sparse(), _Sparse(), _Sparse()
        self.doubts: dict[str, _Sparse] = defaultdict(_Sparse)
        self.files: dict[str, int] = {}
        self.models: dict[str, int] = {}
        self.writers: dict[tuple[str, str], int] = {}
        self.tools = TracedTools()

    def add(self, entry: Entry, file: str, line: int) -> None:
        for number, extra in enumerate(entry.passes):
            extra.run, extra.parent, extra.start = entry.run, entry.parent, entry.start
            extra.model, extra.response = extra.model or entry.model, entry.response and (entry.response, number)
            self.add(extra, file, line)
        row = len(self.starts)
        if row >= MAX_CALLS:
            raise too_many_calls()
        try:
            kind, tokens = self._counted(entry)
        except ValueError as error:
            kind, tokens, entry.left_out = Kind.LEFT_OUT, (0, 0, 0, 0), f"a token count {error}"
        if entry.left_out:
            self.notes.skip(file, line, entry.left_out)
        elif entry.tools:
            self.tools.add(row, entry)
        if kind:
            self.notes.formats[entry.format] = None
        self._add_keys(entry)
        marks = entry.is_call * IS_CALL + entry.is_run * IS_RUN + entry.is_period * IS_PERIOD
        marks += (entry.read is not None or entry.written is not None) * STATES_CACHE
        success = values.NOT_STATED if entry.success is None else self.notes.outcomes.code(str(entry.success))
        habits = entry.habits | entry.cache_is_apart * CACHE_BESIDE
        if entry.total and (entry.doubts or hides_no_reasoning(str(entry.model))):
            habits |= TOTAL_UNCLEAR
        self.small.extend((kind, marks, success, habits))
        if kind is Kind.USAGE and len(self.notes.first_rows) < SAMPLES:
            self._show(entry, tokens, success)
        model = self.models.setdefault(entry.model if isinstance(entry.model, str) else "", len(self.models))
        writer = self.writers.setdefault((entry.format, entry.writer), len(self.writers))
        file_number = self.files.setdefault(file, len(self.files))
        self.numbers.extend((*tokens, entry.written_1h, entry.reasoning, entry.total, model, writer, file_number, line))
        self.starts.append(math.nan if entry.start is None else values.moment(entry.start))
        if entry.end is not None:
            self.ends.add(row, values.moment(entry.end))
        if entry.calls > 1:
            self.calls.add(row, entry.calls)
        if entry.cost is not None:
            self.costs.add(row, values.stated_cost(entry.cost) * self.dollars_each)
        for doubt, at_stake in entry.doubts:
            is_listed = doubt in self.doubts or len(self.doubts) < MOST_DOUBTS
            self.doubts[doubt if is_listed else doubts.unknown_count("")].add(row, at_stake)

    def _show(self, entry: Entry, tokens: tuple[int, ...], success: int) -> None:
        counts = dict(
            zip(("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens"), tokens, strict=True)
        )
        cost = values.dollars(entry.cost) * self.dollars_each
        run = entry.run if isinstance(entry.run, str | int) and str(entry.run).isprintable() else None
        about = {"cost": f"${cost:g}" if cost else None, "success": SHOWN[success], "model": entry.model}
        self.notes.show({"run_id": run} | counts | about)

    def _add_keys(self, entry: Entry) -> None:
        run, own, parent, response = entry.run, entry.id, entry.parent, entry.response
        self.keys.extend(
            (
                0 if run is None or run == "" else hash(str(run)) or 1,
                0 if own is None or own == "" else _key(run, own),
                0 if parent is None or parent == "" else _key(run, parent),
                # A plain number may only count the rows of its run.
                0 if response is None or response == "" else _key(run if str(response).isdigit() else "", response),
            )
        )

    def _counted(self, entry: Entry) -> tuple[Kind, tuple[int, int, int, int]]:
        inputs, outputs = _sum(entry.input), _sum(entry.output)
        read = 0 if entry.read is None else values.count(entry.read) or 0
        written = 0 if entry.written is None else values.count(entry.written) or 0
        tokens = (inputs or 0, outputs or 0, read, written)
        if entry.left_out:
            return Kind.LEFT_OUT, tokens
        if entry.is_embedding:
            return Kind.EMBEDDING if inputs else Kind.OTHER, tokens
        if inputs is None or outputs is None:
            return Kind.INCOMPLETE if entry.is_call or inputs or outputs or entry.total else Kind.OTHER, tokens
        if inputs or outputs or read or written:
            return Kind.USAGE, tokens
        return Kind.ZEROS if entry.is_call else Kind.OTHER, tokens

    def _rows(self) -> tuple[Rows, Adjustments]:
        length = len(self.starts)
        run, node, parent, response = np.frombuffer(self.keys, np.int64).reshape(length, -1).T
        kind, marks, success, habits = np.frombuffer(self.small, np.int8).reshape(length, -1).T
        *tokens, model, writer, file, line = np.frombuffer(self.numbers, np.int32).reshape(length, -1).T
        counts = Counts(*tokens)
        adjustments = make_inclusive(counts, habits, writer.astype(np.int64) * len(self.models) + model)
        rare = (self.ends.column(length, math.nan), self.calls.column(length, 1), self.costs.column(length, 0.0))
        place = (model, writer, file, line, np.frombuffer(self.starts))
        return Rows(run, node, parent, response, kind, marks, success, counts, *place, *rare), adjustments

    def runs(self) -> Runs | None:
        if not self.starts:
            return None
        (rows, adjustments), files = self._rows(), list(self.files)
        names = [values.model_name(name) for name in self.models]
        deduplication = Deduplication(rows, names)
        for cause, left_out in deduplication.left_out.items():
            for row in np.flatnonzero(left_out).tolist():
                self.notes.skip(files[rows.file[row]], int(rows.line[row]), cause)
        at = np.flatnonzero(deduplication.counted)
        if not len(at):
            return None
        self._note_doubts(rows, adjustments, deduplication)
        self._note_twin_files(rows, at)
        bill = deduplication.bills()[at] if self.costs.rows else None
        del adjustments, deduplication  # a large log has no room for these beside its runs
        run = _in_order_of_appearance(np.where(rows.run[at] == 0, at + 1, rows.run[at]))
        self._note_doubts_about_runs(rows, at, run)
        paths = None
        if self.tools.uses and not rows.marked(IS_PERIOD)[at].any():
            formats = np.unique([name for name, _ in self.writers], return_inverse=True)[1]
            paths = self.tools.paths(rows, at, run, formats[rows.writer[at]])
        self.notes.count_models(names, rows.model[at], rows.counts.inputs[at])
        self.notes.dates.see_moments(rows.start[at])
        counts, is_spread = rows.counts.billed(at), bool((rows.calls[at] > 1).any())
        if is_spread:
            is_period = rows.marked(IS_PERIOD)[at]
            counts, origin = shared_out(rows.calls[at], counts, evenly=bool(is_period.any()))
            run = np.where(is_period[origin], len(at) + np.arange(len(origin)), run[origin])
            at, bill = at[origin], None if bill is None else bill[origin]
        if bill is not None:
            stated_cost.compare(self.notes.money, counts, rows.model[at], names, bill, rows.cost, rows.start[at])
        models = tuple(filter(None, dict.fromkeys(names[number] for number in np.unique(rows.model[at]))))
        # A run is put in order of time only if all its calls have one. Otherwise it keeps the order of its rows.
        timed = np.bincount(run, np.isnan(rows.start[at]))[run] == 0
        runs = as_runs(run, np.where(timed, rows.start[at], 0), counts, rows.success[at], models, is_spread)
        return replace(runs, paths=paths)

    def _note_doubts(self, rows: Rows, adjustments: Adjustments, deduplication: Deduplication) -> None:
        counted, counts, warn = deduplication.counted, rows.counts, self.notes.warnings
        tokens = counts.inputs + counts.outputs
        warn += doubts.about_counts(counts, adjustments, counted)
        is_period, is_several = rows.marked(IS_PERIOD), rows.calls > 1
        warn += doubts.about(doubts.PERIODS, tokens[counted & is_period])
        warn += doubts.about(doubts.SEVERAL_CALLS, tokens[counted & is_several & ~is_period])
        warn += doubts.about(doubts.WHOLE_RUNS, tokens[counted & rows.marked(IS_RUN) & ~is_several & ~is_period])
        missing = deduplication.missing_beneath()
        warn += doubts.about(doubts.CALLS_MISSING, missing[missing > 0])
        warn += doubts.about(doubts.COST_UNREADABLE, tokens[np.isnan(rows.cost) & (rows.kind != Kind.LEFT_OUT)])
        for doubt, where in self.doubts.items():
            warn += doubts.about(doubt, np.frombuffer(where.numbers)[counted[np.frombuffer(where.rows, np.int32)]])

    def _note_doubts_about_runs(self, rows: Rows, at: Any, run: Any) -> None:
        warn, inputs = self.notes.warnings, rows.counts.inputs[at]
        is_plain = (~rows.marked(IS_PERIOD | IS_RUN) & (rows.calls == 1))[at]
        has_no_id, is_alone = rows.run[at] == 0, np.bincount(run)[run] == 1
        warn += doubts.about(doubts.NO_RUN_ID, inputs[has_no_id & is_plain])
        lone = inputs[is_alone & is_plain & ~has_no_id]
        if len(lone) > 1 and len(lone) >= MOSTLY * np.count_nonzero(np.bincount(run)):
            warn += doubts.about(doubts.ONE_TURN_EACH, lone)
        file, states_cache = rows.file[at], rows.marked(STATES_CACHE)
        is_silent = (np.bincount(rows.file[states_cache], minlength=len(self.files)) == 0)[file]
        if (inputs[is_silent] >= doubts.LEAST_CACHED).any():
            warn += doubts.about(doubts.NO_CACHE_COUNTS, inputs[is_silent])

    def _note_twin_files(self, rows: Rows, at: Any) -> None:
        """Calls that have no ids can't be told to be repeats, but whole files of them can."""
        if len(self.files) < 2:
            return
        sums = [
            np.bincount(rows.file[at], of).tolist() for of in (None, rows.counts.inputs[at], rows.counts.outputs[at])
        ]
        seen: dict[tuple[float, ...], str] = {}
        for name, totals in zip(self.files, zip(*sums, strict=True), strict=False):
            if totals[0] > 1 and (other := seen.setdefault(totals, name)) != name:
                self.notes.warnings.append(f"{other} and {name} look like the same runs, and both are counted.")
                return


def _in_order_of_appearance(keys: Any) -> Any:
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]
