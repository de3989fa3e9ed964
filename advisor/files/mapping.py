"""What a team has said about a file's layout, and how the file was then read. Logs and pilots share both."""

from dataclasses import dataclass, field

from advisor.files.errors import FileError


@dataclass(frozen=True)
class FileMapping:
    """Flags, the import page and a decision file each give one. What it leaves out, the reader works out or asks."""

    columns: dict[str, str] = field(default_factory=dict)  # our column, to a header or dotted path. "" takes none
    units: dict[str, str] = field(default_factory=dict)  # our column, to its unit: "ms" for a time, "EUR" for a cost
    outcomes: dict[str, str] = field(default_factory=dict)  # a word in the outcome column, to what it means
    records: str = ""  # the dotted path of the list of records, in a JSON file
    dollar_rate: float | None = None  # what a dollar is worth in the cost's currency, as in a decision's `[task]`


@dataclass(frozen=True)
class Question:
    """Something that a file leaves open."""

    setting: str  # the part of a FileMapping that settles it, such as "columns.outcome" or "outcomes.escalated"
    asks: str  # a whole question, which names the file's own columns, and no flag
    choices: tuple[str, ...] = ()  # none when the answer is a number


@dataclass(frozen=True)
class Reading:
    """How some files were read, or how far the reader got."""

    samples: dict[str, list[str]]  # each header or dotted path, to its cells in the first rows
    mapping: FileMapping  # all that was in force, whether it was said or worked out
    first_rows: list[dict[str, str]] = field(default_factory=list)  # as they were understood, by our columns
    record_lists: tuple[str, ...] = ()  # the paths that `records` could be
    known_as: str = ""  # the tool whose signature the file has, when its own reader read it


class Unsettled(FileError):
    """The files can be read in more than one way. Its message names the columns, and the flags that would settle it."""

    def __init__(self, message: str, questions: list[Question], reading: Reading) -> None:
        super().__init__(message)
        self.questions, self.reading = questions, reading
