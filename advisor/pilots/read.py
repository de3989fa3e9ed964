"""Tell each file's format, and hand it to its reader."""

import io
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from advisor.core.document.pilot_rows import MAX_ROWS
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping
from advisor.files.opening import Values, named_file, opened
from advisor.files.tables import Sheet, objects_sheet
from advisor.pilots import columns
from advisor.pilots.evaluations import EvaluationReader
from advisor.pilots.gathering import Gathering, Results
from advisor.pilots.table import TableReader

MAX_FILES = 100
UNKNOWN = "is in no known format. Results can be a table, or the output of promptfoo or Inspect AI."


def read_pilot(files: str | Path | Sequence[str | Path | IO[bytes]], mapping: FileMapping | None = None) -> Results:
    """Raises FileError, which names the file and the cause."""
    files = [files] if isinstance(files, str | Path) else files
    if len(files) > MAX_FILES:
        raise FileError(f"There are too many files: the limit is {MAX_FILES}.")
    gathering = Gathering()
    evaluations = EvaluationReader(gathering)
    for given in files:
        with named_file(given) as (name, file):
            gathering.files.append(name)
            _read_file(name, file, gathering, evaluations)
    try:
        evaluations.finish()
    except FileError as error:
        raise FileError(f"The pilot {error}") from None
    if len(files) > 1 and not any(found.option for found in gathering.tries):
        gathering.notes.warnings.append("The files name no option, so they were read as the results of one.")
    return gathering.results()


def read_pasted(cells: str) -> Results:
    """Cells copied from a spreadsheet. Raises FileError."""
    file = io.BytesIO(cells.encode(errors="replace"))
    file.name = "What you pasted"
    return read_pilot([file])


def _read_file(name: str, file: IO[bytes], gathering: Gathering, evaluations: EvaluationReader) -> None:
    with opened(file, columns.is_header, partial(gathering.notes.skip, name)) as contents:
        if not isinstance(contents, Sheet):
            contents = objects_sheet(_other_objects(name, contents, gathering, evaluations), MAX_ROWS)
            if not contents.header:
                return
            if not columns.is_header(contents.header):
                raise FileError(UNKNOWN)
        TableReader(name, contents, gathering).read()


def _other_objects(
    name: str, values: Values, gathering: Gathering, evaluations: EvaluationReader
) -> Iterator[tuple[int, dict[str, str]]]:
    """Read what an evaluation tool wrote. Any other objects are the rows of a table."""
    for line, value in values:
        for item in value if isinstance(value, list) else [value]:
            if evaluations.read(name, line, item):
                continue
            if isinstance(item, dict):
                yield line, {key: _cell(cell) for key, cell in item.items()}
            else:
                gathering.notes.skip(name, line, "it holds no result")


def _cell(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value)[:1000]
