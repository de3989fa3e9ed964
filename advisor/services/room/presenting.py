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
from advisor.services.room import topics
from advisor.services.room.limits import LIFE, MOST_ROUNDS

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
        room.ends_at = timezone.now()
        _advance(room)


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
        if last and last.kind == Round.Kind.CHOICE:  # moving on must not bury an objection
            room.rounds.filter(pk=last.pk).update(revealed=True)
        room.rounds.create(kind=topic.kind, topic=topic.key, asked=topic.asked)
        _advance(room)


def reveal(room: Room, stage: int) -> None:
    with locked_room(room):
        asking = _round_at(room, stage)
        if not asking.ballots.exists():
            raise NotSaved("Nobody has answered yet, so there is nothing to reveal.")
        room.rounds.filter(pk=asking.pk).update(revealed=True)
        _advance(room)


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
        return _ask_after(room, key, stage)
    shown = {"answer": was, "note": ""} | ({} if accepted_by else {WHO: ""})  # a blank changes no note or name
    try:
        conflicts = answer_question(decision, key, actor, answer=answer, note="", accepted_by=accepted_by, shown=shown)
    except ValueError as error:
        raise NotSaved(str(error)) from None
    if conflicts:
        raise NotSaved("Someone has changed this answer since the page was shown. Look again, then set it.")
    return _ask_after(room, key, stage)


def _ask_after(room: Room, key: str, stage: int) -> str | None:
    draft = room.decision.draft
    in_order = topics.questions(draft)
    keys = [topic.key for topic in in_order]
    later = in_order[keys.index(key) + 1 :] if key in keys else []
    following = later[0] if later else topics.first_open(draft)
    if following:
        ask(room, following.name, stage)
    return following.key if following else None


def set_estimate(room: Room, stage: int, actor: str, text: str, was: str) -> None:
    """Give the present estimate's input this value, as if it were typed in its field."""
    _type_in(room, _round_at(room, stage, Round.Kind.ESTIMATE).topic, actor, text, was)


def _type_in(room: Room, name: str, actor: str, text: str, was: str) -> None:
    # Confirmed too, since the room may arrive at the very number that we guessed.
    edits = save_edits(room.decision, LiveFields({name: text}, {name: was}, confirm=name), actor)
    if edits.errors:
        raise NotSaved(" ".join(edits.errors.values()))
    if not edits.all_saved:
        raise NotSaved("Someone has changed or removed this since the page was shown. Look again, then set it.")
