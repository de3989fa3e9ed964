"""Undo, redo, what-ifs and bursts of typing."""

import itertools

import pytest

from advisor.core.assess import assess
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Record
from advisor.services import restructuring
from advisor.services.bursts import Burst
from advisor.services.decisions import begin_decision
from advisor.services.edit_log import UNDO_DEPTH
from advisor.services.editing import change_draft
from advisor.services.history import redo, undo
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.records import save_record
from advisor.services.refusals import NotSaved
from advisor.services.what_if import end_what_if, start_what_if
from tests.helpers import CALL, decision

VOLUME, RATE = "task-per_month", "task-hourly_rate"


def shown(review, name):
    return inputs_named(Decision.objects.get(pk=review.pk).draft, [name])[name]


class Typing:
    """One burst in one field."""

    ids = itertools.count()

    def __init__(self, review, name, actor="Ada"):
        self.review, self.name, self.actor = review, name, actor
        self.was, self.burst = shown(review, name).text, Burst(f"{next(self.ids):08x}", 0)

    def request(self, text):
        self.burst = self.burst._replace(keys=self.burst.keys + 1)
        return LiveFields({self.name: text}, {self.name: self.was}, bursts={self.name: self.burst})

    def save(self, *texts):
        return [save_edits(self.review, self.request(text), self.actor) for text in texts][-1]


def type_in(review, name, *texts, actor="Ada"):
    return Typing(review, name, actor).save(*texts)


def of_option(review, name, key):
    return next(f"{option['_key']}-{key}" for option in review.draft["options"] if option["name"] == name)


def test_undo_stops_at_a_what_ifs_pin_and_redo_goes_forward_again(leads):
    type_in(leads, VOLUME, "5", "500")
    start_what_if(leads, actor="Ada")
    type_in(leads, VOLUME, "15", "1500")
    end_what_if(leads, "Ada", discard=False)
    steps = [(step(leads, "Ada"), shown(leads, VOLUME).text)[1] for step in (undo, undo, redo, redo, redo)]
    assert steps == ["500", "400", "500", "1500", "1500"]


def test_each_burst_is_one_edit(leads):
    type_in(leads, VOLUME, "7", "700")
    type_in(leads, VOLUME, "8", "800")
    assert [(undo(leads, "Ada"), shown(leads, VOLUME).text)[1] for _ in range(2)] == ["700", "400"]


def test_a_save_that_is_repeated_or_overtaken_changes_nothing(leads):
    typing = Typing(leads, VOLUME)
    early, late = typing.request("45"), typing.request("4500")
    assert all(save_edits(leads, sent, "Ada").all_saved for sent in (late, early, late))
    assert (shown(leads, VOLUME).text, leads.edits.count()) == ("4500", 1)


def test_a_burst_that_a_what_if_has_pinned_does_not_conflict_with_itself(leads):
    typing = Typing(leads, VOLUME)
    typing.save("45")
    start_what_if(leads, actor="Ben")
    assert typing.save("4500").all_saved
    assert shown(leads, VOLUME).text == "4500"


def test_a_preview_is_not_stored(leads):
    before = leads.draft
    save_edits(leads, LiveFields({VOLUME: "45"}, {VOLUME: "400"}, preview=VOLUME), "Ada")
    assert leads.draft["task"]["per_month"] == 45
    assert (Decision.objects.get().draft, leads.edits.count()) == (before, 0)


def test_undoing_past_a_colleague_gives_what_they_would_have_had_alone(leads):
    alone = Decision.objects.create(title="Alone", draft=leads.draft)
    type_in(leads, of_option(leads, "Agent", "build_hours"), "77")
    restructuring.add_option(leads, "voting", "Ada")
    for review in (leads, alone):
        type_in(review, "task-builder_rate", "150", actor="Ben")
        type_in(review, of_option(review, "Agent", "name"), "Loop", actor="Ben")
    assert [undo(leads, "Ada") for _ in range(2)] == ["Undone: Adding an option.", "Undone: Build."]
    assert leads.parsed() == alone.parsed()


@pytest.mark.parametrize("built_on", ["value", "option", "currency", "model"])
def test_an_edit_that_a_colleague_has_built_on_is_not_undone(leads, built_on):
    model = leads.draft["models"]["default"]["_key"]
    if built_on == "value":
        type_in(leads, theirs := VOLUME, "900")
    elif built_on == "option":
        theirs = f"{restructuring.add_option(leads, 'voting', 'Ada')}-build_hours"
    elif built_on == "currency":
        change_draft(leads, "Yen", "Ada", lambda draft: draft["task"].update(currency="JPY", dollar_rate=150))
        theirs = RATE
    else:
        type_in(leads, f"{model}-catalogue", "openai/gpt-4o")
        theirs = f"{model}-discount"
    type_in(leads, theirs, "77", actor="Ben")
    before = leads.draft
    assert "not undone, because Ben changed it or built on it" in undo(leads, "Ada")
    assert Decision.objects.get().draft == before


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
    with pytest.raises(NotSaved, match="What Ben changed"):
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
    edits = type_in(leads, share, "1", "15", "150")
    assert (leads.draft, leads.edits.count(), edits.was[share]) == (before, 0, shown(leads, share).text)


def test_a_refused_burst_leaves_what_a_colleague_typed_meanwhile(leads):
    typing = Typing(leads, VOLUME)
    typing.save("1")
    type_in(leads, RATE, "45", actor="Ben")
    typing.save("15", "15x", "15xx")
    assert (shown(leads, VOLUME).text, shown(leads, RATE).text) == ("400", "45")
    typing = Typing(leads, VOLUME)
    typing.save("2")
    type_in(leads, VOLUME, "900", actor="Ben")
    typing.save("2x")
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
