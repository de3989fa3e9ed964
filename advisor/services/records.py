"""Save a decision as a record, amend the record, and recheck it. A revision is only ever added."""

from typing import Any

from advisor.core.analysis.recheck import Recheck
from advisor.core.assess import Assessment
from advisor.models import Decision, Record, Revision
from advisor.models.records import stamp
from advisor.records.data import RevisionData
from advisor.records.freezing import frozen

FIGURES_CHANGED = (
    "The figures have changed since you opened this page, so nothing was saved. Check them, then save again."
)
RECORD_CHANGED = (
    "Someone has saved this record since you opened this page, so nothing was saved. Check it, then save again."
)


class NotSaved(ValueError):
    """Nothing was written. The message is a sentence for the page."""


def save_record(
    decision: Decision,
    assessment: Assessment,
    details: dict[str, Any],
    actor: str,
    *,
    seen_revision: int,
    supersedes: Record | None,
) -> Record:
    """Freeze the assessment of `decision.draft` as its record's next revision. Raises NotSaved.

    `details` are the keys of the revision that the team gives. `seen_revision` is the latest that they saw, or 0.
    """
    assessed_draft = decision.draft
    data = RevisionData(**frozen(decision.portable(), assessment), **details, **stamp(seen_revision + 1, actor))
    with decision.locked():
        if decision.draft != assessed_draft:
            raise NotSaved(FIGURES_CHANGED)
        record = Record.objects.filter(decision=decision).first()
        _refuse_if_saved_since(record, seen_revision)
        refuse_a_circle(record, supersedes)
        record = record or Record(decision=decision, archived=decision.archived)
        record.supersedes, record.overturned, record.reasons_to_look = supersedes, False, ""
        add_revision(record, data)
        retire_predecessor(record, actor)
    if record.actuals.exists():
        recheck(record)
    return record


def amend_record(
    record: Record, details: dict[str, Any], actor: str, *, seen_revision: int, supersedes: Record | None
) -> Revision:
    """A new revision with another status or other details, and the same figures. Raises NotSaved."""
    with record.decision.locked():
        record.refresh_from_db()
        _refuse_if_saved_since(record, seen_revision)
        refuse_a_circle(record, supersedes)
        record.supersedes = supersedes
        revision = add_amendment(record, actor, **details)
        retire_predecessor(record, actor)
    return revision


def recheck(record: Record) -> Recheck:
    """Whether the record still holds. The answer is noted for the decision log, and the revisions are untouched."""
    found = record.to_file(record.latest()).recheck()
    reasons = " ".join(found.needs_a_look)
    if (found.overturned, reasons) != (record.overturned, record.reasons_to_look):
        record.overturned, record.reasons_to_look = found.overturned, reasons
        Record.objects.filter(pk=record.pk).update(overturned=found.overturned, reasons_to_look=reasons)
    return found


def refuse_a_circle(record: Record | None, supersedes: Record | None) -> None:
    if record and supersedes and record.pk in supersedes.lineage():
        raise NotSaved("A record can't supersede itself, or one that supersedes it.")


def _refuse_if_saved_since(record: Record | None, seen_revision: int) -> None:
    latest = record.latest_number() if record else 0
    if latest != seen_revision:
        raise NotSaved(RECORD_CHANGED)


def add_revision(record: Record, data: RevisionData) -> Revision:
    """Inside its decision's `locked`. It saves the record too, which may be new."""
    record.list_as(data)
    record.save()
    return record.revisions.create(
        number=data.number,
        status=data.status,
        saved_at=data.saved_at,
        saved_by=data.saved_by,
        content=data.model_dump_json(),
    )


def add_amendment(record: Record, actor: str, **changed: Any) -> Revision:
    """Inside its decision's `locked`: the latest revision again, with these keys changed."""
    last = record.latest().data()
    return add_revision(record, last.model_copy(update=changed | stamp(last.number + 1, actor)))


def retire_predecessor(record: Record, actor: str) -> None:
    """Inside a transaction. A record is superseded once its successor is accepted."""
    older = record.supersedes
    if record.status != "accepted" or older is None:
        return
    with older.decision.locked():
        older.refresh_from_db()
        if older.status != "superseded":
            add_amendment(older, actor, status="superseded")
