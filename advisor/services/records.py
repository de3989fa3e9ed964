"""Save a decision as a record, amend the record, and recheck it. A revision is only ever added."""

from typing import Any

from advisor.core.analysis.recheck import Recheck
from advisor.core.assess import Assessment
from advisor.models import CalendarStep, Decision, Outturn, Record, Revision
from advisor.models.records import stamp
from advisor.records.chain_saving import Gained
from advisor.records.data import RevisionData
from advisor.records.freezing import frozen
from advisor.records.portfolio_columns import actual_columns
from advisor.records.portfolio_months import forecast_months, real_months, steps_of
from advisor.records.statuses import IN_FORCE
from advisor.services.chains import chains_locked, refuse_a_wrong_move
from advisor.services.refusals import NotSaved as NotSaved
from advisor.services.refusals import refuse_if_changed
from advisor.services.room.recording import polls_to_record, refuse_while_voting
from advisor.services.what_if import STILL_TRYING, has_trial_numbers

FIGURES_CHANGED = (
    "The figures have changed since you opened this page, so nothing was saved. Check them, then save again."
)
RECORD_CHANGED = (
    "Someone has saved this record since you opened this page, so nothing was saved. Check it, then save again."
)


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
    refuse_while_voting(decision)
    assessed_draft = decision.draft
    data = RevisionData(**frozen(decision.portable(), assessment), **details, **stamp(seen_revision + 1, actor))
    seen = Revision.objects.filter(record__decision=decision, number=seen_revision).first()
    data.polls = polls_to_record(decision, seen.data().polls if seen else [])
    with chains_locked(decision):
        refuse_if_changed(assessed_draft, decision.draft, FIGURES_CHANGED)
        if has_trial_numbers(decision):
            raise NotSaved(STILL_TRYING)
        record = Record.objects.filter(decision=decision).first()
        refuse_if_changed(seen_revision, record.latest_number() if record else 0, RECORD_CHANGED)
        supersedes = _reloaded(supersedes)
        refuse_a_wrong_move(record, data.status, supersedes)
        if record:
            _keep_actuals_with_what_ran(record)
        record = record or Record(decision=decision, archived=decision.archived)
        record.supersedes, record.overturned, record.reasons_to_look = supersedes, False, ""
        add_revision(record, data.without_a_needless_acceptance())
        retire_predecessor(record, actor)
    if record.actuals.exists():
        recheck_and_note(record)
    return record


def amend_record(
    record: Record, details: dict[str, Any], actor: str, *, seen_revision: int, supersedes: Record | None
) -> Revision:
    """A revision after `seen_revision`, with another status or other details and the same figures. Raises NotSaved."""
    with chains_locked(record.decision):
        record.refresh_from_db()
        refuse_if_changed(seen_revision, record.latest_number(), RECORD_CHANGED)
        supersedes = _reloaded(supersedes)
        refuse_a_wrong_move(record, details.get("status", record.status), supersedes)
        record.supersedes = supersedes
        revision = add_amendment(record, actor, **details)
        retire_predecessor(record, actor)
    return revision


def restore_record(record: Record, actor: str) -> None:
    """Give a superseded record back the status that it had before. Done twice, it is done once. Raises NotSaved."""
    with chains_locked(record.decision):
        record.refresh_from_db()
        if record.status == "superseded":
            status = record.status_before_it_was_superseded()
            refuse_a_wrong_move(record, status, record.supersedes)
            add_amendment(record, actor, status=status)
            retire_predecessor(record, actor)


def recheck_and_note(record: Record) -> Recheck:
    """Whether the record still holds. The answer is noted for the decision log, and the revisions are untouched."""
    while True:
        checked = _what_a_recheck_reads(record)
        record.refresh_from_db(fields=["progress", "cash", "hours_freed"])
        file = record.to_file(record.latest())
        found = file.recheck()
        record.overturned, record.reasons_to_look = found.overturned, " ".join(found.needs_a_look)
        noted: dict[str, Any] = {"overturned": record.overturned, "reasons_to_look": record.reasons_to_look}
        accepted = (revision.data() for revision in record.revisions.filter(status=IN_FORCE).order_by("number"))
        course = file.course()
        noted |= actual_columns(file.latest, course, accepted)
        months = real_months(file.latest, course, (record.cash, record.hours_freed))
        if Record.objects.filter(pk=record.pk, **noted).exists() and months == _noted_months(record):
            return found
        with record.decision.locked():
            if checked == _what_a_recheck_reads(record):  # or a colleague has just made the answer an old one
                Record.objects.filter(pk=record.pk).update(**noted)
                note_months(record, months)
                return found


def _noted_months(record: Record) -> list[Any]:
    keys = ("month", "cash", "hours_freed", "forecast_cash", "forecast_hours_freed")
    return list(record.outturns.order_by("month").values(*keys))


def note_months(record: Record, months: list[dict[str, Any]]) -> None:
    record.outturns.all().delete()
    Outturn.objects.bulk_create(Outturn(record=record, **month) for month in months)


def lay_out_calendar(record: Record, data: RevisionData) -> None:
    """Inside its decision's `locked`, whenever its latest revision or its start month changes."""
    record.calendar_steps.all().delete()
    said = record.said().of_the_choice(data)
    start = said.start_month if data.has_a_calendar else said.went_live or said.start_month
    if start:
        earlier = Gained(record.earlier_saving, record.earlier_hours_freed)
        steps = steps_of(forecast_months(data, (record.cash, record.hours_freed), earlier), start)
        CalendarStep.objects.bulk_create(CalendarStep(record=record, **step) for step in steps)


def add_revision(record: Record, data: RevisionData) -> Revision:
    """Inside its decision's `locked`. It saves the record too, which may be new."""
    record.set_listed_columns(data)
    record.save()
    revision = Revision.packed(data, record)
    revision.save()
    lay_out_calendar(record, data)
    return revision


def add_amendment(record: Record, actor: str, **changed: Any) -> Revision:
    """Inside its decision's `locked`: the latest revision again, with these keys changed."""
    last = record.latest().data()
    amended = last.model_copy(update=changed | stamp(last.number + 1, actor))
    return add_revision(record, amended.without_a_needless_acceptance())


def retire_predecessor(record: Record, actor: str) -> None:
    """Inside `chains_locked`. An accepted record retires its predecessor, and any before that which is in force."""
    if record.status != IN_FORCE:
        return
    for older in record.ancestors():
        with older.decision.locked():
            older.refresh_from_db()
            if older.status == IN_FORCE or (older.pk == record.supersedes_id and older.status != "superseded"):
                add_amendment(older, actor, status="superseded")


def _reloaded(record: Record | None) -> Record | None:
    return Record.objects.get(pk=record.pk) if record else None


def _what_a_recheck_reads(record: Record) -> tuple[int, int, Any]:
    """Two counts that only grow, of the revisions and of the changes to the actuals, and what the team has said."""
    progress = Record.objects.values_list("progress", flat=True).get(pk=record.pk)
    return record.latest_number(), record.actual_changes.count(), progress


def _keep_actuals_with_what_ran(record: Record) -> None:
    """Before a revision that may choose another option, or change the currency. Older months don't say theirs."""
    for actual in record.actuals.all():
        if (data := actual.data()).option is None:
            content = data.measured_under(record.latest().data()).model_dump(mode="json")
            record.actuals.filter(pk=actual.pk).update(content=content)
