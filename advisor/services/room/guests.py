"""What a guest does: join with a code, and answer what is being asked."""

import hashlib
import re
import unicodedata
from typing import Any

from django.core.cache import cache
from django.utils import timezone

from advisor.drafts.field_text import from_text
from advisor.models import Guest, Room, Round
from advisor.records.polls import STANCES
from advisor.services.refusals import NotSaved
from advisor.services.room import limits
from advisor.services.room.presenting import locked_room
from advisor.services.room.topics import estimated_input

# Controls, and the marks that reorder the text around them.
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def room_with_code(typed: str) -> Room:
    """An ended code reads as any wrong one."""
    code = re.sub("[^A-Z0-9]", "", typed[:40].upper())
    if room := Room.objects.filter(code=code, ends_at__gt=timezone.now()).first():
        return room
    raise NotSaved("No open room has that code. Check it against the screen.")


def guest_with(secret: str) -> Guest | None:
    """The phone's place in the room that it joined last."""
    return Guest.objects.select_related("room").filter(phone=_hashed(secret)).last() if secret else None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def join(room: Room, name: str, secret: str) -> Guest:
    """A phone that joins twice is one guest."""
    name = " ".join(_plain(name, "The name", limits.LONGEST_NAME).split())
    if not any(unicodedata.category(letter)[0] in "LNS" for letter in name):
        raise NotSaved("Give a name, so that the presenter can see who is here.")
    with locked_room(room):
        present = list(room.present_guests())
        guest = next((one for one in present if one.phone == _hashed(secret)), None)
        others = [one for one in present if one is not guest]
        if len(others) >= limits.MOST_GUESTS:
            raise NotSaved(f"This room is full: it takes {limits.MOST_GUESTS} guests.")
        if guest is None and name.casefold() in (one.name.casefold() for one in others):
            raise NotSaved(
                "Someone here has that name, so add an initial. "
                "If it is you in another browser, go back to that one, or ask the presenter to remove it."
            )
        guest = guest or Guest(room=room, name=name, phone=_hashed(secret))
        guest.joined_at = timezone.now()
        guest.save()
    return guest


def limit_rate(guest: Guest, is_answer: bool) -> None:
    """Counted in this process's memory, so that a phone that only looks writes nothing."""
    key = f"room-pace:{guest.phone}:{is_answer}"
    cache.add(key, 0, timeout=60)
    try:
        count = cache.incr(key)
    except ValueError:  # its minute ended between the two lines
        return
    if count > (limits.MOST_ANSWERS_A_MINUTE if is_answer else limits.MOST_LOOKS_A_MINUTE):
        raise NotSaved("This phone has sent too much in one minute. Wait a moment, and try again.")


def cast(guest: Guest, round_id: str, answer: str, objection: str = "", signed: bool = False) -> None:
    """A guest has one answer in a round, and may change it until the reveal."""
    with locked_room(guest.room):
        asking = _round_for(guest, round_id)
        if asking.revealed:
            raise NotSaved("The answers were already revealed, so that one wasn't counted.")
        asking.ballots.update_or_create(guest=guest, defaults=_read(asking, answer, objection, signed))


def object_late(guest: Guest, round_id: str, objection: str, signed: bool) -> None:
    """The reveal may catch a guest in mid-sentence. Sending it again replaces it."""
    with locked_room(guest.room):
        asking = _round_for(guest, round_id)
        if not (asking.revealed and asking.kind == Round.Kind.CHOICE):
            raise NotSaved("Choose one of the answers.")
        if not (text := _plain(objection, "The objection", limits.LONGEST_OBJECTION)):
            raise NotSaved("Write your objection first.")
        if not asking.ballots.filter(guest=guest, objection=text).exclude(answer="agree").exists():
            asking.late_objections.update_or_create(guest=guest, defaults={"objection": text, "signed": signed})


def _round_for(guest: Guest, round_id: str) -> Round:
    asking = guest.room.present_round()
    if not guest.room.present_guests().filter(pk=guest.pk).exists():
        raise NotSaved("The presenter has removed you from this room.")
    if asking is None or str(asking.pk) != round_id:
        raise NotSaved("The room had moved on, so that answer wasn't counted.")
    return asking


def _read(asking: Round, answer: str, objection: str, signed: bool) -> dict[str, Any]:
    if asking.kind == Round.Kind.ESTIMATE:
        return {"estimate": _one_number(asking, answer)}
    if answer not in (asking.answers if asking.kind == Round.Kind.QUESTION else STANCES):
        raise NotSaved("Choose one of the answers.")
    if asking.kind == Round.Kind.QUESTION:
        return {"answer": answer}
    objection = _plain(objection, "The objection", limits.LONGEST_OBJECTION)
    return {"answer": answer, "objection": objection, "signed": signed}


def _one_number(asking: Round, text: str) -> float:
    try:
        value = from_text(estimated_input(asking), text)
    except ValueError as error:
        raise NotSaved(f"Your estimate {error}.") from None
    if not isinstance(value, int | float):
        raise NotSaved("Give one number, your best guess. The range comes from the whole room.")
    return float(value)


def _plain(text: str, what: str, longest: int) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise NotSaved(f"{what} has {len(text):,} characters, and the limit is {longest}.")
    if _NOT_TEXT.search(text):
        raise NotSaved(f"{what} holds a control character. Type it again as plain text.")
    return text
