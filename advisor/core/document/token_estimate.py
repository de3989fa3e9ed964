"""A rough count of the tokens in a text, with no tokeniser. Every model's own count differs."""

import math
import re

_PIECES = re.compile(
    r"(?P<latin>[A-Za-z]+)|(?P<digits>\d+)|(?P<wide>[\u2e80-\ud7ff])|(?P<letters>[^\W\d_]+)|\S{1,2}|\n+"
)
_CHARACTERS_A_TOKEN = {"latin": 8, "digits": 3, "letters": 3}


def estimate_tokens(text: str) -> int:
    """A short word is one token and a long one several. Punctuation, digits and other scripts run dearer."""
    return sum(
        math.ceil(len(piece[0]) / _CHARACTERS_A_TOKEN[piece.lastgroup]) if piece.lastgroup in _CHARACTERS_A_TOKEN else 1
        for piece in _PIECES.finditer(text)
    )
