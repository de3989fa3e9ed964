"""The rules of the decision's services hold without a page."""

import pytest

from advisor.drafts.draft import TableRemoved
from advisor.models import Decision
from advisor.services import restructuring
from advisor.services.answering import answer_question
from advisor.services.editing import change_draft
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.what_if import end_what_if, start_what_if


def set_volume(volume):
    return lambda draft: draft["task"].update(per_month=volume)


def stored(decision):
    return Decision.objects.get(pk=decision.pk).draft


def test_a_yes_to_the_open_bill_needs_a_name_and_saves_nothing_without(leads):
    before = stored(leads)
    with pytest.raises(ValueError, match="needs a name"):
        answer_question(leads, "unbounded_cost_accepted", "", answer="yes", note="")
    assert stored(leads) == before


def test_removing_an_option_twice_removes_one(leads):
    first, *others = leads.draft["options"]
    restructuring.remove_option(leads, first["_key"], "")
    with pytest.raises(TableRemoved):
        restructuring.remove_option(leads, first["_key"], "")
    assert [option["_key"] for option in stored(leads)["options"]] == [option["_key"] for option in others]


def test_a_stale_page_does_not_restart_a_what_if(leads):
    before, stale = stored(leads), Decision.objects.get(pk=leads.pk)
    start_what_if(leads)
    change_draft(leads, "Volume", "", set_volume(7))
    start_what_if(stale)
    end_what_if(leads, "", discard=True)
    assert stored(leads) == before


def test_a_value_that_the_document_refuses_is_held_and_the_rest_are_saved(leads):
    title = leads.draft["title"]
    sent = LiveFields({"task-currency": "EUR", "decision-title": "New"}, {"task-currency": "", "decision-title": title})
    edits = save_edits(leads, sent, "")
    assert (edits.held, list(edits.errors)) == ({"task-currency"}, ["task-currency"])
    assert (stored(leads)["title"], stored(leads)["task"].get("currency")) == ("New", None)
