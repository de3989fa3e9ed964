"""A table with a row for each call or for each run. Clean batches are read a column at a time, for speed."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count as numbers
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALL_TOKENS, MAX_CALLS, Runs
from advisor.runlogs import values
from advisor.runlogs.assemble import as_runs, spread_runs, too_many_calls
from advisor.runlogs.columns import doubtful, squeezed
from advisor.runlogs.log import LogError, Notes
from advisor.runlogs.sheets import Row, Sheet

_TOKENS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
_BLANK = -1  # in place of a count or a run's number
_SUMS_UP = -2  # in place of a run's number, on a row such as "Total"
_MOST_MODEL_NAMES = 1000
_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub-? ?)?totals?(?: général| general| geral)?|sums?|overall|all(?: runs)?|average|avg|mean|median"
    r"|summe|gesamt(?:ergebnis|summe)?|totaal|totale|totalt|suma|somme|итого|合計|合计|総計)(?: ?\(.*\))?\W*|\S+ total",
    re.IGNORECASE,
)


Columns = dict[str, Any]  # NumPy arrays of one length, with an item for each row
Causes = dict[int, str]  # why a row is left out, by its position in its batch


@dataclass
class CallTableReader:
    name: str  # of the file
    sheet: Sheet
    at: dict[str, int]  # the position of each of our columns in the sheet
    notes: Notes

    def __post_init__(self) -> None:
        self.by_run = "turns" in self.at and "turn" not in self.at
        self.counted = [key for key in (*_TOKENS, "turns" if self.by_run else "turn") if key in self.at]
        self.run_numbers: dict[str, int] = defaultdict(numbers().__next__)
        self.models: dict[str, None] = {}
        self.width = len(self.sheet.header)
        self.short_last_line = 0

    def skip(self, line: int, cause: str) -> None:
        self.notes.skip(self.name, int(line), cause)

    def read(self, seen_responses: set[int]) -> Runs | None:
        parts: dict[str, list[Any]] = defaultdict(list)
        rows_so_far = 0
        for position, (lines, rows) in enumerate(self.sheet.batches):
            if position == 0:
                self._allow_for_trailing_separators(rows)
            if set(map(len, rows)) != {self.width}:
                lines, rows = self._squared(lines, rows)
            if rows:
                for key, column in self._read_batch(lines, rows).items():
                    parts[key].append(column)
            rows_so_far += len(rows)
            if rows_so_far > MAX_CALLS:
                raise too_many_calls()
        if self.short_last_line and not self.sheet.ends_cleanly():
            raise LogError(f"is cut off: it ends in the middle of line {self.short_last_line}.")
        if not parts:
            return None
        columns = {key: np.concatenate(parts.pop(key)) for key in list(parts)}
        _keep_rows(columns, self._usable(columns))
        _keep_rows(columns, self._is_not_the_total(columns))
        if "response_id" in columns:
            _keep_rows(columns, self._is_new(columns, seen_responses))
        return self._runs(columns) if len(columns["line"]) else None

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
        causes: Causes = {}
        columns = {key: _counts(cells[self.at[key]], key, causes) for key in self.counted}
        columns["line"] = _line_numbers(lines)
        columns |= self._other_columns(cells)
        _note_missing_counts(columns, causes)
        if self.at.get("run_id") != 0:  # a label such as "Total" among the run ids is found by `_usable`
            _note_summaries(cells[0], causes)
        for index, cause in causes.items():
            row = [cell.strip() for cell in rows[index]]
            if any(row) and row != self.sheet.header:  # an empty row or a repeated header is no loss
                self.skip(lines[index], cause)
        if "model" in self.at:
            self._note_models(cells[self.at["model"]], causes)
        if causes:
            columns = {key: np.delete(column, list(causes)) for key, column in columns.items()}
        return columns

    def _other_columns(self, cells: list[tuple[str, ...]]) -> Columns:
        """Those that hold no count."""
        columns = {}
        if "run_id" in self.at:
            columns["run"] = np.fromiter(map(self.run_numbers.__getitem__, cells[self.at["run_id"]]), np.int32)
        readers: dict[str, Callable[[str], Any]] = {"success": values.outcome, "response_id": _response_key}
        if "turn" not in self.at and not self.by_run:  # the time serves only to put calls in order
            readers["time"] = values.moment
        for key, reader in readers.items():
            if key in self.at:
                column = cells[self.at[key]]
                meanings = {cell: reader(cell) for cell in set(column)}
                columns[key] = np.array([meanings[cell] for cell in column])
        return columns

    def _note_models(self, names: Sequence[str], causes: Causes) -> None:
        if len(self.models) >= _MOST_MODEL_NAMES:
            return
        if causes:
            names = [name for index, name in enumerate(names) if index not in causes]
        self.models |= dict.fromkeys(names)

    def _usable(self, columns: Columns) -> Any:
        """Merge ids that differ only by spaces, and leave out rows that sum up or that belong to no run."""
        if "run" not in columns:
            return np.ones(len(columns["line"]), bool)
        run = self._merged_run_numbers()[columns["run"]]
        if (run == _BLANK).all():
            del columns["run"]
            return np.ones(len(run), bool)
        if "turn" in columns:
            _fill_merged_cells(run, columns["turn"])
        for index in np.flatnonzero(run < 0).tolist():
            self.skip(columns["line"][index], "it sums up other rows" if run[index] == _SUMS_UP else "it names no run")
        columns["run"] = run
        return run >= 0

    def _merged_run_numbers(self) -> Any:
        """What each run's number becomes once its id is stripped of spaces."""
        merged: dict[str, int] = {}
        for name, number in self.run_numbers.items():
            bare = name.strip()
            if not bare:
                merged[bare] = _BLANK
            elif not bare.isdigit() and _SUMMARY.fullmatch(bare[:60]):
                merged[bare] = _SUMS_UP
            else:
                merged.setdefault(bare, number)
        return np.array([merged[name.strip()] for name in self.run_numbers], np.int32)

    def _is_not_the_total(self, columns: Columns) -> Any:
        """A last row that equals the sum of the others is a total, whatever language labels it."""
        kept = np.ones(len(columns["line"]), bool)
        if len(kept) < 3 or not all(2 * columns[key][-1].item() == columns[key].sum() > 0 for key in _TOKENS[:2]):
            return kept
        if "run" in columns:
            label = list(self.run_numbers)[columns["run"][-1]]
            continues_a_run = columns["run"][-1] in columns["run"][:-1]
            may_be_chance = len(kept) < 5 and re.search(r"\d|^.$", label)  # few rows, and a label like an id
            if continues_a_run or may_be_chance:
                return kept
        self.skip(columns["line"][-1], "it sums up other rows")
        kept[-1] = False
        return kept

    def _is_new(self, columns: Columns, seen: set[int]) -> Any:
        kept = np.ones(len(columns["line"]), bool)
        for index, key in enumerate(columns.pop("response_id").tolist()):
            if key and key in seen:
                kept[index] = False
                self.skip(columns["line"][index], "it repeats a call that was already read")
            seen.add(key)
        return kept

    def _runs(self, columns: Columns) -> Runs:
        rows = len(columns["line"])
        tokens = [np.maximum(columns.pop(key, np.zeros(rows, np.int32)), 0).astype(np.int64) for key in _TOKENS]
        self._put_cache_inside_input(tokens)
        for position in doubtful(self.sheet.header, self.at):
            self._warn(
                f"column {position + 1} looks like reasoning or cache tokens, and is not used. Output must include "
                "reasoning"
            )
        models = tuple(filter(None, dict.fromkeys(map(values.model_name, self.models))))
        success = columns.get("success")
        if self.by_run:
            self._warn("it has a row for each run, so each run's tokens are spread over its calls as a rising line")
            if "run" in columns and len(np.unique(columns["run"])) < rows:
                self._warn("some rows share a run id. Each row is taken as a run of its own")
            return spread_runs(columns["turns"].astype(np.int64), tokens, success, models)
        order = columns.get("turn", columns.get("time"))
        if order is not None and not (order >= 0).all():
            self._warn("some rows have no turn or time that can be read, so calls keep the order of the rows")
            order = None
        if "run" in columns:
            run = columns["run"]
            if "turn" in columns and order is not None and _has_a_pair_twice(run, order):
                self._warn("some rows share a run and a turn. They are all counted, so check for repeated rows")
        elif "turn" in columns and order is not None:
            self._warn("it has no run id, so a new run is taken to start wherever the turn stops rising")
            run = np.cumsum(np.diff(order, prepend=order[0]) <= 0)
        else:
            self._warn("it has no run id, so every call looks like a run of one turn")
            run = np.arange(rows)
        return as_runs(run, order, tokens, success, models)

    def _put_cache_inside_input(self, tokens: list[Any]) -> None:
        cached = tokens[2] + tokens[3]
        outside = cached > tokens[0]
        if not outside.any():
            return
        named_apart = any(squeezed(cell).endswith("cachereadinputtokens") for cell in self.sheet.header)
        if named_apart or 2 * outside.sum() > np.count_nonzero(cached):
            outside = cached > 0
        tokens[0] = tokens[0] + np.where(outside, cached, 0)
        if tokens[0].max() > MAX_CALL_TOKENS:
            raise LogError(f"has a row whose input is above the limit of {MAX_CALL_TOKENS:,} tokens.")
        self._warn(f"its input seems to leave out the cache, so the cache counts were added in {outside.sum():,} rows")

    def _warn(self, words: str) -> None:
        self.notes.warnings.append(f"{self.name}: {words}.")


