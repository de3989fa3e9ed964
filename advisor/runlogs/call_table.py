"""A table with a row for each call, run or period. Clean batches are read a column at a time, for speed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count as numbers
from itertools import islice, zip_longest
from operator import itemgetter
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALLS, Runs
from advisor.files.errors import FileError
from advisor.files.tables import SAMPLES, Batch, Row, Sheet
from advisor.runlogs import doubts, values
from advisor.runlogs.assemble import too_many_calls
from advisor.runlogs.columns import CENTS, COLUMNS, doubtful, habits, has_counts
from advisor.runlogs.cost_columns import dollars_each
from advisor.runlogs.deduplicate import REPEAT
from advisor.runlogs.entry import FAILED
from advisor.runlogs.layout import Layout
from advisor.runlogs.log import Notes
from advisor.runlogs.nesting import Nesting
from advisor.runlogs.outcomes import SHOWN
from advisor.runlogs.table_cells import BLANK, Causes, amounts, counts, is_in, line_numbers
from advisor.runlogs.table_runs import Columns, TableRuns
from advisor.runlogs.tool_names import listed_in
from advisor.runlogs.tool_uses import ToolNames
from advisor.runlogs.totals_rows import SUMS_UP, is_a_real_run, is_summary_label

_SIDES = ("input_tokens", "output_tokens")
_OF_A_TOOL_CALL = ("run", "turn", "time", "line", "tools")
_TOTALS_ROW = -2  # in place of a run's number
_MOST_DOUBTFUL = 10  # columns
_MOST_LABELS_WEIGHED = 100  # each takes a pass over the rows
_FAILURE = re.compile(r"\s*(fail|error|timed? ?out|[45]\d\d\b)", re.IGNORECASE)
# For rows under a header that lacks the column.
_ABSENT = {"success": values.NOT_STATED, "response_id": 0, "span_id": 0, "model": 0, "cost": 0.0, "time": np.nan}
_ABSENT["tools"] = 0


@dataclass
class CallTableReader:
    name: str  # of the file
    sheet: Sheet
    layout: Layout
    notes: Notes

    def __post_init__(self) -> None:
        self.row_is = self.layout.row_is
        self.nesting = Nesting()
        self.lost_outcomes: dict[int, int] = {}  # by run, from rows that are no calls
        self.run_numbers: dict[str, int] = defaultdict(numbers().__next__)
        self.models: dict[str, int] = defaultdict(numbers(1).__next__, {"": 0})
        self.tools = tools = ToolNames()
        self.tools_in = lru_cache(maxsize=8192)(lambda cell: tools.group(listed_in(cell)))
        self.lost_tools: list[Columns] = []  # the rows that name a tool and are no calls
        self.short_last_line = 0
        self._take_header(self.layout)

    def _take_header(self, layout: Layout) -> None:
        header, at, self.layout = layout.header, layout.at, layout
        self.header, self.at, self.width = header, dict(at), len(header)
        self.habits = habits(header, at)
        self.doubtful = doubtful(header, {*at.values(), *layout.explained})[:_MOST_DOUBTFUL]
        if self.row_is != "call" and "requests" in at:
            self.at.setdefault("turns", at["requests"])
        order = "turn" if self.row_is == "call" else "turns"
        self.counted = [
            key for key in self.at if key == order or (key.endswith("_tokens") and key != "uncached_tokens")
        ]

    def skip(self, line: int, cause: str) -> None:
        self.notes.skip(self.name, int(line), cause)

    def read(self, seen_responses: set[int]) -> Runs | None:
        parts: list[Columns] = []
        rows_so_far = 0
        for lines, rows in self._under_one_header():
            if not rows_so_far:
                self._allow_for_trailing_separators(rows)
            if set(map(len, rows)) != {self.width}:
                lines, rows = self._squared(lines, rows)
            if rows:
                parts.append(self._read_batch(lines, rows))
            rows_so_far += len(rows)
            if rows_so_far > MAX_CALLS:
                raise too_many_calls()
        if self.short_last_line and not self.sheet.ends_cleanly():
            raise FileError(f"is cut off: it ends in the middle of line {self.short_last_line}.")
        if not parts:
            return None
        columns = _joined(parts)
        if "span_id" in columns:
            _keep_rows(columns, self._is_innermost(columns))
        if self.lost_outcomes:
            self._restore_outcomes(columns)
        _keep_rows(columns, self._usable(columns))
        _keep_rows(columns, self._is_not_the_total(columns))
        if "response_id" in columns:
            _keep_rows(columns, self._is_new(columns, seen_responses))
        if not len(columns["line"]):
            return None
        models = [values.model_name(name) for name in self.models]
        may_be_periods, question = self.layout.may_be_periods, self.layout.run_question()
        table = TableRuns(self.name, columns, self.row_is, models, self.notes, may_be_periods, question)
        return table.runs(self.tools, _joined(self.lost_tools))

    def _under_one_header(self) -> Iterator[Batch]:
        """The batches, cut wherever another header starts. The rows that follow it are read by its names."""
        for lines, rows in self.sheet.batches:
            start = 0
            for index in self._wordy_rows(rows) if self.sheet.kind in ("CSV", "workbook") else ():
                header = [cell.strip() for cell in rows[index]]
                if has_counts(header, self.layout.mapping.columns):
                    yield lines[start:index], rows[start:index]
                    start = index + 1
                    if any(cell and cell != known for cell, known in zip_longest(header, self.header)):
                        self._take_later_header(Layout(header, rows[start:], self.layout.mapping), lines[index])
            yield (lines[start:], rows[start:]) if start else (lines, rows)

    def _take_later_header(self, layout: Layout, line: int) -> None:
        if layout.row_is != self.row_is or layout.questions:
            raise FileError(f"has a table of another kind from line {line}. Give each its own file.")
        self._take_header(layout)

    def _wordy_rows(self, rows: list[Row]) -> list[int]:
        """Those with no number where the input should be."""
        at = self.at["input_tokens"]
        try:
            if "".join(map(itemgetter(at), rows)).encode(errors="replace").isdigit():  # bytes are tested faster
                return []
        except IndexError:
            pass
        return [index for index, row in enumerate(rows) if len(row) <= at or not row[at].strip()[:1].isdigit()]

    def _allow_for_trailing_separators(self, rows: list[Row]) -> None:
        lengths = {len(row) for row in rows if any(row)}
        if len(lengths) == 1 and not any(cell.strip() for row in rows for cell in row[self.width :]):
            self.width = max(self.width, *lengths)

    def _squared(self, lines: Sequence[int], rows: list[Row]) -> tuple[list[int], list[Row]]:
        kept_lines, kept = [], []
        for line, row in zip(lines, rows, strict=True):
            if not "".join(row).strip():
                continue
            self.short_last_line = line if len(row) < self.width and line == lines[-1] else 0
            if len(row) > self.width:
                self.skip(line, "it has more cells than the header, perhaps from a separator inside a number")
            else:
                kept_lines.append(line)
                kept.append(row + [""] * (self.width - len(row)))
        return kept_lines, kept

    def _read_batch(self, lines: Sequence[int], rows: list[Row]) -> Columns:
        """The usable rows, as columns. The others are noted, with their causes."""
        cells = list(zip(*rows, strict=True))  # a tuple for each of the sheet's columns
        self.notes.questions += self.layout.late_questions(cells)
        causes: Causes = {}
        columns = {  # a turn or a total that can't be read is no reason to lose its row
            key: counts(cells[self.at[key]], key, {} if key in ("turn", "total_tokens") else causes)
            for key in self.counted
        }
        columns |= {"line": line_numbers(lines), "habits": np.full(len(rows), self.habits, np.int8)}
        columns |= self._other_columns(cells) | self._doubtful_columns(cells)
        if "status" in self.at and self.row_is == "call":
            for index in np.flatnonzero(columns["output_tokens"] <= 0).tolist():
                if _FAILURE.match(cells[self.at["status"]][index]):
                    causes[index] = FAILED
        self._note_missing_counts(columns, causes)
        if self.at.get("run_id") != 0:  # a label such as "Total" among the run ids is found by `_usable`
            self._note_summaries(cells, causes)
        for index, cause in causes.items():
            if "".join(rows[index]).strip():  # an empty row is no loss
                self.skip(lines[index], cause)
        if len(self.notes.first_rows) < SAMPLES:
            self._show(rows, columns, causes)
        if causes:
            self._keep_outcomes(columns, list(causes))
            self._keep_tools(columns, [index for index, cause in causes.items() if cause != SUMS_UP])
            columns = {key: np.delete(column, list(causes)) for key, column in columns.items()}
        return columns

    def _other_columns(self, cells: list[tuple[str, ...]]) -> Columns:
        """Those that hold no count."""
        columns = {}
        for key, ours, numbered in (("run_id", "run", self.run_numbers), ("model", "model", self.models)):
            if key in self.at:
                columns[ours] = np.fromiter(map(numbered.__getitem__, cells[self.at[key]]), np.int32)
        if "cost" in self.at:
            columns["cost"] = self._dollars(cells)
        if "span_id" in self.at and "parent_id" in self.at:
            runs = cells[self.at["run_id"]] if "run_id" in self.at else [""] * len(cells[0])
            columns["span_id"] = self.nesting.add(runs, cells[self.at["span_id"]], cells[self.at["parent_id"]])
        readers: dict[str, Callable[[str], Any]] = {"success": self.notes.outcomes.code, "response_id": _response_key}
        if "turn" not in self.at and self.row_is == "call":  # the time serves only to put calls in order
            readers["time"] = values.moment
        if (dated := self.at.get("time", self.at.get("day"))) is not None:
            self.notes.dates.see_cells(cells[dated])
        if "tools" in self.at:
            columns["tools"] = np.fromiter(map(self.tools_in, cells[self.at["tools"]]), np.int32)
        for key, reader in readers.items():
            if key in self.at:
                column = cells[self.at[key]]
                meanings = {cell: reader(cell) for cell in dict.fromkeys(column)}
                columns[key] = np.array([meanings[cell] for cell in column])
        return columns

    def _dollars(self, cells: list[tuple[str, ...]]) -> Any:
        currency = self.layout.unit.replace(CENTS, "USD")
        cost = sum(amounts(cells[self.at[key]], currency) for key in ("cost", "further_cost") if key in self.at)
        if "currency" in self.at:
            named = cells[self.at["currency"]]
            fits = {cell: is_in(currency, cell) for cell in set(named)}
            cost = np.where([fits[cell] for cell in named], cost, np.nan)
        return cost * dollars_each(self.layout.unit, self.layout.mapping.dollar_rate)

    def _show(self, rows: list[Row], columns: Columns, causes: Causes) -> None:
        usable = (index for index in range(len(rows)) if index not in causes)
        for index in islice(usable, SAMPLES - len(self.notes.first_rows)):
            shown: dict[str, Any] = {ours: rows[index][at] for ours, at in self.layout.at.items() if ours in COLUMNS}
            shown |= {key: columns[key][index] for key in self.counted if key in shown and columns[key][index] >= 0}
            if "tools" in shown:
                shown["tools"] = "; ".join(listed_in(shown["tools"]))
            if "success" in shown:
                shown["success"] = SHOWN[columns["success"][index]]
            if "cost" in shown and columns["cost"][index] > 0:
                shown["cost"] = f"${columns['cost'][index]:g}"
            self.notes.show(shown)

    def _keep_outcomes(self, columns: Columns, left_out: Any) -> None:
        """A run's outcome may stand on a row that is no call, such as its closing event or its root span."""
        if "success" in columns and "run" in columns and self.row_is == "call":
            pairs = zip(columns["run"][left_out].tolist(), columns["success"][left_out].tolist(), strict=True)
            self.lost_outcomes |= {run: outcome for run, outcome in pairs if outcome != values.NOT_STATED}

    def _keep_tools(self, columns: Columns, left_out: Any) -> None:
        """A tool call may have a row of its own, with no counts."""
        if "tools" in columns and "run" in columns and self.row_is == "call":
            lost = {key: column[left_out] for key, column in columns.items() if key in _OF_A_TOOL_CALL}
            _keep_rows(lost, lost["tools"] > 0)
            self.lost_tools.append(lost)

    def _restore_outcomes(self, columns: Columns) -> None:
        by_run = np.full(len(self.run_numbers) + 1, values.NOT_STATED)
        by_run[list(self.lost_outcomes)] = list(self.lost_outcomes.values())
        lost = by_run[columns["run"]]
        columns["success"] = np.where(lost == values.NOT_STATED, columns["success"], lost)

    def _is_innermost(self, columns: Columns) -> Any:
        causes = self.nesting.left_out(columns.pop("span_id").tolist())
        self._keep_outcomes(columns, list(causes))
        self._keep_tools(columns, list(causes))
        kept = np.ones(len(columns["line"]), bool)
        for index, cause in causes.items():
            self.skip(columns["line"][index], cause)
            kept[index] = False
        return kept

    def _doubtful_columns(self, cells: list[tuple[str, ...]]) -> Columns:
        """By their warnings: the counts that aren't used, and the rows on each unusual service tier."""
        columns = {doubts.unknown_count(self.header[at]): counts(cells[at], "", {}) for at in self.doubtful}
        tiers = cells[self.at["tier"]] if "tier" in self.at else ()
        for tier in sorted(filter(doubts.is_other_tier, set(tiers)))[:_MOST_DOUBTFUL]:
            columns[doubts.other_tier(tier)] = np.array([cell == tier for cell in tiers])
        return columns

    def _note_missing_counts(self, columns: Columns, causes: Causes) -> None:
        for key, least in (("input_tokens", 0), ("output_tokens", 0), ("turns", 1)):
            if key in columns:
                for index in np.flatnonzero(columns[key] < least).tolist():
                    causes.setdefault(index, f"it has no {key.replace('_', ' ')}")

    def _note_summaries(self, cells: list[tuple[str, ...]], causes: Causes) -> None:
        """Rows such as "Total" and "Average" stand at the end and name no run, so only the last three are tried."""
        for index in range(len(cells[0]))[-3:]:
            names_a_run = "run_id" in self.at and cells[self.at["run_id"]][index].strip()
            if not names_a_run and is_summary_label(cells[0][index]):
                causes[index] = SUMS_UP

    def _usable(self, columns: Columns) -> Any:
        """Merge ids that differ only by spaces, and leave out rows that sum up or that belong to no run."""
        if "run" not in columns:
            return np.ones(len(columns["line"]), bool)
        merged: dict[str, int] = {"": BLANK}
        renumbered = [merged.setdefault(name.strip(), number) for name, number in self.run_numbers.items()]
        run = np.array([*renumbered, BLANK], np.int32)[columns["run"]]
        if (run == BLANK).all():
            del columns["run"]
            return np.ones(len(run), bool)
        if "turn" in columns:
            _fill_merged_cells(run, columns["turn"])
        _mark_totals(run, merged, columns)
        for index in np.flatnonzero(run < 0).tolist():
            self.skip(columns["line"][index], SUMS_UP if run[index] == _TOTALS_ROW else "it names no run")
        columns["run"] = run
        return run >= 0

    def _is_not_the_total(self, columns: Columns) -> Any:
        """A last row that equals the sum of the others is a total, whatever language labels it."""
        kept = np.ones(len(columns["line"]), bool)
        if len(kept) < 3 or not all(2 * columns[key][-1].item() == columns[key].sum() > 0 for key in _SIDES):
            return kept
        if "run" in columns:
            label = list(self.run_numbers)[columns["run"][-1]]
            continues_a_run = columns["run"][-1] in columns["run"][:-1]
            may_be_chance = len(kept) < 5 and re.search(r"\d|^.$", label)  # few rows, and a label like an id
            if continues_a_run or may_be_chance:
                return kept
        self.skip(columns["line"][-1], SUMS_UP)
        kept[-1] = False
        return kept

    def _is_new(self, columns: Columns, seen: set[int]) -> Any:
        kept = np.ones(len(columns["line"]), bool)
        for index, key in enumerate(columns.pop("response_id").tolist()):
            if key and key in seen:
                kept[index] = False
                self.skip(columns["line"][index], REPEAT)
            seen.add(key)
        self._keep_tools(columns, ~kept)
        return kept


