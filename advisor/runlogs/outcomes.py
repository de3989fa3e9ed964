"""The words in which a log says how its runs ended."""

import re
from collections.abc import Mapping
from functools import lru_cache

from advisor.core.document.typed_numbers import normalised
from advisor.files.mapping import Question
from advisor.runlogs.values import NOT_STATED, is_blank

MEANINGS = {"succeeded": "The run succeeded", "failed": "The run failed", "unknown": "It doesn't say"}
SHOWN = ("failed", "succeeded", None)  # by a run's code
MOST_WORDS, LONGEST_WORD = 20, 60  # more is free text or a score, and no set of outcomes

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CODES = {"failed": 0, "succeeded": 1, "unknown": NOT_STATED}
_SUCCEEDED = "1 1.0 1,0 true t yes y ok pass passed success successful succeeded resolved solved correct"
_FAILED = "0 0.0 0,0 false f no n fail failed failure error unsuccessful unresolved unsolved incorrect"
USUAL = dict.fromkeys(_SUCCEEDED.split(), "succeeded") | dict.fromkeys(_FAILED.split(), "failed")


@lru_cache(maxsize=256)  # a log of traces asks for every row
def word_of(cell: str) -> str:
    """Without its case, its full stop, or anything that a terminal would obey."""
    word = " ".join(normalised(_COLOUR.sub("", cell[:1000])).split()).removesuffix(".")
    return "" if is_blank(word) else "".join(filter(str.isprintable, word))


class Outcomes:
    def __init__(self, said: Mapping[str, str] | None = None) -> None:
        self.meanings = USUAL | {word_of(word): meaning for word, meaning in (said or {}).items()}
        self.seen: dict[str, str] = {}  # each word, to its meaning
        self.unknown: dict[str, None] = {}

    def code(self, cell: str) -> int:
        """As Runs holds it. A word that isn't known is kept, to be asked about."""
        if not (word := word_of(cell)):
            return NOT_STATED
        if word in self.meanings:
            self.seen[word] = self.meanings[word]
            return _CODES[self.meanings[word]]
        if len(self.unknown) <= MOST_WORDS:
            self.unknown[word[: LONGEST_WORD + 1]] = None
        return NOT_STATED

    def questions(self, column: str) -> list[Question]:
        """`column` is the header of the outcomes, where there is one."""
        if len(self.unknown) > MOST_WORDS or any(len(word) > LONGEST_WORD for word in self.unknown):
            holder = f"'{column}'" if column else "The outcome"
            asks = f"{holder} holds scores or free text. Which column, if any, says whether a run succeeded?"
            return [Question("columns.success", asks, ("",))]
        return [
            Question(f"outcomes.{word}", f"What does the outcome {word!r} mean?", tuple(MEANINGS))
            for word in self.unknown
        ]
