"""What the presenter does. `stage` is the room's as their page showed it, so that a stale page changes nothing."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from advisor.core.display import listed
from advisor.models import Ballot, Decision, Room, Round
from advisor.services.answering import WHO, answer_question
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.refusals import NotSaved
from advisor.services.room import reveals, topics
from advisor.services.room.limits import LIFE, MOST_ROUNDS
from advisor.services.room.polls import count_ballots, poll_of

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # with no two that look alike from the back of a room
_MOVED_ON = "The room has moved on since this page was shown, so nothing was changed."


def open_room_of(decision: Decision) -> Room | None:
    return decision.rooms.filter(ends_at__gt=timezone.now()).first()


def open_room(decision: Decision) -> Room:
    """A decision has one open room at most."""
    with decision.locked():
        return open_room_of(decision) or decision.rooms.create(code=_new_code(), ends_at=timezone.now() + LIFE)


def _new_code() -> str:
    while True:
        code = "".join(secrets.choice(_ALPHABET) for _ in range(8))
        if not Room.objects.filter(code=code).exists():
            return code


@contextmanager
def locked_room(room: Room) -> Iterator[None]:
    """Reload the room, and hold off its other writers. An answer then comes either before a reveal or not at all."""
    with transaction.atomic():
        room.refresh_from_db(from_queryset=Room.objects.select_for_update())
        if not room.is_open:
            raise NotSaved("This room has closed.")
        yield


def _advance(room: Room) -> None:
    room.stage += 1
    room.save()


def _round_at(room: Room, stage: int, kind: str = "") -> Round:
    asking = room.present_round()
    if asking is None or room.stage != stage or kind not in ("", asking.kind):
        raise NotSaved(_MOVED_ON)
    return asking


def close_room(room: Room) -> None:
    with locked_room(room):
        _reveal_a_vote(room)
        room.ends_at = timezone.now()
        _advance(room)


def _reveal_a_vote(room: Room) -> None:
    """Moving on must not bury an objection."""
    last = room.present_round()
    if last and last.kind == Round.Kind.CHOICE and not last.revealed and (poll := count_ballots(last)):
        _store(last, [reveals.work_out(room.decision.draft, last, poll)])


def _store(asking: Round, shown: list[reveals.Reveal]) -> None:
    asking.revealed, asking.reveals = True, reveals.as_stored(shown)
    asking.save(update_fields=["revealed", "reveals"])


def ask(room: Room, topic_name: str, stage: int) -> None:
    """What is being asked already goes on, with the answers that it has."""
    topic = topics.named(room.decision.draft, topic_name)
    if topic is None:
        raise NotSaved("That is no longer part of the decision, so it wasn't asked.")
    with locked_room(room):
        last = room.present_round()
        if last and not last.revealed and (last.kind, last.topic) == (topic.kind, topic.key):
            return
        if room.stage != stage:
            raise NotSaved(_MOVED_ON)
        if room.rounds.count() >= MOST_ROUNDS:
            raise NotSaved(f"A room can be asked {MOST_ROUNDS} things. Close this one, and open another.")
        _reveal_a_vote(room)
        room.rounds.create(kind=topic.kind, topic=topic.key, asked=topic.asked)
        _advance(room)


def reveal(room: Room, stage: int) -> None:
    room.refresh_from_db()
    asking, draft = _round_at(room, stage), room.decision.draft
    early = count_ballots(asking)
    shown = early and reveals.work_out(draft, asking, early)  # it may take a second, so not under the lock
    with locked_room(room):
        asking = _round_at(room, stage)
        if asking.revealed:
            return
        if not (poll := count_ballots(asking)):
            raise NotSaved("Nobody has answered yet, so there is nothing to reveal.")
        _store(asking, [shown if shown and poll == early else reveals.work_out(draft, asking, poll)])
        _advance(room)


def revealed_round(room: Room, round_id: int) -> Round:
    if asking := room.rounds.filter(pk=round_id, revealed=True).exclude(kind=Round.Kind.CHOICE).first():
        return asking
    raise NotSaved(_MOVED_ON)


def work_out_again(room: Room, round_id: int) -> None:
    """Show the same answers against the decision as it now stands. What was shown before is kept."""
    asking = revealed_round(room, round_id)
    poll = poll_of(asking)
    assert poll
    shown = reveals.work_out(room.decision.draft, asking, poll)
    with locked_room(room):
        asking.refresh_from_db()
        if (earlier := reveals.reveals_of(asking))[-1:] != [shown]:
            _store(asking, [*earlier, shown])


def remove_guest(room: Room, guest_id: int) -> bool:
    """Says whether they were still there. The code changes, or they could come straight back."""
    with locked_room(room):
        if not room.present_guests().filter(pk=guest_id).update(removed=True):
            return False
        Ballot.objects.filter(guest=guest_id, round__revealed=False).delete()
        room.code = _new_code()
        room.save()
    return True


def set_answer(room: Room, stage: int, actor: str, answer: str, was: str, accepted_by: str | None) -> str | None:
    """Answer the present question and ask the next, whose key is returned. `was` is the answer that the page saw."""
    decision, asking = room.decision, _round_at(room, stage, Round.Kind.QUESTION)
    key = asking.topic
    if answer not in asking.answers:
        raise NotSaved(f"The answer must be {listed(list(asking.answers), 'or')}.")
    if asking.is_about_a_row:
        _type_in(room, key, actor, answer, was)
        _note_as_taken(asking, answer)
        return _ask_after(room, key, stage)
    shown = {"answer": was, "note": ""} | ({} if accepted_by else {WHO: ""})  # a blank changes no note or name
    try:
        conflicts = answer_question(decision, key, actor, answer=answer, note="", accepted_by=accepted_by, shown=shown)
    except ValueError as error:
        raise NotSaved(str(error)) from None
    if conflicts:
        raise NotSaved("Someone has changed this answer since the page was shown. Look again, then set it.")
    _note_as_taken(asking, answer)
    return _ask_after(room, key, stage)


def _note_as_taken(asking: Round, text: str) -> None:
    of_the_topic = Round.objects.filter(room__decision=asking.room.decision_id, topic=asking.topic)
    of_the_topic.filter(taken=text).update(taken="")
    of_the_topic.filter(pk=asking.pk).update(taken=text[:100])


def _ask_after(room: Room, key: str, stage: int) -> str | None:
    draft = room.decision.draft
    in_order = topics.questions(draft)
    keys = [topic.key for topic in in_order]
    later = in_order[keys.index(key) + 1 :] if key in keys else []
    following = later[0] if later else topics.first_open(draft)
    if following:
        ask(room, following.name, stage)
    return following.key if following else None


def set_estimate(room: Room, stage: int, round_id: int, actor: str, text: str, was: str) -> None:
    """Give the input that this round asked about this value, as if it were typed in its field."""
    _round_at(room, stage)
    asking = revealed_round(room, round_id)
    with room.decision.locked():
        if reason := topics.why_unusable(room.decision.draft, asking.topic):
            raise NotSaved(f"The estimates weren't used. {reason}")
        _type_in(room, asking.topic, actor, text, was)
        _note_as_taken(asking, text)


def _type_in(room: Room, name: str, actor: str, text: str, was: str) -> None:
    # Confirmed too, since the room may arrive at the very number that we guessed.
    edits = save_edits(room.decision, LiveFields({name: text}, {name: was}, confirm=name), actor)
    if edits.errors:
        raise NotSaved(" ".join(edits.errors.values()))
    if not edits.all_saved:
        raise NotSaved("Someone has changed or removed this since the page was shown. Look again, then set it.")