def _joined(parts: list[Columns]) -> Columns:
    """A column at a time, so that a large log is never held twice."""
    sizes, columns = [len(part["line"]) for part in parts], {}
    for key in dict.fromkeys(key for part in parts for key in part):
        like = next(part[key] for part in parts if key in part)
        absent = False if like.dtype == bool else _ABSENT.get(key, BLANK)
        pieces = zip(parts, sizes, strict=True)
        columns[key] = np.concatenate([p.pop(key) if key in p else np.full(n, absent, like.dtype) for p, n in pieces])
    return columns


def _mark_totals(run: Any, numbers_by_label: dict[str, int], columns: Columns) -> None:
    labels = {label: number for label, number in numbers_by_label.items() if is_summary_label(label)}
    if not labels:
        return
    inputs, is_labelled = columns["input_tokens"], np.isin(run, list(labels.values()))
    others, real = inputs[~is_labelled & (run >= 0)].astype(np.int64), []
    for label, number in list(labels.items())[:_MOST_LABELS_WEIGHED]:
        rows = np.flatnonzero(run == number)
        turns = columns["turn"][rows] if "turn" in columns else None
        if len(rows) and is_a_real_run(label, numbers_by_label, inputs[rows], turns, others):
            real.append(number)
    run[is_labelled & ~np.isin(run, real)] = _TOTALS_ROW


def _fill_merged_cells(run: Any, turn: Any) -> None:
    """A merged cell names its run only on its first row."""
    for index in np.flatnonzero(run == BLANK).tolist():
        if index > 0 and turn[index] == turn[index - 1] + 1:
            run[index] = run[index - 1]


def _keep_rows(columns: Columns, kept: Any) -> None:
    """In place and a column at a time, so that a large log is never held twice."""
    if kept.all():
        return
    for key in columns:
        columns[key] = columns[key][kept]


def _response_key(cell: str) -> int:
    return hash(("response", cell.strip())) if cell.strip() else 0