def _line_numbers(lines: Sequence[int]) -> Any:
    if isinstance(lines, range):  # the usual case, which NumPy fills much faster this way
        return np.arange(lines.start, lines.stop, dtype=np.int32)
    return np.array(lines, np.int32)


def _note_missing_counts(columns: Columns, causes: Causes) -> None:
    for key, least in (("input_tokens", 0), ("output_tokens", 0), ("turns", 1)):
        if key in columns:
            for index in np.flatnonzero(columns[key] < least).tolist():
                causes.setdefault(index, f"it has no {key.replace('_', ' ')}")


def _note_summaries(first_column: Sequence[str], causes: Causes) -> None:
    """Rows such as "Total" and "Average" stand at the end, so only the last three are tried."""
    for cell in first_column[-3:]:
        if _SUMMARY.fullmatch(cell[:60]):
            causes[first_column.index(cell)] = "it sums up other rows"


def _fill_merged_cells(run: Any, turn: Any) -> None:
    """A merged cell names its run only on its first row."""
    for index in np.flatnonzero(run == _BLANK).tolist():
        if index > 0 and turn[index] == turn[index - 1] + 1:
            run[index] = run[index - 1]


def _keep_rows(columns: Columns, kept: Any) -> None:
    """In place and a column at a time, so that a large log is never held twice."""
    if kept.all():
        return
    for key in columns:
        columns[key] = columns[key][kept]


