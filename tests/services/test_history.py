"""Undo, redo, what-ifs and bursts of typing."""

import pytest
from django.db.models import F

from advisor.core.assess import assess
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Record
from advisor.services import restructuring
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.history import LONGEST_PAUSE, UNDO_DEPTH, redo, undo
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.records import NotSaved, save_record
from advisor.services.what_if import WhatIfNotEnded, end_what_if, start_what_if
from tests.helpers import CALL, decision

VOLUME, RATE = "task-per_month", "task-hourly_rate"


def shown(review, name):
    return inputs_named(Decision.objects.get(pk=review.pk).draft, [name])[name]


def type_in(review, name, *texts, actor="Ada", burst=None):
    for text in texts:
        sent = LiveFields({name: text}, {name: shown(review, name).text}, bursts={name: burst} if burst else {})
        edits = save_edits(review, sent, actor)
    return edits


def of_option(review, name, key):
    return next(f"{option['_key']}-{key}" for option in review.draft["options"] if option["name"] == name)


def test_undo_stops_at_a_what_ifs_pin_and_redo_goes_forward_again(leads):
    type_in(leads, VOLUME, "5", "500")
    start_what_if(leads, actor="Ada")
    type_in(leads, VOLUME, "15", "1500")
    end_what_if(leads, "Ada", discard=False)
    steps = [(step(leads, "Ada"), shown(leads, VOLUME).text)[1] for step in (undo, undo, redo, redo, redo)]
    assert steps == ["500", "400", "500", "1500", "1500"]


def test_a_pause_or_a_new_burst_ends_an_edit(leads):
    type_in(leads, VOLUME, "500")
    leads.edits.update(made_at=F("made_at") - LONGEST_PAUSE)
    type_in(leads, VOLUME, "600")
    type_in(leads, VOLUME, "7", "700", burst="0000000a")
    type_in(leads, VOLUME, "8", "800", burst="0000000b")
    assert [(undo(leads, "Ada"), shown(leads, VOLUME).text)[1] for _ in range(4)] == ["700", "600", "500", "400"]


def test_a_new_edit_ends_redo_and_is_not_merged_with_the_one_before(leads):
    type_in(leads, VOLUME, "500")
    type_in(leads, RATE, "45")
    undo(leads, "Ada")
    assert "made by Ada, so it was not redone" in redo(leads, "Ben")
    type_in(leads, VOLUME, "600")
    assert redo(leads, "Ada") == "There is nothing to redo."
    undo(leads, "Ada")
    assert (shown(leads, VOLUME).text, shown(leads, RATE).text) == ("500", "30")


def test_a_discard_does_not_bring_back_what_was_undone_from_before_the_what_if(leads):
    type_in(leads, VOLUME, "500")
    start_what_if(leads, actor="Ada")
    undo(leads, "Ada")
    type_in(leads, RATE, "45")
    end_what_if(leads, "Ada", discard=True)
    assert (shown(leads, VOLUME).text, shown(leads, RATE).text) == ("400", "30")


def test_a_discard_keeps_a_colleagues_edits_and_the_guesses_follow_those(leads):
    alone = Decision.objects.create(title="Alone", draft=leads.draft)
    build = of_option(leads, "Agent", "build_hours")
    start_what_if(leads, actor="Ada")
    type_in(leads, RATE, "45")
    restructuring.add_option(leads, "voting", "Ada")
    for review in (leads, alone):
        type_in(review, VOLUME, "900", actor="Ben")
        type_in(review, "task-builder_rate", "150", actor="Ben")
        type_in(review, build, "77", actor="Ben")
    type_in(leads, VOLUME, "1200")
    type_in(leads, of_option(leads, "Agent", "name"), "Loop")
    assert "What Ben changed meanwhile is kept: Tasks a month" in end_what_if(leads, "Ada", discard=True)
    assert leads.parsed() == alone.parsed()
    assert shown(leads, VOLUME).text == "900"


def test_a_trial_option_stays_if_a_colleague_typed_in_it(leads):
    start_what_if(leads, actor="Ada")
    build = f"{restructuring.add_option(leads, 'voting', 'Ada')}-build_hours"
    type_in(leads, build, "77", actor="Ben")
    end_what_if(leads, "Ada", discard=True)
    assert shown(leads, build).text == "77"


