"""What a team has said about a file's layout, and how the file was then read. Logs and pilots share both."""

import json
import re
import shlex
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any

from babel.numbers import is_currency
from pydantic import TypeAdapter, ValidationError

from advisor.files.errors import FileError

MOST_ASKED, MOST_CHOICES = 8, 12  # in a message
_FLAGS = {
    "columns": ("--column", "NAME"),
    "units": ("--unit", "UNIT"),
    "outcomes": ("--outcome", "MEANING"),
    "differences": ("--differ", "MEANING"),
    "records": ("--records", "PATH"),
}


@dataclass(frozen=True)
class FileMapping:
    """Flags, the import page and a decision file each give one. What it leaves out, the reader works out or asks."""

    columns: dict[str, str] = field(default_factory=dict)  # our column, to a header or dotted path. "" takes none
    units: dict[str, str] = field(default_factory=dict)  # our column, to its unit: "ms" for a time, "EUR" for a cost
    outcomes: dict[str, str] = field(default_factory=dict)  # a word in the outcome column, to what it means
    records: str = ""  # the dotted path of the list of records, in a JSON file
    dollar_rate: float | None = None  # what a dollar is worth in the cost's currency, as in a decision's `[task]`
    differences: dict[str, str] = field(default_factory=dict)  # a pilot's header, to what rows that differ in it are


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
    also_used: tuple[str, ...] = ()  # headers that were read, though the mapping's columns don't name them


class Unsettled(FileError):
    """The files can be read in more than one way. Its message names the columns, and the flags that would settle it."""

    def __init__(self, message: str, questions: list[Question], reading: Reading) -> None:
        super().__init__(message)
        self.questions, self.reading = questions, reading


@dataclass(frozen=True)
class Vocabulary:
    """What a mapping may say of one kind of file. Each key has its label, for a form."""

    columns: dict[str, str]
    units: dict[str, dict[str, str]] = field(default_factory=dict)  # by our column
    meanings: dict[str, str] = field(default_factory=dict)  # of a word in the outcome column
    differences: dict[str, str] = field(default_factory=dict)  # what rows that differ in a column can be

    def checked(self, mapping: FileMapping) -> FileMapping:
        """With its units and meanings spelled as they are here. Raises FileError."""
        for ours in mapping.columns:
            _one_of(ours, self.columns, "one of our columns", exactly=True)
        units = {}
        for ours, unit in mapping.units.items():
            _one_of(ours, self.units, "a column that has a unit", exactly=True)
            is_money = "USD" in self.units[ours] and is_currency(unit.upper())  # a form offers only the usual ones
            units[ours] = unit.upper() if is_money else _one_of(unit, self.units[ours], f"a unit of {ours}")
        outcomes = {word: _one_of(said, self.meanings, "a meaning") for word, said in mapping.outcomes.items()}
        if mapping.dollar_rate is not None and not 1e-6 <= mapping.dollar_rate <= 1e9:
            raise FileError("The dollar rate must be a number above 0: how much of the currency one US dollar buys.")
        for said in mapping.differences.values():
            _one_of(said, self.differences, "what rows that differ can be", exactly=True)
        return replace(mapping, units=units, outcomes=outcomes)


def _one_of(given: str, known: Collection[str], what: str, exactly: bool = False) -> str:
    for name in known:
        if given == name or (not exactly and given.strip().lower() == name.lower()):
            return name
    near = get_close_matches(given[:80], known, 1)
    hint = f"Did you mean '{near[0]}'?" if near else f"Choose from {', '.join(known)}."
    raise FileError(f"{given[:80]!r} is not {what}. {hint}")


def mapping_to_data(mapping: FileMapping) -> dict[str, Any]:
    """Only what is said, as TOML and JSON can hold it."""
    nothing = asdict(FileMapping())
    return {key: value for key, value in asdict(mapping).items() if value != nothing[key]}


def mapping_from_data(data: Any, vocabulary: Vocabulary) -> FileMapping:
    """Raises FileError, with a whole sentence."""
    if not isinstance(data, dict):
        raise FileError("A mapping must be a table.")
    for key in data:
        _one_of(str(key), [each.name for each in fields(FileMapping)], "a key of a mapping", exactly=True)
    try:
        mapping = TypeAdapter(FileMapping).validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        raise FileError(f"The mapping's {'.'.join(map(str, fault['loc']))[:80]} is wrong. {fault['msg']}.") from None
    except TypeError:  # TOML has dates
        raise FileError("A mapping holds only names and numbers.") from None
    return vocabulary.checked(mapping)


def unsettled(questions: list[Question], reading: Reading) -> Unsettled:
    """Its words follow the file's name, which `named_file` puts before them."""
    asked = [f"{question.asks} Say so with {_flag_for(question)}." for question in questions[:MOST_ASKED]]
    if len(questions) > MOST_ASKED:
        asked.append(f"There are {len(questions) - MOST_ASKED:,} more.")
    opening = "leaves a question open." if len(questions) == 1 else "leaves some questions open."
    return Unsettled(" ".join([opening, *asked]), questions, reading)


def in_a_decision_file(error: FileError) -> str:
    """The error's message, with the keys of a `mapping` in place of flags."""
    message = str(error)
    for question in error.questions if isinstance(error, Unsettled) else ():
        message = message.replace(_flag_for(question), _flag_for(question, as_a_key=True))
    return message


def _flag_for(question: Question, as_a_key: bool = False) -> str:
    part, _, key = question.setting.partition(".")
    flag, answer = _FLAGS.get(part, ("--" + part.replace("_", "-"), "VALUE" if question.choices else "NUMBER"))
    words = f"{flag} {shlex.quote(f'{key}={answer}') if key else answer}"
    if as_a_key:
        dotted = f"{part}.{key if key.isidentifier() else json.dumps(key, ensure_ascii=False)}" if key else part
        words = f"mapping.{dotted} = {answer if answer == 'NUMBER' else json.dumps(answer)}"
    # A header may be a row of data, which no message holds.
    choices = [choice for choice in question.choices if re.fullmatch(r"[^\s@]{1,80}( [^\s@]{1,20}){0,4}", choice)]
    or_none = ", or nothing for none" if "" in question.choices else ""
    if not choices:
        return f"{words}{or_none}"
    more = ", …" if len(choices) > MOST_CHOICES else ""
    return f"{words}, where {answer} is one of: {', '.join(choices[:MOST_CHOICES])}{more}{or_none}"
