"""Add, copy, move and remove a decision's options, steps, routes and models.

A `key` is that of a draft's table. Each function raises TableRemoved when that table has gone, and ValueError with a
sentence when the change can't be made.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from advisor.core.document.inputs import Table
from advisor.core.document.prices import Model
from advisor.core.document.schema import DocumentError, Option, Problem
from advisor.core.document.shapes import Route
from advisor.core.document.steps import Step
from advisor.drafts import operations, page_state
from advisor.drafts import shortlist as roles
from advisor.drafts.draft import Draft, DraftTable, require_table
from advisor.models import Decision
from advisor.services.editing import change_draft

T = TypeVar("T")
_CHANGING_MODELS, _SHORTLISTING = "Changing the models", "Shortlisting an option"
# Each one's label in the history, the kind of table that it is made to, and its operation.
STEP_CHANGES: dict[str, tuple[str, type[Table], Callable[..., None]]] = {
    "remove_step": ("Removing a step", Step, operations.remove),
    "move_up": ("Moving a step", Step, operations.move_up),
    "forget_log": ("Going back to guessed turns", Step, operations.forget_log),
    "add_route": ("Adding a route", Step, operations.add_route),
    "remove_route": ("Removing a route", Route, operations.remove),
}


def add_option(decision: Decision, shape: str, actor: str) -> str:
    """Returns the new option's key."""
    return change(decision, "Adding an option", actor, lambda draft: operations.add_option(draft, shape))


def shortlist_shape(decision: Decision, shape: str, actor: str) -> str:
    """Returns the option's key."""
    return change(decision, _SHORTLISTING, actor, lambda draft: operations.shortlist_shape(draft, shape))


def shortlist(decision: Decision, key: str, actor: str) -> None:
    change_table(decision, _SHORTLISTING, actor, key, Option, lambda draft, found: roles.shortlist(draft, found.table))


def set_aside(decision: Decision, key: str, actor: str) -> None:
    label = "Setting an option aside"
    change_table(decision, label, actor, key, Option, lambda draft, found: roles.set_aside(draft, found.table))


def bring_back(decision: Decision, key: str, handles: str, actor: str) -> None:
    """An option that the answers rule out. `handles` is the percentage of tasks that it can do, as typed."""
    change_table(decision, "Bringing it back", actor, key, Option, partial(operations.bring_back, handles=handles))


def dismiss_notices(decision: Decision, actor: str) -> None:
    change_draft(decision, "Dismissing a notice", actor, page_state.dismiss_notices)


def copy_option(decision: Decision, key: str, actor: str) -> str:
    """Returns the copy's key."""
    return change_table(decision, "Copying an option", actor, key, Option, operations.copy_option)


def remove_option(decision: Decision, key: str, actor: str) -> None:
    change_table(decision, "Removing an option", actor, key, Option, operations.remove)


def add_step(decision: Decision, key: str, shape: str, actor: str) -> None:
    change_table(decision, "Adding a step", actor, key, Option, partial(operations.add_step, shape=shape))


def change_step(decision: Decision, verb: str, key: str, actor: str) -> None:
    """`verb` is one of STEP_CHANGES."""
    label, kind, operation = STEP_CHANGES[verb]
    change_table(decision, label, actor, key, kind, operation)


def change_table(
    decision: Decision, label: str, actor: str, key: str, kind: type[Table], operation: Callable[[Draft, DraftTable], T]
) -> T:
    return change(decision, label, actor, lambda draft: operation(draft, require_table(draft, key, kind)))


def change(decision: Decision, label: str, actor: str, edit: Callable[[Draft], T]) -> T:
    try:
        return change_draft(decision, label, actor, edit)
    except DocumentError as error:
        raise ValueError(f"{label} didn't work. {_in_words(error.problems[0], decision.draft)}") from error
    except ValueError as error:
        raise ValueError(f"{label} didn't work. {error}") from error


def _in_words(problem: Problem, draft: Draft) -> str:
    """A page offers only what can be done, so most of these come of a colleague's change to the same option."""
    if problem.path == ("options",):
        return f"The {problem}"
    if problem.path[0] == "board":
        return f"The row {problem.key.removeprefix('board.').removesuffix('.name')} {problem.cause.rstrip('.')}."
    option = draft["options"][problem.path[1]]["name"] if problem.key.endswith(".steps") else ""
    if option and problem.cause.startswith("is missing"):
        return f"It is now the only step of {option}, which needs one. Remove the option instead."
    subject = {"steps": "The list of steps", "routes": "The list of routes", "rescues": "A share rescued"}
    return f"{subject.get(str(problem.path[-1]), problem.key)} {problem.cause.rstrip('.')}."


def add_model(decision: Decision, actor: str) -> None:
    change_draft(decision, _CHANGING_MODELS, actor, operations.add_model)


def rename_model(decision: Decision, key: str, name: str, actor: str) -> None:
    def edit(draft: Draft) -> None:
        operations.rename_model(draft, require_table(draft, key, Model), name)

    change_draft(decision, _CHANGING_MODELS, actor, edit)


def remove_model(decision: Decision, key: str, actor: str) -> None:
    def edit(draft: Draft) -> None:
        operations.remove_model(draft, require_table(draft, key, Model))

    change_draft(decision, _CHANGING_MODELS, actor, edit)
