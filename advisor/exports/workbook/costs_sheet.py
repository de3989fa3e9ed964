"""The Costs sheet: the task's inputs, and under them a column for today and one for each candidate."""

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import TODAY, Option, Task
from advisor.core.document.steps import OF_A_ROW
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.money import worth_of_a_result
from advisor.core.report.reading import has_calendar, is_in_field, lacks_a_fee, shown_name
from advisor.drafts.stated_inputs import StatedInput, stated_inputs
from advisor.exports.workbook import choice, lines
from advisor.exports.workbook.board_sheet import BoardSheet
from advisor.exports.workbook.book import Book, Cell, Cells
from advisor.exports.workbook.columns import options_cells, todays_cells
from advisor.exports.workbook.months_sheet import MonthsSheet
from advisor.exports.workbook.timing import for_one_task, timing_cells
from advisor.records import result_tables
from advisor.records.data import RevisionData

LEGEND = (
    "Blue cells are inputs: change them, and the black formulas follow. Grey cells are fixed values, priced call by "
    "call by Shape Advisor from the token sizes, turns and prices on the Record sheet. They and the exclusions don't "
    "follow a change made here. A range stands at its median. A line that says “a month” is at today's "
    "volume, fully rolled out."
)
_FLAT = "It was saved before the calendar, so its build takes no time and every month is the same."
_LABEL_COLUMN, _TODAY_COLUMN = 0, 1
_BEST_ROW, _TASK_ROW = 3, 5  # the latter of its heading


