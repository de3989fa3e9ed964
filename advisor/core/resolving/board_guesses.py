"""What follows from a board, and our guesses for the steps of a pipeline and for its rivals. `guesses` lists them."""

import math

import numpy as np

from advisor.core.document import board
from advisor.core.document.kinds import KINDS
from advisor.core.document.origins import Origin, Resolved
from advisor.core.document.schema import Document, Option
from advisor.core.document.starting import HANDOFF_SHARE, starting_hours
from advisor.core.document.steps import Step
from advisor.core.figure import Num, named, total
from advisor.core.questions.rule import OPEN
from advisor.core.resolving.places import Place, guess, to_places


def minutes_by_hand(place: Place) -> Resolved:
    return Resolved(board.minutes_by_hand(place.review.document.board), Origin("taken", words="the sum of the board"))


def share_of_its_row(place: Place) -> Resolved | None:
    row = place.review.document.row_named(place.table.does)
    return Resolved(row.share, Origin("taken", words="as its row")) if row and row.states("share") else None


def hours_of_a_step(place: Place) -> Resolved | None:
    step = place.table
    return guess(starting_hours([step.shape]), note="A prototype of this shape.") if step.does else None


def handoffs_of_a_step(place: Place) -> Resolved | None:
    if not place.table.does:
        return None
    if place.review.document.is_beyond(place.table):
        return guess(1, note="Its row needs more than code.")
    return guess(HANDOFF_SHARE)


def size_beside_an_open_step(place: Place) -> Resolved | None:
    """A kind of work such as open research describes the open step. A step that reads a form digs through nothing."""
    document, step = place.review.document, place.table
    row, most = document.row_named(step.does), KINDS["one_document"].sizes[place.key]
    if row is None or row.needs == OPEN or not step.calls_a_model or not any(r.needs == OPEN for r in document.board):
        return None
    if not place.review.kind or place.review.kind.sizes[place.key] <= most or not place.task.is_guess(place.key):
        return None
    return guess(most, "as for one document", "The kind of work's larger size is for the open steps.")


def errors_of_a_step(place: Place) -> Resolved | None:
    """People's errors go by the minutes, so a step that is as good as they are has its row's part of those."""
    step, task, review = place.table, place.task, place.review
    row = review.document.row_named(step.does)
    if row is None or not step.calls_a_model or not np.any(task.error_cost):
        return None
    part = row.minutes / np.where(task.minutes_by_hand > 0, task.minutes_by_hand, math.inf)
    share = to_places(np.minimum(task.error_share_by_hand * part, 1), 4)
    return guess(share, note="As people do: its row's part of their errors, by the minutes.")


def whole_build(option: Option, joining: Num) -> Resolved:
    hours = named(total([joining, *(step.build_hours for step in option.steps)]), "Build, with its steps'", "hours")
    return Resolved(hours, Origin("taken", words="with its steps"))


def leading_pipeline(document: Document) -> Option | None:
    return next((option for option in document.options if option.is_pipeline and not option.is_set_aside), None)


def on_some_step(option: Option, key: str) -> Num:
    """The share of tasks on which any step hands off, or is wrong, before any cap."""

    def share(step: Step) -> Num:
        return step.share * getattr(step, key) * (1 - step.handoff_share if key == "error_share" else 1)

    return to_places(1 - math.prod(1 - share(step) for step in option.steps), 4)
