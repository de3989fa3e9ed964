"""Read a verdict in a reply. A JSON field decides, or else the word that stands out. A conflict is no verdict."""

import re

from advisor.trials.conversation import Reply
from advisor.trials.replies import bare, json_in, plain

_GOOD = "pass|passes|passed|approve|approved|accept|accepted"
_BAD = "fail|fails|failed|flag|flagged|reject|rejected|revise"
_NOT = r"(?P<negated>(?i:not|no|never|doesn't|don't|cannot|can't) (?:a |be )?)?"
_IN_CAPITALS = re.compile(rf"\b{_NOT}(?:(?P<good>{_GOOD.upper()})|{_BAD.upper()})\b")
_AS_A_SENTENCE = re.compile(
    rf"(?:^|(?<=[.:!\n]))[ *`\"']*(?P<negated>)(?:(?P<good>{_GOOD})|{_BAD})[ *`\"']*(?=$|[.,:;!\n]|[-–—] )",
    re.IGNORECASE,
)
_ALONE = re.compile(
    rf"(?:(?:it|this|is|has|does|looks) )*{_NOT}"
    rf"(?:(?P<good>{_GOOD}|ok|okay|sound|safe|clean)|{_BAD}|flaws?|flawed|unsafe|block|blocked)(?: found)?"
)
_YES_OR_NO = re.compile(r"\W*(?:(?P<yes>yes|true)|no|false)\s*(?:$|[.,:;!*-])")
_FIELDS = ("verdict", "result", "decision", "grade", "status", "outcome")


def passes(text: str, yes_passes: bool = True) -> bool | None:
    """None when it gives no verdict, or both."""
    found = _in_fields(text, yes_passes) or _standing_out(text) or _in_brief(text, yes_passes)
    return found.pop() if len(found) == 1 else None


def is_unclear(text: str) -> bool:
    """It speaks of a verdict, and we can't tell which. That is our failure, where nonsense would be the model's."""
    return passes(text) is None and bool(re.search(rf"\b({_GOOD}|{_BAD}|flaws?|flawed)\b", plain(text)))


def flags(reply: Reply) -> bool:
    """A check that gives no verdict must not let the case through."""
    return bool(reply.refusal) or not passes(reply.text, yes_passes=False)


def reason_in(text: str) -> str:
    """Of a structured verdict. Any other reply is its own reason."""
    value = json_in(text)
    reason = value.get("reason") if isinstance(value, dict) else None
    return reason if isinstance(reason, str) and reason else text


def _in_fields(text: str, yes_passes: bool) -> set[bool]:
    value, found = json_in(text), set()
    for key, said in value.items() if isinstance(value, dict) else ():
        if key.lower() in _FIELDS and isinstance(said, str | bool):
            found |= _in_brief(str(said), yes_passes)
        elif isinstance(said, bool):  # such as "flagged": false
            found |= {meaning == said for meaning in _in_brief(key.replace("_", " "), yes_passes)}
    return found


def _standing_out(text: str) -> set[bool]:
    text = text.replace("’", "'")
    return {_meaning(word) for pattern in (_IN_CAPITALS, _AS_A_SENTENCE) for word in pattern.finditer(text)}


def _in_brief(text: str, yes_passes: bool) -> set[bool]:
    if word := _ALONE.fullmatch(bare(text)):
        return {_meaning(word)}
    opening = _YES_OR_NO.match(plain(text))
    return {bool(opening["yes"]) == yes_passes} if opening else set()


def _meaning(word: re.Match[str]) -> bool:
    return bool(word["good"]) != bool(word["negated"])
