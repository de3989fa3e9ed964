"""The comparison's fields: the task's numbers, and the shortlist's grid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.forms import BoundField

from advisor.core.display import percent
from advisor.core.document.inputs import inputs_of
from advisor.core.document.measured import error_share
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Agent, Evaluator
from advisor.core.document.steps import Step
from advisor.core.report.reading import is_paid_for
from advisor.core.report.result import OptionResult
from advisor.drafts import quotes
from advisor.drafts.draft import DraftTable, tables_of_kind
from advisor.drafts.inputs import CHARGES_FOR, READS_ALL, handoff_label, is_new
from advisor.drafts.lenders import is_pipeline
from advisor.drafts.pilots import piloted_options
from advisor.forms.board import StepLine, step_lines
from advisor.forms.start import TaskNumbers
from advisor.models import Decision
from advisor.services.live_edits import Edits


@dataclass(frozen=True)
class Column:
    """A candidate: its table in the draft, and its figures."""

    option: DraftTable
    entry: OptionResult
    bill_is_accepted: bool  # by a yes to the cost question

    @property
    def is_pipeline(self) -> bool:
        return is_pipeline(self.option.table)

    @property
    def asks_for_acceptance(self) -> bool:
        has_a_bill_to_accept = "agent" in self.entry["shapes"] or not self.entry["bounded"]
        return has_a_bill_to_accept and not self.bill_is_accepted and not is_paid_for(self.entry)


@dataclass(frozen=True)
class Cell:
    column: Column
    field: BoundField | None
    instead: str = ""  # what stands where there is no field


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    cells: list[Cell]
    hint: str = ""
    today: BoundField | None = None


Owner = Callable[[Column], DraftTable | str]  # the table that a cell edits, or else what the cell says


class ComparisonForm(TaskNumbers):
    def __init__(self, decision: Decision, edits: Edits, columns: list[Column], capped: dict[str, float]) -> None:
        self.columns = columns
        self.rows: list[Row] = []
        self.pipelines: list[tuple[Column, list[StepLine]]] = []
        super().__init__(decision, edits)
        for column in columns:
            self.say_if_caps_decide(column.option, capped)

    def layout(self) -> list[Any]:
        sections = self.task_sections()
        self.pipelines = [(one, step_lines(self, one.option)) for one in self.columns if one.is_pipeline]
        self.add_the_rows_of_quotes()
        self.add_the_deciding_rows()
        self.add_the_rows_of_quality(asks_for_errors_by_hand=not self.is_voting and not is_new(self.draft))
        self.add_row("upkeep_per_month", "Upkeep a month")
        return [
            *sections,
            self.part("Building", self.inputs("task", ["builder_rate", "life_months", "tie_margin"], brief=True)),
            self.fold("For finance", "task", ["discount_rate", "freed_time_used"]),
        ]

    def add_the_rows_of_quotes(self) -> None:
        def if_it_is_shown(key: str) -> Owner:
            def owner(column: Column) -> DraftTable | str:
                terms = quotes.terms_to_show(column.option.table)
                return column.option if key in terms or (terms and key == CHARGES_FOR) else ""

            return owner

        self.add_row(CHARGES_FOR, "How it charges", if_it_is_shown(CHARGES_FOR))
        for key in dict.fromkeys(key for column in self.columns for key in quotes.terms_to_show(column.option.table)):
            self.add_row(key, inputs_of(Option)[key].label, if_it_is_shown(key))

    def add_the_deciding_rows(self) -> None:
        def unless_it_runs(column: Column) -> DraftTable | str:
            return "" if column.entry["running"] else column.option

        def if_its_cost_is_known(column: Column) -> DraftTable | str:
            if column.entry.get("measured", {}).get("cost_from"):
                return "from the pilot" if "run_cost" in column.option.table else ""
            is_our_system = column.entry["running"] and not column.entry["quote"]
            is_known = is_our_system or self.input(column.option, "run_cost").own.origin.is_the_teams
            return column.option if is_known or self.is_on_the_page(column.option, "run_cost") else ""

        joining = "for a pipeline, only what joins its steps" if self.pipelines else ""
        self.add_row(
            "build_hours", "Build", lambda column: "spent" if column.entry["running"] else column.option, joining
        )
        self.add_row("handoff_share", handoff_label(self.draft), self.unless_measured("handed"))
        self.add_row("build_months", "Months until it is live", unless_it_runs)
        if self.any_has("rollout_months"):
            self.add_row("rollout_months", "Months of rollout", unless_it_runs)
        if self.any_has("handoff_minutes"):
            self.add_row(
                "handoff_minutes", "Minutes for a hand-off", lambda column: "" if column.is_pipeline else column.option
            )
        self.add_row("pass_share", "Drafts that pass a round", self.its_evaluator, "the cap adds to the row above")
        self.add_row("rescues", "Misses that it rescues", self.its_fallback)
        self.add_row("run_cost", "Known cost of a run", if_its_cost_is_known)
        self.add_row(
            "ceiling_accepted_by", "Who accepts its ceiling", self.if_it_needs_acceptance, "the most that it can cost"
        )
        self.add_row("turns", "Agent turns", self.its_agent)

    def add_the_rows_of_quality(self, asks_for_errors_by_hand: bool) -> None:
        by_hand = self.inputs("task", ["error_share_by_hand"], brief=True)[0] if asks_for_errors_by_hand else None
        counts = is_new(self.draft) or self.draft.get("task", {}).get("error_cost")
        hint = "" if counts else "once an error has a cost"
        self.add_row(
            "error_share", "Wrong results", self.unless_measured("wrong"), hint, self[by_hand] if by_hand else None
        )
        if self.input("task", "flaw_share").own.value:
            self.add_row("catch_share", "Flaws that it catches", self.unless_its_steps_check)
            self.add_row("false_flag_share", "Sound tasks that it flags", self.unless_its_steps_check)
        if not is_new(self.draft):
            self.add_row(READS_ALL, "A person reads them all", self.unless_piloted, "as now, only faster")
        self.add_row("review_share", "Reviewed by a person")
        if any(self.is_reviewed(column.option) for column in self.columns):
            self.add_row("review_minutes", "Minutes for a review")
            self.add_row("review_catch_share", "Errors that a review catches")

    def any_has(self, key: str) -> bool:
        options = [column.option for column in self.columns]
        return any(key in option.table or self.is_on_the_page(option, key) for option in options)

    def unless_piloted(self, column: Column) -> DraftTable | str:
        return "" if column.is_pipeline or column.entry["name"] in piloted_options(self.draft) else column.option

    def unless_its_steps_check(self, column: Column) -> DraftTable | str:
        if "measured" in column.entry:
            return "from the pilot"
        has_its_own = {"catch_share", "false_flag_share"} & column.option.table.keys()
        steps_check = any(step.get("caught_share") is not None for step in column.entry["steps"])
        return "by its steps" if steps_check and not has_its_own else column.option

    def unless_measured(self, ending: str) -> Owner:
        piloted = piloted_options(self.draft)

        def owner(column: Column) -> DraftTable | str:
            if column.is_pipeline:
                return "by its steps"
            if (cases := piloted.get(column.entry["name"])) is None:
                return column.option
            measured = column.entry["measured"]
            typed = measured["typed_handoff_share"] if ending == "handed" else measured["typed_error_share"]
            share = cases.means["handed"] if ending == "handed" else error_share(cases.means)
            of_what = "in the pilot" if ending == "handed" else "of those that it finished in the pilot"
            return f"{percent(share)} {of_what}. You had {percent(typed or 0)}"

        return owner

    def is_reviewed(self, option: DraftTable) -> bool:
        return bool(self.input(option, "review_share").own.value) or self.is_on_the_page(option, "review_minutes")

    def its_fallback(self, column: Column) -> DraftTable | str:
        if column.entry["name"] in piloted_options(self.draft):
            return ""  # its rescues are inside what was measured
        steps = tables_of_kind(self.draft, Step, within=column.option)
        return next((step for step in steps if "rescues" in step.table or self.is_on_the_page(step, "rescues")), "")

    def its_evaluator(self, column: Column) -> DraftTable | str:
        """Our default adds to the hand-offs that the team typed, so it must be in sight."""
        if column.is_pipeline or column.entry["name"] in piloted_options(self.draft):
            return ""
        return next(iter(tables_of_kind(self.draft, Evaluator, within=column.option)), "")

    def its_agent(self, column: Column) -> DraftTable | str:
        """Unless its turns follow the typical ones beside the grid, or come from a log."""
        for step in () if column.is_pipeline else tables_of_kind(self.draft, Agent, within=column.option):
            if "runs" not in step.table and not self.input(step, "turns").is_guess:
                return step
        return ""

    def if_it_needs_acceptance(self, column: Column) -> DraftTable | str:
        if not column.asks_for_acceptance:
            return ""
        return column.option if column.entry["bounded"] else "no ceiling"

    def add_row(
        self,
        key: str,
        label: str,
        owner_of: Owner = lambda column: column.option,
        hint: str = "",
        today: BoundField | None = None,
    ) -> None:
        """A row that would be empty is left out."""
        cells = []
        for column in self.columns:
            owner = owner_of(column)
            if isinstance(owner, str):
                cells.append(Cell(column, None, owner))
            else:
                (name,) = self.inputs(owner, [key], brief=True)
                self.reword(name, f"{label}, {column.entry['name']}")
                cells.append(Cell(column, self[name]))
        if any(cell.field is not None or cell.instead for cell in cells):
            self.rows.append(Row(key, label, cells, hint, today))

    def outline(self) -> list[Any]:
        return [*super().outline(), *((row.hint, [cell.instead for cell in row.cells]) for row in self.rows)]
