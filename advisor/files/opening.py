"""Open a file as a table or as JSON values, whatever it holds."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from advisor.files import unpacking
from advisor.files.encoding import encoding_of
from advisor.files.errors import FileError
from advisor.files.inspect_archive import archived_samples, is_inspect_archive
from advisor.files.json_values import documents, server_events
from advisor.files.parquet import parquet_sheet
from advisor.files.tables import IsHeader, Sheet, csv_sheet, workbook_sheet

Values = Iterator[tuple[int, Any]]  # each with the line on which it starts
Skip = Callable[[int, str], None]  # is told each line of JSON that can't be read, and why

_ZIP, _PARQUET, _OLD_WORKBOOK = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"


@contextmanager
def named_file(given: str | Path | IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """A path or an upload, as its name and a file that can be read twice. The name goes before any error's words."""
    given = Path(given) if isinstance(given, str) else given
    name = Path(str(given.name)).name
    try:
        with ExitStack() as stack:
            file = stack.enter_context(given.open("rb")) if isinstance(given, Path) else given
            yield name, file if file.seekable() else io.BytesIO(file.read(unpacking.MAX_BYTES + 1))
    except OSError as error:
        raise FileError(f"{name} can't be read: {error.strerror}.") from None
    except FileError as error:
        error.args = (f"{name} {error}",)
        raise


@contextmanager
def opened(
    file: IO[bytes],
    is_header: IsHeader,
    skip: Skip,
    progress: Callable[[float], None] | None = None,
    *,
    verbatim: bool = False,
) -> Iterator[Sheet | Values]:
    """`progress` is told the share read. `verbatim` is as in `csv_sheet`. A FileError's words follow the name."""
    with unpacking.unpacked(file) as stream:
        mark = stream.peek(4)[:4]
        encoding = None if mark in (_ZIP, _PARQUET, _OLD_WORKBOOK) else encoding_of(stream)
    with unpacking.unpacked(file, progress) as stream:
        if encoding:
            sample = stream.peek().decode(encoding, "replace")
            yield _text(sample, io.TextIOWrapper(stream, encoding, "replace", newline=""), is_header, skip, verbatim)
        elif mark == _ZIP:
            yield _archive(io.BytesIO(stream.read()), is_header)
        elif mark == _PARQUET:
            yield parquet_sheet(io.BytesIO(stream.read()))
        else:
            raise FileError("is an old or a password-protected workbook. Save it as .xlsx or CSV, with no password.")


def _archive(file: IO[bytes], is_header: IsHeader) -> Sheet | Values:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as archive:
        if is_inspect_archive(archive.namelist()):
            return archived_samples(file)
    return workbook_sheet(file, is_header)


def _text(sample: str, text: IO[str], is_header: IsHeader, skip: Skip, verbatim: bool) -> Sheet | Values:
    if not sample.strip():
        raise FileError("is empty.")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", sample[:2000])) > 2:
        raise FileError("is not a text file or a workbook.")
    start = "".join(sample[:1000].split())
    if start.startswith("{") or start[:2] in ("[{", "[[", "[]", "["):
        return documents(text, skip)
    if re.match(r"(event:[\w.]+?)?data:\{|\d{4}-\d\d-\d\dT[\d:.]+Z\{", start):
        return server_events(text, skip)
    if start.startswith(("```", "//", "/*", "#")) and re.search(r'^[\[{]\s*[{"]', sample[:2000], re.MULTILINE):
        raise FileError("has a comment or a code fence before its JSON. Take that out.")
    return csv_sheet(sample, text, is_header, verbatim)
