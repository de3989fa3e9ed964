"""Read a table by its layout: a row for each try, or a row for each case and a column for each option."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

from advisor.core.display import listed
from advisor.core.document.pilot_rows import Outcome
from advisor.pilots import cells, columns, measure_columns, outcome_columns
from advisor.pilots.case_ids import Case
from advisor.pilots.gathering import Gathering, Try
from advisor.pilots.layout import Layout, named
from advisor.pilots.vocabulary import LEFT_OUT, LOWER, TOKENS
from advisor.runlogs import columns as log_columns
from advisor.runlogs.totals_rows import SUMS_UP, is_summary_label

NOT_GRADED = "it is not graded yet"
_CHECKS = {
    (False, False): Outcome.SOUND_PASSED,
    (False, True): Outcome.SOUND_FLAGGED,
    (True, False): Outcome.FLAW_MISSED,
    (True, True): Outcome.FLAW_FLAGGED,
}
_OF_WORDS = ("case", "option", "try", "handed", "error", "flawed", "flagged")
_LONGEST_VARIANT = 40  # characters. A longer one is a prompt's own text, which is not to be kept


class RowReader:
    """It adds to the layout's questions what only the cells can show, and reads nothing while there are any."""

    def __init__(self, layout: Layout, gathering: Gathering) -> None:
        self.layout, self.table, self.gathering = layout, layout.table, gathering
        self.cells = {ours: layout.column(ours) for ours in _OF_WORDS}
        self.graded = {title: self.table.columns[title] for title in outcome_columns.graded_titles(layout)}
        self.readers = {key: cache(read) for key, read in measure_columns.readers(layout).items()}
        self.unreadable: Counter[str] = Counter()  # cells of each measure
        self.meanings: dict[str, str] = {}
        self.long_variants: dict[str, int] = {}
        self.clashes = 0
        self.habits = self._habits()
        self.top_score = self._top_score()
        self.scores_fill_in = self._scores_fill_in()

    def read(self) -> None:
        layout = self.layout
        rows = list(self._rows_to_read())
        titles = layout.each_option or list(self.graded)[:1]
        counted = (at for at in rows if not self._cause_to_leave_out(at))
        outcome_columns.find_meanings(layout, Counter(self.graded[title][at] for at in counted for title in titles))
        if layout.questions:
            return
        self.meanings = {cells.word(word): meaning for word, meaning in layout.found.outcomes.items()}
        for at in rows:
            for title in titles or [""]:
                self._add(at, title)
        notes = self.gathering.notes
        shape = "" if self.table.known else f" with a row for each {'case' if layout.each_option else 'try'}"
        notes.formats[self.table.kind + shape] = None
        notes.warnings += [f"{self.table.name}: {remark}." for remark in self._remarks()]

    def _habits(self) -> int:
        titles = {key: self.layout.title(key) for key in TOKENS if self.layout.title(key)}
        found = {key: position for position, key in enumerate(titles)}
        return log_columns.habits(list(titles.values()), found) if log_columns.is_enough(found) else 0

    def _top_score(self) -> float | None:
        """From which each score is taken, where lower is better."""
        if self.layout.found.units.get("outcome") != LOWER:
            return None
        read = (cells.outcome(cell) for column in self.graded.values() for cell in set(column))
        return max([1, *(each[1] for each in read if each and each[0] is Outcome.SCORED)])

    def _scores_fill_in(self) -> bool:
        """Whether the outcome column only marks exceptions. Otherwise a score beside a blank is a grader's filler."""
        read = (cells.outcome(cell) for cell in set(self.layout.column("outcome")))
        return all(each is None or each[0] is Outcome.HANDED for each in read)

    def _rows_to_read(self) -> Iterator[int]:
        first_column = next(iter(self.table.columns.values()))
        first_grades = next(iter(self.graded.values()), self.cells["flawed"])
        rows_seen, tries_seen = set(), set()
        for at, source in enumerate(self.table.sources):
            case, attempt = cells.case_id(self.cells["case"][at]), cells.case_id(self.cells["try"][at])
            whole_row = hash((source.file, *(column[at] for column in self.table.columns.values()))) if attempt else 0
            if is_summary_label(case or first_column[at]) and not self._is_one_grade(first_grades[at]):
                self.gathering.notes.skip(source.file, source.line, SUMS_UP)
            elif self.layout.title("case") and self._is_no_id(case, first_grades[at]):
                self.gathering.notes.skip(source.file, source.line, "it names no case")
            elif whole_row in rows_seen and not self.table.known:
                self.gathering.notes.skip(source.file, source.line, "it repeats an earlier row exactly")
            else:
                if attempt:
                    identity = (source.file, self._case(at), self._option(at, ""), attempt)
                    self.clashes += identity in tries_seen
                    rows_seen.add(whole_row)
                    tries_seen.add(identity)
                yield at

    @staticmethod
    def _is_no_id(case: str, grade: str) -> bool:
        """A rule or a code fence in the first column would count as a case that is still to be graded."""
        return not case or (not grade and (case.startswith("```") or not any(map(str.isalnum, case))))

    @staticmethod
    def _is_one_grade(cell: str) -> bool:
        read = cells.outcome(cell)
        return read is not None and (read[0] is not Outcome.SCORED or read[1] in (0, 1))

    def _cause_to_leave_out(self, at: int) -> str:
        if cells.is_an_error(self.cells["error"][at]):
            return f"it has an error in {named([self.layout.title('error')])}, which is no outcome"
        return self.table.sources[at].left_out

    def _differences(self, at: int, meaning: str) -> Iterator[tuple[str, str]]:
        for title, said in self.layout.found.differences.items():
            if said == meaning:
                yield title, self.table.columns[title][at]

    def _case(self, at: int) -> Case:
        source = self.table.sources[at]
        if not self.layout.title("case"):
            return Case(str(at), source.file, is_named=False)
        within = "\n".join([source.dataset, *(cell for _, cell in self._differences(at, "cases"))])
        return Case(cells.case_id(self.cells["case"][at]), within)

    def _option(self, at: int, title: str) -> str:
        is_its_column = title in self.layout.each_option and not columns.is_a_try(title)
        parts = [self.cells["option"][at], title if is_its_column else ""]
        for differing, cell in self._differences(at, "options"):
            if len(cell) > _LONGEST_VARIANT:
                cell = str(self.long_variants.setdefault(cell, len(self.long_variants) + 1))
            speaks_for_itself = any(map(str.isalpha, cell)) and cells.flag(cell) is None
            parts.append(cell if speaks_for_itself else f"{columns.leaf(differing)} {cell or 'blank'}")
        return cells.name(", ".join(filter(None, parts)))

    def _add(self, at: int, title: str) -> None:
        source = self.table.sources[at]
        found = Try(source, self._option(at, title), self._case(at), cells.case_id(self.cells["try"][at]))
        cause = self._cause_to_leave_out(at) or self._grade(found, at, title)
        if cause:
            self.gathering.notes.skip(source.file, source.line, cause)
            found.is_ungraded = cause == NOT_GRADED
        else:
            self._measure(found, at)
        self.gathering.add(found)

    def _grade(self, found: Try, at: int, title: str) -> str:
        """The cause, when the row has no outcome."""
        if cells.flag(self.cells["handed"][at]):
            found.outcome = Outcome.HANDED
            return ""
        cell = self.graded[title][at] if title else ""
        score = self.graded[self.layout.title("score")][at] if self.layout.title("score") in self.graded else ""
        if cells.is_blank(cell) and self.scores_fill_in:
            cell = score
        meaning = self.meanings.get(cells.word(cell))
        if meaning == LEFT_OUT:
            return f"its outcome is {named([cell])}"
        if meaning:
            found.outcome = Outcome[meaning.upper()]
        elif read := self._read(cell):
            found.outcome, found.score = read
        elif outcome_columns.is_a_check(self.layout):
            return self._grade_a_check(found, at)
        else:
            return NOT_GRADED
        if math.isnan(found.score) and (beside := self._read(score)):
            found.score = beside[1]  # which overrules a pass or a fail once a pass mark is set
        return ""

    def _read(self, cell: str) -> tuple[Outcome, float] | None:
        read = cells.outcome(cell)
        if read is None or self.top_score is None or not cells.has_a_direction(cell):
            return read
        if read[0] is Outcome.SCORED:
            return Outcome.SCORED, round(self.top_score - read[1], 12)
        return (Outcome.FAILED if read[0] is Outcome.RIGHT else Outcome.RIGHT), math.nan

    def _grade_a_check(self, found: Try, at: int) -> str:
        typed = (self.cells["flawed"][at], self.cells["flagged"][at])
        flawed, flagged = map(cells.flag, typed)
        if any(map(cells.is_blank, typed)):
            return NOT_GRADED
        if flawed is None or flagged is None:
            return "its flawed or flagged is not yes or no"
        found.outcome = _CHECKS[flawed, flagged]
        return ""

    def _measure(self, found: Try, at: int) -> None:
        if len(self.layout.each_option) > 1:  # one cell can't be the cost of several runs
            return
        found.habits = found.source.habits if self.table.known else self.habits
        for key, read in self.readers.items():
            try:
                setattr(found, key, read(self.table.columns[self.layout.title(key)][at]))
            except ValueError:
                self.unreadable[key] += 1

    def _remarks(self) -> Iterator[str]:
        layout = self.layout
        yield from layout.remarks[:5]
        if not layout.title("case"):
            yield "it has no case column, so each row counts as a case of its own"
        if len(layout.each_option) > 1 and self.readers:
            yield f"{named(map(layout.title, self.readers))} can't be of several runs at once, and went unused"
        if self.clashes:
            yield f"{self.clashes:,} rows have the case, option and try of another, and differ. All count"
        grades = (cell for column in self.graded.values() for cell in column)
        if self.top_score is not None and any(cells.outcome(cell) and not self._is_one_grade(cell) for cell in grades):
            top = f"{self.top_score:g}"
            yield f"lower is better, so each score counts as {top} less itself. The pass mark is {top} less your limit"
        if (currency := layout.found.units.get("cost", "")).isupper() and currency != "USD":
            yield f"its costs are in {currency}, and were converted at {layout.said.dollar_rate:g} to the US dollar"
        if titles := [f"{layout.title(key)[:40]} ({count:,})" for key, count in self.unreadable.items()]:
            yield f"cells that can't be read as numbers count as blank, in {listed(sorted(titles))}"
