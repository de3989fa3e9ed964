"""Outcomes, flags and amounts as people and tools write them."""

import math
import re
import unicodedata
from functools import lru_cache

from advisor.core.document.pilot_rows import LARGEST, Outcome
from advisor.core.document.typed_numbers import read_ends, read_number

_YES = "yes y true t ✓ ✔ ☑ ✅ √ 👍 wahr vrai verdadero ja oui sí"
_NO = "no n false f ✗ ✘ ✕ ✖ × ❌ ❎ ☒ 👎 falsch faux falso nein non"
_WORDS = {
    Outcome.RIGHT: f"{_YES} right correct pass passed ok success succeeded good resolved solved",
    Outcome.FAILED: f"{_NO} x fail failed failure unresolved unsolved bad",
    Outcome.WRONG: "wrong incorrect",
    Outcome.HANDED: "handed handedoff handoff handedover handedtoaperson escalated",
}
_OUTCOMES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
_FLAGS = dict.fromkeys(f"{_YES} 1 flawed flagged flag".split(), True)
_FLAGS |= dict.fromkeys(f"{_NO} 0 sound clean notflagged".split(), False)
_BLANKS = {"", "?", "n/a", "na", "#n/a", "nan", "null", "none", "tbd", "todo", "pending", "ungraded"}


@lru_cache(maxsize=4096)
def _word(cell: str) -> str:
    """Without spaces, hyphens, a spreadsheet's marks for text, or the mark that makes a tick an emoji."""
    plain = unicodedata.normalize("NFKC", cell[:60]).casefold()
    return re.sub(r"^[='\"]+|[\s\"_–—\u200b\ufe0e\ufe0f]|-(?![\d.,])|\.$", "", plain)


def is_blank(cell: str) -> bool:
    return _word(cell) in _BLANKS


def outcome(cell: str) -> tuple[Outcome, float] | None:
    """With its score, which is NaN for a word. None when the cell is neither."""
    word = _word(cell)
    if word in _OUTCOMES:
        return _OUTCOMES[word], math.nan
    if re.fullmatch(r"-?(\d{1,9}([.,]\d*)?|[.,]\d+)(e-\d\d?)?%?", word):
        score = float(word.removesuffix("%").replace(",", "."))
        return Outcome.SCORED, score / 100 if word.endswith("%") else score
    return None


def flag(cell: str) -> bool | None:
    return _FLAGS.get(re.sub(r"[.,]0+$", "", _word(cell)))


def amount(cell: str, unit: str) -> float:
    """Dollars or seconds. NaN for a blank. Raises ValueError."""
    if is_blank(cell):
        return math.nan
    text = cell.strip().removeprefix("=").strip("'\"")
    if re.fullmatch(r"[\d.,]+", text):  # a tool may write 12.345 seconds as 12,345
        ends = [float(read_number(text, thousands="", decimals="."))]
    else:
        ends = read_ends(text, unit)
    if len(ends) > 1 or ends[0] > LARGEST:
        raise ValueError("is not one amount")
    return ends[0]


def name(cell: str) -> str:
    """An option's name, as plain text on one line."""
    cell = unicodedata.normalize("NFC", cell[:1000])
    cell = re.sub(r"^'(?=[=+@-])", "", cell)  # how a CSV keeps such a name from being a formula
    plain = "".join(character if character.isprintable() else " " for character in cell)
    return " ".join(plain.split())[:200].strip()


def case_id(cell: str) -> str:
    """A spreadsheet writes the id 7 as 7.0, or as ="7"."""
    return re.sub(r"(?<=\d)[.,]0$", "", cell.strip().removeprefix("=").strip("'\""))
