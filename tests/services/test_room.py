import copy
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from advisor.core.assess import assess
from advisor.examples import example
from advisor.models import Ballot, Record, Room, Round
from advisor.records.details import details
from advisor.services.decisions import begin_decision, start_review
from advisor.services.refusals import NotSaved
from advisor.services.room import guests, limits, presenting
from advisor.services.room.agenda import agenda_of
from advisor.services.room.polls import poll_of, sides_of
from advisor.services.room.recording import polls_to_record
from advisor.services.room.weighing import weigh
from tests.rooms import asked, guest, topic

FIRST = "question:steps_knowable"


@pytest.fixture
def room(leads):
    return presenting.open_room(leads)


def test_opening_twice_gives_one_room_and_a_code_opens_only_its_own(room, leads):
    other = presenting.open_room(begin_decision(example("refunds")))
    assert presenting.open_room(leads) == room
    assert guests.room_with_code(f" {room.spaced_code.lower()} ") == room
    assert guests.room_with_code(other.code) == other


def test_a_code_ends_when_the_room_closes_or_after_twelve_hours(room, leads, monkeypatch):
    presenting.close_room(room)
    again, opened = presenting.open_room(leads), timezone.now()
    seated = guest(again, 0)
    with pytest.raises(NotSaved, match="No open room"):
        guests.room_with_code(room.code)
    monkeypatch.setattr(timezone, "now", lambda: opened + timedelta(hours=11, minutes=59))
    assert guests.room_with_code(again.code) == again
    monkeypatch.setattr(timezone, "now", lambda: opened + timedelta(hours=12))
    with pytest.raises(NotSaved, match="No open room"):
        guests.room_with_code(again.code)
    with pytest.raises(NotSaved, match="has closed"):
        guests.cast(seated, "1", "yes")


@pytest.mark.parametrize(
    ("name", "cause"),
    [(" \u200b", "Give a name"), ("x" * 41, "limit is 40"), ("a\x00", "control"), ("guest  0", "has that name")],
)
def test_a_bad_name_is_refused_with_its_cause(room, name, cause):
    guest(room, 0)
    with pytest.raises(NotSaved, match=cause):
        guests.join(room, name, "another phone")


def test_a_full_room_takes_nobody_new_but_lets_its_own_guests_back(room):
    first, *_ = [guest(room, number) for number in range(limits.MOST_GUESTS)]
    with pytest.raises(NotSaved, match="is full"):
        guest(room, "late")
    assert guest(room, 0) == first


def test_an_answer_is_counted_once_and_can_change_only_until_the_reveal(room):
    before, asking = copy.deepcopy(room.decision.draft), asked(room, FIRST, "yes", "no", reveal=False)
    guests.cast(guest(room, 0), str(asking.pk), "no")
    assert poll_of(asking) is None
    presenting.reveal(room, room.stage)
    with pytest.raises(NotSaved, match="already revealed"):
        guests.cast(guest(room, 0), str(asking.pk), "yes")
    assert poll_of(room.present_round()).counts == {"yes": 0, "no": 2, "unsure": 0}
    asked(room, FIRST, reveal=False)
    with pytest.raises(NotSaved, match="moved on"):
        guests.cast(guest(room, 0), str(asking.pk), "yes")
    room.decision.refresh_from_db()
    assert room.decision.draft == before


