"""The rules hold for any caller, and against what a colleague has done since the record was loaded."""

import pytest

from advisor.core.assess import assess
from advisor.core.document.runs import Runs
from advisor.drafts.draft import TableRemoved
from advisor.models import Decision, Record
from advisor.services import sharing
from advisor.services.actuals import enter_actuals, remove_month
from advisor.services.records import NotSaved, amend_record, save_record
from advisor.services.run_logs import use_log_as_actuals, use_log_for_step
from advisor.services.superseding import start_successor
from tests.courses import enter_first_live_month

RUNS = Runs.from_inline({"turns": [1], "input_tokens": [100], "output_tokens": [10]})


def amend(record, supersedes=None, **details):
    """As a colleague would, with a copy of their own."""
    theirs = Record.objects.get(pk=record.pk)
    amend_record(theirs, details, "Colleague", seen_revision=theirs.latest_number(), supersedes=supersedes)


def save(decision, seen_revision=0, supersedes=None):
    details = {"status": "accepted", "chosen": "Single call"}
    assessment = assess(decision.parsed())
    return save_record(decision, assessment, details, "Eng", seen_revision=seen_revision, supersedes=supersedes)


@pytest.mark.parametrize(
    "write",
    [
        lambda record: enter_actuals(record, "2027-01", "", volume=1),
        lambda record: use_log_as_actuals(record, "2027-02", RUNS, ""),
        lambda record: remove_month(record, "2027-01"),
    ],
    ids=["enter", "log", "remove"],
)
def test_a_record_that_was_rejected_a_moment_ago_keeps_its_actuals(write, saved_record):
    record = saved_record()
    enter_first_live_month(record, "2027-01", volume=400)
    amend(record, status="rejected")
    with pytest.raises(NotSaved, match="Only an accepted record"):
        write(record)
    assert [(actual.month, actual.data().volume) for actual in record.actuals.all()] == [("2027-01", 400)]


def test_each_change_of_the_actuals_rechecks_the_record(saved_record):
    record = saved_record()
    enter_first_live_month(record, "2027-01", volume=400, handoffs=300)
    assert Record.objects.get().overturned
    remove_month(record, "2027-01")
    assert not Record.objects.get().overturned


def test_saving_or_amending_from_an_older_revision_writes_nothing(leads):
    record = save(leads)
    amend(record, context="Theirs")
    with pytest.raises(NotSaved, match="Someone has saved"):
        save(leads, seen_revision=1)
    with pytest.raises(NotSaved, match="Someone has saved"):
        amend_record(record, {"context": "Mine"}, "Eng", seen_revision=1, supersedes=None)
    assert (record.latest_number(), record.latest().data().context) == (2, "Theirs")


def test_a_draft_that_changed_while_it_was_priced_is_not_saved(leads):
    Decision.objects.update(draft=leads.draft | {"title": "Theirs"})
    with pytest.raises(NotSaved, match="figures have changed"):
        save(leads)
    assert not Record.objects.exists()


def test_an_accepted_successor_retires_its_record_once_and_never_in_a_circle(saved_record):
    old = saved_record()
    successor = start_successor(old, "Eng")
    assert (successor.decision.supersedes, successor.starts_from_actuals) == (old, False)
    new = save(successor.decision, supersedes=old)
    save(successor.decision, seen_revision=1, supersedes=old)
    with pytest.raises(NotSaved, match="can't supersede itself"):
        amend(old, supersedes=new)
    assert [revision.status for revision in old.revisions.order_by("number")] == ["accepted", "superseded"]


def test_a_link_is_ended_only_through_its_own_record(saved_record):
    record, other = saved_record(), saved_record()
    token = sharing.share(record.latest(), "Eng").token
    sharing.end_share(other, token)
    assert sharing.shared_revision(token) == record.latest()
    sharing.end_share(record, token)
    assert sharing.shared_revision(token) is None


def test_a_log_for_a_step_that_has_gone_changes_nothing(leads):
    before = leads.draft
    with pytest.raises(TableRemoved):
        use_log_for_step(leads, "task", RUNS, "Eng")
    assert Decision.objects.get().draft == before
