"""A Parquet file as rows of cells, with any inner objects written out as JSON."""

import json
from collections.abc import Iterator
from typing import IO, Any

from advisor.files.errors import FileError
from advisor.files.tables import BATCH, Batch, Sheet, cell_text
from advisor.files.unpacking import MAX_BYTES, too_large

MAX_ROWS = 5_000_000  # a few bytes of Parquet can stand for any number of rows
NOT_INSTALLED = (
    "is a Parquet file, which needs an extra. Run pip install '.[parquet]' in Shape Advisor's folder, or add pyarrow "
    "to its environment. Or save the file as CSV or JSON Lines."
)
DAMAGED = "is a Parquet file that is cut off or damaged."


def parquet_sheet(file: IO[bytes]) -> Sheet:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise FileError(NOT_INSTALLED) from None
    faults = (ArrowException, OSError, ValueError, OverflowError, KeyError)
    try:
        table = parquet.ParquetFile(file)
    except faults:
        raise FileError(DAMAGED) from None
    about = table.metadata
    if sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)) > MAX_BYTES:
        raise too_large("is too large once unpacked")
    if about.num_rows > MAX_ROWS:
        raise FileError(f"has too many rows: the limit is {MAX_ROWS:,}.")

    def batches() -> Iterator[Batch]:
        first, size = 1, 0
        try:
            for batch in table.iter_batches(BATCH, use_threads=False):
                size += batch.nbytes  # a value that is stored once may be repeated on every row
                if size > MAX_BYTES:
                    break
                rows = [list(row) for row in zip(*map(_cells, batch.columns), strict=True)]
                yield range(first, first + len(rows)), rows
                first += len(rows)
        except faults:
            raise FileError(DAMAGED) from None
        if size > MAX_BYTES:
            raise too_large("is too large once unpacked")

    return Sheet(list(table.schema_arrow.names), batches(), kind="Parquet")


def _cells(column: Any) -> list[str]:
    if str(column.type).startswith("timestamp"):  # Python's own times have no nanoseconds
        column = column.cast("timestamp[us]", safe=False)
    return [
        json.dumps(value, default=str) if isinstance(value, dict | list) else cell_text(value)
        for value in column.to_pylist(maps_as_pydicts="strict")
    ]
