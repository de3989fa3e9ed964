"""A revision is stored without a copy of its log or of what an earlier one holds, and opens whole."""

import json

import pytest

from advisor.core.assess import assess
from advisor.models import Record, Revision, RunLog
from advisor.services.decisions import begin_decision
from advisor.services.records import add_amendment, save_record
from tests.helpers import decision, logged


@pytest.fixture
def with_a_log(db):
    runs = logged(*([(1000 + 7 * at, 50 + at % 13)] * 3 for at in range(200)))
    return begin_decision(decision({"shape": "agent", "max_turns": 20, "runs": runs}))


def save(draft, seen):
    assessment = assess(draft.parsed())
    record = save_record(draft, assessment, {"chosen": "A"}, "", seen_revision=seen, supersedes=None)
    return record, json.loads(json.dumps([draft.portable(), assessment.result, assessment.workings()]))


def test_later_revisions_are_small_and_each_opens_as_it_was_saved(with_a_log):
    expected = []
    for seen in range(4):
        with_a_log.draft["task"]["per_month"] = 100 + 37 * seen
        with_a_log.save()
        record, saved = save(with_a_log, seen)
        expected.append(saved)
    assert [[each.document, each.results, each.workings] for each in record.to_file().revisions] == expected
    first, *later = Revision.objects.order_by("number")
    assert RunLog.objects.count() == 1 and "1000 1000 1000" not in first.whole
    assert all(len(each.whole) + len(each.difference) < len(first.whole) / 8 for each in later)
    assert later[-1].data().document == expected[-1][0]


def test_a_revision_that_holds_its_own_log_is_amended_without_changing(with_a_log):
    record, saved = save(with_a_log, 0)
    as_released = record.latest().data().model_dump_json()
    Revision.objects.update(whole=as_released)
    add_amendment(record, "", context="Later")
    first, second = Record.objects.get().to_file().revisions
    assert first.document == second.document == saved[0] and Revision.objects.get(number=1).whole == as_released
