"""The Board sheet: the job's rows, and a block for each pipeline. The formulas are core/pricing/pipeline.py's.

In a formula, a name in braces is a cell of the same line: of that block, or else of the job's rows.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from advisor.core.document.board import minutes_for_people
from advisor.core.document.schema import Document
from advisor.core.figure import known
from advisor.core.pricing.comparison import Priced
from advisor.core.pricing.money import ending_of
from advisor.core.pricing.pipeline import RowDone, rows_done
from advisor.core.pricing.run import PricedStep
from advisor.core.questions.rule import PERSON
from advisor.core.questions.wording import picker_name
from advisor.core.report.result import OptionResult
from advisor.exports.workbook.book import Book, Cell, Cells
from advisor.exports.workbook.lines import AFTER_REVIEW, Line

LEGEND = (
    "Change a blue cell, and the Costs sheet follows. Set “Automated” to 0 to leave a step to people. A step's gain "
    "is as it was saved: it is how far the pipeline's gain on the Costs sheet falls without that step."
)
_OF_A_ROW = {
    "share": Line("Tasks that need it", "share"),
    "by_hand": Line("Minutes by hand, each time", "minutes"),
    "person": Line("Needs a person (1 or 0)", "number"),
    "a_task": Line("Minutes by hand, for one task", "run_money"),
    "theirs": Line("Of those, what only a person can do", "run_money"),
}
_OF_A_STEP = {
    "picker": Line("Picker", "name"),
    "on": Line("Automated (1 or 0)", "number"),
    "build_hours": Line("Build, in hours", "hours"),
    "handoff_share": Line("Handed to a person", "share"),
    "handoff_minutes": Line("Minutes for a hand-off", "minutes"),
    "error_share": Line("Wrong results", "share"),
    "own_cost": Line("Cost of its error", "money"),
    "capped": Line("Runs that hit a cap", "share"),
    "cost": Line("Cost of a run", "run_money"),
    "gain": Line("Gain, as saved", "money"),
    "u": Line("Its work that is left to people", "share"),
    "left": Line("Minutes of the job left to people", "run_money"),
    "minutes": Line("People's minutes, for one task", "run_money"),
    "uninterrupted": Line("Tasks that it doesn't interrupt", "share"),
    "right": Line("Tasks that it doesn't get wrong", "share"),
    "right_at_the_jobs": Line("The same, of steps with no cost of an error of their own", "share"),
    "own_errors": Line("Errors at its own cost, for one task", "run_money"),
    "bill": Line("Model cost, for one task", "run_money"),
    "built": Line("Hours to build", "hours"),
}
_SUMMED = {
    **dict.fromkeys(("a_task", "theirs", "left", "minutes", "own_errors", "bill", "built"), "SUM"),
    **dict.fromkeys(("uninterrupted", "right", "right_at_the_jobs"), "PRODUCT"),
}
_ON_TOP, _INSIDE = "1-(1-{handoff_share})*(1-{capped})", "MAX({handoff_share},{capped})"
_FIRST_ROW = 3  # that of the first heading


class BoardSheet:
    def __init__(self, document: Document, pipelines: Sequence[tuple[Priced, OptionResult]]) -> None:
        self.document, self.count = document, len(document.board)
        self.pipelines = {priced.option.name: (priced, entry) for priced, entry in pipelines}
        # A block has a heading, the board's rows, a line for joining the steps, one for the sums, and a gap.
        self.tops = {name: _FIRST_ROW + at * (self.count + 4) for at, name in enumerate(self.pipelines, 1)}

    @property
    def minutes_by_hand(self) -> str:
        return _address(_OF_A_ROW, "a_task", _FIRST_ROW + self.count + 1)

    def cells_of(self, name: str) -> Cells:
        """Those of a pipeline's column on the Costs sheet that come from its steps."""
        priced, task = self.pipelines[name][0], self.document.task
        option, money = priced.option, priced.money
        shares, _ = ending_of(task, self.document.board, option, priced.run)
        sums = {
            key: _address(_OF_A_STEP, key, self.tops[name] + self.count + 2) for key in _SUMMED if key in _OF_A_STEP
        }
        overrun = f"*{option.build_overrun}" if option.states("build_overrun") else ""
        formulas = {
            "build_hours": (option.build_hours, sums["built"] + overrun),
            "run_cost": (priced.run.metered_cost, sums["bill"]),
            "handed": (shares.handed, f"1-{sums['uninterrupted']}"),
            "wrong": (shares.wrong, f"(1-{sums['right']})*{AFTER_REVIEW}"),
            "to_people": (shares.to_people, f"IF(minutes_by_hand>0,{sums['left']}/minutes_by_hand,0)"),
            "hours": (money.hours, f"per_month*({sums['minutes']}+{{review_share}}*{{review_minutes}})/60"),
        }
        if shares.errors_by_step is not None:
            of_steps = f"((1-{sums['right_at_the_jobs']})*error_cost+{sums['own_errors']})*{AFTER_REVIEW}"
            formulas["errors"] = (money.errors, f"per_month*({of_steps}+{{to_people}}*error_share_by_hand*error_cost)")
        unused = ("catch_share", "false_flag_share", "uncapped", "flaws_passing", "sound_passing")
        return (
            dict.fromkeys((*unused, "finished", "missed", "sound"), Cell(""))
            | dict.fromkeys(("handoff_share", "handoff_minutes", "error_share"), Cell("on the Board sheet"))
            | {"handoff_includes_caps": Cell(int(option.handoff_includes_caps), look="input")}
            | {key: Cell(known(value), formula) for key, (value, formula) in formulas.items()}
        )

    def write(self, book: Book, includes_caps: Callable[[str], str]) -> None:
        """`includes_caps` gives the address of that input of a pipeline, on the Costs sheet."""
        self.book, self.sheet = book, book.book.add_worksheet("Board")
        self.sheet.set_column(0, 0, 40)
        self.sheet.set_column(1, len(_OF_A_STEP), 14)
        self.sheet.freeze_panes(0, 1)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        book.text(self.sheet, 0, 0, "The job, step by step", "title")
        book.text(self.sheet, 1, 0, LEGEND, "formula")
        self._write_block("The job", _OF_A_ROW, _FIRST_ROW, self._rows())
        theirs = _address(_OF_A_ROW, "theirs", _FIRST_ROW + self.count + 1)
        book.book.define_name("minutes_for_people", f"={theirs}")
        for name, (priced, entry) in self.pipelines.items():
            self._write_block(name, _OF_A_STEP, self.tops[name], self._steps(priced, entry, includes_caps(name)))

    def _rows(self) -> list[tuple[str, Cells]]:
        return [
            (
                row.name,
                {
                    "share": Cell(row.share, look="input"),
                    "by_hand": Cell(row.minutes, look="input"),
                    "person": Cell(int(row.needs == PERSON), look="fixed"),
                    "a_task": Cell(row.minutes_a_task, "{share}*{by_hand}"),
                    "theirs": Cell(minutes_for_people([row]), "{a_task}*{person}"),
                },
            )
            for row in self.document.board
        ]

    def _steps(self, priced: Priced, entry: OptionResult, includes_caps: str) -> list[tuple[str, Cells]]:
        metered = {each.step.does: each for each in priced.run.steps}
        gains = {step.get("does"): step.get("gain") for step in entry["steps"]}
        lines = []
        for done in rows_done(self.document.board, priced.option, priced.run):
            name = done.row.name
            cells = {
                "picker": Cell(picker_name(PERSON)),
                "u": Cell(1),
                "left": Cell(known(done.row.minutes_a_task * done.left), "{a_task}*{u}"),
                "minutes": Cell(known(done.minutes), "{left}"),
            }
            if name in metered:
                cells |= _of_a_step(done, metered[name], includes_caps) | {"gain": Cell(gains.get(name), look="fixed")}
            lines.append((name, cells))
        joining = priced.option.own("build_hours").value
        cells = {"build_hours": Cell(joining, look="input"), "built": Cell(joining, "{build_hours}")}
        return [*lines, ("Joining the steps", cells)]

    def _write_block(self, title: str, columns: dict[str, Line], top: int, lines: list[tuple[str, Cells]]) -> None:
        self.book.text(self.sheet, top, 0, title, "heading")
        self.sheet.set_row(top, 46)
        for column, line in enumerate(columns.values(), 1):
            self.book.text(self.sheet, top, column, line.label, "heading", "name")
        for at, (name, cells) in enumerate([*lines, ("In all", _sums(columns, top, lines))], 1):
            self.book.text(self.sheet, top + at, 0, name, "text" if at <= len(lines) else "result")
            addresses = _line(_OF_A_ROW, _FIRST_ROW + at) | _line(columns, top + at)
            for key, cell in cells.items():
                spelled = cell._replace(formula=cell.formula.format(**addresses))
                self.book.cell(self.sheet, top + at, _column(columns, key), spelled, columns[key].unit)


