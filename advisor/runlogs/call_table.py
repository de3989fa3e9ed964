"""A table with a row for each call or for each run. Clean batches are read a column at a time, for speed."""

import re
from collections import defaultdict
from collections.abc import Sequence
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
_BLANK, _BAD = -1, -2
_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub-? ?)?totals?(?: général| general| geral)?|sums?|overall|all(?: runs)?|average|avg|mean|median"
    r"|summe|gesamt(?:ergebnis|summe)?|totaal|totale|totalt|suma|somme|итого|合計|合计|総計)(?: ?\(.*\))?\W*|\S+ total",
    re.IGNORECASE,
)


@dataclass
class Table:
    name: str
    sheet: Sheet
    at: dict[str, int]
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
            if not position:
                self._allow_for_trailing_separators(rows)
            if set(map(len, rows)) != {self.width}:
                lines, rows = self._squared(lines, rows)
            if rows:
                for key, column in self._columns(lines, rows).items():
                    parts[key].append(column)
            if (rows_so_far := rows_so_far + len(rows)) > MAX_CALLS:
                raise too_many_calls()
        if self.short_last_line and not self.sheet.ends_cleanly():
            raise LogError(f"is cut off: it ends in the middle of line {self.short_last_line}.")
        if not parts:
            return None
        columns = {key: np.concatenate(parts.pop(key)) for key in list(parts)}
        self._keep(columns, self._usable(columns))
        self._keep(columns, self._is_not_the_total(columns))
        if "response_id" in columns:
            self._keep(columns, self._is_new(columns, seen_responses))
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

    def _columns(self, lines: Sequence[int], rows: list[Row]) -> dict[str, Any]:
        cells = list(zip(*rows, strict=True))
        causes: dict[int, str] = {}
        columns = {key: _counts(cells[self.at[key]], key, causes) for key in self.counted}
        columns["line"] = (
            np.arange(lines.start, lines.stop, dtype=np.int32)
            if isinstance(lines, range)
            else np.array(lines, np.int32)
        )
        if "run_id" in self.at:
            columns["run"] = np.fromiter(map(self.run_numbers.__getitem__, cells[self.at["run_id"]]), np.int32)
        for key, reader in (("success", values.outcome), ("time", values.moment), ("response_id", _response_key)):
            if key in self.at and not (key == "time" and ("turn" in self.at or self.by_run)):
                read = {cell: reader(cell) for cell in set(cells[self.at[key]])}
                columns[key] = np.array([read[cell] for cell in cells[self.at[key]]])
        needed = [key for key in ("input_tokens", "output_tokens", "turns") if key in columns]
        for key in needed:
            for index in np.flatnonzero(columns[key] < (key == "turns")).tolist():
                causes.setdefault(index, f"it has no {key.replace('_', ' ')}")
        if "run_id" not in self.at or self.at["run_id"]:  # a label may stand in the first column
            causes |= {
                cells[0].index(cell): "it sums up other rows" for cell in cells[0][-3:] if _SUMMARY.fullmatch(cell[:60])
            }
        for index, cause in causes.items():
            if [cell.strip() for cell in rows[index]] != self.sheet.header and "".join(rows[index]).strip():
                self.skip(lines[index], cause)
        if "model" in self.at and len(self.models) < 1000:
            named = cells[self.at["model"]]
            self.models |= dict.fromkeys(
                (cell for at, cell in enumerate(named) if at not in causes) if causes else named
            )
        return {key: np.delete(column, list(causes)) for key, column in columns.items()} if causes else columns

    @staticmethod
    def _keep(columns: dict[str, Any], kept: Any) -> None:
        for key in columns if not kept.all() else ():
            columns[key] = columns[key][kept]

    def _usable(self, columns: dict[str, Any]) -> Any:
        """Merge ids that differ only by spaces, and leave out rows that sum up or that belong to no run."""
        if "run" not in columns:
            return np.ones(len(columns["line"]), bool)
        merged: dict[str, int] = {}
        for name, number in self.run_numbers.items():
            bare = name.strip()
            merged.setdefault(
                bare, _BLANK if not bare else _BAD if not bare.isdigit() and _SUMMARY.fullmatch(bare[:60]) else number
            )
        run = np.array([merged[name.strip()] for name in self.run_numbers], np.int32)[columns["run"]]
        if (run == _BLANK).all():
            del columns["run"]
            return np.ones(len(run), bool)
        for index in np.flatnonzero(run == _BLANK).tolist() if "turn" in columns else ():
            if index and columns["turn"][index] == columns["turn"][index - 1] + 1:  # a merged cell names its run once
                run[index] = run[index - 1]
        for index in np.flatnonzero(run < 0).tolist():
            self.skip(columns["line"][index], "it sums up other rows" if run[index] == _BAD else "it names no run")
        columns["run"] = run
        return run >= 0

    def _is_not_the_total(self, columns: dict[str, Any]) -> Any:
        """A last row that equals the sum of the others is a total, whatever language labels it."""
        kept = np.ones(len(columns["line"]), bool)
        if len(kept) < 3 or not all(2 * columns[key][-1].item() == columns[key].sum() > 0 for key in _TOKENS[:2]):
            return kept
        if "run" in columns:
            label = list(self.run_numbers)[columns["run"][-1]]
            if columns["run"][-1] in columns["run"][:-1] or (len(kept) < 5 and re.search(r"\d|^.$", label)):
                return kept
        self.skip(columns["line"][-1], "it sums up other rows")
        kept[-1] = False
        return kept

    def _is_new(self, columns: dict[str, Any], seen: set[int]) -> Any:
        kept = np.ones(len(columns["line"]), bool)
        for index, key in enumerate(columns.pop("response_id").tolist()):
            if key and key in seen:
                kept[index] = False
                self.skip(columns["line"][index], "it repeats a call that was already read")
            seen.add(key)
        return kept

    def _runs(self, columns: dict[str, Any]) -> Runs:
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
            if "turn" in columns and order is not None and len(np.unique(run.astype(np.int64) << 32 | order)) < rows:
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
        tokens[0] = tokens[0] + cached * outside
        if tokens[0].max() > MAX_CALL_TOKENS:
            raise LogError(f"has a row whose input is above the limit of {MAX_CALL_TOKENS:,} tokens.")
        self._warn(f"its input seems to leave out the cache, so the cache counts were added in {outside.sum():,} rows")

    def _warn(self, words: str) -> None:
        self.notes.warnings.append(f"{self.name}: {words}.")


def _response_key(cell: str) -> int:
    return hash(("response", cell.strip())) if cell.strip() else 0


def _counts(cells: Sequence[str], key: str, causes: dict[int, str]) -> Any:
    joined = " ".join(cells)
    if joined.isspace() or not joined:
        return np.full(len(cells), _BLANK, np.int32)
    if joined.isascii() and joined.count(" ") == len(cells) - 1 and joined.replace(" ", "").isdigit():
        column = np.fromstring(
            joined if "" not in cells else " ".join(cell or "-1" for cell in cells), np.int64, sep=" "
        )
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
