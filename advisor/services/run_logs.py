"""Put a log's runs to use: to price an agent step, or as one month of a record's actuals."""

from advisor.core.document.runs import Runs
from advisor.core.document.shapes import Agent
from advisor.drafts import operations
from advisor.drafts.draft import Draft, find_table
from advisor.models import Decision, Record, RunLog
from advisor.services.actuals import enter_actuals
from advisor.services.editing import change_draft


class StepRemoved(LookupError):
    """The decision no longer has that agent step."""


def use_log_for_step(decision: Decision, step_key: str, runs: Runs, actor: str) -> None:
    """Raises StepRemoved or DocumentError, and then the draft is unchanged."""
    stored = RunLog.keep(runs)  # slow for a large log, so before the decision is locked

    def edit(draft: Draft) -> None:
        step = find_table(draft, step_key)
        if step is None or not issubclass(step.kind, Agent):
            raise StepRemoved(step_key)
        operations.use_log(draft, step, stored, int(runs.turns.max()))

    change_draft(decision, "Importing a log", actor, edit)


def use_log_as_actuals(record: Record, month: str, runs: Runs, actor: str) -> None:
    """Raises NotSaved."""
    enter_actuals(record, month, actor, runs=runs.to_inline())
