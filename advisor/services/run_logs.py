"""Put a log's runs to use: to price an agent step, or as one month of a record's actuals."""

from advisor.core.document.runs import Runs
from advisor.core.document.shapes import Agent
from advisor.drafts import operations
from advisor.drafts.draft import Draft, require_table
from advisor.models import Decision, Record, RunLog
from advisor.models.stored_numbers import stored_runs
from advisor.services.actuals import enter_actuals
from advisor.services.editing import change_draft

HANDED_OFF, GO_OUT_WRONG = "handed_off", "go_out_wrong"
FAILURES = {HANDED_OFF: "handed", GO_OUT_WRONG: "wrong"}  # a button's word for a log's failures, to a step's


def use_log_for_step(decision: Decision, step_key: str, runs: Runs, actor: str, failures: str = "") -> None:
    """`failures` is one of FAILURES, or empty to use the option's own shares. With no failures to ask about, the
    earlier answer stands.

    Raises TableRemoved or ValueError, and then the draft is unchanged.
    """
    stored = RunLog.keep(runs)  # slow for a large log, so before the decision is locked

    def edit(draft: Draft) -> None:
        step = require_table(draft, step_key, Agent)
        operations.use_log(draft, step, stored)
        if runs.success_share not in (None, 1):
            operations.say_of_failures(draft, step, FAILURES.get(failures))

    change_draft(decision, "Importing a log", actor, edit)


def price_failures(decision: Decision, step_key: str, failures: str, actor: str) -> None:
    """For a log that is in use already. Raises TableRemoved, or ValueError with a sentence."""

    def edit(draft: Draft) -> None:
        step = require_table(draft, step_key, Agent)
        succeeded = stored_runs(step.table["runs"]).success_share if "runs" in step.table else None
        if succeeded is None:
            raise ValueError("That step has no log that says which runs succeeded.")
        operations.say_of_failures(draft, step, FAILURES[failures])

    change_draft(decision, "Pricing the log's failures", actor, edit)


def use_log_as_actuals(record: Record, month: str, runs: Runs, actor: str) -> None:
    """Raises NotSaved."""
    enter_actuals(record, month, actor, runs=runs.to_inline())
