"""A file of cases, or of records for a tool, as rows of text that stand just as they were written."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from itertools import chain, dropwhile
from typing import IO, Any

from advisor.files import unpacking
from advisor.files.errors import FileError
from advisor.files.opening import opened
from advisor.files.tables import Row, Sheet

MAX_BYTES = 20 * unpacking.MB
_SEPARATORS = ",\t;|"
Lines = list[tuple[int, Row]]  # each row with the line on which it starts


def read_rows(file: IO[bytes], is_header: Callable[[Row], bool], most_rows: int) -> tuple[Row, Lines]:
    """The header, and the rows that aren't blank. Raises FileError, whose words follow the file's name."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise FileError(f"is too large: the limit is {MAX_BYTES // unpacking.MB} MB.")

    def refuse(line: int, cause: str) -> None:
        raise FileError(f"can't be read at line {line}: {cause}.")

    with opened(file, is_header, refuse) as contents:
        if not isinstance(contents, Sheet):
            return _from_objects(contents, most_rows)
        if contents.kind != "CSV":
            rows = chain.from_iterable(zip(*batch, strict=True) for batch in contents.batches)
            return contents.header, _filled(rows, most_rows)
    with unpacking.unpacked(file, lambda: None) as stream:
        return _from_csv(unpacking.decoded(stream)[1].read(MAX_BYTES + 1), is_header, most_rows)


def _from_csv(text: str, is_header: Callable[[Row], bool], most_rows: int) -> tuple[Row, Lines]:
    """Strictly. A log's reader mends stray quotation marks, which would split a request that quotes a table."""
    if len(text) > MAX_BYTES:
        raise FileError(f"is too large once unpacked: the limit is {MAX_BYTES // unpacking.MB} MB.")
    if text.lstrip().startswith("```"):  # copied from a chat, in its fence
        text = text.rstrip().removesuffix("```") or text
    opening = [line for line in text.lstrip().splitlines()[:50] if line.strip()]
    first = next((line for line in opening if is_header(re.split(f"[{_SEPARATORS}]", line))), opening[0])
    separator = max(_SEPARATORS, key=first.count)
    if separator not in first and not re.search(r'[\r\n]"', text):  # one column, whose commas are its own
        lines = ((at, [line]) for at, line in enumerate(text.splitlines(), 1))
        (_, header), *rows = _filled(dropwhile(lambda one: one[1][0].strip() != first.strip(), lines), most_rows, 1)
        return [header[0].strip().strip('"')], rows
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=separator != "\t")

    def numbered() -> Iterable[tuple[int, Row]]:
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error:
            raise FileError(f"can't be read as CSV at line {line}: a quotation mark is out of place.") from None

    rows = _filled(numbered(), most_rows, headers=1)
    if not rows:
        raise FileError("is empty.")
    at = next((at for at, (_, row) in enumerate(rows[:50]) if is_header(row)), 0)
    return [cell.strip() for cell in rows[at][1]], rows[at + 1 :]


def _from_objects(values: Iterable[tuple[int, Any]], most_rows: int) -> tuple[Row, Lines]:
    header: dict[str, None] = {}

    def rows() -> Iterable[tuple[int, Row]]:
        for line, value in values:
            for item in value if isinstance(value, list) else [value]:
                if not isinstance(item, dict) or len(header) > 200:
                    raise FileError(f"can't be read at line {line}: each row must be an object with the same keys.")
                header.update(dict.fromkeys(item))
                yield line, [_as_text(item.get(key)) for key in header]

    found = _filled(rows(), most_rows)
    return list(header), found


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _filled(rows: Iterable[tuple[int, Row]], most_rows: int, headers: int = 0) -> Lines:
    found = []
    for line, row in rows:
        if any(cell.strip() for cell in row):
            found.append((line, [cell.replace("\x00", "") for cell in row]))  # PostgreSQL stores no such character
        if len(found) > most_rows + headers:
            raise FileError(f"has more than {most_rows:,} rows, which is the limit.")
    return found