def _has_a_pair_twice(run: Any, turn: Any) -> bool:
    pairs = (run.astype(np.int64) << 32) | turn  # two 32-bit numbers as one, which sorts quickly
    return len(np.unique(pairs)) < len(pairs)


def _response_key(cell: str) -> int:
    return hash(("response", cell.strip())) if cell.strip() else 0


def _counts(cells: Sequence[str], key: str, causes: Causes) -> Any:
    """A column of counts. Plain digits are read all at once, and anything else a cell at a time."""
    joined = " ".join(cells)
    if joined.isspace() or not joined:
        return np.full(len(cells), _BLANK, np.int32)
    if joined.isascii() and joined.count(" ") == len(cells) - 1 and joined.replace(" ", "").isdigit():
        if "" in cells:
            joined = " ".join(cell or str(_BLANK) for cell in cells)
        column = np.fromstring(joined, np.int64, sep=" ")
        if column.max() <= MAX_CALL_TOKENS:
            return column.astype(np.int32)
    column = np.full(len(cells), _BLANK, np.int32)
    for index, cell in enumerate(cells):
        try:
            found = values.count(cell)
            column[index] = _BLANK if found is None else found
        except ValueError as error:
            if key != "turn":
                causes.setdefault(index, f"its count of {key.replace('_', ' ')} {error}")
    return column
