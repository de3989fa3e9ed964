"""Read what a model wrote. Models seldom keep to a format exactly, so each reader allows for that."""

import json
import re
import unicodedata
from typing import Any

from advisor.trials.conversation import Ending, Reply

CANNOT = "CANNOT_DO"
DECLINED = "The model said that it can't do the task."
_MARKED = re.compile(r"\W*cannot_do\b|\W*(cannot( do)?|hand[ _-]?off)\W*$")
_OUR_LINE = re.compile(rf"(if you (can['’]t|cannot) do the task, )?reply with (only )?\W?{CANNOT}\W?\.?", re.IGNORECASE)
_MARK_AT_THE_END = re.compile(rf"(?:[*`\"'(]{{0,3}}{CANNOT}\W{{0,9}}){{1,9}}$", re.IGNORECASE)
_EXCUSE = re.compile(
    r"\b(sorry|unable|unclear|impossible|insufficient|can't|cannot|can not|not (enough|possible|able|sure)|none of"
    r"|(don't|do not|doesn't|does not) (have|know|fit|match|say|contain)|no (way|access|information)|need more)\b"
)
_DECLINES = re.compile(
    r"(i'm sorry|i am sorry|sorry)?\W*(but )?i( can't| cannot| can not|'m unable to| am unable to) "
    r"(do|help|assist|complete|answer|comply)( with)?( (this|that|it|you|the|your)( task| request| question)?)?\W*$"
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
    if reply.refusal:
        return Ending(reply.text, reply.refusal)
    text = _OUR_LINE.sub("", reply.text).strip() or reply.text
    if _MARKED.match(plain(text)) or _DECLINES.match(plain(text)):
        return Ending(reply.text, DECLINED)
    # The mark alone after an answer is an echo too. After an excuse, it is meant.
    answer = text if _OUR_LINE.search(text) else _MARK_AT_THE_END.sub("", text)
    if answer != text and _EXCUSE.search(plain(answer)):
        return Ending(reply.text, DECLINED)
    return Ending(answer.strip())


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
