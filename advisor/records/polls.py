"""What a room said, in words: the same on the projector, the record, the memo and MADR."""

from collections.abc import Sequence
from statistics import median

from advisor.core.display import listed, show
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import NEEDS_WORDS
from advisor.records.data import Objection, Poll, RevisionData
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


def choice_asked(name: str) -> str:
    return "Do you back the choice to build nothing?" if name == TODAY else f"Do you back the choice of {name}?"


def aftermath(poll: Poll) -> str:
    """What its reveal said, whether that still holds, and what the review took."""
    told = [f"{'Weighed again' if at else 'The slide said'}: “{words}”" for at, words in enumerate(poll.findings)]
    if poll.outdated:
        is_a_vote = poll.kind == "choice"
        told.append("The advice has changed since this vote." if is_a_vote else "A later edit has outdated that.")
    return " ".join([*told, poll.outcome]).strip()


def author(objection: Objection) -> str:
    asides = [*(["after the reveal"] * objection.late), *(["later agreed"] * objection.withdrawn)]
    return (objection.name or NO_NAME) + (f" ({'; '.join(asides)})" if asides else "")


def dissent(data: RevisionData) -> list[str]:
    """For the memo, which must stay on one page: the counts, and then any objection, cut between its sentences."""
    if not data.polls:
        return []
    votes = [poll for poll in data.polls if poll.kind == "choice"]
    own = [poll for poll in votes if _is_on_the_choice(poll, data)]
    counts = " ".join([*_the_vote(own, votes), *_differences(data.polls)])
    standing = sum(not each.withdrawn for poll in votes for each in poll.objections)
    quotable = [(each, poll) for poll in reversed(own) for each in poll.objections if not each.withdrawn]
    if quotable:
        (first, poll), more = quotable[0], f" The record has {standing - 1} more." if standing > 1 else ""
        lead = f"{short_name(first.name) or NO_NAME} wrote{'' if poll is own[-1] else ' at an earlier asking'}: "
        text, room = " ".join(first.text.split()), _IN_A_MEMO - len(f"{counts} {lead}“”{more}")
        if quoted := text if len(text) <= room else opening(first.text, room):
            return [counts, f"{lead}“{quoted}”{more}"]
    if not standing:
        return [counts]
    about = "" if quotable else " to what wasn't chosen"
    return [counts, f"The record has {standing} written objection{'s' if standing > 1 else ''}{about}."]


def _is_on_the_choice(vote: Poll, data: RevisionData) -> bool:
    """An earlier release kept only the words that were asked."""
    return vote.option == data.chosen_id if vote.option else vote.asked == choice_asked(data.chosen)


def _the_vote(own: list[Poll], votes: list[Poll]) -> list[str]:
    if not own:
        return ["The choice wasn't put to the room.", *(["It voted on another option."] if votes else [])]
    told = [f"{opening(own[-1].asked, 120) or 'On the choice:'} {split(own[-1])}"]
    if own[-1].outdated:
        told.append("The advice has changed since.")
    if any(poll.counts.get("object") for poll in own[:-1]):
        told.append("An earlier asking met objection.")
    return told


def _differences(polls: Sequence[Poll]) -> list[str]:
    differed, overruled = [], []
    for kind, noun in (("question", "question"), ("estimate", "number")):
        last = {poll.asked: poll for poll in polls if poll.kind == kind}.values()
        if count := sum(poll.is_divided for poll in last):
            differed.append(f"{count} of {len(last)} {noun}{'s' if len(last) > 1 else ''}")
        if count := sum(poll.overruled for poll in last):
            overruled.append(f"{count} {noun}{'s' if count > 1 else ''}")
    leads = (("The room differed on", differed), ("The review overruled the room on", overruled))
    return [f"{lead} {listed(parts)}." for lead, parts in leads if parts]
