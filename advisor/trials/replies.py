"""Read what a model wrote. Models seldom keep to a format exactly, so each reader allows for that."""

import json
import re
import unicodedata
from typing import Any

from advisor.trials.conversation import Ending, Reply

CANNOT = "CANNOT_DO"
DECLINED = "The model said that it can't do the task."
_MARKED = re.compile(r"\W*cannot_do\b|\W*(cannot( do)?|hand[ _-]?off)\W*$|.*\bcannot_do\W*$")
_DECLINES = re.compile(
    r"(i'm sorry|i am sorry|sorry)?\W*(but )?i( can't| cannot| can not|'m unable to| am unable to) "
    r"(do|help|assist|complete|answer|comply)( with)?( (this|that|it|you|the|your)( task| request| question)?)?\W*$"
)
_VERDICT = re.compile(
    r"\b(?P<negated>(?:not|no|never|doesn't|don't|cannot|can't) (?:a |be )?)?"
    r"(?:(?P<bad>flag(?:ged)?|flaw(?:ed|s)?|fail(?:s|ed)?|revise|reject(?:ed)?|unsafe|block(?:ed)?)"
    r"|(?P<good>pass(?:es|ed)?|ok|okay|sound|safe|clean|approved?|accept(?:ed)?))\b"
)


def plain(text: str) -> str:
    """Without its capitals, and with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def bare(text: str) -> str:
    """Plain, and without the quotation marks, emphasis or full stop around a short answer."""
    return plain(text).lstrip("\"'`*“ ").rstrip("\"'`*”.! ") or plain(text)


def has_words(text: str, words: str) -> bool:
    """As whole words, so that "pin" is not in "shipping", nor 12 in 12.5. Scripts without spaces have no such edges."""
    wanted = plain(words)
    before = r"(?<![a-zà-ÿ\d])(?<!\d[.,])" if wanted[:1].isdigit() else r"(?<![a-zà-ÿ\d])"
    after = r"(?![a-zà-ÿ\d]|[.,]\d*[1-9])" if wanted[-1:].isdigit() else r"(?![a-zà-ÿ\d])"
    edges = [edge if re.match(r"[a-zà-ÿ\d]", end) else "" for edge, end in ((before, wanted[:1]), (after, wanted[-1:]))]
    return bool(wanted and re.search(f"{edges[0]}{re.escape(wanted)}{edges[1]}", plain(text)))


def ending_of(reply: Reply) -> Ending:
    """A reply as the answer, or as the reason why there is none."""
    said = plain(reply.text)
    if reply.refusal:
        return Ending(reply.text, reply.refusal)
    if reply.is_cut:
        return Ending(reply.text, "A reply was cut by its limit on tokens.")
    if not said:
        return Ending("", "The model gave no answer.")
    if _MARKED.match(said) or _DECLINES.match(said):
        return Ending(reply.text, DECLINED)
    return Ending(reply.text)


def passes(text: str, yes_passes: bool = True) -> bool | None:
    """The first verdict in a judge's reply. None when it gives none."""
    said = plain(text)
    if isinstance(value := json_in(text), dict):
        for key, verdict in value.items():
            if isinstance(verdict, bool) and (meaning := passes(key)) is not None:
                return meaning == verdict
    if opening := re.match(r"\W*(?:(yes|true)\b|(?:no|false)\s*(?:$|[.,:;!*-]))", said):
        return bool(opening[1]) == yes_passes
    found = _VERDICT.search(said)
    return None if found is None else bool(found["good"]) != bool(found["negated"])


def flags(reply: Reply) -> bool:
    """A check that gives no verdict must not let the case through."""
    return bool(reply.refusal) or not passes(reply.text, yes_passes=False)


def json_in(text: str) -> Any:
    """The whole text as JSON, or else its first object or list, as in a code fence. None when there is neither."""
    start = re.search(r"[\[{]", text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        try:
            return json.JSONDecoder().raw_decode(text, start.start())[0] if start else None
        except (ValueError, RecursionError):
            return None
