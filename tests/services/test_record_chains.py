"""A record moves only as the table allows, and of a chain of records at most one is in force."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from django.db import connection

from advisor.models import Record
from advisor.records.data import STATUSES
from advisor.records.statuses import MOVES
from advisor.services.decisions import set_archived
from advisor.services.records import amend_record, restore_record
from advisor.services.refusals import NotSaved

KEPT = object()


def amend(record, supersedes=KEPT, **details):
    record = Record.objects.get(pk=record.pk)
    older = record.supersedes if supersedes is KEPT else supersedes
    amend_record(record, details, "Eng", seen_revision=record.latest_number(), supersedes=older)


def statuses():
    return list(Record.objects.order_by("pk").values_list("status", flat=True))


@pytest.fixture
def proposal(saved_record):
    def propose(older):
        record = saved_record("payments", status="proposed")
        amend(record, older)
        return record

    return propose


def test_every_move_is_allowed_or_refused_as_the_table_says(saved_record):
    assert set(MOVES) == {"", *STATUSES}
    for before, after in product(STATUSES, STATUSES):
        record = saved_record("payments", status=before)
        if after == before or after in MOVES[before]:
            amend(record, status=after)
            assert record.latest().status == after
        else:
            with pytest.raises(NotSaved, match=f"that is {before} can't become {after}"):
                amend(record, status=after)
            assert record.latest_number() == 1


@pytest.mark.parametrize("archived", [False, True])
def test_a_second_successor_is_not_accepted_while_the_first_is_in_force(archived, saved_record, proposal):
    old = saved_record()
    first, second = proposal(old), proposal(old)
    amend(first, status="accepted")
    set_archived(first.decision, archived)
    with pytest.raises(NotSaved, match=f"Record {first.pk} .* is already in force"):
        amend(second, status="accepted")
    amend(second, first, status="accepted")
    assert statuses() == ["superseded", "superseded", "accepted"]
    assert Record.objects.get(pk=old.pk).replacement() == first


def test_a_superseded_record_comes_back_only_when_no_successor_is_in_force(saved_record, proposal):
    old = saved_record()
    middle = proposal(old)
    amend(middle, status="accepted")
    new = proposal(middle)
    amend(new, status="accepted")
    for attempt in (lambda: amend(old, status="accepted"), lambda: restore_record(old, "Eng")):
        with pytest.raises(NotSaved, match=f"Record {new.pk} .* is in force in its place"):
            attempt()
    amend(new, status="rejected")
    restore_record(middle, "Eng")
    restore_record(middle, "Eng")
    assert statuses() == ["superseded", "accepted", "rejected"] and middle.latest_number() == 5


def test_accepting_the_successor_of_a_proposal_retires_what_was_in_force(saved_record, proposal):
    old = saved_record()
    new = proposal(proposal(old))
    amend(new, status="accepted")
    assert statuses() == ["superseded", "superseded", "accepted"]
    assert Record.objects.get(pk=old.pk).replacement() == new


def test_two_chains_that_are_each_in_force_are_not_joined(saved_record, proposal):
    one, other = saved_record(), saved_record()
    amend(proposal(other), status="accepted")
    with pytest.raises(NotSaved, match="would leave both"):
        amend(other, one)


@pytest.mark.parametrize("race", ["two successors", "a successor and a restore"])
def test_of_two_requests_at_one_moment_one_is_refused(race, transactional_db, saved_record, proposal):
    old = saved_record()
    racers = [proposal(old), proposal(old) if race == "two successors" else old]
    amend(old, status="superseded")
    together = threading.Barrier(2)

    def accept(record):
        together.wait()
        try:
            amend(record, status="accepted")
        except NotSaved:
            return "refused"
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        refusals = list(pool.map(accept, racers)).count("refused")
    assert statuses().count("accepted") == 1 and (refusals == 1 or race != "two successors")


def test_a_stale_amendment_keeps_a_colleagues_link_and_never_accepts_unseen_figures(saved_record, proposal, visit):
    old, record = saved_record(), saved_record(status="proposed")
    stale = visit("amend", record.pk)
    amend(record, old)
    stale.send(context="Mine")
    assert Record.objects.get(pk=record.pk).supersedes == old
    stale = visit("amend", record.pk)
    visit("compare", record.decision_id).send(per_month="410")
    visit("save_record", record.decision_id).send(status="proposed")
    assert "$2,050" in stale.send(status="accepted").text
    assert Record.objects.get(pk=record.pk).status == "proposed"
