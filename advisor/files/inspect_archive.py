"""An `.eval` file of Inspect AI, which is a zip file of JSON, as JSON values."""

import sys
from collections.abc import Iterator
from typing import IO, Any

from advisor.files.errors import FileError
from advisor.files.json_values import loads
from advisor.files.unpacking import MAX_BYTES, MAX_PIECE, too_large

_HEADERS = ("header.json", "_journal/start.json")  # an unfinished log has only the second


def is_inspect_archive(names: list[str]) -> bool:
    return any(header in names for header in _HEADERS)


def archived_samples(file: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """An `.eval` file as JSON logs of one sample each, numbered from 1. One with no samples gives its header."""
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile  # Inspect packs with Zstandard

    try:
        with zipfile.ZipFile(file) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
            if sum(sizes) > MAX_BYTES:
                raise too_large("is too large once unpacked")
            if max(sizes) > MAX_PIECE:
                raise too_large("has a sample that is too large", MAX_PIECE)

            def member(name: str, number: int) -> Any:
                with archive.open(name) as packed:
                    return loads(packed.read(MAX_PIECE).decode(), number)

            names = dict.fromkeys(archive.namelist())  # a sample that was written again is read as it was last
            header = dict(member(next(name for name in _HEADERS if name in names), 1))
            samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
            for number, name in enumerate(samples, 1):
                yield number, header | {"samples": [member(name, number)]}
            if not samples:
                yield 1, header
    except FileError:
        raise
    except Exception:  # each way of packing has its own errors
        raise FileError("is an Inspect log that is cut off or damaged.") from None
