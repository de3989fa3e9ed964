"""Enter, move, remove and restore what a record's months really came to.

Each change is kept in the record's history, from which it can be taken back, and rechecks the record.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from advisor.models import ActualChange, Record
from advisor.records.actuals_words import figures_in_words
from advisor.records.data import ActualData, ProgressData, RevisionData
from advisor.services.records import lay_out_calendar, recheck_and_note
from advisor.services.refusals import NotSaved, refuse_if_changed


def enter_actuals(record: Record, month: str, actor: str, **figures: Any) -> None:
    """Set these figures of a month, whatever they were, and keep its others. Raises NotSaved."""
    with _changing_actuals(record) as latest:
        before = _stored(record, month)
        if before and before.is_of_another_than(latest) and figures.keys() - {"volume"}:
            raise NotSaved(f"{month} holds the figures of {before.option}, which was the choice then.")
        _replace(record, before, _with_figures(before, month, figures, latest, actor), actor)


def save_month(
    record: Record,
    month: str,
    figures: Mapping[str, Any],
    actor: str,
    *,
    shown: ActualData | None,
    seen_revision: int,
) -> ActualChange | None:
    """Set these figures of the month that was `shown`, or of a new one. Raises NotSaved.

    When `month` is not the one that was shown, that one is moved.
    """
    with _changing_actuals(record) as latest:
        before = _stored(record, shown.month if shown else month)
        refuse_if_changed((shown, seen_revision), (before, latest.number))
        if before and before.month != month:
            _refuse_if_taken(record, month)
        after = _with_figures(before, month, figures, latest, actor)
        if all(getattr(before, key, None) == value for key, value in {**figures, "month": month}.items()):
            return None
        return _replace(record, before, after, actor)


def remove_month(record: Record, month: str, actor: str = "") -> ActualData | None:
    """What was removed, or None when it had gone already. Raises NotSaved."""
    with _changing_actuals(record):
        if before := _stored(record, month):
            _replace(record, before, None, actor)
    return before


def restore_month(record: Record, change_number: int, actor: str, *, seen_change: int | None = None) -> ActualData:
    """Put a month back as it was before that change. `seen_change` is the last that its author saw. Raises NotSaved."""
    with _changing_actuals(record):
        change = record.actual_changes.filter(pk=change_number).first()
        if change is None or (wanted := change.month_before()) is None:
            raise NotSaved("There is no such change to take back.")
        current = _stored(record, change.month)
        if _stored(record, wanted.month) == wanted:
            return wanted
        if seen_change is not None and record.actual_changes.filter(pk__gt=seen_change, month=change.month).exists():
            raise NotSaved(f"Someone has changed {change.month} since you opened this page, so nothing was restored.")
        if wanted.month != change.month:
            _refuse_if_taken(record, wanted.month)
        _replace(record, current, wanted, actor)
    return wanted


def say_progress(record: Record, actor: str, *, shown: tuple[ProgressData, int] | None = None, **said: Any) -> None:
    """Set these keys of ProgressData. `shown` is what its author saw, with the revision's number. Raises NotSaved."""
    with _changing_actuals(record) as latest:
        if shown:
            refuse_if_changed(shown, (record.said().of_the_choice(latest), latest.number))
        before = ProgressData.model_validate(record.progress).of_the_choice(latest)
        after = before.model_dump() | said | {"option_id": latest.chosen_id, "said_by": actor[:200]}
        record.progress = ProgressData.model_validate(after).model_dump()
        record.save(update_fields=["progress"])
        lay_out_calendar(record, latest)


@contextmanager
def _changing_actuals(record: Record) -> Iterator[RevisionData]:
    with record.decision.locked():
        record.refresh_from_db()  # a colleague may just have changed it
        if record.status != "accepted":
            raise NotSaved("Only an accepted record takes actuals.")
        yield record.latest().data()
    recheck_and_note(record)


def _stored(record: Record, month: str) -> ActualData | None:
    actual = record.actuals.filter(month=month).first()
    return actual.data() if actual else None


def _refuse_if_taken(record: Record, month: str) -> None:
    if occupant := _stored(record, month):
        raise NotSaved(
            f"{month} has figures already, so nothing was moved onto it. "
            f"It has {figures_in_words(dict(occupant), record.currency)}. Change that month, or remove it first."
        )


def _with_figures(
    before: ActualData | None, month: str, figures: Mapping[str, Any], latest: RevisionData, actor: str
) -> ActualData:
    kept = before.model_dump() if before else {}
    adds_an_options_figures = any(
        value is not None for key, value in figures.items() if key not in ("volume", "counts_as")
    )
    if adds_an_options_figures and not (before and before.has_an_options_figures):  # a volume is only the task's
        kept |= {"option": None, "option_id": None, "currency": None, "dollar_rate": None}
    try:
        data = ActualData.model_validate(kept | dict(figures) | {"month": month, "entered_by": actor})
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise NotSaved(f"That month {cause}.") from None
    return data.measured_under(latest)


def _replace(record: Record, before: ActualData | None, after: ActualData | None, actor: str) -> ActualChange | None:
    if before == after:
        return None
    if before:
        record.actuals.filter(month=before.month).delete()
        if before.option is None:  # so that it is still that option's when it is restored
            before = before.measured_under(record.latest().data())
    if after:
        record.actuals.create(month=after.month, content=after.model_dump(mode="json"))
    change = ActualChange.between(before, after, record, actor)
    change.save()
    return change
