"""A reveal follows the advice's rules, and the record quotes it as it was shown."""

import re

import pytest

from advisor.core.assess import assess
from advisor.drafts.shortlist import set_aside
from advisor.examples import example
from advisor.models import Record
from advisor.records.details import details
from advisor.records.polls import aftermath, author
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.room import presenting
from advisor.services.room.recording import polls_to_record
from advisor.services.room.weighing import weigh
from tests.pages import Page
from tests.rooms import asked, joined, reloaded, topic

FIRST = "question:steps_knowable"


@pytest.fixture
def room(leads):
    return presenting.open_room(leads)


def recorded(decision):
    decision.refresh_from_db()
    return polls_to_record(decision, [])


def dissent_on_saving(visit, decision, **fields):
    visit("save_record", decision.pk).send(deciders="Eng", **fields)
    return details(Record.objects.get().latest().data())["Dissent"]


def advised(decision):
    decision.refresh_from_db()
    return assess(decision.parsed(), explore=False).result["headline"]["winner"].replace("today", "doing it by hand")


def test_an_option_that_the_advice_leaves_out_wins_no_reveal(db):
    given = example("leads") | {"guesses": ["options.Single call.handoff_share"]}
    decision = begin_decision(given)
    weighed = weigh(decision.draft, topic(decision, "Build hours: Single call").partition(":")[2], [1, 2, 3])
    assert set(weighed.answers.values()) == {advised(decision)} != {"Single call"}
    assert "Single call is left out" in weighed.words


def test_a_reveal_names_no_option_while_the_advice_names_none(db):
    given = example("leads")
    given["options"], given["guesses"] = given["options"][:1], ["options.Single call.handoff_share"]
    weighed = weigh(begin_decision(given).draft, "task-per_month", [300, 500])
    assert not weighed.answers and "fill in the hand-off share of Single call" in weighed.words


def test_an_option_taken_off_the_shortlist_neither_wins_nor_comes_back(visit, room, leads):
    asked(room, topic(leads, "Hand-offs: Single call"), "1")
    stale = visit("room", leads.pk)
    asked_after = change_draft(leads, "", "", lambda draft: set_aside(draft, draft["options"][0]) or draft)
    assert not weigh(asked_after, room.present_round().topic, [0.01]).answers
    slide = stale.send(value="1%")
    assert "weren't used. Single call has been taken off the shortlist" in slide.text and "Use 1%" not in slide.text
    assert advised(leads) != "Single call"


def test_a_reveal_is_quoted_as_shown_and_says_when_an_edit_has_outdated_it(visit, room, leads):
    asked(room, topic(leads, "Volume"), "300", "450")
    shown = "Both estimates give the same answer: Single call."
    assert "outdated" not in visit("room", leads.pk).send(value="375").text
    visit("compare", leads.pk).send(minutes_by_hand="0.1")
    slide, (poll,) = visit("room", leads.pk), recorded(leads)
    assert shown in slide.text and "A later edit has outdated" in slide.text
    assert re.fullmatch(
        f"The slide said: “{shown}.*” A later edit has outdated that. The review took: 375.", aftermath(poll)
    )
    for _ in range(2):
        again = slide.send(do="work_out")
    assert "same answer: doing it by hand" in again.text and "outdated" not in again.text
    (poll,) = recorded(leads)
    assert [shown in words for words in poll.findings] == [True, False] and not poll.outdated


def test_a_reveal_that_was_never_stored_is_not_made_up(visit, room, leads):
    asked(room, topic(leads, "Volume"), "300", "400")
    room.rounds.update(reveals=[])
    assert aftermath(recorded(leads)[0]) == "The review took: 400."
    assert "Both estimates give" in visit("room", leads.pk).send(do="work_out").text


def test_what_the_review_took_stays_with_its_asking_and_an_earlier_one_can_be_used(visit, room, leads):
    first = asked(room, topic(leads, "Volume"), "300", "500", "900")
    asked(room, topic(leads, "Volume"), "450", "500", "550")
    slide = visit("room", leads.pk)
    Page.at(slide.client, f"{slide.url}?look={first.pk}").send(value="500")
    assert [poll.outcome for poll in recorded(leads)] == ["The review took: 500.", ""]
    visit("compare", leads.pk).send(per_month="9000")
    assert [poll.outcome for poll in recorded(leads)] == ["", "The review took none of these, and uses 9000."]


def test_the_main_button_sides_with_most_of_the_room_and_each_says_where_it_leads(visit, room, leads):
    asked(room, topic(leads, "Hand-offs: Single call"), "5", "6", "90")
    buttons = re.findall(
        r'class="btn offer(.*?)".*?value="([^"]+)"\s*>.*?leads to (.*?)<', visit("room", leads.pk).html, re.S
    )
    assert buttons == [(" primary", "6", "Single call"), ("", "5 to 90", "Draft and check")]
    for _, value, leads_to in buttons:
        visit("room", leads.pk).send(value=value)
        assert advised(leads) == leads_to


def test_a_record_waits_for_the_final_choice_to_be_revealed(visit, room, leads):
    asked(room, topic(leads, "Single call"), ("object", "Untried", False), reveal=False)
    assert "Reveal them, then save" in visit("save_record", leads.pk).send(deciders="Eng").text
    assert not Record.objects.exists()
    presenting.reveal(room, room.stage)
    assert "Untried" in dissent_on_saving(visit, leads)


def test_a_guest_who_changed_to_agree_is_not_quoted_as_dissent(visit, room, leads):
    asked(room, topic(leads, "Single call"), ("object", "Untried", False), ("agree", "Left in the box", False))
    asked(room, topic(leads, "Single call"), "agree", "agree")
    assert "wrote" not in dissent_on_saving(visit, leads)
    assert [(each.text, author(each)) for each in recorded(leads)[0].objections] == [
        ("Untried", "A guest (later agreed)")
    ]


def test_a_vote_on_one_option_is_not_quoted_under_another(visit, room, leads):
    asked(room, topic(leads, "Agent"), "agree", ("object", "Too dear", False))
    dissent = dissent_on_saving(visit, leads)
    assert dissent.startswith("The choice wasn't put to the room.") and "Agree" not in dissent and "dear" not in dissent


def test_an_overruled_answer_is_mentioned(visit, room, leads):
    asked(room, FIRST, "yes", "yes", "no")
    visit("room", leads.pk).send(answer="yes")
    asked(room, FIRST, "no", "no", "no")
    first, second = recorded(leads)
    assert first.outcome == "The review took: yes." and "overrules the room, where more said no" in second.outcome
    assert "The review overruled the room on 1 question." in dissent_on_saving(visit, leads)


def test_an_objection_that_the_reveal_caught_can_still_be_sent_without_scripts(room, leads):
    phone = joined(room, "Slow")
    asked(room, topic(leads, "Single call"), "agree", reveal=False)
    typing = reloaded(phone)
    presenting.reveal(room, room.stage)
    refused = typing.send(answer="object", objection="Who is on call?")
    assert refused.value("objection") == "Who is on call?"
    refused.send(late="1")
    (poll,) = recorded(leads)
    assert [(each.text, each.late) for each in poll.objections] == [("Who is on call?", True)]
    assert poll.counts == {"agree": 1, "go_along": 0, "object": 0}
