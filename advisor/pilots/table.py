"""A table of results: a row for each try, or a row for each case and a column for each option."""

import math
from collections import Counter
from collections.abc import Iterator

from advisor.core.display import listed
from advisor.core.document.pilot_rows import MAX_ROWS, Outcome
from advisor.files.errors import FileError
from advisor.files.tables import Row, Sheet
from advisor.pilots import cells, columns
from advisor.pilots.case_ids import Case, digest
from advisor.pilots.gathering import Gathering, Try
from advisor.runlogs import columns as log_columns
from advisor.runlogs import values
from advisor.runlogs.totals_rows import SUMS_UP, is_summary_label

UNKNOWN_OUTCOME = "its outcome is not right, wrong, handed, pass, fail or a score"
_CHECKS = {
    (False, False): Outcome.SOUND_PASSED,
    (False, True): Outcome.SOUND_FLAGGED,
    (True, False): Outcome.FLAW_MISSED,
    (True, True): Outcome.FLAW_FLAGGED,
}


class TableReader:
    def __init__(self, name: str, sheet: Sheet, gathering: Gathering) -> None:
        self.name, self.sheet, self.gathering = name, sheet, gathering
        self.found = columns.recognise(sheet.header)
        self.habits = log_columns.habits(sheet.header, self.found) if log_columns.is_enough(self.found) else 0
        self.unreadable: Counter[str] = Counter()  # cells of each measure
        self.tries_seen: set[int] = set()
        self.clashes = 0

    def read(self) -> None:
        is_long = columns.has_outcomes(self.found)
        if is_long:
            for line, row in self._rows():
                self._add_long(line, row)
        else:
            self._add_wide(list(self._rows()))
        self.gathering.notes.formats[f"{self.sheet.kind} with a row for each {'try' if is_long else 'case'}"] = None
        self.gathering.notes.warnings += [f"{self.name}: {remark}." for remark in self._remarks()]

    def _skip(self, line: int, cause: str) -> None:
        self.gathering.notes.skip(self.name, line, cause)

    def _rows(self) -> Iterator[tuple[int, Row]]:
        """As wide as the header, with long cells cut, since no text is kept."""
        header, count = self.sheet.header, 0
        for line, row in self.sheet.rows():
            row = [cell.strip() if len(cell) < 250 else f"{cell[:200]} {digest(cell)}" for cell in row]
            count += any(row)
            if count > MAX_ROWS:
                raise FileError(f"has more than {MAX_ROWS:,} rows, which is the limit.")
            if row[: len(header)] == header:
                self._skip(line, "it repeats the header")
            elif any(row[len(header) :]):
                self._skip(line, "it has more cells than the header")
            elif sorted(row) == sorted(header):
                raise FileError(f"has a second header on line {line}, with its columns in another order.")
            elif any(row):
                yield line, row + [""] * (len(header) - len(row))

    def _cell(self, row: Row, key: str) -> str:
        return row[self.found[key]] if key in self.found else ""

    def _case(self, line: int, row: Row, graded_as: str) -> Case | None:
        """None for a row that is left out."""
        case, read = cells.case_id(self._cell(row, "case")), cells.outcome(graded_as)
        is_a_number = read is not None and read[0] is Outcome.SCORED and read[1] not in (0, 1)
        if is_a_number and is_summary_label(case or row[0]):
            self._skip(line, SUMS_UP)
        elif "case" not in self.found:
            return self.gathering.case(Case(str(line), self.name, is_named=False))
        elif not case:
            self._skip(line, "it names no case")
        else:
            return self.gathering.case(Case(case))
        return None

    def _is_a_repeat(self, line: int, row: Row, case: Case, option: str) -> bool:
        number = cells.case_id(self._cell(row, "try"))
        if not number:
            return False
        if self.gathering.is_a_repeat(frozenset(zip(self.sheet.header, row, strict=False)), self.name, line):
            return True
        self.clashes += hash((case, option, number)) in self.tries_seen
        self.tries_seen.add(hash((case, option, number)))
        return False

    def _add_long(self, line: int, row: Row) -> None:
        option = cells.name(self._cell(row, "option"))
        graded_as = self._cell(row, "outcome") or self._cell(row, "score")
        case = self._case(line, row, graded_as)
        if case is None or self._is_a_repeat(line, row, case, option):
            return
        if cells.is_blank(graded_as) and {"flawed", "flagged"} <= self.found.keys():
            found = self._check(line, row, option, case)
        else:
            found = self._graded(line, graded_as, option, case)
        if found:
            self._add_measures(found, row)
            self.gathering.add(found)

    def _graded(self, line: int, cell: str, option: str, case: Case) -> Try | None:
        if cells.is_blank(cell):
            self.gathering.not_graded(option, self.name, line)
        elif read := cells.outcome(cell):
            return Try(option, case, *read)
        else:
            self._skip(line, UNKNOWN_OUTCOME)
        return None

    def _check(self, line: int, row: Row, option: str, case: Case) -> Try | None:
        typed = (self._cell(row, "flawed"), self._cell(row, "flagged"))
        flawed, flagged = map(cells.flag, typed)
        if any(map(cells.is_blank, typed)):
            self.gathering.not_graded(option, self.name, line)
        elif flawed is None or flagged is None:
            self._skip(line, "its flawed or flagged is not yes or no")
        else:
            return Try(option, case, _CHECKS[flawed, flagged])
        return None

    def _add_measures(self, found: Try, row: Row) -> None:
        if math.isnan(found.score) and (score := cells.outcome(self._cell(row, "score"))):
            found.score = score[1]  # beside a pass or a fail, which it overrules once a pass mark is set
        found.habits = self.habits
        for key in self.found.keys() & {*columns.TOKENS, "turns", "cost", "seconds", "milliseconds"}:
            cell = row[self.found[key]]
            try:
                if key == "milliseconds":
                    found.seconds = _count(cell.partition(".")[0]) / 1000
                elif key in ("cost", "seconds"):
                    setattr(found, key, cells.amount(cell, "run_money" if key == "cost" else "seconds"))
                else:
                    setattr(found, key, _count(cell))
            except ValueError:
                self.unreadable[key] += 1

    def _add_wide(self, rows: list[tuple[int, Row]]) -> None:
        header = self.sheet.header
        positions = self._option_columns([row for _, row in rows])
        if not positions:
            raise FileError(
                "has no column of outcomes. It needs the columns case, option and outcome, or case and one for each "
                "option, filled with right, wrong or handed."
            )
        if "case" not in self.found and 0 not in positions:
            self.found["case"] = 0
        for line, row in rows:
            case = self._case(line, row, row[positions[0]])
            if case is None or self._is_a_repeat(line, row, case, self._cell(row, "option")):
                continue
            for position in positions:
                title = self._cell(row, "option") if columns.is_a_try(header[position]) else header[position]
                if found := self._graded(line, row[position], cells.name(title), case):
                    self.gathering.add(found)

    def _option_columns(self, rows: list[Row]) -> list[int]:
        """Those that are mostly outcomes. Numbers above 1 are taken for scores only when nothing else could be."""
        known = {self.found[key] for key in self.found.keys() - {"option"}}
        plain, numeric = [], []
        for position, title in enumerate(self.sheet.header):
            read = [cells.outcome(row[position]) for row in rows if not cells.is_blank(row[position])]
            understood = [one for one in read if one]
            if position in known or not columns.could_be_an_option(title) or not understood:
                continue
            if len(understood) * 2 <= len(read):
                self.sheet.remarks.append(
                    f"the column {cells.name(title)[:40]} is mostly not outcomes, and was not read"
                )
            elif sum(score > 1 for _, score in understood) * 10 <= len(understood):
                plain.append(position)
            elif position:
                numeric.append(position)
        return plain or numeric

    def _remarks(self) -> list[str]:
        remarks = self.sheet.remarks[:5]
        if "case" not in self.found:
            remarks.append("it has no case column, so each row counts as a case of its own")
        if self.clashes:
            remarks.append(f"{self.clashes:,} rows have the case, option and try of another, and differ. All count")
        # A column called "input" or "prompt" most likely holds the text itself.
        titles = [
            f"{self.sheet.header[self.found[key]][:40]} ({count:,})"
            for key, count in self.unreadable.items()
            if key not in columns.TOKENS or "tok" in self.sheet.header[self.found[key]].lower()
        ]
        if titles:
            remarks.append(f"cells that can't be read as numbers count as blank, in {listed(sorted(titles))}")
        return remarks


def _count(cell: str) -> float:
    count = values.count(cell)
    return math.nan if count is None else count