def test_an_amount_typed_in_a_trial_currency_stops_a_discard_and_anyone_can_undo_everyones(leads):
    start_what_if(leads, actor="Ada")
    change_draft(leads, "Yen", "Ada", lambda draft: draft["task"].update(currency="JPY", dollar_rate=150))
    type_in(leads, RATE, "4000", actor="Ben")
    with pytest.raises(WhatIfNotEnded, match="What Ben changed"):
        end_what_if(leads, "Ada", discard=True)
    end_what_if(leads, "Ada", discard=True, everyones=True)
    assert shown(leads, RATE).text == "30"
    undo(leads, "Ben")
    assert shown(leads, RATE).text == "4000"


def test_a_colleagues_edit_outlasts_a_long_what_if(leads):
    start_what_if(leads, actor="Ada")
    type_in(leads, VOLUME, "900", actor="Ben")
    leads.edits.update(number=UNDO_DEPTH - 1)
    type_in(leads, RATE, "45")
    leads.edits.filter(number=UNDO_DEPTH).update(number=2 * UNDO_DEPTH - 1)
    type_in(leads, "task-minutes_by_hand", "3")
    end_what_if(leads, "Ada", discard=True)
    assert (shown(leads, VOLUME).text, shown(leads, RATE).text) == ("900", "30")


def test_a_stale_discard_leaves_a_later_what_if(leads):
    start_what_if(leads)
    seen = leads.what_if_token
    end_what_if(leads, "", discard=False)
    start_what_if(leads)
    type_in(leads, VOLUME, "900", actor="")
    assert "already been kept or discarded" in end_what_if(leads, "", discard=True, seen=seen)
    assert shown(leads, VOLUME).text == "900" and leads.draft_before_what_if


def test_trial_numbers_are_not_saved_as_a_record(leads):
    def save():
        details = {"status": "accepted", "chosen": "Single call", "deciders": ["Ada"]}
        return save_record(leads, assess(leads.parsed(), False), details, "Ada", seen_revision=0, supersedes=None)

    start_what_if(leads, actor="Ada")
    type_in(leads, VOLUME, "1200")
    with pytest.raises(NotSaved, match="Keep or discard"):
        save()
    assert not Record.objects.exists()
    end_what_if(leads, "Ada", discard=False)
    assert save().latest().data().document["task"]["per_month"] == 1200


@pytest.mark.parametrize("option", ["Single call", "Agent"])
def test_a_burst_that_ends_in_a_refusal_leaves_no_trace(leads, option):
    before, share = leads.draft, of_option(leads, option, "handoff_share")
    edits = type_in(leads, share, "1", "15", "150", burst="0000000a")
    assert (leads.draft, leads.edits.count(), edits.was[share]) == (before, 0, shown(leads, share).text)


def test_a_refused_burst_leaves_what_a_colleague_typed_meanwhile(leads):
    type_in(leads, VOLUME, "1", burst="0000000a")
    type_in(leads, RATE, "45", actor="Ben")
    type_in(leads, VOLUME, "15", "15x", "15xx", burst="0000000a")
    assert (shown(leads, VOLUME).text, shown(leads, RATE).text) == ("400", "45")
    type_in(leads, VOLUME, "2", burst="0000000b")
    type_in(leads, VOLUME, "900", actor="Ben")
    type_in(leads, VOLUME, "2x", burst="0000000b")
    assert shown(leads, VOLUME).text == "900"


def test_an_edit_cannot_grow_a_draft_past_the_limit_on_work(db):
    review = begin_decision(decision(*[CALL] * 20, task={"exchanges": 30}))
    key, before = review.draft["options"][0]["_key"], review.draft
    with pytest.raises(ValueError, match=r"Adding a step didn't work. The options have 630 steps.* limit is 600"):
        restructuring.add_step(review, key, "single_call", "")
    assert "the limit is 600" in type_in(review, "task-exchanges", "31").errors["task-exchanges"]
    assert Decision.objects.get().draft == before


def test_a_stored_draft_that_is_past_the_limit_can_still_be_edited(db):
    review = begin_decision(decision(*[CALL] * 20, task={"exchanges": 40}))
    assert type_in(review, VOLUME, "900").all_saved and type_in(review, "task-exchanges", "35").all_saved
