"""What a room said, in words: the same on the projector, the record, the memo and MADR."""

from collections.abc import Sequence
from statistics import median

from advisor.core.display import listed, show
from advisor.core.questions.wording import NEEDS_WORDS
from advisor.records.data import Poll
from advisor.records.sentences import opening, short_name

STANCES = {"agree": "Agree", "go_along": "Go along", "object": "Object"}
ANSWER_WORDS = {"yes": "Yes", "no": "No", "unsure": "Unsure"} | STANCES
ANSWER_WORDS |= {needs: words.name for needs, words in NEEDS_WORDS.items()}
NO_NAME = "A guest"
_IN_A_MEMO = 350  # characters


def amount(value: float, unit: str) -> str:
    return show(value, unit, digits=6)


def amounts(values: Sequence[float], unit: str) -> list[str]:
    """Only the last says "minutes" or "hours"."""
    *first, last = (amount(value, unit) for value in values)
    return [*(words.removesuffix("s").removesuffix(" minute").removesuffix(" hour") for words in first), last]


def split(poll: Poll) -> str:
    """Such as "Yes 3, no 2, unsure 0."."""
    if not poll.estimates:
        return ", ".join(f"{ANSWER_WORDS[key]} {count}" for key, count in poll.in_order).capitalize() + "."
    values = listed(amounts(poll.estimates, poll.unit))
    if len(poll.estimates) == 1:
        return f"One estimate: {values}."
    return f"{len(poll.estimates)} estimates: {values}. Their median is {amount(median(poll.estimates), poll.unit)}."


def dissent_in_brief(polls: Sequence[Poll]) -> str:
    return " ".join(dissent(polls)) if polls else "None was recorded."


def dissent(polls: Sequence[Poll]) -> list[str]:
    """For the memo, which must stay on one page: the counts, and then any objection, cut between its sentences."""
    choices = [poll for poll in polls if poll.kind == "choice"]
    told = [f"{opening(poll.asked, 120) or 'On the choice:'} {split(poll)}" for poll in choices[-1:]]
    told = told or ["The choice wasn't put to the room."]
    if any(poll.counts.get("object") for poll in choices[:-1]):
        told.append("An earlier asking met objection.")
    for kind, noun in (("question", "questions"), ("estimate", "numbers")):
        last = {poll.asked: poll for poll in polls if poll.kind == kind}.values()
        if divided := sum(poll.is_divided for poll in last):
            told.append(f"The room differed on {divided} of {len(last)} {noun}.")
    counts = " ".join(told)
    objections = [each for poll in reversed(choices) for each in poll.objections]
    if not objections:
        return [counts]
    first, more = objections[0], f" The record has {len(objections) - 1} more." if objections[1:] else ""
    lead, text = f"{short_name(first.name) or NO_NAME} wrote: ", " ".join(first.text.split())
    room = _IN_A_MEMO - len(f"{counts} {lead}“”{more}")
    if quoted := text if len(text) <= room else opening(first.text, room):
        return [counts, f"{lead}“{quoted}”{more}"]
    return [counts, f"The record has {len(objections)} written objection{'s' if more else ''}."]
