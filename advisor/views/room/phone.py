"""A guest's two pages. They show what is being asked and the guest's own answer, and nothing of the decision."""

import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from advisor.accounts import throttle
from advisor.accounts.access import Role, requires
from advisor.core.document.typed_numbers import spell
from advisor.core.questions.wording import NEEDS_WORDS, QUESTION_WORDS
from advisor.forms.room import CodeForm, EstimateForm, NameForm, ObjectionForm, StanceForm
from advisor.models import Guest, Round
from advisor.records import polls
from advisor.server.keystrokes_first import pause_for_keystrokes
from advisor.server.unsaved import text_response
from advisor.services.refusals import NotSaved
from advisor.services.room import guests
from advisor.services.room.limits import LIFE
from advisor.services.room.polls import poll_of
from advisor.services.room.topics import estimated_input
from advisor.views.responses import render_either

COOKIE = "advisor_guest"


@requires(Role.PUBLIC)
@never_cache
def join(request: HttpRequest) -> HttpResponse:
    """Asks for the code, unless the address has it, and then for a name."""
    code, secret = request.GET.get("code", ""), request.COOKIES.get(COOKIE) or secrets.token_urlsafe(32)
    guest = guests.guest_with(secret)
    seated = guest if guest and _is_seated(guest) else None
    context: dict[str, Any] = {"form": CodeForm(initial={"code": code[:40]}), "seated": seated}
    if not code:
        return render(request, "room/join.html", context)
    if not throttle.may_try_code(request):  # not even the right one, or trying could go on
        return render(request, "room/join.html", context | {"error": throttle.TOO_MANY_CODES}, status=429)
    try:
        room = guests.room_with_code(code)
    except NotSaved as error:
        throttle.count_wrong_code(request)
        return render(request, "room/join.html", context | {"error": error}, status=404)
    name = request.POST.get("name", "")
    context = {"form": NameForm(initial={"name": name}), "has_code": True}
    response: HttpResponse = redirect("room_seat")
    if request.method == "POST":
        try:
            guests.join(room, name, secret)
        except NotSaved as error:
            response = render(request, "room/join.html", context | {"error": error})
    elif not (seated and seated.room == room):
        response = render(request, "room/join.html", context)
    # It is set along with the form, so that both halves of a double tap are the same phone.
    path, is_secure = reverse("join_room"), request.is_secure()
    response.set_cookie(COOKIE, secret, LIFE, path=path, secure=is_secure, httponly=True, samesite="Lax")
    return response


def _is_seated(guest: Guest) -> bool:
    return guest.room.is_open and not guest.removed


@requires(Role.PUBLIC)
@never_cache
def seat(request: HttpRequest) -> HttpResponse:
    """The page asks each second whether its `stage` is still the room's. While it is, typing is left alone."""
    pause_for_keystrokes()  # to the presenter's typing
    is_htmx = bool(request.htmx)  # type: ignore[attr-defined]
    guest = guests.guest_with(request.COOKIES.get(COOKIE, ""))
    if guest is None:
        return HttpResponseClientRedirect(reverse("join_room")) if is_htmx else redirect("join_room")
    try:
        guests.limit_rate(guest, is_answer=request.method == "POST")
    except NotSaved as error:
        return text_response(str(error), 429)
    sent, refusal = request.POST, ""
    if request.method == "POST":
        try:
            round_id, objection, is_signed = sent.get("round", ""), sent.get("objection", ""), "signed" in sent
            if "late" in sent:
                guests.object_late(guest, round_id, objection, is_signed)
            else:
                guests.cast(guest, round_id, sent.get("answer", ""), objection, is_signed)
        except NotSaved as error:
            refusal = str(error)
        if not (refusal or is_htmx):
            return redirect("room_seat")
    stage = f"{guest.pk}-{guest.room.stage}"
    if is_htmx and _is_seated(guest) and request.GET.get("stage") == stage:
        return HttpResponse(status=204)
    pause_for_keystrokes()
    context: dict[str, Any] = {"guest": guest, "stage": stage, "is_seated": _is_seated(guest), "error": refusal}
    if _is_seated(guest) and (asking := guest.room.present_round()):
        context |= _asked(guest, asking, sent.dict() if refusal and sent.get("round") == str(asking.pk) else {})
    return render_either(request, "room/seat.html", "room/_seat.html", context)


def _asked(guest: Guest, asking: Round, refused: dict[str, Any]) -> dict[str, Any]:
    """`refused` is what was sent and not counted, which stays in its fields."""
    own, poll = asking.ballots.filter(guest=guest).first(), poll_of(asking)
    context: dict[str, Any] = {"asking": asking, "own": own, "split": poll and polls.split(poll)}
    kept = {"answer": own.answer, "objection": own.objection, "signed": own.signed} if own else {}
    context["own_words"] = own and polls.ANSWER_WORDS.get(own.answer)
    if asking.is_about_a_row:
        return context | {"needs_words": NEEDS_WORDS}
    if asking.kind == Round.Kind.QUESTION:
        return context | {"words": QUESTION_WORDS[asking.topic]}
    if asking.kind == Round.Kind.CHOICE and asking.revealed:
        late = asking.late_objections.filter(guest=guest).values("objection", "signed").first()
        return context | {"form": ObjectionForm(initial=refused or dict(late or {})), "has_objected_late": bool(late)}
    if asking.kind == Round.Kind.CHOICE:
        return context | {"form": StanceForm(initial=refused or kept)}
    described = estimated_input(asking)
    if own and own.estimate is not None:
        kept = {"answer": spell(own.estimate, described.unit, percentages=True)}
        context["own_words"] = polls.amount(own.estimate, described.unit)
    return context | {"form": EstimateForm(described, initial=refused or kept)}
