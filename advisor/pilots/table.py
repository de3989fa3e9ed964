"""A pilot's rows as columns of text, before anything is known of what they hold."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from advisor.core.document.pilot_rows import MAX_ROWS
from advisor.files.errors import FileError
from advisor.files.paths import plain_path
from advisor.files.tables import SAMPLE_LENGTH, SAMPLES, Row, Sheet
from advisor.pilots import cells
from advisor.pilots.case_ids import digest
from advisor.runlogs.columns import squeezed

MAX_CELLS = 20_000_000
_LOOKED_AT = 2000  # cells of a column, to tell what it holds


@dataclass(slots=True)
class Source:
    """Where a row stands, and what its tool's own reader knows of it."""

    file: str
    line: int
    left_out: str = ""  # the cause
    dataset: str = ""  # within which its id is unique
    asked: str = ""  # a digest of the case's request
    habits: int = 0  # of whoever wrote its counts: see runlogs/count_rules.py


@dataclass
class Table:
    """The rows of one file, or of several with the same columns."""

    kind: str
    sources: list[Source]
    columns: dict[str, list[str]]
    known: dict[str, str] = field(default_factory=dict)  # our columns, where a tool's own reader has told them
    records: str = ""
    record_lists: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        first, *others = dict.fromkeys(source.file for source in self.sources)
        return f"{first} (with {len(others):,} more)" if others else first

    def extend(self, other: "Table") -> None:
        self.sources += other.sources
        for title, column in self.columns.items():
            column += other.columns[title]

    def title_for(self, said: str) -> str | None:
        """The header that someone means, whatever its case and spacing."""
        if said in self.columns:
            return said
        if plain_path(said) in self.columns:
            return plain_path(said)
        return next((title for title in self.columns if squeezed(title) == squeezed(said) != ""), None)

    def filled(self, title: str) -> list[str]:
        """Cells that aren't blank, from all through the column."""
        column = [cell for cell in self.columns[title] if cell]
        return [cell for cell in column[:: len(column) // _LOOKED_AT + 1] if not cells.is_blank(cell)]

    def samples(self) -> dict[str, list[str]]:
        return {
            title: [cell[:SAMPLE_LENGTH] for cell in _first_filled(column)] for title, column in self.columns.items()
        }


def _first_filled(column: Iterable[str]) -> list[str]:
    return [cell for cell, _ in zip(filter(None, column), range(SAMPLES), strict=False)]


def shortened(cell: str) -> str:
    """No long text is needed, but two that differ must go on differing."""
    return cell.strip() if len(cell) < 250 else f"{cell[:200]} {digest(cell)}"


def table_of(file: str, sheet: Sheet, skip: Callable[[int, str], None]) -> Table:
    header, sources = sheet.header, []
    rows: list[Row] = []
    for line, row in sheet.rows():
        row = [shortened(cell) for cell in row]
        if len(rows) >= MAX_ROWS and any(row):
            raise FileError(f"has more than {MAX_ROWS:,} rows, which is the limit.")
        if len(rows) * len(header) > MAX_CELLS:
            raise FileError(f"has more than {MAX_CELLS:,} cells, which is the limit. Take out the columns of no use.")
        if row[: len(header)] == header:
            skip(line, "it repeats the header")
        elif any(row[len(header) :]):
            skip(line, "it has more cells than the header")
        elif row and row[0] in header and sorted(row) == sorted(header):
            raise FileError(f"has a second header on line {line}, with its columns in another order.")
        elif any(row):
            sources.append(Source(file, line))
            rows.append(row + [""] * (len(header) - len(row)))
    columns = {title: [row[at] for row in rows] for at, title in enumerate(_titles(header))}
    columns = {title: column for at, (title, column) in enumerate(columns.items()) if header[at] or any(column)}
    return Table(sheet.kind, sources, columns, records=sheet.records, record_lists=sheet.record_lists)


def _titles(header: Row) -> list[str]:
    """Every column gets a title of its own, so that it can be chosen."""
    titles = [title or f"column {number}" for number, title in enumerate(header, 1)]
    return told_apart(titles)


def told_apart(names: list[str]) -> list[str]:
    """A name that comes again is numbered, as in "results.csv (2)"."""
    seen: Counter[str] = Counter()
    taken, distinct = set(names), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
