"""Number a pilot's cases so that the same ids get the same numbers in any file, though no id is kept."""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple


class Case(NamedTuple):
    id: str
    within: str = ""  # the dataset or file, where its ids are its own
    is_named: bool = True  # False when the id is only a line's number


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def numbered(cases: Collection[Case]) -> tuple[dict[Case, int], str]:
    """Each case's rank, and a digest of the whole set, which is empty unless every case has an id."""
    ordered = sorted(cases, key=lambda case: (_naturally(case.within), _naturally(case.id), case))
    ranks = {case: rank for rank, case in enumerate(ordered)}
    if not all(case.is_named for case in ordered):
        return ranks, ""
    return ranks, digest(repr([case.id for case in ordered]))


def _naturally(text: str) -> str:
    """Sorts 2 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(40), text)
