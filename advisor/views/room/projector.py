"""The presenter's slide. Until a reveal it holds a count of the answers, and not even the decision's own value."""

import zlib
from typing import Any

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.estimates import estimates_chart
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import NEEDS_WORDS, QUESTION_WORDS
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Room, Round
from advisor.records.data import Poll
from advisor.server.guest_listener import guests_origin
from advisor.services.refusals import NotSaved
from advisor.services.room import presenting, topics
from advisor.services.room.agenda import agenda_of
from advisor.services.room.offers import offers_for
from advisor.services.room.polls import Side, poll_of
from advisor.services.room.reveals import Reveal, is_outdated, reveals_of, work_out
from advisor.services.room.weighing import Weighed
from advisor.views.lookups import decision_or_404
from advisor.views.questions import bill_context


@requires(Role.EDITOR)
def room(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    found = presenting.open_room_of(decision)
    if request.method == "POST":
        try:
            return redirect(_act(request, decision, found) or reverse("room", args=[pk]))
        except NotSaved as error:
            messages.warning(request, str(error))
            return redirect("room", pk)
    if request.htmx:  # type: ignore[attr-defined]
        return _what_has_changed(request, found)
    context: dict[str, Any] = {"decision": decision, "stage": "room", "presenting": True}
    context["is_reachable"] = bool(guests_origin())
    if found:
        context |= _attendance(found) | _joining(request, found) | {"agenda": agenda_of(found)}
        revealed = found.rounds.filter(kind=Round.Kind.ESTIMATE, revealed=True)
        earlier = revealed.filter(pk=_whole(request.GET.get("look", ""))).first()
        if shown := earlier or context["asking"]:
            context |= _round(decision, shown) | {"shown": shown, "is_earlier": shown != context["asking"]}
    return render(request, "room/room.html", context)


def _act(request: HttpRequest, decision: Decision, found: Room | None) -> str | None:
    """Gives the address to go on to, when that isn't the room."""
    sent, actor = request.POST, actor_name(request)
    if sent.get("do") == "open":
        presenting.open_room(decision)
        return None
    if found is None or sent.get("room") != str(found.pk):
        raise NotSaved("That room has closed, so nothing was changed.")
    stage, was = _whole(sent.get("stage", "")), sent.get("was", "")
    round_id = _whole(sent.get("round", ""))
    if "ask" in sent:
        presenting.ask(found, sent["ask"], stage)
    elif "answer" in sent:
        if not presenting.set_answer(found, stage, actor, sent["answer"], was, sent.get("accepted_by")):
            return reverse("verdict", args=[decision.pk]) + "?present=1"
    elif "value" in sent:
        presenting.set_estimate(found, stage, round_id, actor, sent["value"], was)
        return request.get_full_path()
    elif sent.get("do") == "work_out":
        presenting.work_out_again(found, round_id)
        return request.get_full_path()
    elif "remove" in sent:
        if presenting.remove_guest(found, _whole(sent["remove"])):
            messages.info(request, "The guest is removed, and the room has a new code. The others stay joined.")
    elif sent.get("do") == "reveal":
        presenting.reveal(found, stage)
    elif sent.get("do") == "close":
        presenting.close_room(found)
        messages.info(request, "The room is closed. If you have not saved the record since its last answer, do so.")
    return None


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else -1


def _what_has_changed(request: HttpRequest, found: Room | None) -> HttpResponse:
    if found is None or request.GET.get("showing") != _showing(found):
        return HttpResponseClientRefresh()
    context = _attendance(found)
    if request.GET.get("tally") == context["tally"]:
        return HttpResponse(status=204)
    return render(request, "room/_attendance.html", context | {"decision": found.decision, "is_update": True})


def _showing(found: Room) -> str:
    """Changes with the round, its reveal, a late objection, and the code, which changes with each removal."""
    asking = found.present_round()
    late = asking.late_objections.order_by("pk").values_list("objection", "signed") if asking else []
    shown = repr((list(late), asking and len(asking.reveals))).encode()
    return f"{found.pk}-{found.stage}-{found.guests.filter(removed=True).count()}-{zlib.crc32(shown)}"


def _attendance(found: Room) -> dict[str, Any]:
    asking, present = found.present_round(), list(found.present_guests())
    answered = asking.ballots.count() if asking else 0
    return {
        "room": found,
        "asking": asking,
        "guests": sorted(present, key=lambda guest: guest.name.casefold()),
        "answered": answered,
        "showing": _showing(found),
        "tally": f"{len(present)}-{answered}",
    }


def _joining(request: HttpRequest, found: Room) -> dict[str, Any]:
    path = reverse("join_room")
    address = guests_origin() + path if guests_origin() else request.build_absolute_uri(path)
    link = f"{address}?code={found.code}"
    return {
        "address": address,
        "link": link,
        "qr": segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True),
    }


def _round(decision: Decision, asking: Round) -> dict[str, Any]:
    draft, poll = decision.draft, poll_of(asking)
    context: dict[str, Any] = {"poll": poll, "is_about_the_bill": asking.topic == COST_QUESTION}
    if asking.is_about_a_row:
        context["needs_words"] = NEEDS_WORDS
    elif asking.kind == Round.Kind.QUESTION:
        context["words"] = QUESTION_WORDS[asking.topic]
    if poll is None:
        return context | (bill_context(decision) if asking.topic == COST_QUESTION else {})
    context["is_outdated"] = is_outdated(draft, asking, poll)
    stored = reveals_of(asking)
    if asking.kind == Round.Kind.ESTIMATE:
        return context | _estimates(decision, asking, poll, stored[-1].weighed if stored else None)
    if asking.kind == Round.Kind.QUESTION:
        return context | _sides(decision, asking, poll, stored[-1] if stored else work_out(draft, asking, poll))
    return context


def _sides(decision: Decision, asking: Round, poll: Poll, shown: Reveal) -> dict[str, Any]:
    sides = [Side(answer, count, shown.leads_to[answer]) for answer, count in poll.in_order]
    if asking.is_about_a_row:
        row = inputs_named(decision.draft, [asking.topic]).get(asking.topic)
        return {"sides": sides, "was": row.text if row else "", "is_settled": not row or bool(row.text)}
    was = decision.draft["answers"].get(asking.topic, "")
    return {"sides": sides, "was": was, "is_settled": bool(was)}


def _estimates(decision: Decision, asking: Round, poll: Poll, stored: Weighed | None) -> dict[str, Any]:
    weighed = stored or Weighed("What these estimates gave at their reveal wasn't kept.")
    label = topics.estimated_input(asking).label
    chart = estimates_chart(label, poll.unit, poll.estimates, weighed.answers, weighed.flips)
    context = {"weighed": weighed, "chart": chart, "is_unweighed": stored is None}
    if reason := topics.why_unusable(decision.draft, asking.topic):
        return context | {"unusable": reason, "is_settled": True}
    field = inputs_named(decision.draft, [asking.topic])[asking.topic]
    offers = offers_for(field, poll)
    return context | {"was": field.text, "offers": offers, "is_settled": any(each.is_used for each in offers)}
