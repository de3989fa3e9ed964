"""The presenter's slide. Until a reveal it holds a count of the answers, and not even the decision's own value."""

from statistics import median
from typing import Any

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.estimates import estimates_chart
from advisor.core.document.typed_numbers import Range, spell
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import NEEDS_WORDS, QUESTION_WORDS
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Room, Round
from advisor.records import polls
from advisor.records.data import Poll
from advisor.server.guest_listener import guests_origin
from advisor.services.refusals import NotSaved
from advisor.services.room import presenting, topics
from advisor.services.room.agenda import agenda_of
from advisor.services.room.polls import last_estimates, poll_of, sides_of, sides_of_a_row
from advisor.services.room.weighing import weigh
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
        earlier = last_estimates(found).get(request.GET.get("look", ""))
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
    if "ask" in sent:
        presenting.ask(found, sent["ask"], stage)
    elif "answer" in sent:
        if not presenting.set_answer(found, stage, actor, sent["answer"], was, sent.get("accepted_by")):
            return reverse("verdict", args=[decision.pk]) + "?present=1"
    elif "value" in sent:
        presenting.set_estimate(found, stage, actor, sent["value"], was)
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
    """Changes with the round, its reveal and the code, which changes with each removal."""
    return f"{found.pk}-{found.stage}-{found.guests.filter(removed=True).count()}"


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
    context: dict[str, Any] = {"poll": poll}
    if asking.is_about_a_row:
        context["needs_words"] = NEEDS_WORDS
        if poll:
            row = inputs_named(draft, [asking.topic]).get(asking.topic)
            context |= {
                "sides": sides_of_a_row(poll),
                "was": row.text if row else "",
                "is_settled": not row or bool(row.text),
            }
    elif asking.kind == Round.Kind.QUESTION:
        context |= {"words": QUESTION_WORDS[asking.topic], "is_about_the_bill": asking.topic == COST_QUESTION}
        if poll:
            context |= {"sides": sides_of(draft, asking.topic, poll)}
            context |= {"was": draft["answers"].get(asking.topic, ""), "is_settled": asking.topic in draft["answers"]}
        elif asking.topic == COST_QUESTION:
            context |= bill_context(decision)
    elif poll and asking.kind == Round.Kind.ESTIMATE:
        context |= _estimates(decision, asking, poll)
    return context


def _estimates(decision: Decision, asking: Round, poll: Poll) -> dict[str, Any]:
    values, unit = poll.estimates, poll.unit
    weighed = weigh(decision.draft, asking.topic, values)
    label = topics.estimated_input(asking).label
    context = {"weighed": weighed, "chart": estimates_chart(label, unit, values, weighed.answers, weighed.flips)}
    field = inputs_named(decision.draft, [asking.topic]).get(asking.topic)
    if field is None:
        return context

    def offer(words: str, *ends: float) -> dict[str, Any]:
        text = " to ".join(spell(end, unit, percentages=True) for end in ends)
        shown = " to ".join(polls.amounts(ends, unit))
        return {"text": text, "words": f"{words}{shown}", "is_used": field.holds(text) and not field.is_guess}

    low, high = values[0], values[-1]
    if low == high:
        offers = [offer("", low)]
    else:
        offers = [offer("the range ", low, high), offer("the median, ", median(values))]
        context |= {"middle": Range(low, high, unit == "share")}
    return context | {"was": field.text, "offers": offers, "is_settled": any(each["is_used"] for each in offers)}
