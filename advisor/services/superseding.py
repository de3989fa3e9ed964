"""Start the decision that is to replace a record. The record is retired only when that one is saved as accepted."""

from typing import NamedTuple

from django.db import transaction

from advisor.models import Decision, Record
from advisor.services.decisions import begin_decision, start_from_actuals
from advisor.services.records import recheck_and_note


class Successor(NamedTuple):
    decision: Decision
    starts_from_actuals: bool
    running: str = ""  # the chosen option, when it is in service and so the successor's baseline


def start_successor(record: Record, actor: str) -> Successor:
    """A new decision from the record's own document, with what has been measured since."""
    data = record.latest().data()
    has_news = record.actuals.exists() or record.said().of_the_choice(data).went_live
    measured = recheck_and_note(record).values if has_news else None  # slow, so before the transaction
    with transaction.atomic():
        decision = begin_decision(data.document, actor, data.saved_listing)
        decision.supersedes = record
        decision.save(update_fields=["supersedes"])
        starts_from_actuals = measured is not None and start_from_actuals(decision, data.chosen, measured, actor)
    if not (measured and starts_from_actuals):
        return Successor(decision, False)
    is_running = any(path[-1] == "running" and value for path, value in measured.items())
    return Successor(decision, True, data.chosen if is_running else "")
