"""Hand each file to its tool's reader, or else read it as a table, and join what is found."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from typing import IO

import numpy as np

from advisor.core.display import listed
from advisor.core.document.runs import Runs
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Question, Reading, Unsettled, unsettled
from advisor.files.opening import Values, named_file, opened
from advisor.files.paths import with_inner_paths
from advisor.files.records import as_sheet, holds_records
from advisor.files.tables import Row, Sheet
from advisor.runlogs import columns, cost_columns
from advisor.runlogs.assemble import joined, look_alike, with_tokens
from advisor.runlogs.call_table import CallTableReader
from advisor.runlogs.entry import Entry
from advisor.runlogs.export import Export, is_a_header, rows_as_objects
from advisor.runlogs.formats.pages import Pages
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.glance import fits, glance_at
from advisor.runlogs.layout import Layout
from advisor.runlogs.log import Log, Notes
from advisor.runlogs.outcomes import Outcomes
from advisor.runlogs.traces import Traces
from advisor.runlogs.values import NOT_STATED

MAX_FILES = 1000
MOST_REMARKS = 5
UNKNOWN = (
    "is in no known format. A log can be any table or JSON with token counts, or the export of a tracing, evaluation "
    "or coding tool that the manual lists."
)


def read_logs(
    files: str | Path | Sequence[str | Path | IO[bytes]],
    *,
    mapping: FileMapping | None = None,
    progress: Callable[[float], None] | None = None,
) -> Log:
    """`progress` is told the share read. Raises FileError, which is Unsettled where a mapping could mend it."""
    files = [files] if isinstance(files, str | Path) else files
    if len(files) > MAX_FILES:
        raise FileError(f"There are too many files: the limit is {MAX_FILES:,}.")
    reader = LogReader(columns.VOCABULARY.checked(mapping or FileMapping()))

    def report(files_done: int, share_of_next: float) -> None:
        if progress:
            progress((files_done + share_of_next) / len(files))

    for position, given in enumerate(files):
        with named_file(given) as (name, file):
            reader.add(name, file, partial(report, position))
    try:
        return reader.log()
    except FileError as error:
        error.args = (f"The log {error}",)
        raise


class LogReader:
    def __init__(self, mapping: FileMapping) -> None:
        self.mapping, self.notes = mapping, Notes(outcomes=Outcomes(mapping.outcomes))
        self.traces = Traces(
            self.notes, cost_columns.dollars_each(mapping.units.get("cost", "USD"), mapping.dollar_rate)
        )
        self.tables: list[tuple[str, Runs]] = []
        self.responses: set[int] = set()
        self.pages, self.sessions = Pages(), Sessions()
        self.seen = Reading({}, FileMapping())  # of all the files so far
        self.unfound = {ours: theirs for ours, theirs in mapping.columns.items() if theirs}
        self.put_off: Unsettled | None = None  # about a tool's file with no counts, in case no other has any
        self.has_counts = False  # whether the latest table has any
        # A form sends a blank for every column of a tool's export, and those say nothing.
        is_blank_form = mapping.columns.get("input_tokens") == ""
        self.unwanted = [
            key for key in ("cost", "success", "tools") if mapping.columns.get(key) == "" and not is_blank_form
        ]

    def add(self, name: str, file: IO[bytes], progress: Callable[[float], None]) -> None:
        noted: set[int] = set()

        def skip(line: int, cause: str) -> None:
            if line not in noted:  # the file may be read twice
                noted.add(line)
                self.notes.skip(name, line, cause)

        export = Export(self.pages, self.sessions)
        with opened(file, self._is_header, skip, progress) as contents:
            glance, contents = glance_at(contents, self.mapping)
            if glance.is_a_table:
                self._add_table(name, contents, glance.tool)
                return
            values = rows_as_objects(contents, skip) if isinstance(contents, Sheet) else contents
            entries = export.entries(values)
            if first := export.first_with_counts(entries):
                self._see(glance.samples, glance.record_lists, known_as=glance.tool or first.format)
                self._add_entries(name, chain(export.passed, entries))
                for line in export.unknown_lines:
                    skip(line, "it holds no call in a known format")
                self._pass_on_remarks(name, contents.remarks if isinstance(contents, Sheet) else [])
                return
        with opened(file, self._is_header, skip, progress) as contents:
            self._add_without_a_reader(name, contents, export)

    def _is_header(self, row: Row) -> bool:
        return is_a_header(row, self.mapping.columns)

    def _add_entries(self, name: str, entries: Iterable[tuple[Entry, int]]) -> None:
        for entry, line in entries:
            for key in self.unwanted:
                setattr(entry, key, None)
            self.traces.add(entry, name, line)

    def _add_without_a_reader(self, name: str, contents: Sheet | Values, export: Export) -> None:
        """No tool's reader found a count. If the file is a tool's all the same, it may be one part of an export."""
        seen, self.has_counts = self.seen, False
        try:
            self._add_table(name, contents)
        except FileError as error:
            if not export.is_known or self.has_counts:
                raise
            self.seen, self.put_off = seen, error if isinstance(error, Unsettled) else self.put_off
            self._add_entries(name, export.passed)

    def _add_table(self, name: str, contents: Sheet | Values, tool: str = "") -> None:
        sheet, layout = self._laid_out(contents)
        self.has_counts = layout.has_counts()
        for ours in layout.named:
            self.unfound.pop(ours, None)
        if layout.questions:
            if "success" in layout.at:
                for cell in dict.fromkeys(layout.cells(layout.at["success"])):
                    self.notes.outcomes.code(cell)
            raise self._unsettled(layout.questions)
        table = CallTableReader(name, sheet, layout, self.notes)
        runs = table.read(self.responses)
        if runs is None:
            raise FileError(" ".join(["has no row with usable counts.", *self.notes.about_skipped()[-3:]]))
        if self.notes.questions:
            raise self._unsettled([])
        self.notes.formats[f"{sheet.kind} with a row for each {table.row_is.replace('group', 'run')}"] = None
        self.tables.append((name, runs))
        if tool:
            sheet.remarks.append(f"it is read as a plain table, and not by the rules for {tool}")
        if costs := layout.unread_costs():
            sheet.remarks.append(f"no column is taken as the cost. If {costs[0][:80]!r} is, name it")
        self._pass_on_remarks(name, sheet.remarks)

    def _laid_out(self, contents: Sheet | Values) -> tuple[Sheet, Layout]:
        named = list(self.mapping.columns.values())
        if isinstance(contents, Sheet) and not holds_records(contents, self.mapping, partial(fits, self.mapping)):
            # Opening the JSON in its cells is slow, so the other rows are spared it unless something there is used.
            rows = contents.first_rows()
            start = with_inner_paths(Sheet(contents.header, iter([(range(len(rows)), rows)])), named)
            sheet = contents
        else:
            sheet = start = as_sheet(contents, self.mapping, partial(fits, self.mapping), prefer_top=False)
        if len(start.header) < 2:
            raise FileError(UNKNOWN)
        layout = Layout(start.header, start.first_rows(), self.mapping)
        if len(start.header) > len(sheet.header):
            if max(layout.at.values(), default=0) < len(sheet.header):
                layout = Layout(sheet.header, sheet.first_rows(), self.mapping)
            else:
                sheet = with_inner_paths(sheet, named)
        units = {"cost": layout.unit} if "cost" in layout.at and layout.unit else {}
        self._see(start.samples(), sheet.record_lists, FileMapping(layout.in_force(), units, records=sheet.records))
        return sheet, layout

    def _pass_on_remarks(self, name: str, remarks: list[str]) -> None:
        self.notes.warnings += [f"{name}: {remark}." for remark in remarks[:MOST_REMARKS]]

    def _see(
        self,
        samples: dict[str, list[str]],
        lists: tuple[str, ...],
        found: FileMapping | None = None,
        known_as: str = "",
    ) -> None:
        """Where files differ, the first is shown."""
        found, before = found or FileMapping(), self.seen.mapping
        mapping = FileMapping(
            found.columns | before.columns, found.units | before.units, {}, before.records or found.records
        )
        samples = self.seen.samples | {
            name: cells for name, cells in samples.items() if not self.seen.samples.get(name)
        }
        self.seen = Reading(samples, mapping, [], self.seen.record_lists or lists, self.seen.known_as or known_as)

    def _reading(self) -> Reading:
        said, found = self.mapping, self.seen.mapping
        declined = {ours: "" for ours, theirs in said.columns.items() if not theirs}
        mapping = replace(
            said,
            columns=declined | found.columns,
            units=found.units | said.units,
            outcomes=self.notes.outcomes.seen,
            records=found.records,
        )
        return replace(self.seen, mapping=mapping, first_rows=self.notes.first_rows)

    def _questions(self) -> list[Question]:
        return self.notes.questions + self.notes.outcomes.questions(self.seen.mapping.columns.get("success", ""))

    def _unsettled(self, questions: list[Question]) -> Unsettled:
        missing = [
            Question(f"columns.{ours}", f"It has no column {theirs[:80]!r}. Which is {ours}?", tuple(self.seen.samples))
            for ours, theirs in self.unfound.items()
        ]
        by_setting = {question.setting: question for question in (*questions, *self._questions(), *missing)}
        return unsettled(list(by_setting.values()), self._reading())

    def log(self) -> Log:
        notes, parts = self.notes, list(self.tables)
        if traced := self.traces.runs():
            parts.append((listed(list(self.traces.files)[:3]), traced))
        if self.traces.costs.rows:
            notes.questions += cost_columns.rate_question(
                self.mapping.units.get("cost", "USD"), self.mapping.dollar_rate
            )
        if self.put_off and not parts:
            raise self.put_off
        if self._questions() or self.unfound:
            raise self._unsettled([])
        if not parts:
            raise FileError(
                " ".join(["holds no model call with an input and an output count.", *notes.about_skipped()[:3]])
            )
        for (name, runs), (other_name, other) in combinations(parts[:30], 2):
            if look_alike(runs, other):
                notes.warnings.append(f"{name} and {other_name} look like the same runs, and both are counted.")
        runs = with_tokens(joined([runs for _, runs in parts]), notes.warnings)
        if runs.success is not None and 0 < (silent := np.count_nonzero(runs.success == NOT_STATED)) < len(runs.turns):
            notes.warnings.append(
                f"No outcome is stated for {silent:,} of {len(runs.turns):,} runs. The others give the share."
            )
        if runs.paths and (unnamed := len(runs.turns) - runs.paths.known_runs):
            notes.warnings.append(
                f"{unnamed:,} of {len(runs.turns):,} runs are from a log that names no tool. The others give the paths."
            )
        notes.skipped.sort(key=lambda row: (row.file, row.line))
        warnings = [*self.pages.warnings(), *notes.warnings, *notes.money.warnings(), *notes.about_skipped()]
        left_out = (notes.skipped, notes.causes.total())
        main_model = max(notes.inputs_by_model, key=notes.inputs_by_model.__getitem__, default="")
        return Log(
            runs, list(notes.formats), warnings, *left_out, notes.money, self._reading(), notes.dates, main_model
        )
