"""Open a file as a table or as JSON values, whatever it holds. Nothing here knows of calls."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from advisor.files import unpacking
from advisor.files.errors import FileError
from advisor.files.inspect_archive import archived_samples, is_inspect_archive
from advisor.files.json_values import documents, server_events
from advisor.files.parquet import parquet_sheet
from advisor.files.tables import IsHeader, Sheet, csv_sheet, workbook_sheet

Values = Iterator[tuple[int, Any]]  # each with the line on which it starts


@contextmanager
def opened(
    file: IO[bytes], is_header: IsHeader, skip: Callable[[int, str], None], on_read: Callable[[], None] = lambda: None
) -> Iterator[Sheet | Values]:
    """`skip` is told each line of JSON that can't be read, and why. A FileError's words follow the file's name."""
    with unpacking.unpacked(file, on_read) as stream:
        mark = stream.peek(4)[:4]
        if mark == b"PK\x03\x04":
            yield _archive(io.BytesIO(stream.read()), is_header)
        elif mark == b"PAR1":
            yield parquet_sheet(io.BytesIO(stream.read()))
        else:
            yield _text(*unpacking.decoded(stream), is_header, skip)


def pasted_sheet(cells: str, is_header: IsHeader) -> Sheet:
    """Cells copied from a spreadsheet, or CSV typed into a form."""
    return csv_sheet(*unpacking.decoded(io.BufferedReader(io.BytesIO(cells.encode(errors="replace")))), is_header)


def _archive(file: IO[bytes], is_header: IsHeader) -> Sheet | Values:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as archive:
        if is_inspect_archive(archive.namelist()):
            return archived_samples(file)
    return workbook_sheet(file, is_header)


def _text(sample: str, text: io.TextIOWrapper, is_header: IsHeader, skip: Callable[[int, str], None]) -> Sheet | Values:
    if not sample.strip():
        raise FileError("is empty.")
    start = "".join(sample[:1000].split())
    if start.startswith("{") or start[:2] in ("[{", "[[", "[]", "["):
        return documents(text, skip)
    if re.match(r"(event:[\w.]+?)?data:\{|\d{4}-\d\d-\d\dT[\d:.]+Z\{", start):
        return server_events(text, skip)
    if start.startswith(("```", "//", "/*", "#")) and re.search(r'^[\[{]\s*[{"]', sample[:2000], re.MULTILINE):
        raise FileError("has a comment or a code fence before its JSON. Take that out.")
    return csv_sheet(sample, text, is_header)
