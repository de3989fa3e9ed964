"""The words that the decision log finds a record by."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from advisor.core.report.reading import candidates

SEARCHED_CHARACTERS = 100_000
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})  # these don't decompose


def folded(text: str) -> str:
    """Without case or accents, so that "zoe" finds Zoë."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    plain = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return unicodedata.normalize("NFC", plain).translate(_STROKED)


def searched_words(revision: Mapping[str, Any]) -> str:
    """`revision` has the keys of RevisionData. References are left out, since nearly every record lists them all."""
    names = [revision["title"], revision["chosen"], *revision["deciders"], revision["cost_accepted_by"]]
    options = [entry["name"] for entry in candidates(revision["results"])]
    notes = (revision["document"].get("notes") or {}).values()
    prose = [revision["reason"], revision["context"], revision["consequences"], *filter(None, notes)]
    return folded(" ".join([*names, *options, *prose]))[:SEARCHED_CHARACTERS]
