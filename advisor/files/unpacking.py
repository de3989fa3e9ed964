"""A file's bytes, unpacked from gzip and held to the limits."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from advisor.files.errors import FileError

MB = 2**20
MAX_BYTES = 512 * MB  # a file, packed or unpacked
MAX_PIECE = 128 * MB  # a line or a JSON document, either of which is held whole
SAMPLE = 256 * 1024  # what a reader can peek at, to tell the format


def too_large(what: str = "is too large", limit: int = 0) -> FileError:
    return FileError(f"{what}: the limit is {(limit or MAX_BYTES) // MB} MB. Split it into several files.")


class _Counted(io.RawIOBase):
    """Counts what is read, so as to report progress and to stop at the limits."""

    def __init__(self, stream: Any, on_read: Callable[[], None]) -> None:
        self.stream, self.on_read = stream, on_read
        self.so_far = self.in_line = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self.stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self.so_far += len(chunk)
        self.in_line = 0 if b"\n" in chunk or b"\r" in chunk else self.in_line + len(chunk)
        if self.so_far > MAX_BYTES:
            raise too_large("is too large once unpacked")
        if self.in_line > MAX_PIECE:
            raise too_large("has a line that is too long", MAX_PIECE)
        self.on_read()
        return len(chunk)


@contextmanager
def unpacked(file: IO[bytes], progress: Callable[[float], None] | None = None) -> Iterator[io.BufferedReader]:
    size = file.seek(0, io.SEEK_END)
    if size > MAX_BYTES:
        raise too_large()
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)

    def on_read() -> None:
        if progress:
            progress(file.tell() / (size or 1))

    try:
        yield io.BufferedReader(_Counted(gzip.GzipFile(fileobj=file) if is_packed else file, on_read), SAMPLE)
    except EOFError:
        raise FileError("is cut off: the gzip file ends early.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise FileError("is a damaged gzip file.") from None
