"""Keeps the memo to one page, by leaving out whole sentences.

The measures are in lines of its printed text on Letter, the shorter paper, and in letters across A4, the narrower.
They follow the memo's print styles, and the browser tests print the fullest memos to hold the two together.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from advisor.records.evidence import Evidence
from advisor.records.sentences import width

_PAGE, _HEAD_AND_SIGNATURE = 66, 6
_ACROSS, _ACROSS_A_TITLE, _ACROSS_A_REMARK, _ACROSS_A_NAME, _ACROSS_A_REASON = 118, 70, 31, 26, 46
_A_TITLE_LINE, _A_ROW, _A_SMALL_LINE, _A_GAP = 1.6, 1.1, 0.9, 0.3
_LONGEST = 5 * _ACROSS  # so that no part crowds out the rest
IN_SMALLER_TYPE = 4  # the further lines that a board's memo has
_A_LONG_CELL = 14
_SPARE_FOR_LARGER_TYPE = 10
_MORE, _ONLY_THERE = "(More in the record.)", "Too long for this page: see the record."


@dataclass(frozen=True)
class Part:
    label: str
    must: Sequence[str] = ()
    may: Sequence[str] = ()  # from the first, as many as there is room for
    rank: int = 1  # the lower ranks take their room first, and a part of rank 2 may be left out altogether

    def told(self, count: int) -> "Paragraph":
        kept = [*self.must, *self.may[:count]]
        rest = [] if count >= len(self.may) else [_MORE if kept else _ONLY_THERE if self.rank < 2 else ""]
        return Paragraph(self.label, " ".join(filter(None, kept + rest)))


class Paragraph(NamedTuple):
    label: str
    text: str

    @property
    def lines(self) -> float:
        return _lines(f"{self.label}.  {self.text}", _ACROSS) + _A_GAP if self.text else 0


def _lines(text: str, across: int) -> int:
    return math.ceil(width(text) / across)


def _lines_of(table: Evidence) -> float:
    return (len(table.rows) + 1) * _A_ROW + 1 + _lines(table.note, _ACROSS) if table.rows else 0


def lines_of_the_steps(table: Evidence) -> float:
    """When its columns are too wide for the page, any row with a long cell may wrap."""
    widths = [max(map(width, column)) + 2 for column in zip(table.headings, *table.rows, strict=True)]
    wrapped = sum(max(map(width, row)) > _A_LONG_CELL for row in table.rows) if sum(widths) > _ACROSS else 0
    return _lines_of(table) + wrapped * _A_SMALL_LINE


def room_beside(title: str, notice: str, remarks: list[str], quarters: Evidence, compared: Evidence) -> float:
    """The lines that are left for the paragraphs."""
    taken = _HEAD_AND_SIGNATURE + _lines(title, _ACROSS_A_TITLE) * _A_TITLE_LINE
    taken += _lines(notice, _ACROSS) + 1 if notice else 0
    taken += 4 + max(_lines(remark, _ACROSS_A_REMARK) for remark in remarks) * _A_SMALL_LINE if remarks else 0
    taken += _lines_of(quarters) + _lines_of(compared)
    for name, *_, reason in compared.rows:
        taken += (max(_lines(name, _ACROSS_A_NAME), _lines(reason, _ACROSS_A_REASON)) - 1) * _A_SMALL_LINE
    return _PAGE - taken


def has_room(groups: list[list[Part]], room: float) -> bool:
    """For all that must be said, and for the team's reason and consequences to have a start."""
    parts = [part for group in groups for part in group]
    return sum(part.told(0).lines + (0 if part.rank or not part.may else 2) for part in parts) <= room


def is_roomy(groups: list[list[Paragraph]], room: float) -> bool:
    """Whether it would still fit in larger type."""
    return room - sum(paragraph.lines for group in groups for paragraph in group) >= _SPARE_FOR_LARGER_TYPE


def fitted(groups: list[list[Part]], room: float) -> list[list[Paragraph]]:
    """The parts of each rank take a sentence in turn, until none has another that fits."""
    parts = [part for group in groups for part in group]
    counts = {part.label: 0 for part in parts}
    room -= sum(part.told(0).lines for part in parts)
    for rank in sorted({part.rank for part in parts}):
        growing = [part for part in parts if part.rank == rank]
        while growing:
            part = growing.pop(0)
            now, longer = (part.told(counts[part.label] + more) for more in (0, 1))
            most = _LONGEST if rank else _LONGEST * 0.6
            fits = (
                longer.lines - now.lines <= max(room, 0) and width(" ".join(part.may[: counts[part.label] + 1])) <= most
            )
            if counts[part.label] < len(part.may) and fits:
                counts[part.label] += 1
                room -= longer.lines - now.lines
                growing.append(part)
    return [[told for part in group if (told := part.told(counts[part.label])).text] for group in groups]
