"""A board, as a record, its exports and the command all tell it: a table of the steps, and what to make of them."""

from dataclasses import dataclass

from advisor.core.display import about, listed, number, percent, show
from advisor.core.document.board import Row as BoardRow
from advisor.core.document.board import in_quotes
from advisor.core.document.input_path import InputPath
from advisor.core.document.origins import InputTable
from advisor.core.document.schema import Document, Option
from advisor.core.document.steps import Step
from advisor.core.document.typed_numbers import Range
from advisor.core.questions.rule import PERSON
from advisor.core.questions.wording import picker_name
from advisor.core.report.reading import is_pipeline
from advisor.core.report.result import OptionResult, Result, StepResult, option_named
from advisor.records.data import RevisionData
from advisor.records.result_tables import Cell, Row, Table, lacks_task_numbers
from advisor.records.sentences import short_name

PICKER, SHARE, MINUTES, BUILD, HANDED = "Picker", "Tasks", "Minutes by hand", "Build hours", "Handed off"
PICKED_UP, WRONG, BILL, FREED, GAIN = "Minutes a hand-off", "Wrong", "Model bill a month", "Hours freed a month", "Gain"
JOINING = "Joining the steps"
_HEADINGS = (PICKER, SHARE, MINUTES, BUILD, HANDED, PICKED_UP, WRONG, BILL, FREED, GAIN)
_MOST_NAMED = 3


