"""Turn each file into a table, work out its layout, and read its rows, or ask what it leaves open."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from advisor.core.document.pilot_rows import MAX_ROWS
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Question, Reading, Unsettled, unsettled
from advisor.files.opening import Values, named_file, opened
from advisor.files.paths import plain_path
from advisor.files.records import as_sheet
from advisor.files.tables import SAMPLES, Sheet
from advisor.pilots import across_files, columns
from advisor.pilots.case_columns import find_cases
from advisor.pilots.evaluations import EvaluationReader
from advisor.pilots.gathering import Gathering, Results, Try
from advisor.pilots.layout import Layout, named
from advisor.pilots.measure_columns import find_measures
from advisor.pilots.outcome_columns import find_outcomes
from advisor.pilots.rows import RowReader
from advisor.pilots.table import Table, table_of, told_apart
from advisor.pilots.tally import OUTCOME_WORDS
from advisor.pilots.vocabulary import EACH_COLUMN, FILES, TOKENS, VOCABULARY
from advisor.runlogs.columns import CENTS
from advisor.runlogs.log import Notes

MAX_FILES = 100
File = str | Path | IO[bytes]


def read_pilot(files: str | Path | Sequence[File], mapping: FileMapping | None = None) -> Results:
    """Raises FileError, which names the file and the cause. It is Unsettled when a mapping may mend it."""
    files = [files] if isinstance(files, str | Path) else files
    if len(files) > MAX_FILES:
        raise FileError(f"There are too many files: the limit is {MAX_FILES}.")
    said, gathering = VOCABULARY.checked(mapping or FileMapping()), Gathering()
    names = [Path(file if isinstance(file, str | Path) else str(file.name)).name for file in files]
    layouts = [Layout(table, said) for table in _tables(files, told_apart(names), said, gathering.notes)]
    if not layouts:
        raise FileError(" ".join(["The pilot has no graded row.", *gathering.notes.about_skipped()[:3]]))
    _ask(layouts, layouts[0].table.name, list(_about_missing_columns(layouts, said)))
    for layout in layouts:
        try:
            find_outcomes(layout)
            find_cases(layout)
            find_measures(layout)
            RowReader(layout, gathering).read()
        except FileError as error:
            raise Unsettled(f"{layout.table.name} {error}", [], _reading(layouts)) from None
        _ask(layouts, layout.table.name, layout.questions)
    _settle_files(layouts, gathering, said.differences.get(FILES, ""))
    try:
        return gathering.results(names, _reading(layouts, gathering.graded[:SAMPLES]))
    except FileError as error:
        raise Unsettled(str(error), [], _reading(layouts)) from None


def pasted_file(cells: str) -> IO[bytes]:
    file = io.BytesIO(cells.encode(errors="replace"))
    file.name = "What you pasted"
    return file


def read_pasted(cells: str, mapping: FileMapping | None = None) -> Results:
    """Cells copied from a spreadsheet. Raises FileError."""
    return read_pilot([pasted_file(cells)], mapping)


def _tables(files: Sequence[File], labels: list[str], said: FileMapping, notes: Notes) -> list[Table]:
    """Files with the same columns make one table, so that what differs between them is seen."""
    evaluations = EvaluationReader(notes, said.columns.values())
    tables: dict[frozenset[str], Table] = {}
    for given, label in zip(files, labels, strict=True):
        with named_file(given) as (_, file):
            table = _table(label, file, said, notes, evaluations)
            if table and table.sources and (first := tables.setdefault(frozenset(table.columns), table)) is not table:
                first.extend(table)
            if sum(len(each.sources) for each in tables.values()) > MAX_ROWS:
                raise FileError(f"brings the rows to more than {MAX_ROWS:,}, which is the limit.")
    return [*tables.values(), *evaluations.tables()]


def _table(label: str, file: IO[bytes], said: FileMapping, notes: Notes, evaluations: EvaluationReader) -> Table | None:
    """None when an evaluation tool wrote the whole file."""
    skip = partial(notes.skip, label)
    chosen = {title for title in said.columns.values() if title and title != EACH_COLUMN}

    def is_header(row: Sequence[str]) -> bool:
        return columns.is_header(row) or (len(chosen) > 1 and chosen <= set(row))

    with opened(file, is_header, skip) as contents:
        if not isinstance(contents, Sheet):
            others = _other_values(label, contents, evaluations)
            if (first := next(others, None)) is None:
                return None
            contents = chain([first], others)
        sheet = as_sheet(contents, said, partial(_holds_results, chosen), least_rows=2)
        table = table_of(label, sheet, skip)
        notes.warnings += [f"{label}: {remark}." for remark in sheet.remarks[:5]]
        return table


def _holds_results(chosen: set[str], header: Sequence[str]) -> bool:
    """Of a list in a JSON file. The metrics inside a graded case are only its parts."""
    own = [title for title in header if not columns.is_outside(title)]
    holders = [columns.leaf(title) for title in header if columns.is_outside(title) and columns.depth(title) > 1]
    if "threshold" in own and columns.has_outcomes(holders):
        return False
    if chosen:
        return any(plain_path(title) in own for title in chosen)
    return columns.has_outcomes(own) or any(map(columns.names_a_grade, own))


def _other_values(label: str, values: Values, evaluations: EvaluationReader) -> Iterator[tuple[int, Any]]:
    for line, value in values:
        for item in value if isinstance(value, list) else [value]:
            if not evaluations.read(label, line, item):
                yield line, item


def _about_missing_columns(layouts: list[Layout], said: FileMapping) -> Iterator[Question]:
    for ours, theirs in said.columns.items():
        if theirs and not any(
            layout.title(ours) in (layout.table.title_for(theirs), EACH_COLUMN) for layout in layouts
        ):
            asks = f"It has no column {named([theirs])}. Which holds the {VOCABULARY.columns[ours].lower()}?"
            yield Question(f"columns.{ours}", asks, tuple(layouts[0].table.columns))
    for title in said.differences.keys() - {FILES}:
        if not any(layout.table.title_for(title) for layout in layouts):
            raise FileError(f"{layouts[0].table.name} has no column {named([title])} for its rows to differ in.")


def _settle_files(layouts: list[Layout], gathering: Gathering, meaning: str) -> None:
    if len({found.source.file for found in gathering.tries}) < 2:
        return
    if not meaning and (question := across_files.question_about(gathering.tries)):
        _ask(layouts, "The pilot", [question])
    if not meaning and not any(found.option for found in gathering.tries):
        gathering.notes.warnings.append("The files name no option, so they were read as the results of one.")
        layouts[0].found.differences[FILES] = "cases"
    if meaning:
        across_files.set_apart(gathering, meaning)
        layouts[0].found.differences[FILES] = meaning


def _ask(layouts: list[Layout], subject: str, questions: list[Question]) -> None:
    if questions:
        error = unsettled(list({question.setting: question for question in questions}.values()), _reading(layouts))
        error.args = (f"{subject} {error}",)
        raise error


def _reading(layouts: list[Layout], first_tries: Sequence[Try] = ()) -> Reading:
    """Where tables differ, the first one's layout is the one shown."""
    first = layouts[0]
    samples: dict[str, list[str]] = {}
    found = FileMapping(records=first.table.records)
    for layout in layouts:
        samples |= {title: cells for title, cells in layout.table.samples().items() if title not in samples}
        for part in ("columns", "units", "outcomes", "differences"):
            for key, value in getattr(layout.found, part).items():
                getattr(found, part).setdefault(key, value)
    if found.units.get("cost", "USD") not in ("USD", CENTS):
        found = replace(found, dollar_rate=first.said.dollar_rate)
    used = {title for layout in layouts for title in layout.table.columns.keys() - set(layout.unused())}
    return Reading(
        samples,
        found,
        [_as_understood(each) for each in first_tries],
        first.table.record_lists,
        known_as=first.table.kind if first.table.known else "",
        also_used=tuple(title for title in samples if title in used and title not in found.columns.values()),
    )


def _as_understood(found: Try) -> dict[str, str]:
    row = {"case": found.case.id[:40] if found.case.is_named else "", "option": found.option, "try": found.attempt[:40]}
    row["outcome"] = "" if found.outcome is None else OUTCOME_WORDS[found.outcome]
    patterns = dict.fromkeys((*TOKENS, "turns"), "{:,.0f}") | {
        "score": "{:g}",
        "cost": "${:.4g}",
        "seconds": "{:,.4g} s",
    }
    for key, pattern in patterns.items():
        row[key] = "" if math.isnan(getattr(found, key)) else pattern.format(getattr(found, key))
    return row
