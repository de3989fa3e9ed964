"""A job of several steps, as the rows of a board, and what a step of a pipeline says of the row that it does."""

from collections.abc import Sequence
from typing import Annotated

from advisor.core.document.inputs import Input, Misfit, nearest
from advisor.core.document.origins import InputTable
from advisor.core.document.steps import OF_A_ROW, Step
from advisor.core.document.typed_numbers import quoted
from advisor.core.figure import Num, named, total
from advisor.core.questions.rule import NEEDS, PERSON

MAX_ROWS = 20


class Row(InputTable):
    name: Annotated[str, Input("Step", "text", positive=True)]
    minutes: Annotated[Num, Input("Minutes by hand", "minutes", "Each time that it is done.")] = 0
    share: Annotated[Num, Input("Tasks that need it", "share", quiet=True)] = 1
    needs: Annotated[str | None, Input("What it needs", "choice", choices=NEEDS)] = None

    @property
    def minutes_a_task(self) -> Num:
        return self.share * self.minutes


def in_quotes(name: str) -> str:
    """A row's name is often a verb, so a sentence sets it apart."""
    return f"“{name}”"


def minutes_by_hand(board: Sequence[Row]) -> Num:
    return named(total(row.minutes_a_task for row in board), "Minutes by hand, over the board", "minutes")


def minutes_for_people(board: Sequence[Row]) -> Num:
    """Of the rows that a person must do, in every option."""
    minutes = total(row.minutes_a_task for row in board if row.needs == PERSON)
    return named(minutes, "Minutes that only a person can do", "minutes")


def check_the_rows(board: Sequence[Row]) -> None:
    """Raises Misfit."""
    if len(board) > MAX_ROWS:
        raise Misfit(f"is row {MAX_ROWS + 1}, and a board has at most {MAX_ROWS}. Join some of them", "board", MAX_ROWS)
    names = [row.name.casefold() for row in board]
    for position, row in enumerate(board):
        if row.name.casefold() in names[:position]:
            raise Misfit(f"is used twice: two rows are called {quoted(row.name)}", "board", position, "name")


def check_the_steps(steps: Sequence[Step], board: Sequence[Row]) -> None:
    """Of one option. Raises Misfit, with a path from that option."""
    rows, done = {row.name: row for row in board}, set[str | None]()
    is_a_pipeline = any(step.does for step in steps)
    for position, step in enumerate(steps):
        if refusal := _in_a_pipeline(step, rows, done) if is_a_pipeline else _outside_a_pipeline(step):
            raise Misfit(refusal[1], "steps", position, refusal[0])
        done.add(step.does)


def _outside_a_pipeline(step: Step) -> tuple[str, str] | None:
    cause = "is only for a step that does a row of a board. Give the step `does`, or state this for the whole option"
    return next(((key, cause) for key in OF_A_ROW if step.states(key)), None)


def _in_a_pipeline(step: Step, rows: dict[str, Row], done: set[str | None]) -> tuple[str, str] | None:
    """The key at fault, and the cause."""
    if step.does is None:
        return "does", "is missing. Once one step of an option does a row of the board, each of them must"
    row = quoted(step.does)
    if step.does not in rows:
        hint = nearest(step.does, rows, "rows") if rows else "Add a [[board]] with that name"
        return "does", f"is {row}, which is no row of the board. {hint}"
    if rows[step.does].needs == PERSON:
        return "does", f"is {row}, which needs a person. Remove the step, or change what that row needs"
    if step.does in done:
        return "does", f"is {row}, which another step of this option does already. Give each row one step"
    if step.states("share"):
        return "share", f"can't be set on the step that does {row}, which takes it from that row"
    if step.is_fallback:
        return "rescues", f"can't be set on the step that does {row}, since a pipeline has no fallback"
    rate = next((key for key in CATCH_RATES if step.states(key)), None)
    return (rate, f"can't be set on the step that does {row}. Give it an error_share") if rate else None


CATCH_RATES = ("catch_share", "false_flag_share", "hidden_share", "hidden_catch_share")
