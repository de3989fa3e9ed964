"""Rows of cells from CSV, a workbook or JSON objects, in batches, starting at the header."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any

from advisor.files.errors import FileError
from advisor.files.unpacking import MAX_BYTES, MAX_PIECE, too_large

Row = list[str]
Batch = tuple[Sequence[int], list[Row]]  # the rows, with the line on which each starts
IsHeader = Callable[[Row], bool]

BATCH = 1000
HEADER_WITHIN = 50
MAX_COLUMNS = 2000
SAMPLES, SAMPLE_LENGTH = 5, 80
MAX_KEYS = 200  # of JSON objects
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are its own


@dataclass
class Sheet:
    header: Row
    batches: Iterator[Batch]
    ends_cleanly: Callable[[], bool] = lambda: True
    kind: str = "CSV"
    remarks: list[str] = field(default_factory=list)  # warnings, which grow as the batches are read
    records: str = ""  # where in a JSON file its rows are
    record_lists: tuple[str, ...] = ()  # and where else they could be

    def first_rows(self) -> list[Row]:
        """Those of the first batch, which are still to be read afterwards."""
        first = list(islice(self.batches, 1))
        self.batches = chain(first, self.batches)
        return first[0][1] if first else []

    def samples(self) -> dict[str, list[str]]:
        """Each header's first few cells that aren't blank, cut short."""
        rows = self.first_rows()
        filled = (
            (name, (row[at][:SAMPLE_LENGTH] for row in rows if at < len(row) and row[at].strip()))
            for at, name in enumerate(self.header)
        )
        return {name: list(islice(cells, SAMPLES)) for name, cells in filled if name}

    def rows(self) -> Iterator[tuple[int, Row]]:
        for lines, rows in self.batches:
            yield from zip(lines, rows, strict=True)


def _header_position(rows: list[Row], is_header: IsHeader) -> int | None:
    return next((at for at, row in enumerate(rows) if is_header(row)), None)


def _likeliest_header(rows: list[Row]) -> tuple[int, int]:
    """The position of the first row that is as full as most are, and how many cells those rows hold in all."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    if not usual:
        return 0, 0
    [(width, rows_that_wide)] = usual
    return next(at for at, count in enumerate(filled) if count >= width), width * rows_that_wide


def _from_header(batches: Iterator[Batch], is_header: IsHeader, remarks: list[str]) -> tuple[Row, Iterator[Batch]]:
    lines, rows = next(batches, ([], []))
    if not any(any(row) for row in rows):
        raise FileError("is empty.")
    at = _header_position(rows[:HEADER_WITHIN], is_header)
    at = _likeliest_header(rows[:HEADER_WITHIN])[0] if at is None else at
    header = [cell.strip() for cell in rows[at]]
    if len(header) > MAX_COLUMNS:
        raise FileError(f"has too many columns: the limit is {MAX_COLUMNS:,}.")
    if sum(bool(re.fullmatch(r"[\d.,]+", cell)) for cell in header) > 1 and not is_header(header):
        header, at = [f"column {number}" for number in range(1, len(header) + 1)], at - 1
    if above := [line for line, row in zip(lines[: max(at, 0)], rows, strict=False) if len(_numbers_in(row)) > 2]:
        remarks.append(f"line {above[0]} has numbers and stands above the header, so it was not read")
    return header, chain([(lines[at + 1 :], rows[at + 1 :])], batches)


def _numbers_in(row: Row) -> set[int]:
    return {position for position, cell in enumerate(row) if cell.strip().isdigit()}


def _split_joined_rows(lines: Sequence[int], rows: list[Row], separator: str, remarks: list[str]) -> Batch:
    """A stray quotation mark makes one cell of every line up to the next. Lines that look like rows are freed."""
    found: list[tuple[int, Row]] = []
    for line, row in zip(lines, rows, strict=True):
        at = next((at for at, cell in enumerate(row) if separator in cell and ("\n" in cell or "\r" in cell)), None)
        if at is None or row[at].lstrip().startswith(("{", "[")):
            found.append((line, row))
            continue
        pieces = [piece.split(separator) for piece in re.split(r"\r\n?|\n", row[at])]
        pieces[0], pieces[-1] = row[:at] + pieces[0], pieces[-1] + row[at + 1 :]
        numbers = _numbers_in(pieces[0])
        alike = [piece for piece in pieces[1:] if len(numbers & _numbers_in(piece)) > 1]
        if alike:
            remarks.append(f"a stray quotation mark on line {line} joined {len(pieces)} lines, which were read apart")
            found += enumerate(pieces, line)
        else:
            found.append((line, row))
    return [line for line, _ in found], [row for _, row in found]


def _separator(sample: str, is_header: IsHeader) -> str:
    """The one that gives the earliest header, and then the widest. With no header, the one that fills most cells."""
    tried = {
        mark: list(
            islice(csv.reader(io.StringIO(sample, newline=""), delimiter=mark, skipinitialspace=True), HEADER_WITHIN)
        )
        for mark in _SEPARATORS
    }
    headers = {mark: at for mark, rows in tried.items() if (at := _header_position(rows, is_header)) is not None}
    if not headers:
        return max(tried, key=lambda mark: _likeliest_header(tried[mark])[1])
    widths = {mark: len(tried[mark][at]) for mark, at in headers.items()}
    best = min(headers, key=lambda mark: (headers[mark], -widths[mark]))
    return best if widths[best] > 1 else _NO_SEPARATOR