def test_answers_sent_side_by_side_are_counted_once_each(transactional_db):
    if connection.vendor == "sqlite" and connection.is_in_memory_db():
        pytest.skip("Needs a database that threads can share.")
    room = presenting.open_room(begin_decision(example("leads")))
    asking = asked(room, FIRST, reveal=False)

    def answer(number):
        try:
            guests.cast(guest(Room.objects.get(), number // 3), str(asking.pk), "yes")
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(answer, range(24)))
    assert (room.guests.count(), Ballot.objects.count()) == (8, 8)


@pytest.mark.parametrize("text", ["", "lots", "-5", "nan", "1e400", "150", "5 to 10", "9" * 5000, "5\x00"])
def test_a_bad_estimate_is_refused_briefly(room, leads, text):
    with pytest.raises(NotSaved, match=r"(?s)^(Your estimate|Give one number).{0,200}$"):
        asked(room, topic(leads, "Hand-offs: Agent"), text)


def test_a_removed_guest_loses_their_open_answer_and_the_code_that_they_knew(room):
    heard = asked(room, FIRST, "yes", "no")
    asking, old_code, removed = asked(room, FIRST, "yes", "no", reveal=False), room.code, guest(room, 0)
    assert presenting.remove_guest(room, removed.pk) and not presenting.remove_guest(room, removed.pk)
    assert (heard.ballots.count(), asking.ballots.count()) == (2, 1)
    with pytest.raises(NotSaved, match="removed you"):
        guests.cast(removed, str(asking.pk), "yes")
    with pytest.raises(NotSaved, match="No open room"):
        guests.room_with_code(old_code)


def test_a_stale_slide_changes_nothing(room, leads):
    asked(room, FIRST, "no")
    stale = room.stage
    asked(room, topic(leads, "Volume"), "500", reveal=False)
    for act in (
        lambda: presenting.reveal(room, stale),
        lambda: presenting.ask(room, FIRST, stale),
        lambda: presenting.set_answer(room, stale, "", "no", "yes", None),
        lambda: presenting.set_estimate(room, stale, room.present_round().pk, "", "500", "400"),
    ):
        with pytest.raises(NotSaved, match="moved on"):
            act()
    assert not room.present_round().revealed and leads.draft["answers"]["steps_knowable"] == "yes"


def test_each_side_is_told_where_its_answer_leads(room):
    poll = poll_of(asked(room, FIRST, "yes", "no", "no"))
    yes, no, unsure = sides_of({"answers": {}}, "steps_knowable", poll)
    assert (yes.count, no.count, unsure.count) == (1, 2, 0)
    assert yes.leads_to.startswith("Leads to a script, a single call or a fixed workflow. Next:")
    assert no.leads_to.startswith("Leaves every shape open") and unsure.leads_to.startswith("Counts as yes")
    assert (
        sides_of({"answers": {"steps_knowable": "yes"}}, "needs_judgment", poll)[1].leads_to == "The verdict: Script."
    )


def winner_at(key, value):
    given = example("leads")
    (given["task"] if key in given["task"] else given["options"][0])[key] = value
    return assess(begin_decision(given).parsed()).result["best"].replace("today", "doing it by hand")


@pytest.mark.parametrize(
    ("label", "key", "estimates"),
    [
        ("Volume", "per_month", [10, 400, 500]),
        ("Minutes by hand", "minutes_by_hand", [0.5, 10]),
        ("Build hours: Single call", "build_hours", [10, 16, 90]),
        ("Hand-offs: Single call", "handoff_share", [0, 0.05, 0.5]),
    ],
)
def test_the_flip_is_where_the_whole_assessment_changes_its_answer(leads, label, key, estimates):
    weighed = weigh(leads.draft, topic(leads, label).partition(":")[2], estimates)
    assert weighed.sentence.startswith("The disagreement matters") and weighed.flips
    for flip in weighed.flips:
        sides = [winner_at(key, flip.value * times) for times in (0.999, 1.001)]
        assert sides == [flip.below, flip.above]


def test_estimates_that_agree_are_said_to_and_the_nearest_flip_is_still_found(leads):
    weighed = weigh(leads.draft, "task-per_month", [300, 350, 400, 400, 450])
    assert weighed.sentence == "All five estimates give the same answer: Single call."
    assert weighed.flips and not any(300 <= flip.value <= 450 for flip in weighed.flips)


def test_nothing_is_claimed_while_a_number_is_missing(db):
    weighed = weigh(start_review("Blank", "").draft, "task-per_month", [5, 5000])
    assert weighed.needs_numbers and "can't be said yet" in weighed.sentence and not weighed.answers


def test_estimates_that_a_pilot_has_replaced_are_not_said_to_agree(db):
    decision = begin_decision(example("refunds"))
    room, (option, *_) = presenting.open_room(decision), decision.draft["options"]
    name = f"{option['_key']}-handoff_share"
    earlier = room.rounds.create(kind=Round.Kind.ESTIMATE, topic=name, asked="How many?", revealed=True)
    earlier.ballots.create(guest=guest(room, 0), estimate=0.9)
    assert "A pilot's figure" in weigh(decision.draft, name, [0.01, 0.9]).words
    assert polls_to_record(decision, [])[0].outcome == "A pilot has since measured it."


def test_the_agenda_goes_through_the_numbers_to_the_recommended_option(room):
    labels = []
    while following := agenda_of(room).following:
        labels.append(following.label)
        asked(room, following.name, reveal=False)
    assert labels[1:4] == ["Volume", "Minutes by hand", "Build hours: Single call"]
    assert labels[-1] == assess(room.decision.parsed()).result["best"]


def test_only_what_was_revealed_is_recorded_but_an_objection_is_never_buried(room, leads):
    asked(room, FIRST, "no", reveal=False)
    asked(room, topic(leads, "Agent"), ("object", "Too dear", False), reveal=False)
    asked(room, topic(leads, "Single call"), ("object", "Untried", True), reveal=False)
    assert len(polls_to_record(leads, [])) == 1
    presenting.close_room(room)
    written = [(each.text, each.name) for poll in polls_to_record(leads, []) for each in poll.objections]
    assert written == [("Too dear", ""), ("Untried", "Guest 0")]


def test_the_memos_dissent_keeps_its_counts_and_its_length(visit, db):
    given = example("leads")
    given["options"][1]["name"] = name = "A long name " * 6 + "indeed"
    decision = begin_decision(given)
    room = presenting.open_room(decision)
    asked(room, FIRST, "yes", "no")
    asked(room, topic(decision, "Volume"), "1", "2")
    for _ in range(2):
        asked(room, topic(decision, name), "agree", *[("object", "word " * 100, True)] * 12)
    page = visit("save_record", decision.pk).send(deciders="Eng", chosen=name)
    page.send(reason="It reads better.")
    brief = details(Record.objects.get().latest().data())["Dissent"]
    assert len(brief) <= 350 and "Agree 1, go along 0, object 12." in brief and brief.endswith("24 written objections.")