class CostsSheet:
    def __init__(self, book: Book, data: RevisionData) -> None:
        self.book, self.data, self.document = book, data, data.as_saved()
        self.comparison = Comparison.of(self.document)
        self.sheet = book.book.add_worksheet("Costs")
        entries = enumerate(data.results["options"])
        self.positions = [at for at, entry in entries if not entry.get("reference") and not lacks_a_fee(entry)]
        self.options = [self.document.options[position] for position in self.positions]
        self.columns = {name: at for at, name in enumerate([TODAY, *(o.name for o in self.options)], _TODAY_COLUMN)}
        # The first method chose by another rule, and a formula must not name a winner where the record names none.
        self.picks_the_best = not result_tables.is_first_method(data.results) and not result_tables.awaits_a_winner(
            data.results
        )
        self.task_inputs = lines.task_inputs(self.document.task, has_calendar(data.results))
        self.task_inputs += ["tie_margin"] if self.picks_the_best else []
        self.stated = list(stated_inputs(data.document))
        self.flows = {self.comparison.name(at): self.comparison.flow(at) for at in (BY_HAND, *self.positions)}
        # While what runs today has no price, the others' months are worked out beside people's.
        running = (self.comparison.options[at] for at in self.positions if at == self.comparison.baseline)
        self.baseline = next((each.option.name for each in running if known(each.money.total) is not None), TODAY)
        self.months = MonthsSheet(self.flows, self.baseline) if has_calendar(data.results) else None
        priced = [(self.comparison.options[at], data.results["options"][at]) for at in self.positions]
        pipelines = [pair for pair in priced if pair[0].option.is_pipeline]
        self.board = BoardSheet(self.document, pipelines) if self.document.board else None
        self.rows: dict[str, int] = {}  # by each line's key
        self.units: dict[str, str] = {}

    def write(self, standing: str = "") -> None:
        """`standing` says which record it is, and its status."""
        self._set_up_page()
        self._write_title(standing)
        self._write_task()
        self._write_labels()
        columns = dict(zip(self.columns, self._cells(), strict=True))
        for name, cells in columns.items():
            addresses = self._addresses(name)
            for key, cell in cells.items():
                if key in self.rows:
                    self._write_cell(self.columns[name], key, cell, addresses)
        self._write_remarks()
        self._write_origins()
        self._write_best()
        if self.board:
            row = self.rows["handoff_includes_caps"]
            self.board.write(self.book, lambda name: f"Costs!{_absolute(row, self.columns[name])}")
        if self.months:
            self._write_months(self.months, columns)

    def _write_months(self, months: MonthsSheet, columns: dict[str, Cells]) -> None:
        names = {name: shown_name(self.data.results, name) for name in self.columns}
        cells = {
            name: {key: f"Costs!{_absolute(row, column)}" for key, row in self.rows.items()}
            for name, column in self.columns.items()
        }
        gains = {name: gain for name in columns if isinstance(gain := columns[name]["gain"].value, int | float)}
        months.write(self.book, names, cells, gains)

    def _set_up_page(self) -> None:
        self.sheet.set_column(_LABEL_COLUMN, _LABEL_COLUMN, 52)
        self.sheet.set_column(_TODAY_COLUMN, _TODAY_COLUMN + len(self.options), 19)
        self.sheet.freeze_panes(0, _TODAY_COLUMN)
        self.sheet.fit_to_pages(1, 0)

    def _write_title(self, standing: str) -> None:
        data = self.data
        about = (
            f"{standing} Chosen: {data.chosen_name}. "
            f"Amounts are in {data.currency}, and savings against {result_tables.baseline_words(data.results)}."
        )
        self.book.text(self.sheet, 0, 0, data.title, "title")
        self.book.text(self.sheet, 1, 0, about, "formula")  # the plain look, which doesn't wrap
        self.sheet.merge_range(2, 0, 2, 4, LEGEND if self.months else f"{LEGEND} {_FLAT}", self.book.look("text"))
        self.sheet.set_row(2, 64)

    def _write_task(self) -> None:
        """Each input's cell is given its key as a name, which the formulas use."""
        self.book.text(self.sheet, _TASK_ROW, _LABEL_COLUMN, "The task", "heading")
        self.book.text(self.sheet, _TASK_ROW, 1, "", "heading")
        self.book.text(self.sheet, _TASK_ROW, 2, "Where it came from", "heading")
        task, origins = self.document.task, {row.key: row.source or "typed" for row in self.stated if not row.owner}
        for row, key in enumerate(self.task_inputs, _TASK_ROW + 1):
            line, value = lines.task_line(task, key), getattr(task, key)
            self.book.text(self.sheet, row, _LABEL_COLUMN, line.label)
            look, origin = self.book.look("input", line.unit), origins.get(key, "our default")
            if key == "value_per_task" and "revenue_per_month" in self.task_inputs:
                look, origin = self.book.look("formula", line.unit), "the revenue, over the tasks"
                self.sheet.write_formula(row, 1, f"={lines.WORTH_FROM_REVENUE}", look, worth_of_a_result(task))
            elif key == "minutes_by_hand" and self.board:
                look, origin = self.book.look("formula", line.unit), "the sum of the Board sheet"
                self.sheet.write_formula(row, 1, f"={self.board.minutes_by_hand}", look, value)
            elif key == "flaw_share" and self.board:
                self.sheet.write(row, 1, value, self.book.look("fixed", line.unit))
                origin = "a board has none"
            else:
                self.sheet.write(row, 1, value, look)  # a number, a blank, or one of our own choices
            self.book.text(self.sheet, row, 2, origin, "aside")
            if limits := self._limits(key):
                self.sheet.data_validation(row, 1, row, 1, limits)
            self.book.book.define_name(key, f"=Costs!{_absolute(row, 1)}")

    def _limits(self, key: str) -> dict[str, object] | None:
        """Of the inputs at which a wrong entry would give a wrong figure, and no error."""
        described = inputs_of(Task)[key]
        if described.choices:
            return {"validate": "list", "source": list(described.choices)}
        if key == "life_months" and self.months:
            most = self.months.longest_life
            refusal = f"The Months sheet has room for {most} months. For more, change the decision and export it again."
            return {
                "validate": "decimal",
                "criteria": "between",
                "minimum": 0.01,
                "maximum": most,
                "error_message": refusal,
            }
        return None

    def _write_labels(self) -> None:
        """The sections' headings and their lines' labels. This settles each line's row."""
        most_changes = max((len(self.comparison.options[at].run.later) for at in self.positions), default=0)
        sections = lines.sections(self.document, self.options, most_changes, bool(self.months))
        if self.picks_the_best:
            sections["Which is best"] = choice.LINES
        row = _TASK_ROW + len(self.task_inputs)
        for heading, section in sections.items():
            row += 2  # past an empty row
            self.rows.setdefault("names", row)
            self.book.text(self.sheet, row, _LABEL_COLUMN, heading, "heading")
            for name, column in self.columns.items():
                self.book.text(self.sheet, row, column, shown_name(self.data.results, name), "heading", "name")
            self.sheet.set_row(row, 32)
            for key, line in section.items():
                row += 1
                self.rows[key], self.units[key] = row, line.unit
                self.book.text(self.sheet, row, _LABEL_COLUMN, line.label)

    def _cells(self) -> list[Cells]:
        """Of each column, today's first."""
        document, results, comparison = self.document, self.data.results, self.comparison
        columns, competes = [todays_cells(comparison, results)], [True]
        for position, option in zip(self.positions, self.options, strict=True):
            entry = results["options"][position]
            source = document.lender_of(option) if option.like in self.columns else None
            columns.append(options_cells(document, source, comparison.options[position], entry, results))
            if self.board and option.is_pipeline:
                columns[-1] |= self.board.cells_of(option.name)
            if self.months:
                columns[-1] |= timing_cells(option, self.flows[option.name], entry, self.columns)
            competes.append(is_in_field(entry))
        if self.months:
            for cells, flow in zip(columns, self.flows.values(), strict=True):
                cells |= for_one_task(document.task, flow)
        if not self.picks_the_best:
            return columns
        choices = choice.choice_cells(columns, competes, document.task.tie_margin)
        return [cells | more for cells, more in zip(columns, choices, strict=True)]

    def _write_cell(self, column: int, key: str, cell: Cell, addresses: dict[str, str]) -> None:
        row, unit = self.rows[key], self.units[key]
        kind = "result" if key in lines.headline_lines(self.document.task) else cell.look
        # An imported revision may hold figures for an option that its document can't price, and so has no months.
        lacks_months = "{months_" in cell.formula and "months_present" not in addresses
        spelled = "" if cell.value is None or lacks_months else cell.formula.format(**addresses)
        self.book.cell(self.sheet, row, column, Cell(cell.value, spelled, kind), unit)

    def _write_remarks(self) -> None:
        """As they were saved. The winner's tag is left to the formula that picks it."""
        self.sheet.set_row(self.rows[lines.REMARKS], 46)
        for row in result_tables.shortlist(self.data.results).rows:
            if row.entry and row.key in self.columns:
                remarks = [tag.words for tag in row.tags if tag.look != "good"]
                if like := row.entry.get("like"):
                    remarks.append(f"like {like['name']}")
                place = self.rows[lines.REMARKS], self.columns[row.key]
                self.book.text(self.sheet, *place, "; ".join(remarks), "text", "name")

    def _write_origins(self) -> None:
        told = {
            option.name: [
                f"{row.label}: {row.source}"
                for row in self.stated
                if row.owner == option.name and row.key in self.rows and row.source
            ]
            + _guessed_of_the_steps(self.stated, option)
            for option in self.options
        }
        for name, origins in told.items():
            self.book.text(self.sheet, self.rows[lines.ORIGINS], self.columns[name], "\n".join(origins), "text", "name")
        self.sheet.set_row(self.rows[lines.ORIGINS], 16 + 30 * max(map(len, told.values()), default=0))

    def _write_best(self) -> None:
        results = self.data.results
        if self.picks_the_best:
            self.book.text(self.sheet, _BEST_ROW, _LABEL_COLUMN, "Recommended, on the numbers below", "result")
            spelled, best = choice.BEST.format(**self._addresses(TODAY)), shown_name(results, results["best"])
            self.sheet.write_formula(_BEST_ROW, 1, f"={spelled}", self.book.look("result"), best)
        elif result_tables.awaits_a_winner(results):
            self.book.text(self.sheet, _BEST_ROW, _LABEL_COLUMN, results["headline"]["recommendation"], "result")

    def _addresses(self, name: str) -> dict[str, str]:
        """What each name in braces stands for, in a formula of this column."""
        like = next((option.like for option in self.options if option.name == name), None)
        found = self.months.ranges(name) if self.months else {}
        for key, row in self.rows.items():
            found[f"today_{key}"] = _absolute(row, _TODAY_COLUMN)
            found[f"baseline_{key}"] = _absolute(row, self.columns[self.baseline])
            found[key] = xl_rowcol_to_cell(row, self.columns[name])
            found[f"all_{key}"] = xl_range_abs(row, _TODAY_COLUMN, row, _TODAY_COLUMN + len(self.options))
            if like in self.columns:
                found[f"like_{key}"] = xl_rowcol_to_cell(row, self.columns[like])
        return found


def _guessed_of_the_steps(stated: list[StatedInput], option: Option) -> list[str]:
    guessed = (row for row in stated if row.option == option.name != row.owner and row.is_guess)
    return list(dict.fromkeys(f"{row.label}, of some step: a guess" for row in guessed if row.key in OF_A_ROW))


def _absolute(row: int, column: int) -> str:
    return xl_rowcol_to_cell(row, column, row_abs=True, col_abs=True)
