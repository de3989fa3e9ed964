"""How much pricing a document asks for, so that no one decision can hold up a server."""

from advisor.core.document.schema import Document, DocumentError, Problem
from advisor.core.document.steps import Step

MAX_WORKLOAD = 600
# These take about as long to price as one step.
ROUTES_TO_A_STEP = 5
LOGGED_CALLS_TO_A_STEP = 25_000


def workload(document: Document) -> int:
    """The steps of all the options, each counted once for every exchange that it runs in."""
    steps = (step for option in document.options for step in option.steps)
    return sum(_weight(step) * (1 if step.runs_once else document.task.exchanges) for step in steps)


def _weight(step: Step) -> int:
    runs = getattr(step, "runs", None)
    logged_calls = len(runs.input_tokens) if runs else 0
    return 1 + len(getattr(step, "routes", ())) // ROUTES_TO_A_STEP + logged_calls // LOGGED_CALLS_TO_A_STEP


def refuse_if_too_large(document: Document, before: Document | None = None) -> None:
    """Raises DocumentError. A stored decision that is past the limit may still be edited, if it doesn't grow."""
    size = workload(document)
    if size > max(MAX_WORKLOAD, workload(before) if before else 0):
        cause = (
            f"have {size:,} steps to price between them, and the limit is {MAX_WORKLOAD:,}. A step counts once for "
            f"each exchange, and again for every {ROUTES_TO_A_STEP} routes or {LOGGED_CALLS_TO_A_STEP:,} logged calls. "
            "Remove some options or steps"
        )
        raise DocumentError([Problem(("options",), "options", cause)])
