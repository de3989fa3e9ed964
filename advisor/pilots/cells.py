"""Outcomes, flags and names as people and tools write them."""

import math
import re
import unicodedata
from functools import lru_cache

from advisor.core.document.pilot_rows import Outcome

_YES = "yes y true t ✓ ✔ ☑ ✅ √ 👍 wahr vrai verdadero ja oui sí"
_NO = "no n false f ✗ ✘ ✕ ✖ × ❌ ❎ ☒ 👎 falsch faux falso nein non"
_WORDS = {
    Outcome.RIGHT: f"{_YES} right correct pass passed ok success succeeded good resolved solved",
    Outcome.FAILED: f"{_NO} x fail failed failure unresolved unsolved bad",
    Outcome.WRONG: "wrong incorrect",
    Outcome.HANDED: "handed handedoff handoff handedover handedtoaperson escalated",
}
_OUTCOMES = {each: outcome for outcome, words in _WORDS.items() for each in words.split()}
_FLAGS = dict.fromkeys(f"{_YES} 1 flawed flagged flag".split(), True)
_FLAGS |= dict.fromkeys(f"{_NO} 0 sound clean notflagged".split(), False)
_BLANKS = {"", "?", "n/a", "na", "#n/a", "nan", "null", "none", "tbd", "todo", "pending", "ungraded"}


@lru_cache(maxsize=4096)
def word(cell: str) -> str:
    """Without spaces, hyphens, a spreadsheet's marks for text, or the mark that makes a tick an emoji."""
    plain = unicodedata.normalize("NFKC", cell[:60]).casefold()
    return re.sub(r"^[='\"]+|[\s\"_–—\u200b\ufe0e\ufe0f]|-(?![\d.,])|\.$", "", plain)


def is_blank(cell: str) -> bool:
    return word(cell) in _BLANKS


def outcome(cell: str) -> tuple[Outcome, float] | None:
    """With its score, which is NaN for a word. None when the cell is neither."""
    plain = word(cell)
    if plain in _OUTCOMES:
        return _OUTCOMES[plain], math.nan
    if re.fullmatch(r"-?(\d{1,9}([.,]\d*)?|[.,]\d+)(e-\d\d?)?%?", plain):
        score = float(plain.removesuffix("%").replace(",", "."))
        return Outcome.SCORED, score / 100 if plain.endswith("%") else score
    return None


def flag(cell: str) -> bool | None:
    return _FLAGS.get(re.sub(r"[.,]0+$", "", word(cell)))


def has_a_direction(cell: str) -> bool:
    """A score, or a yes or no, is good or bad only by what its column measures. "Pass" is good in any column."""
    read = outcome(cell)
    return read is not None and (read[0] is Outcome.SCORED or flag(cell) is not None)


def is_an_error(cell: str) -> bool:
    return not (is_blank(cell) or flag(cell) is False or word(cell) in ("[]", "{}", "ok"))


@lru_cache(maxsize=4096)
def name(cell: str) -> str:
    """An option's name, as plain text on one line."""
    cell = unicodedata.normalize("NFC", cell[:1000])
    cell = re.sub(r"^'(?=[=+@-])", "", cell)  # how a CSV keeps such a name from being a formula
    plain = "".join(character if character.isprintable() else " " for character in cell)
    return " ".join(plain.split())[:200].strip()


@lru_cache(maxsize=4096)
def case_id(cell: str) -> str:
    """A spreadsheet writes the id 7 as 7.0, or as ="7"."""
    return re.sub(r"(?<=\d)[.,]0$", "", unicodedata.normalize("NFKC", cell).strip().removeprefix("=").strip("'\""))
