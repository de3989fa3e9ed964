"""Tell each file's format, hand it to its reader, and join what they find."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import IO, Any

from advisor.core.display import listed
from advisor.core.document.runs import Runs
from advisor.files.errors import FileError
from advisor.files.opening import named_file, opened
from advisor.files.tables import Row, Sheet
from advisor.runlogs import columns, formats
from advisor.runlogs.assemble import joined, look_alike
from advisor.runlogs.call_table import CallTableReader
from advisor.runlogs.entry import NO_CALL
from advisor.runlogs.formats.pages import Pages
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.log import Log, Notes
from advisor.runlogs.totals_rows import SUMS_UP, is_summary_label
from advisor.runlogs.traces import Traces

MAX_FILES = 1000
MOST_REMARKS = 5
UNKNOWN = (
    "is in no known format. A log can be a table, spans, a provider's usage objects, or the export of a tracing, "
    "evaluation or coding tool that the manual lists."
)


def read_logs(
    files: str | Path | Sequence[str | Path | IO[bytes]],
    *,
    chosen: Mapping[str, str] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Log:
    """`chosen` names a table's header for any of COLUMNS. `progress` is told the share read. Raises FileError."""
    files = [files] if isinstance(files, str | Path) else files
    if len(files) > MAX_FILES:
        raise FileError(f"There are too many files: the limit is {MAX_FILES:,}.")
    reading = Reading(chosen or {})

    def report(files_done: int, share_of_next: float) -> None:
        if progress:
            progress((files_done + share_of_next) / len(files))

    for position, given in enumerate(files):
        with named_file(given) as (name, file):
            reading.add(name, file, partial(report, position))
    try:
        return reading.log()
    except FileError as error:
        raise FileError(f"The log {error}") from None


class Reading:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.chosen, self.notes = chosen, Notes()
        self.traces = Traces(self.notes)
        self.tables: list[tuple[str, Runs]] = []
        self.responses: set[int] = set()
        self.pages, self.sessions = Pages(), Sessions()

    def add(self, name: str, file: IO[bytes], progress: Callable[[float], None]) -> None:
        with opened(file, self._is_header, partial(self.notes.skip, name), progress) as contents:
            if isinstance(contents, Sheet):
                self._add_sheet(name, contents)
                self.notes.warnings += [f"{name}: {remark}." for remark in contents.remarks[:MOST_REMARKS]]
            else:
                self._add_objects(name, contents)

    def _is_header(self, row: Row) -> bool:
        return formats.is_export_header(row) or columns.is_enough(columns.recognise(row, self.chosen))

    def _add_objects(self, name: str, values: Iterator[tuple[int, Any]]) -> None:
        readers, known, unknown, line = formats.Readers(self.pages, self.sessions), False, [], 0
        for line, value in values:
            found = False
            for entry in readers.entries(value):
                if entry is not NO_CALL:
                    self.traces.add(entry, name, line)
                known = found = True
            if not found:
                unknown.append(line)
            if not known and len(unknown) > 10_000:
                break
        if not known:
            raise FileError(UNKNOWN)
        for entry in readers.finish():
            self.traces.add(entry, name, line)
        for line in unknown:
            self.notes.skip(name, line, "it holds no call in a known format")

    def _add_sheet(self, name: str, sheet: Sheet) -> None:
        if formats.is_export_header(sheet.header):
            self._add_objects(name, self._rows_as_objects(name, sheet))
            return
        found = columns.recognise(sheet.header, self.chosen)
        if not columns.is_enough(found):
            if len(sheet.header) < 2:
                raise FileError(UNKNOWN)
            missing = listed([key for key in ("input_tokens", "output_tokens") if key not in found])
            named = {ours: sheet.header[at] for ours, at in found.items()}
            raise columns.UnknownColumns(f"has no column that is known as {missing}.", sheet.header, named)
        table = CallTableReader(name, sheet, found, self.notes, self.chosen)
        runs = table.read(self.responses)
        if runs is None:
            raise FileError(" ".join(["has no row with usable counts.", *self.notes.about_skipped()[-3:]]))
        self.notes.formats[f"{sheet.kind} with a row for each {table.row_is.replace('group', 'run')}"] = None
        self.tables.append((name, runs))

    def _rows_as_objects(self, name: str, sheet: Sheet) -> Iterator[tuple[int, Any]]:
        keys, short_line = [formats.key_for(cell) for cell in sheet.header], 0
        for line, row in sheet.rows():
            short_line = line if len(row) < len(keys) else 0
            titles = sum(formats.key_for(cell) in keys for cell in row[:8] if 0 < len(cell) < 100)
            if titles > 3 and self._is_header(row):
                keys, short_line = [formats.key_for(cell) for cell in row], 0  # a second export follows the first
            elif len(row) > len(keys):
                self.notes.skip(name, line, "it has more cells than the header")
            elif row and is_summary_label(row[0]) and not any(re.search(r"[^\W\d]", cell) for cell in row[1:]):
                self.notes.skip(name, line, SUMS_UP)
            elif any(row):
                yield line, dict.fromkeys(keys, "") | dict(zip(keys, row, strict=False))
        if short_line and not sheet.ends_cleanly():
            raise FileError(f"is cut off: it ends in the middle of line {short_line}.")

    def log(self) -> Log:
        notes, parts = self.notes, list(self.tables)
        if traced := self.traces.runs():
            parts.append((listed(list(self.traces.files)[:3]), traced))
        if not parts:
            raise FileError(
                " ".join(["holds no model call with an input and an output count.", *notes.about_skipped()[:3]])
            )
        for (name, runs), (other_name, other) in combinations(parts[:30], 2):
            if look_alike(runs, other):
                notes.warnings.append(f"{name} and {other_name} look like the same runs, and both are counted.")
        runs = joined([runs for _, runs in parts])
        notes.skipped.sort(key=lambda row: (row.file, row.line))
        warnings = [*self.pages.warnings(), *notes.warnings, *notes.money.warnings(), *notes.about_skipped()]
        return Log(runs, list(notes.formats), warnings, notes.skipped, notes.causes.total(), notes.money)
