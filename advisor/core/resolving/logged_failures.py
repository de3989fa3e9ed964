"""The shares that a step's log sets, once the team has said what becomes of its failures. None of them is stored."""

from typing import Any

from advisor.core.document.origins import LOGGED, InputTable, Resolved
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Agent
from advisor.core.figure import Num, derived, named
from advisor.core.pricing.run import price_step, rates_of

_MEANING_OF = {"handoff_share": "handed", "error_share": "wrong"}
_THE_OTHER_WAY = "The log shows every run that failed, and those end in the other way."
_IN_PLACE = "It is the log's, and is used in place of any that was typed or guessed."


def has_logged_failures(table: InputTable) -> bool:
    if isinstance(table, Option):
        return any(step.logged_failures for step in table.steps)
    return isinstance(table, Agent) and table.logged_failures is not None


def from_logs(document: Document, table: InputTable, key: str, own: Resolved) -> Resolved | None:
    if isinstance(table, Agent) and key == "rescues" and table.is_fallback and table.logged_failures:
        return Resolved(named(1 - table.failed_share, "Misses that it rescues", "share", _IN_PLACE), LOGGED)
    if isinstance(table, Agent) and table.does and table.logged_failures and key in _MEANING_OF:
        return _of_a_row(document, table, key, own)
    if not isinstance(table, Option) or key not in _MEANING_OF or table.piloted or table.is_pipeline:
        return None
    if table.may_answer_differently:  # the log shows how runs ended before the change
        return None
    logged = [step for step in table.steps if isinstance(step, Agent) and step.logged_failures and not step.is_fallback]
    steps = [step for step in logged if step.logged_failures == _MEANING_OF[key]]
    label = "Handed to a person, by the log" if key == "handoff_share" else "Wrong results, by the log"
    if not steps:
        if not logged or own.origin.is_the_teams or table.lever:  # that one follows its original
            return None
        return Resolved(derived(0.0, label, "share", _THE_OTHER_WAY, logged[0].turns.figure), LOGGED)
    spared: Num = 1
    for step in steps:
        spared = spared * (1 - step.share * (step.failed_share if key == "handoff_share" else _wrong(document, step)))
    return Resolved(named(1 - spared, label, "share", _IN_PLACE), LOGGED)


def _of_a_row(document: Document, step: Agent, key: str, own: Resolved) -> Resolved | None:
    """A step of a pipeline has shares of its own."""
    if step.logged_failures != _MEANING_OF[key]:
        none = derived(0.0, "None, by the log", "share", _THE_OTHER_WAY, step.turns.figure)
        return None if own.origin.is_the_teams else Resolved(none, LOGGED)
    share = step.failed_share if key == "handoff_share" else _wrong(document, step)
    return Resolved(named(share, "Runs that failed, by the log", "share", _IN_PLACE), LOGGED)


def _wrong(document: Document, step: Agent) -> Num:
    """Of the runs that no cap cuts, since a person finishes the others."""
    bill: Any = price_step(document, step, rates_of(document)).bill
    note = "Of the logged runs that no cap cuts, those that failed."
    return derived(bill.failed_of_finished, "Finished runs that failed", "share", note, bill.plan.figure, *bill.caps)
