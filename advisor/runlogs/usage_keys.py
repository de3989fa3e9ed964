"""What a usage key or a column counts, told from the words in its name. Whether it is inside another is not told."""

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    INPUT = auto()
    UNCACHED = auto()  # the input, less the cache
    TOOL_INPUT = auto()
    OUTPUT = auto()
    TOTAL = auto()
    READ = auto()
    WRITTEN = auto()
    WRITTEN_5M = auto()
    WRITTEN_1H = auto()
    REASONING = auto()
    MEDIA = auto()  # a part of the input or output that has a price of its own
    CALLS = auto()
    SEARCHES = auto()
    COST = auto()
    TIER = auto()
    NO_BEARING = auto()  # a time, a limit, or a part that is priced like its whole
    UNKNOWN = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and a large log asks for it millions of times


_WORDS = {
    "": "tokens?|counts?|details?|usage|raw|num|sumof|genai|llm|native|content|ephemeral|modality|priority|flex",
    "input": "input|prompt",
    "output": "output|completion|candidates?|response|generated",
    "total": "total",
    "uncached": "uncached|noncached|nocache|cachemiss",
    "cache": "cache(?:d(?!etail))?",
    "read": "reads?|hits?",
    "write": "writes?|written|creation|created?",
    "5m": "5m(?:in(?!put))?",
    "1h": "1h(?:our|r(?!ead))?",
    "reasoning": "reasoning|thinking|thoughts?",
    "tool": "tool(?:use)?",
    "text": "text|(?:accepted|rejected)prediction|document",
    "audio": "audio",
    "picture": "image|video",
}
_WORD = re.compile("|".join(f"({spellings})" for spellings in _WORDS.values()) + "|.")
_MEANINGS = list(_WORDS)
_BY_WHOLE_NAME = {
    Role.COST: "(total|response|estimated)?(cost|spend)(total(cost)?)?((in)?usd)?",
    Role.CALLS: "(num|total|api)?(model)?requests|requestcount|numberofrequests|(num)?turns",
    Role.SEARCHES: ".*websearch(requests|es)|numsourcesused|numsearchqueries",
    Role.TIER: "servicetier(type)?|speed|inferencegeo|traffictype",
    Role.NO_BEARING: ".*(cost|price|time|latency|duration|second|requests|window|limit|max|byok|tokenids|logprob).*"
    "|.*(rate|ratio|share|percent|pct|discount)|unit|type|model|iterations.*",
}
_SIDES = {"input", "output", "total"}


@lru_cache(maxsize=4096)
def role_of(key: str) -> Role:
    """`key` may be a dotted path, in any case and with any punctuation."""
    name = re.sub(r"[\W_]", "", key[:200].lower())
    for role, pattern in _BY_WHOLE_NAME.items():
        if re.fullmatch(pattern, name):
            return role
    words = {_MEANINGS[found.lastindex - 1] if found.lastindex else "?" for found in _WORD.finditer(name)} - {""}
    if "?" in words or not words:
        return Role.UNKNOWN
    if re.search("(priority|flex)$", name):  # LangChain's count of the tokens on that tier
        return Role.NO_BEARING
    return _role_of_words(words - _SIDES, words & _SIDES)


def _role_of_words(words: set[str], sides: set[str]) -> Role:
    if words & {"text", "audio", "picture"}:
        has_own_price = "audio" in words or ("picture" in words and "output" in sides)
        return Role.MEDIA if has_own_price and "cache" not in words else Role.NO_BEARING
    for word, role in (("1h", Role.WRITTEN_1H), ("5m", Role.WRITTEN_5M), ("uncached", Role.UNCACHED)):
        if word in words:
            return role
    if "cache" in words:
        return Role.WRITTEN if "write" in words else Role.UNKNOWN if "output" in sides else Role.READ
    if words:
        is_tool_input = words == {"tool"} and "output" not in sides
        return Role.REASONING if words == {"reasoning"} else Role.TOOL_INPUT if is_tool_input else Role.UNKNOWN
    if {"input", "output"} <= sides:
        return Role.UNKNOWN
    return Role.INPUT if "input" in sides else Role.OUTPUT if "output" in sides else Role.TOTAL
