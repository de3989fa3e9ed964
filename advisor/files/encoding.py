"""The encoding of any file that a user brings, as chardet tells it."""

from typing import IO

import chardet

_BLOCK = 64 * 1024


def encoding_of(file: IO[bytes]) -> str:
    """Decoding with it drops a byte order mark. It may read the whole file, a block at a time.

    Lines of plain ASCII are left out of the sample. They read the same in every encoding but sway chardet's guess, and
    a log's first accent may come after a million of them.
    """
    sample = bytearray()
    while len(sample) <= chardet.DEFAULT_MAX_BYTES and (block := file.read(_BLOCK) + file.readline(_BLOCK)):
        if b"\x00" in block:  # as in UTF-16, which can't be cut at the bytes of a line end
            sample += block
        elif not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    guess = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    return guess["encoding"] or "utf-8"  # it names none for stray zero bytes, such as a crash leaves in a log
