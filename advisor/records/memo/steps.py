"""A board in the memo: its picture, a table of its steps, and what is said of those."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from advisor.core.display import show
from advisor.records import job as columns
from advisor.records.evidence import Evidence
from advisor.records.job import Job
from advisor.records.memo.fitting import Part
from advisor.records.result_tables import Row, Table
from advisor.records.sentences import short_name, width

_SHORT_HEADINGS = {
    columns.PICKER: "Picker",
    columns.SHARE: "Tasks",
    columns.MINUTES: "Minutes",
    columns.BUILD: "Build hours",
    columns.HANDED: "Handed off",
    columns.WRONG: "Wrong",
    columns.GAIN: "Gain",
}
_FEWER_ROWS = (8, 4)
_MOST_BOXES_ACROSS = 8
_ACROSS_THE_BOXES, _BETWEEN_BOXES = 140, 3.5  # letters, as the print styles have it
_A_LINE_IN_A_BOX, _AROUND_A_BOX = 0.8, 1.2
_LONGEST_ADVICE = 450  # letters. With long names, it must give way
NAME_IN_A_BOX = 36  # letters


class Steps(NamedTuple):
    title: str = ""
    table: Evidence = Evidence("", [], [])
    picture_lines: float = 0  # 0 leaves the picture out


def ways_to_show(job: Job | None) -> Iterator[Steps]:
    """From the fullest to the shortest. The record has it all."""
    if job is None:
        yield Steps()
        return
    table, picture = job.table, _picture_lines([row.name for row in job.document.board])
    fewer = [most for most in _FEWER_ROWS if most + 2 < len(table.rows) and columns.GAIN in table.headings]
    for most in (len(table.rows), *fewer):
        yield Steps(job.title, _table(job, table, most), picture)
    yield Steps(job.title, picture_lines=picture)
    yield Steps()


def _picture_lines(names: list[str]) -> float:
    across = min(len(names), _MOST_BOXES_ACROSS)
    letters = _ACROSS_THE_BOXES / across - _BETWEEN_BOXES

    def lines(name: str) -> int:
        shown = name[:NAME_IN_A_BOX]
        return 1 + len(textwrap.wrap(shown, max(int(letters * len(shown) / width(shown)), 1)))

    tallest = [max(map(lines, names[at : at + across])) for at in range(0, len(names), across)]
    return 1.5 + sum(count * _A_LINE_IN_A_BOX + _AROUND_A_BOX for count in tallest)


def _table(job: Job, table: Table, most: int) -> Evidence:
    """With too many rows, it keeps the steps that gain or lose most."""

    def gain(row: Row) -> float:
        return next((cell.value or 0 for cell in row.cells if cell.heading == columns.GAIN), 0)

    kept = sorted(table.rows, key=lambda row: -abs(gain(row)))[:most]
    rows = [
        [short_name(row.name), *(cell.text for cell in row.cells if cell.heading in _SHORT_HEADINGS)]
        for row in table.rows
        if row in kept
    ]
    note = "Minutes are by hand, each time."
    if columns.GAIN in table.headings:
        note += f" A gain is over {show(job.result['life_months'], 'months')}, after the step's build."
    if most < len(table.rows):
        note += f" The record has {len(job.document.board) - most} more steps."
    headings = [_SHORT_HEADINGS[heading] for heading in table.headings if heading in _SHORT_HEADINGS]
    return Evidence("The steps, priced", ["Step", *headings], rows, note)


def parts(job: Job | None) -> list[Part]:
    if job is None or job.is_passed_over:
        return []
    headline, advice = job.result["headline"], job.result["headline"].get("board")
    is_of_the_choice = advice and advice["option"] == job.pipeline and headline["winner"]
    advised = advice["sentence"] if advice and is_of_the_choice else ""
    if advised and job.losing_steps:
        advised = f"The advice read: {advised}"
    told = [sentence for sentence in (advised, job.build_first) if sentence]
    if width(" ".join(told)) <= _LONGEST_ADVICE:
        return [Part("Step by step", [job.losing_steps, *told])]
    return [Part("Step by step", [job.losing_steps], told)]
