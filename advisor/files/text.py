"""Bytes to text, for every file that a user brings."""

import codecs

from charset_normalizer import from_bytes

# An error handler, for `decode` and `open`: a byte that isn't Unicode is the character that Windows means by it.
# It works byte by byte, so a log can stream, and its first dash may come after a million plain rows.
OR_WINDOWS = "or_windows_1252"
codecs.register_error(
    OR_WINDOWS,
    lambda error: (error.object[error.start : error.end].decode("cp1252", "backslashreplace"), error.end),  # type: ignore[union-attr]
)
_SAMPLE = 200  # bytes


def encoding_of(start: bytes) -> str:
    """The Unicode encoding of a file that starts with these bytes. Decoding with it drops a byte order mark.

    The library guesses only what is in doubt. Left to judge every file, it misreads some short ones of valid UTF-8.
    """
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    sample = start[:_SAMPLE]
    if sample.count(0) > len(sample) // 4:  # in UTF-16, every comma, digit and line end has a zero byte
        sample = sample[: sample.rindex(0) // 2 * 2 + 2]  # end on one of those, and not in the middle of an emoji
        guess = from_bytes(sample, cp_isolation=["utf_8", "utf_16_le", "utf_16_be"]).best()
        if guess and guess.encoding != "utf_8":
            return guess.encoding
    return "utf-8-sig"
