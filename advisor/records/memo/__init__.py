"""A revision as a business case for whoever signs, on one page. Every figure is from what the revision stored.

`request` says what is asked for, `figures` what it comes to, `rivals` what it was chosen over, `doubts` what could
go wrong, and `fitting` how much of that there is room for.
"""

import datetime
from dataclasses import dataclass

from advisor.records.data import RevisionData
from advisor.records.evidence import Evidence
from advisor.records.memo import doubts, figures, request, rivals
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import Paragraph, fitted, has_room, is_roomy, room_beside


@dataclass(frozen=True)
class Memo:
    request: list[Paragraph]
    figures: list[figures.KeyFigure]
    in_cash: list[Paragraph]
    quarters: Evidence
    advice: list[Paragraph]
    compared: Evidence
    doubts: list[Paragraph]
    is_roomy: bool  # and so printed in larger type


def memo(data: RevisionData, starts: datetime.date, notice: str = "") -> Memo:
    """Month 1 is that of `starts`. `notice` stands under the title, when the record no longer does."""
    choice = Choice(data)
    key_figures, quarters = figures.key_figures(choice), figures.quarters(choice)
    groups = [request.parts(choice, starts), figures.in_cash(choice), rivals.advice(choice), doubts.parts(choice)]
    for most in rivals.MOST_COMPARED:
        compared = rivals.compared(choice, most)
        room = room_beside(data.title, notice, [each.remark for each in key_figures], quarters, compared)
        if has_room(groups, room):
            break
    asked, in_cash, advice, doubted = told = fitted(groups, room)
    return Memo(asked, key_figures, in_cash, quarters, advice, compared, doubted, is_roomy(told, room))
