"""Records that supersede one another form a chain, of which at most one is in force."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from advisor.core.display import listed
from advisor.models import Decision, Record
from advisor.records.statuses import IN_FORCE, MOVES, UNSAVED, can_move
from advisor.services.refusals import NotSaved

_CHAINS_LOCK = 0x5245434F5244  # any number that nothing else locks by


@contextmanager
def chains_locked(decision: Decision) -> Iterator[None]:
    """Hold off every other save of a record, and reload the decision."""
    with records_locked(), decision.locked():
        yield


@contextmanager
def records_locked() -> Iterator[None]:
    """A save can join two chains, so locking the rows of one would not do. SQLite has one writer at a time anyway."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAINS_LOCK])
        yield


def refuse_a_circle(record: Record | None, supersedes: Record | None) -> None:
    if record and supersedes and record.pk in supersedes.lineage():
        raise NotSaved("A record can't supersede itself, or one that supersedes it.")


def refuse_a_wrong_move(record: Record | None, status: str, supersedes: Record | None) -> None:
    """Inside `chains_locked`, before the record takes that status and that predecessor. Raises NotSaved."""
    before = record.status if record else UNSAVED
    if not can_move(before, status):
        raise NotSaved(
            f"A record that is {before} can't become {status}. It can become {listed(list(MOVES[before]), 'or')}."
        )
    refuse_a_circle(record, supersedes)
    if record and (status, supersedes) == (before, record.supersedes):
        return
    successors = _in_force(record.descendants()) if record else []
    if successors and status != before and (status == IN_FORCE or before == "superseded"):
        raise NotSaved(f"{_named(successors[0])} is in force in its place. Reject or deprecate that one first.")
    if supersedes is None:
        return
    others = [other for other in _in_force(supersedes.chain()) if other != record and other not in successors]
    if status == IN_FORCE:
        retired_by_this = supersedes.lineage()
        if rivals := [other for other in others if other.pk not in retired_by_this]:
            raise NotSaved(
                f"{_named(rivals[0])} is already in force in place of record {supersedes.pk}. "
                f"Supersede record {rivals[0].pk} instead, or save this one as proposed."
            )
    elif others and successors:
        raise NotSaved(f"That would leave both {_named(others[0])} and {_named(successors[0])} in force.")


def _in_force(records: list[Record]) -> list[Record]:
    """An archived one counts, since anyone can bring it back."""
    return [record for record in records if record.status == IN_FORCE]


def _named(record: Record) -> str:
    return f"Record {record.pk} ({record.title}{', archived' if record.archived else ''})"