def csv_sheet(sample: str, text: IO[str], is_header: IsHeader, verbatim: bool) -> Sheet:
    """With `verbatim`, a stray quotation mark is refused. Mending it would split a request that quotes a table."""
    csv.field_size_limit(MAX_PIECE)  # exports hold whole prompts in their cells
    separator = _separator(sample, is_header)
    last_line, ran_out = "", False
    remarks: list[str] = []

    def lines() -> Iterator[list[str]]:
        nonlocal last_line, ran_out
        while some := text.readlines(1 << 16):
            last_line = some[-1]
            yield some
        ran_out = True

    is_strict = verbatim and separator != "\t"  # cells copied from a spreadsheet leave their quotation marks bare
    reader = csv.reader(
        chain.from_iterable(lines()), delimiter=separator, skipinitialspace=not verbatim, strict=is_strict
    )

    def batches() -> Iterator[Batch]:
        while True:
            first = reader.line_num + 1
            rows: list[Row] = []
            try:
                rows.extend(islice(reader, BATCH))
            except csv.Error:
                line = _starts(first, [*rows, []])[-1]
                raise FileError(f"can't be read as CSV at line {line}: a quotation mark is out of place.") from None
            if not rows:
                return
            plain = reader.line_num - first + 1 == len(rows)
            numbers = range(first, first + len(rows)) if plain else _starts(first, rows)
            if ran_out and _ends_inside_quotes(rows[-1], last_line):
                raise FileError(f"is cut off: the quotation mark opened on line {numbers[-1]} is never closed.")
            yield (numbers, rows) if plain or verbatim else _split_joined_rows(numbers, rows, separator, remarks)

    return Sheet(
        *_from_header(batches(), is_header, remarks), lambda: last_line.endswith(("\n", "\r")), remarks=remarks
    )


def _starts(first: int, rows: list[Row]) -> list[int]:
    starts = []
    for row in rows:
        starts.append(first)
        first += 1 + sum(cell.count("\n") + cell.count("\r") - cell.count("\r\n") for cell in row)
    return starts


def _ends_inside_quotes(row: Row, last_line: str) -> bool:
    if not row or last_line.rstrip().endswith('"'):
        return False
    as_written = row[-1].replace('"', '""')
    is_of_several_lines = "\n" in as_written or "\r" in as_written
    return (is_of_several_lines and as_written.endswith(last_line)) or last_line.endswith(f'"{as_written}')


def objects_sheet(objects: Iterable[tuple[int, dict[str, str]]], most_rows: int) -> Sheet:
    """Objects, each with its line, as rows under all their keys."""
    found = list(islice(objects, most_rows + 1))
    if len(found) > most_rows:
        raise FileError(f"has more than {most_rows:,} rows, which is the limit.")
    header = list(dict.fromkeys(key for _, cells in found for key in cells))
    if len(header) > MAX_KEYS:
        raise FileError(f"has objects with more than {MAX_KEYS} different keys, which is the limit.")
    rows = [[cells.get(key, "") for key in header] for _, cells in found]
    return Sheet(header, iter([([line for line, _ in found], rows)]), kind="JSON")


def workbook_sheet(file: IO[bytes], is_header: IsHeader) -> Sheet:
    """The first sheet that has a header, or else the first."""
    from openpyxl import load_workbook  # slow to load

    try:
        with zipfile.ZipFile(file) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise FileError("is a zip file, and not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise too_large("is too large once unpacked")
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        starts = [list(islice(_cells(sheet), HEADER_WITHIN)) for sheet in sheets]
    except FileError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise FileError("is a workbook that is cut off or damaged.") from None
    known = [sheet for sheet, rows in zip(sheets, starts, strict=True) if _header_position(rows, is_header) is not None]
    if not sheets:
        raise FileError("is empty.")
    remarks = [f"only the first of its {len(known)} sheets of data was read"] if len(known) > 1 else []
    header, batches = _from_header(_in_batches(_cells((known or sheets)[0])), is_header, remarks)
    return Sheet(header, batches, kind="workbook", remarks=remarks)


def cell_text(value: Any) -> str:
    """A typed cell. A fraction of three places gets a fourth, so that its point isn't taken to mark thousands."""
    if isinstance(value, bytes):
        return value.hex()
    text = "" if value is None else str(value)
    return f"{text}0" if isinstance(value, float | Decimal) and text[-4:-3] == "." else text


def _cells(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state the wrong ones
    for values in sheet.iter_rows(values_only=True):
        yield [cell_text(value) for value in values]


def _in_batches(rows: Iterable[Row]) -> Iterator[Batch]:
    first, rest = 1, iter(rows)
    while True:
        try:
            batch = list(islice(rest, BATCH))
        except Exception:
            raise FileError(f"is a workbook that is damaged after row {first - 1}.") from None
        if not batch:
            return
        yield range(first, first + len(batch)), batch
        first += len(batch)