def _of_a_step(done: RowDone, priced: PricedStep, includes_caps: str) -> Cells:
    step, share = priced.step, done.row.share
    handed = _ON_TOP if step.logged_failures == "handed" else f"IF({includes_caps}=1,{_INSIDE},{_ON_TOP})"
    picked_up = Cell(step.handoff_minutes, look="input")
    if step.error_cost is None:
        errors = {"right_at_the_jobs": Cell(known(1 - done.wrong), "{right}")}
    else:
        errors = {
            "own_cost": Cell(step.error_cost, look="input"),
            "right_at_the_jobs": Cell(1),
            "own_errors": Cell(known(done.wrong * step.error_cost), "(1-{right})*{own_cost}"),
        }
    return errors | {
        "picker": Cell(picker_name(step.shape)),
        "on": Cell(1, look="input"),
        **{key: Cell(getattr(step, key), look="input") for key in ("build_hours", "handoff_share", "error_share")},
        "handoff_minutes": Cell(done.row.minutes, "{by_hand}") if step.handoff_minutes is None else picked_up,
        "capped": Cell(known(priced.gates[-1].capped_share or 0), look="fixed"),
        "cost": Cell(known(priced.cost), look="fixed"),
        "u": Cell(known(done.left), f"IF({{on}}=1,{handed},1)"),
        "minutes": Cell(known(done.minutes), "IF({on}=1,{share}*{u}*{handoff_minutes},{left})"),
        "uninterrupted": Cell(known(1 - share * done.handed), "1-{on}*{share}*{u}"),
        "right": Cell(known(1 - done.wrong), "1-{share}*(1-{u})*{error_share}"),
        "bill": Cell(known(share * priced.cost), "{on}*{share}*{cost}"),
        "built": Cell(step.build_hours, "{on}*{build_hours}"),
    }


def _sums(columns: dict[str, Line], top: int, lines: list[tuple[str, Cells]]) -> Cells:
    """An empty cell counts in neither a sum nor a product."""
    sums = {}
    for key in filter(_SUMMED.__contains__, columns):
        values: list[Any] = [cells[key].value for _, cells in lines if key in cells]
        in_all = None if None in values else math.fsum(values) if _SUMMED[key] == "SUM" else math.prod(values)
        column = _column(columns, key)
        sums[key] = Cell(in_all, f"{_SUMMED[key]}({xl_range(top + 1, column, top + len(lines), column)})", "result")
    return sums


def _column(columns: dict[str, Line], key: str) -> int:
    return list(columns).index(key) + 1


def _line(columns: dict[str, Line], row: int) -> dict[str, str]:
    return {key: xl_rowcol_to_cell(row, _column(columns, key)) for key in columns}


def _address(columns: dict[str, Line], key: str, row: int) -> str:
    return f"Board!{xl_rowcol_to_cell(row, _column(columns, key), row_abs=True, col_abs=True)}"
