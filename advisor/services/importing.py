"""Take an uploaded decision file or exported record into the database."""

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from advisor.core.document.workload import refuse_if_too_large
from advisor.drafts import decision_file
from advisor.drafts.resolved import check_draft
from advisor.files.errors import FileError
from advisor.models import Decision, Record, Revision
from advisor.records.data import Import, RecordFile, RevisionData
from advisor.records.portfolio_columns import actual_columns
from advisor.records.portfolio_months import real_months
from advisor.records.reading import is_record, load_either, read_record, recomputed_differences
from advisor.records.statuses import IN_FORCE
from advisor.services.chains import records_locked
from advisor.services.decisions import begin_decision
from advisor.services.records import add_revision, note_months


class AlreadyHere(Exception):
    """The file says nothing that this record doesn't, so nothing was imported."""

    def __init__(self, record: Record) -> None:
        super().__init__(f"That is record {record.pk}, which is here already, so nothing was imported.")
        self.record = record


def import_file(upload: UploadedFile, actor: str) -> Decision | Record:
    """Raises FileError, DocumentError or AlreadyHere, and then stores nothing."""
    given = load_either(upload.read(decision_file.MAX_BYTES + 1))
    if not is_record(given):
        with transaction.atomic():
            decision = begin_decision(given, actor)
            refuse_if_too_large(check_draft(decision.draft))
        return decision
    return import_record(read_record(given), actor)


def import_record(file: RecordFile, actor: str) -> Record:
    """Its revisions and actuals are history, so they are stored as they came, whatever its status is now."""
    now = timezone.localtime().replace(microsecond=0)
    this_import = Import(by=actor, at=now, number_before=file.number, differences=recomputed_differences(file))
    file = file.model_copy(update={"imports": [*file.imports, this_import]})
    origin = file.model_dump(mode="json", include={"imports", "supersedes", "superseded_by"})
    found = file.recheck() if file.latest.status == "accepted" else None
    course = file.course()
    with records_locked():
        _refuse_a_second_copy(file)
        decision = begin_decision(file.latest.document, actor, file.latest.saved_listing)
        accepted = (revision for revision in file.revisions if revision.status == IN_FORCE)
        record = Record(decision=decision, origin=origin, **actual_columns(file.latest, course, accepted))
        record.progress = file.progress.model_dump()
        if found:
            record.overturned, record.reasons_to_look = found.overturned, " ".join(found.needs_a_look)
        for revision in file.revisions:
            add_revision(record, revision)
        for actual in file.actuals:
            record.actuals.create(month=actual.month, content=actual.model_dump(mode="json"))
        note_months(record, real_months(file.latest, course, (record.cash, record.hours_freed)))
    return record


def _refuse_a_second_copy(file: RecordFile) -> None:
    """A record is known by its first revision, which never changes. An archived one is in no sum."""
    first = file.revisions[0]
    saved_then = Revision.objects.filter(number=1, saved_at=first.saved_at, record__archived=False)
    record = next((each.record for each in saved_then if _identity(each.data()) == _identity(first)), None)
    if record is None:
        return
    here = record.to_file()
    theirs, ours = ([_identity(revision) for revision in each.revisions] for each in (file, here))
    has_other_months = any(month not in here.actuals for month in file.actuals)
    went_live = file.progress.went_live
    if theirs != ours[: len(theirs)] or has_other_months or went_live not in (None, here.progress.went_live):
        raise FileError(
            f"That is record {record.pk} ({record.title}), which is here already, but the file has revisions or "
            f"actuals that it lacks. Nothing was imported. To replace record {record.pk}, archive it first."
        )
    raise AlreadyHere(record)


def _identity(revision: RevisionData) -> tuple[object, ...]:
    return revision.saved_at, revision.saved_by, revision.title, revision.status, revision.chosen, revision.workings
