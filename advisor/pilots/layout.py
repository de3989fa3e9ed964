"""What each column of a table is taken for, and the questions that it leaves open."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from advisor.core.display import listed
from advisor.files.mapping import FileMapping, Question
from advisor.pilots import cells, columns
from advisor.pilots.table import Table
from advisor.pilots.vocabulary import EACH_COLUMN


@dataclass
class Layout:
    table: Table
    said: FileMapping
    found: FileMapping = field(default_factory=FileMapping)  # all that is in force
    each_option: list[str] = field(default_factory=list)  # the columns of outcomes, where each is an option or a try
    also_used: list[str] = field(default_factory=list)  # columns that were added up to make another
    questions: list[Question] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        """A column that was named for another file is left for this one to work out."""
        for ours, theirs in self.said.columns.items():
            is_no_header = not theirs or (ours, theirs) == ("outcome", EACH_COLUMN)
            if (title := theirs if is_no_header else self.table.title_for(theirs)) is not None:
                self.found.columns[ours] = title
        for ours, title in self.table.known.items():
            is_of_another_grade = ours == "score" and self.title("outcome") not in ("", "outcome")
            if title not in self.found.columns.values() and not is_of_another_grade:
                self.found.columns.setdefault(ours, title)

    def title(self, ours: str) -> str:
        return self.found.columns.get(ours, "")

    def is_decided(self, ours: str) -> bool:
        return ours in self.found.columns

    def take(self, ours: str, title: str) -> None:
        self.found.columns[ours] = title

    def take_by_name(self, ours: str) -> None:
        if not self.is_decided(ours) and (titles := columns.spelled_as(ours, self.unused())):
            self.take(ours, titles[0])

    def column(self, ours: str) -> list[str]:
        """Blanks, when the table has no such column."""
        return self.table.columns.get(self.title(ours)) or [""] * len(self.table.sources)

    def unused(self) -> list[str]:
        used = {*self.found.columns.values(), *self.each_option, *self.also_used}
        return [title for title in self.table.columns if title not in used]

    def ask(self, setting: str, asks: str, choices: Iterable[str] = ()) -> None:
        self.questions.append(Question(setting, asks, tuple(choices)))


def named(titles: Iterable[str]) -> str:
    """For a sentence. A header may be a row of data, so it is cut short."""
    shown = [f"'{cells.name(title)[:40]}'" for title in titles]
    return listed(shown if len(shown) <= 6 else [*shown[:5], f"{len(shown) - 5:,} more"])
