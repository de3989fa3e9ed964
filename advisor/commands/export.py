"""`advisor export`: write a record or a decision file for other tools, with no server or database."""

import argparse
import re
import sys
import textwrap
from itertools import count
from pathlib import Path

from advisor.core.document.schema import DocumentError
from advisor.drafts.decision_file import open_decision, read_bytes
from advisor.drafts.draft import without_keys
from advisor.exports import FORMATS, file_name
from advisor.files.errors import FileError
from advisor.records.data import RecordFile
from advisor.records.freezing import proposed
from advisor.records.reading import is_record, load_either, read_record, recomputed_differences
from advisor.records.result_tables import is_first_method

_NUMBERED = re.compile(r"(?!\d{4}-\d\d-\d\d\D)([0-9]{4,6})[-_.]")  # as 0007-title.md is, and a date is not


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a record exported as JSON, or a decision file")
    parser.add_argument("--format", required=True, choices=FORMATS, help="madr is Markdown, and xlsx a workbook")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="the folder; default the current one")


def run(arguments: argparse.Namespace) -> int:
    try:
        record = _read(arguments.file)
        print(_write_new(arguments.out, record, arguments.format))
    except (FileError, DocumentError) as error:
        print(textwrap.indent(str(error), f"{arguments.file}: "), file=sys.stderr)
        return 2
    except OSError as error:
        print(f"Can't write in {arguments.out}: {error.strerror}.", file=sys.stderr)
        return 2
    return 0


def _read(path: Path) -> RecordFile:
    given = load_either(read_bytes(path))
    if not is_record(given):
        given, document, _ = open_decision(path, given)
        return proposed(without_keys(given), document)
    record = read_record(given)
    if is_first_method(record.latest.results):
        print(f"{path}: note: it was saved under the first method, and is exported as it was stored.", file=sys.stderr)
    for difference in recomputed_differences(record):
        print(f"{path}: warning: {difference}", file=sys.stderr)
    return record


def _write_new(folder: Path, record: RecordFile, kind: str) -> Path:
    """Under the number after the folder's highest, and never over another file."""
    content = FORMATS[kind].write(record)
    folder.mkdir(parents=True, exist_ok=True)
    taken = (_NUMBERED.match(path.name) for path in folder.iterdir())
    numbers = count(max((int(found[1]) for found in taken if found), default=0) + 1)
    while True:
        path = folder / file_name(next(numbers), record, kind)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            continue
        return path
