"""A small table, held whole, whose text stands just as it was written: a trial's cases, or a tool's records."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any

from advisor.files.errors import FileError
from advisor.files.opening import Values, opened
from advisor.files.tables import IsHeader, Row, Sheet, objects_sheet
from advisor.files.unpacking import MB

MAX_BYTES = 20 * MB


def read_rows(file: IO[bytes], is_header: IsHeader, most_rows: int) -> tuple[Row, list[tuple[int, Row]]]:
    """The header, and each row that isn't blank, with its line. A FileError's words follow the file's name."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise FileError(f"is too large: the limit is {MAX_BYTES // MB} MB.")
    rows, size = [], 0
    with opened(file, is_header, _refuse, verbatim=True) as contents:
        sheet = contents if isinstance(contents, Sheet) else objects_sheet(_objects(contents), most_rows)
        for line, row in sheet.rows():
            size += sum(map(len, row))
            if size > MAX_BYTES:
                raise FileError(f"is too large once unpacked: the limit is {MAX_BYTES // MB} MB.")
            if any(cell.strip() for cell in row):
                rows.append((line, [cell.replace("\x00", "") for cell in row]))  # PostgreSQL stores no such character
            if len(rows) > most_rows:
                raise FileError(f"has more than {most_rows:,} rows, which is the limit.")
    if rows and rows[-1][1] == ["```"]:  # copied from a chat, in its fence
        rows.pop()
    return sheet.header, rows


def _refuse(line: int, cause: str) -> None:
    raise FileError(f"can't be read at line {line}: {cause}.")


def _objects(values: Values) -> Iterator[tuple[int, dict[str, str]]]:
    for line, value in values:
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                _refuse(line, "each row must be an object")
            yield line, {key: _as_text(cell) for key, cell in item.items()}


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
