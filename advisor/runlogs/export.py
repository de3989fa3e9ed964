"""One file, as the tools' own readers find it."""

import re
from collections.abc import Iterator, Mapping

from advisor.files.errors import FileError
from advisor.files.opening import Skip, Values
from advisor.files.tables import Row, Sheet
from advisor.runlogs import columns, formats
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats.pages import Pages
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.totals_rows import SUMS_UP, is_summary_label

PATIENCE = 10_000  # values that no reader knows, before a file is taken to be no tool's


class Export:
    def __init__(self, pages: Pages, sessions: Sessions) -> None:
        self.readers = formats.Readers(pages, sessions)
        self.is_known = False
        self.unknown_lines: list[int] = []
        self.passed: list[tuple[Entry, int]] = []  # on the way to the first count

    def entries(self, values: Values) -> Iterator[tuple[Entry, int]]:
        """Each with its line."""
        line = 0
        for line, value in values:
            found = False
            for entry in self.readers.entries(value):
                self.is_known = found = True
                if entry is not NO_CALL:
                    yield entry, line
            if not found:
                self.unknown_lines.append(line)
                if not self.is_known and len(self.unknown_lines) > PATIENCE:
                    return
        yield from ((entry, line) for entry in self.readers.finish())

    def first_with_counts(self, entries: Iterator[tuple[Entry, int]]) -> Entry | None:
        for entry, line in entries:
            self.passed.append((entry, line))
            if entry.left_out or any(part is not None for part in entry.input + entry.output):
                return entry
        return None


def is_a_header(row: Row, named: Mapping[str, str]) -> bool:
    return formats.is_export_header(row) or columns.has_counts(row, named)


def rows_as_objects(sheet: Sheet, skip: Skip) -> Values:
    keys, short_line = [formats.key_for(cell) for cell in sheet.header], 0
    for line, row in sheet.rows():
        short_line = line if len(row) < len(keys) else 0
        titles = sum(formats.key_for(cell) in keys for cell in row[:8] if 0 < len(cell) < 100)
        if titles > 3 and is_a_header(row, {}):
            keys, short_line = [formats.key_for(cell) for cell in row], 0  # a second export follows the first
        elif len(row) > len(keys):
            skip(line, "it has more cells than the header")
        elif row and is_summary_label(row[0]) and not any(re.search(r"[^\W\d]", cell) for cell in row[1:]):
            skip(line, SUMS_UP)
        elif any(row):
            yield line, dict.fromkeys(keys, "") | dict(zip(keys, row, strict=False))
    if short_line and not sheet.ends_cleanly():
        raise FileError(f"is cut off: it ends in the middle of line {short_line}.")
