"""The Costs sheet: the task's inputs, and under them a column for today and one for each option."""

from xlsxwriter.utility import xl_rowcol_to_cell

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option, Task
from advisor.core.questions.wording import BY_HAND_NAME
from advisor.core.report.objections import objections
from advisor.core.report.result import OptionResult
from advisor.exports.workbook import lines
from advisor.exports.workbook.book import Book
from advisor.exports.workbook.values import Value, cell_values
from advisor.records.data import RevisionData

LEGEND = (
    "Blue cells are inputs: change them, and the black formulas follow. Grey cells are fixed values, priced call by "
    "call by Shape Advisor from the token sizes, turns and prices on the other sheet. They and the exclusions don't "
    "follow a change made here. A range stands at its median."
)
_LABEL_COLUMN, _TODAY_COLUMN, _FIRST_OPTION_COLUMN = 0, 1, 2
_TASK_ROW = 4  # of its heading


class CostsSheet:
    def __init__(self, book: Book, data: RevisionData) -> None:
        self.book, self.data, self.document = book, data, data.as_saved()
        self.sheet = book.book.add_worksheet("Costs")
        self.rows: dict[str, int] = {}  # by each line's key
        self.units: dict[str, str] = {}

    def write(self) -> None:
        self._set_up_page()
        self._write_title()
        self._write_task()
        self._write_labels()
        self._write_today()
        options = zip(self.document.options, self.data.results["options"], strict=True)
        for column, (option, entry) in enumerate(options, _FIRST_OPTION_COLUMN):
            self._write_option(column, option, entry)

    def _set_up_page(self) -> None:
        self.sheet.set_column(_LABEL_COLUMN, _LABEL_COLUMN, 38)
        self.sheet.set_column(_TODAY_COLUMN, _TODAY_COLUMN + len(self.document.options), 17)
        self.sheet.freeze_panes(0, _TODAY_COLUMN)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 1)

    def _write_title(self) -> None:
        data = self.data
        about = (
            f"{data.status.title()}, {data.saved_at.date()}. Chosen: {data.chosen_name}. "
            f"Amounts are in {data.results['currency']}."
        )
        self.book.text(self.sheet, 0, 0, data.title, "title")
        self.book.text(self.sheet, 1, 0, about, "formula")  # the plain look, which doesn't wrap
        self.sheet.merge_range(2, 0, 2, 4, LEGEND, self.book.look("text"))
        self.sheet.set_row(2, 48)

    def _write_task(self) -> None:
        """Each input's cell is given its key as a name, which the formulas use."""
        self.book.text(self.sheet, _TASK_ROW, _LABEL_COLUMN, "The task", "heading")
        self.book.text(self.sheet, _TASK_ROW, 1, "", "heading")
        for row, key in enumerate(lines.TASK_INPUTS, _TASK_ROW + 1):
            line = lines.input_line(inputs_of(Task)[key])
            self.book.text(self.sheet, row, _LABEL_COLUMN, line.label)
            self.sheet.write_number(row, 1, getattr(self.document.task, key), self.book.look("input", line.unit))
            self.book.book.define_name(key, f"=Costs!{_absolute(row, 1)}")

    def _write_labels(self) -> None:
        """The sections' headings and their lines' labels. This settles each line's row."""
        names = [BY_HAND_NAME, *(option.name for option in self.document.options)]
        row = _TASK_ROW + len(lines.TASK_INPUTS)
        for heading, section in lines.sections().items():
            row += 2  # past an empty row
            self.book.text(self.sheet, row, _LABEL_COLUMN, heading, "heading")
            for column, name in enumerate(names, _TODAY_COLUMN):
                self.book.text(self.sheet, row, column, name, "heading", "name")
            self.sheet.set_row(row, 32)
            for key, line in section.items():
                row += 1
                self.rows[key], self.units[key] = row, line.unit
                self.book.text(self.sheet, row, _LABEL_COLUMN, line.label)
        self.sheet.set_row(self.rows[lines.REMARKS], 46)

    def _write_today(self) -> None:
        today = self.data.results["today"]
        self._write_cell(_TODAY_COLUMN, "total", lines.TODAY_FORMULAS["total"], today["monthly"])
        self._write_cell(_TODAY_COLUMN, "lifetime", lines.TODAY_FORMULAS["lifetime"], today["lifetime"])

    def _write_option(self, column: int, option: Option, entry: OptionResult) -> None:
        values = cell_values(self.document.task, option, entry)
        for key, row in self.rows.items():
            if key == lines.REMARKS:
                self.book.text(self.sheet, row, column, _remarks(entry), "text", "name")
            else:
                self._write_cell(column, key, lines.formula_of(option, key), values[key])

    def _write_cell(self, column: int, key: str, formula: str | None, value: Value) -> None:
        row, kind, unit = self.rows[key], _kind_of_look(key, formula), self.units[key]
        if value is None:
            self.book.text(self.sheet, row, column, "no price", kind, unit)
        elif formula:
            spelled = formula.format(**self._addresses(column))
            self.sheet.write_formula(row, column, f"={spelled}", self.book.look(kind, unit), value)
        else:
            self.sheet.write_number(row, column, value, self.book.look(kind, unit))

    def _addresses(self, column: int) -> dict[str, str]:
        """What each name in braces stands for, in a formula of this column."""
        own = {key: xl_rowcol_to_cell(row, column) for key, row in self.rows.items()}
        return own | {"today": _absolute(self.rows["total"], _TODAY_COLUMN)}


def _absolute(row: int, column: int) -> str:
    return xl_rowcol_to_cell(row, column, row_abs=True, col_abs=True)


def _kind_of_look(key: str, formula: str | None) -> str:
    if key in lines.HEADLINE_LINES:
        return "result"
    if formula:
        return "formula"
    return "fixed" if key in lines.FIXED else "input"


def _remarks(entry: OptionResult) -> str:
    remarks = objections(entry)
    if not entry["confirmed"]:
        remarks = [*remarks, "on guessed figures"]
    return "; ".join(remarks)
