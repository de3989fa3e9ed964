"""A revision as a business case for whoever signs, on one page. Every figure is from what the revision stored.

`request` says what is asked for, `steps` what a board holds, `figures` what it comes to, `rivals` what it was chosen
over, `doubts` what could go wrong, and `fitting` how much of that there is room for.
"""

import datetime
from dataclasses import dataclass
from itertools import product

from advisor.records.data import RevisionData
from advisor.records.evidence import Evidence
from advisor.records.job import Job
from advisor.records.memo import doubts, figures, request, rivals, steps
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import (
    IN_SMALLER_TYPE,
    Paragraph,
    fitted,
    has_room,
    is_roomy,
    lines_of_the_steps,
    room_beside,
)


@dataclass(frozen=True)
class Memo:
    request: list[Paragraph]
    steps: steps.Steps
    on_the_steps: list[Paragraph]
    figures: list[figures.KeyFigure]
    in_cash: list[Paragraph]
    quarters: Evidence
    advice: list[Paragraph]
    compared: Evidence
    doubts: list[Paragraph]
    is_roomy: bool  # and so printed in larger type


def memo(data: RevisionData, starts: datetime.date, notice: str = "") -> Memo:
    """Month 1 is that of `starts`. `notice` stands under the title, when the record no longer does."""
    choice, job = Choice(data), Job.of(data)
    key_figures, whole = figures.key_figures(choice), figures.quarters(choice)
    groups = [
        request.parts(choice, starts),
        steps.parts(job),
        figures.in_cash(choice),
        rivals.advice(choice),
        doubts.parts(choice),
    ]
    ways = product(steps.ways_to_show(job), [whole, figures.in_brief(whole)] if job else [whole], rivals.MOST_COMPARED)
    for shown, quarters, most in ways:
        compared = rivals.compared(choice, most)
        room = room_beside(data.title, notice, [each.remark for each in key_figures], quarters, compared)
        if job:
            room += IN_SMALLER_TYPE - shown.picture_lines - lines_of_the_steps(shown.table)
        if has_room(groups, room):
            break
    asked, on_the_steps, in_cash, advice, doubted = told = fitted(groups, room)
    return Memo(
        asked, shown, on_the_steps, key_figures, in_cash, quarters, advice, compared, doubted, is_roomy(told, room)
    )