@dataclass(frozen=True)
class Job:
    result: Result
    document: Document
    chosen: str | None = None  # None while nothing is decided

    @classmethod
    def of(cls, data: RevisionData) -> "Job | None":
        return cls(data.results, data.as_saved(), data.chosen) if "board" in data.results else None

    @property
    def entry(self) -> OptionResult | None:
        """The pipeline that is shown: the chosen one, or else the one that the headline speaks of."""
        entry, advice = option_named(self.result, self.chosen), self.result["headline"].get("board")
        if entry and is_pipeline(entry):
            return entry
        return option_named(self.result, advice["option"]) if advice else None

    @property
    def pipeline(self) -> str | None:
        return self.entry["name"] if self.entry else None

    @property
    def is_passed_over(self) -> bool:
        """Whether the steps are shown as something other than the choice would do them."""
        return self.chosen not in (None, self.pipeline) and self.result["verdict"]["shapes"] != []

    @property
    def title(self) -> str:
        if self.pipeline is None:
            return "What each step points to, which was not chosen" if self.is_passed_over else "The steps"
        return f"The steps of {short_name(self.pipeline)}" + (", which was not chosen" if self.is_passed_over else "")

    @property
    def losing_steps(self) -> str:
        """The advice may say to leave a step out. It is in the figures all the same until someone does."""
        if self.entry is None or self.is_passed_over or lacks_task_numbers(self.result):
            return ""
        gains = sorted((gain, step["does"]) for step in self.entry["steps"] if (gain := step["gain"] or 0) < 0)
        if not gains:
            return ""
        names = [in_quotes(short_name(name)) for _, name in gains[:_MOST_NAMED]]
        names += [f"{len(gains) - _MOST_NAMED} more"] if len(gains) > _MOST_NAMED else []
        loses, them = ("loses", "that step") if len(gains) == 1 else ("lose", "those steps")
        lost = about(-sum(gain for gain, _ in gains), self.result["currency"])
        return (
            f"{short_name(self.entry['name'])} still automates {listed(names)}, which {loses} {lost} over "
            f"{self._life}. Its build and its figures include {them}."
        )

    @property
    def interruptions(self) -> str:
        if self.entry is None or (share := self.entry["run"]["handoff_share"]) is None:
            return ""
        beside = len(self.entry["steps"]) < len(self.result["board"])
        told = f"It {'would interrupt' if self.is_passed_over else 'interrupts'} someone on {percent(share)} of tasks"
        return f"{told}, beside the steps that stay with people." if beside else f"{told}."

    @property
    def build_first(self) -> str:
        entry, advice = self.entry, self.result["headline"].get("board")
        if entry is None or self.is_passed_over or entry["running"] or not entry["confirmed"]:
            return ""
        if advice and advice["option"] == entry["name"]:
            return advice["first"]
        paying = [step for step in entry["steps"] if (step["gain"] or 0) > 0]
        if len(paying) < 2 or (entry["gain"] or 0) <= 0:
            return ""
        first = min(paying, key=lambda step: step["build_hours"] / (step["gain"] or 1))
        return f"Build {in_quotes(first['does'])} first: it gains most for each hour of build."

    @property
    def note(self) -> str:
        """On the table."""
        if GAIN not in self.table.headings:
            return ""
        return (
            f"A step's gain is over {self._life}, after its build, against leaving that step alone to people. "
            "The steps share a start and an upkeep, so their gains need not add up to the pipeline's."
        )

    @property
    def _life(self) -> str:
        return show(self.result["life_months"], "months")

    @property
    def table(self) -> Table:
        """A column that no row has is left out."""
        option = next((option for option in self.document.options if option.name == self.pipeline), None)
        verdicts = {step["name"]: step["shape"] for step in self.result["verdict"].get("steps", [])}
        lines = [
            (row.name, self._of_a_row(row, PERSON if option else verdicts.get(row.name)) + self._of_a_step(row, option))
            for row in self.document.board
        ]
        if option and option.own("build_hours").value:
            lines.append((JOINING, [_stated(BUILD, option, "build_hours")]))
        found = [(name, {cell.heading: cell for cell in cells if cell.text}) for name, cells in lines]
        headings = [heading for heading in _HEADINGS if any(heading in cells for _, cells in found)]
        rows = [
            Row(name, name, None, [cells.get(heading, Cell(heading)) for heading in headings], [], [])
            for name, cells in found
        ]
        return Table(headings, rows)

    def _of_a_row(self, row: BoardRow, shape: str | None) -> list[Cell]:
        minutes = [_stated(MINUTES, row, "minutes")] if row.states("minutes") else []
        return [Cell(PICKER, picker_name(shape) if shape else "Not settled"), _stated(SHARE, row, "share"), *minutes]

    def _of_a_step(self, row: BoardRow, option: Option | None) -> list[Cell]:
        at = next((at for at, step in enumerate(option.steps) if step.does == row.name), None) if option else None
        if option is None or self.entry is None or at is None:
            return []
        step, priced = option.steps[at], self.entry["steps"][at]
        cells = [Cell(PICKER, picker_name(step.shape)), _stated(BUILD, step, "build_hours"), _handed(step, priced)]
        cells += [_stated(PICKED_UP, step, "handoff_minutes")] if step.handoff_minutes is not None else []
        cells += [_stated(WRONG, step, "error_share")] if step.states("error_share") else []
        figures = [(BILL, "monthly.model", priced["monthly"]["model"], "money")]
        if not lacks_task_numbers(self.result):
            figures.append((FREED, "monthly.hours_freed", priced["monthly"]["hours_freed"], "number"))
            figures.append((GAIN, "gain", priced["gain"], "money"))
        path, currency = InputPath.option(option.name) / "steps" / at, self.result["currency"]
        return cells + [
            Cell(heading, show(value, unit, currency), value, unit, str(path / key))
            for heading, key, value, unit in figures
        ]


def _stated(heading: str, table: InputTable, key: str) -> Cell:
    """A share is as it is priced, since a log may have measured it. A pipeline's own hours only join its steps."""
    is_a_share = key.endswith("share")
    value, origin = (getattr(table, key), table.origin(key)) if is_a_share else table.own(key)
    ends = (value.low, value.high) if isinstance(value, Range) else (value,)
    text = " to ".join(map(percent if is_a_share else number, ends))
    return Cell(heading, f"{text} (a guess)" if origin.kind == "guess" else text)


def _handed(step: Step, priced: StepResult) -> Cell:
    cell, in_all = _stated(HANDED, step, "handoff_share"), priced["handed_share"]
    if in_all is None or percent(in_all) == percent(step.handoff_share):
        return cell
    return Cell(HANDED, f"{cell.text}; {percent(in_all)} with capped runs")
