"""People's text in whole sentences, for where there isn't room for all of it."""

import re
import unicodedata

LONGEST_NAME = 48
# Not before a small letter or a digit, as after "e.g." or "no.".
_BETWEEN = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][”\"')]))\s+(?![\sa-z0-9])|(?<=[。！？])|\n\s*(?![\sa-z0-9])")
_ENDED = re.compile(r"[.!?。！？:;][”\"')]?$")


def sentences(text: str) -> list[str]:
    """A line of a list counts as one, and is given a full stop."""
    found = (" ".join(part.split()) for part in _BETWEEN.split(text))
    return [each if _ENDED.search(each) else f"{each}." for each in found if each]


def width(text: str) -> float:
    """In ordinary letters."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1.3 if each.isupper() else 1 for each in text)


def opening(text: str, most: float) -> str:
    """As many of its first sentences as fit in that width, which may be none."""
    kept: list[str] = []
    for sentence in sentences(text):
        if width(" ".join([*kept, sentence])) > most:
            break
        kept.append(sentence)
    return " ".join(kept)


def short_name(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}…"
