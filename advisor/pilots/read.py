"""Tell each file's format, and hand it to its reader."""

import io
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

from advisor.core.document.pilot_rows import MAX_ROWS
from advisor.files.errors import FileError
from advisor.files.opening import Values, opened
from advisor.files.tables import Sheet
from advisor.pilots import columns
from advisor.pilots.evaluations import EvaluationReader
from advisor.pilots.gathering import Gathering, Results
from advisor.pilots.table import TableReader

MAX_FILES = 100


def read_pilot(files: str | Path | Sequence[str | Path | IO[bytes]]) -> Results:
    """Raises FileError, which names the file and the cause."""
    files = [files] if isinstance(files, str | Path) else files
    if len(files) > MAX_FILES:
        raise FileError(f"There are too many files: the limit is {MAX_FILES}.")
    gathering = Gathering()
    evaluations = EvaluationReader(gathering)
    for given in files:
        given = Path(given) if isinstance(given, str) else given
        name = Path(str(given.name)).name
        try:
            with ExitStack() as stack:
                file = stack.enter_context(given.open("rb")) if isinstance(given, Path) else given
                _read_file(name, file, gathering, evaluations)
        except OSError as error:
            raise FileError(f"{name} can't be read: {error.strerror}.") from None
        except FileError as error:
            raise FileError(f"{name} {error}") from None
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
    with opened(file, columns.is_header, lambda line, cause: gathering.notes.skip(name, line, cause)) as contents:
        sheet = contents if isinstance(contents, Sheet) else _other_objects(name, contents, gathering, evaluations)
        if sheet:
            TableReader(name, sheet, gathering).read()


def _other_objects(name: str, values: Values, gathering: Gathering, evaluations: EvaluationReader) -> Sheet | None:
    """Read what an evaluation tool wrote. Any other objects are the rows of a table."""
    rows: list[tuple[int, dict[str, str]]] = []
    for line, value in values:
        for item in value if isinstance(value, list) else [value]:
            if evaluations.read(name, line, item):
                continue
            if isinstance(item, dict):
                rows.append((line, {key: _cell(cell) for key, cell in item.items()}))
            else:
                gathering.notes.skip(name, line, "it holds no result")
        if len(rows) > MAX_ROWS:
            raise FileError(f"has more than {MAX_ROWS:,} rows, which is the limit.")
    if not rows:
        return None
    header = list(dict.fromkeys(chain.from_iterable(row for _, row in rows[:1000])))[:200]
    if not columns.is_header(header):
        raise FileError("is in no known format. Results can be a table, or the output of promptfoo or Inspect AI.")
    batch = ([line for line, _ in rows], [[row.get(key, "") for key in header] for _, row in rows])
    return Sheet(header, iter([batch]), kind="JSON")


def _cell(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value)[:1000]
