"""Take an uploaded decision file or exported record into the database."""

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from advisor.core.document.workload import refuse_if_too_large
from advisor.drafts import decision_file
from advisor.models import Decision, Record
from advisor.models.decisions import check_draft
from advisor.records.data import Import, RecordFile
from advisor.records.portfolio_columns import actual_columns
from advisor.records.reading import is_record, load_either, read_record, recomputed_differences
from advisor.records.statuses import IN_FORCE
from advisor.services.decisions import begin_decision
from advisor.services.records import add_revision


def import_file(upload: UploadedFile, actor: str) -> Decision | Record:
    """Raises FileError or DocumentError, and then stores nothing."""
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
    with transaction.atomic():
        decision = begin_decision(file.latest.document, actor, file.latest.saved_listing)
        accepted = (revision for revision in file.revisions if revision.status == IN_FORCE)
        record = Record(decision=decision, origin=origin, **actual_columns(file.latest, file.actuals, accepted))
        if found:
            record.overturned, record.reasons_to_look = found.overturned, " ".join(found.needs_a_look)
        for revision in file.revisions:
            add_revision(record, revision)
        for actual in file.actuals:
            record.actuals.create(month=actual.month, content=actual.model_dump(mode="json"))
    return record
