"""Know a file's layout again from its start alone, so that a remembered mapping costs no second reading."""

import hashlib
from collections.abc import Iterator
from typing import IO, Any

from pydantic_core import from_json

from advisor.files import unpacking
from advisor.files.errors import FileError
from advisor.files.opening import opened
from advisor.files.tables import Sheet

_START = 256 * 1024  # bytes
_DEEPEST = 5


def fingerprint(file: IO[bytes]) -> str:
    """A digest of a table's headers, or of the paths in JSON's first record. Empty when it has neither."""
    try:
        names = sorted(set(_names(file)))
    except ValueError:  # its reader will say what is wrong
        return ""
    return hashlib.sha256(repr(names).encode()).hexdigest() if names else ""


def _names(file: IO[bytes]) -> list[str]:
    with unpacking.unpacked(file) as stream:
        start = stream.read(_START).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith((b"{", b"[")):
        return list(_paths(from_json(start, allow_partial=True)))
    with opened(file, lambda row: False, lambda line, cause: None) as contents:
        if not isinstance(contents, Sheet):
            return list(_paths(next(contents, (0, None))[1]))
        if contents.header[:1] == ["column 1"]:
            raise FileError("has no header.")
        return contents.header


def _paths(value: Any, path: str = "", depth: int = 0) -> Iterator[str]:
    if isinstance(value, list):
        yield from _paths(value[0] if value else None, path, depth)
    elif isinstance(value, dict) and depth < _DEEPEST:
        for key, part in value.items():
            yield f"{path}.{key}"
            yield from _paths(part, f"{path}.{key}", depth + 1)
