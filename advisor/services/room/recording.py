"""What a revision keeps of a room: each reveal as it was shown, and what the review did about it."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from django.db.models import Q
from django.utils import timezone

from advisor.core.document.schema import Option
from advisor.drafts.draft import Draft, tables_of_kind, walk_of
from advisor.drafts.inputs import DraftInput, inputs_named
from advisor.drafts.lenders import lasting_id
from advisor.models import Ballot, Decision, Round
from advisor.records.data import Poll
from advisor.records.polls import ANSWER_WORDS
from advisor.services.refusals import NotSaved
from advisor.services.room.offers import typed
from advisor.services.room.polls import poll_of
from advisor.services.room.reveals import is_outdated, reveals_of
from advisor.services.room.topics import is_measured

STILL_VOTING = "The room's answers on the final choice aren't revealed, so nothing was saved. Reveal them, then save."
Askings = list[tuple[Round, Poll]]  # of one topic, oldest first


def refuse_while_voting(decision: Decision) -> None:
    """A record saved now would seem to have met no objection."""
    is_open = Q(round__room__decision=decision, round__room__ends_at__gt=timezone.now())
    if Ballot.objects.filter(is_open, round__kind=Round.Kind.CHOICE, round__revealed=False).exists():
        raise NotSaved(STILL_VOTING)


def polls_to_record(decision: Decision, earlier: Sequence[Poll]) -> list[Poll]:
    """Oldest first. Those of the `earlier` revision that were held elsewhere, before an import, are kept."""
    heard = Q(revealed=True) | Q(kind=Round.Kind.CHOICE, room__ends_at__lte=timezone.now())
    rounds = list(Round.objects.filter(heard, room__decision=decision).select_related("room"))
    found = [(asking, poll) for asking in rounds if (poll := poll_of(asking))]
    by_topic: defaultdict[tuple[str, str], Askings] = defaultdict(list)
    for asking, poll in found:
        by_topic[asking.kind, asking.topic].append((asking, poll))
        poll.findings = [each.weighed.words for each in reveals_of(asking) if each.weighed]
        if asking.kind != Round.Kind.QUESTION:  # of which a record quotes only the split
            poll.outdated = is_outdated(decision.draft, asking, poll)
    for (kind, topic), askings in by_topic.items():
        _NOTE_THE_OUTCOME[kind](decision.draft, topic, askings)
    here = {asking.asked_at for asking in rounds}
    return [*(poll for poll in earlier if poll.asked_at not in here), *(poll for _, poll in found)]


def _note_the_option(draft: Draft, key: str, askings: Askings) -> None:
    ids = {option.key: lasting_id(option.table) for option in tables_of_kind(draft, Option)}
    for _, poll in askings:
        poll.option = ids.get(key, key)


def _note_the_answer(draft: Draft, topic: str, askings: Askings) -> None:
    last_asking, last = askings[-1]
    if last_asking.is_about_a_row:
        row = inputs_named(draft, [topic]).get(topic)
        answer = row.text if row else ""
    else:
        answer = draft["answers"][topic] if topic in walk_of(draft).taken else ""
    if not answer:
        last.outcome = "The verdict doesn't rest on it."
        return
    taken_at = next((poll for asking, poll in reversed(askings) if asking.taken == answer), last)
    taken_at.outcome = f"The review took: {ANSWER_WORDS[answer].lower()}."
    favourite, most = max(last.in_order, key=lambda side: side[1])
    if dict(last.in_order).get(answer, 0) < most:
        last.overruled = True
        last.outcome = last.outcome or f"The review kept its earlier answer: {ANSWER_WORDS[answer].lower()}."
        last.outcome += f" That overrules the room, where more said {ANSWER_WORDS[favourite].lower()}."


def _note_the_number(draft: Draft, name: str, askings: Askings) -> None:
    field, last = inputs_named(draft, [name]).get(name), askings[-1][1]
    if field and is_measured(field):
        last.outcome = "A pilot has since measured it."
    elif field and field.text:
        unit = {"share": "" if "of" in field.text else "%", "tasks": ""}.get(last.unit, f" {last.unit}")
        value = f"{field.text}{unit}{', our guess' if field.is_guess else ''}"
        if source := _source_of(field, askings):
            source.outcome = f"The review took: {value}."
        else:
            last.outcome = f"The review took none of these, and uses {value}."
            last.overruled = not last.estimates[0] <= field.own.value <= last.estimates[-1]


def _source_of(field: DraftInput, askings: Askings) -> Poll | None:
    """The asking at which the value was taken, or else the last that gave it."""
    for asking, poll in reversed(askings):
        if asking.taken and field.holds(asking.taken):
            return poll
    for _, poll in reversed(askings):
        values = poll.estimates
        given = [(values[0], values[-1]), (median(values),), *((value,) for value in values)]
        if any(field.holds(typed(ends, poll.unit)) for ends in given):
            return poll
    return None


_NOTE_THE_OUTCOME = {"choice": _note_the_option, "question": _note_the_answer, "estimate": _note_the_number}
