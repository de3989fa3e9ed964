"""The team's cases: a request each, with any context, and what is expected or whether it is flawed."""

from dataclasses import dataclass
from typing import IO

from advisor.core.document.typed_numbers import quoted
from advisor.files.errors import FileError
from advisor.files.verbatim_rows import read_rows
from advisor.pilots import cells
from advisor.runlogs.columns import spelled_columns
from advisor.trials.refusal import TrialRefused

MAX_CASES = 5000
_SPELLINGS = {
    "case": "case caseid id taskid",
    "request": "request input question message prompt text",
    "context": "context",
    "expected": "expected expectedanswer expectedoutput answer label target",
    "flawed": "flawed isflawed",
}


@dataclass(frozen=True)
class Case:
    id: str
    request: str
    context: str = ""
    expected: str = ""
    flawed: bool | None = None  # stated for every case of a check, and for no other


NO_CASES_YET = [Case("", "", expected="?")]  # for a plan's outline


def read_cases(name: str, file: IO[bytes]) -> list[Case]:
    """Raises TrialRefused, which names the file, the line and the cause."""
    try:
        header, rows = read_rows(file, lambda row: "request" in spelled_columns(row, _SPELLINGS), MAX_CASES)
        columns = spelled_columns(header, _SPELLINGS)
        if "request" not in columns:
            count = f"{len(header):,} column{'' if len(header) == 1 else 's'}"  # its first row may be a customer's text
            raise FileError(f"needs a column called request. Its first row has {count}, so add or mend the header.")
        if not rows:
            raise FileError("has a header and no cases.")
        filled = {key for key, at in columns.items() if any("".join(row[at : at + 1]).strip() for _, row in rows)}
        if {"expected", "flawed"} <= filled:
            raise FileError("has both expected and flawed. Keep expected to grade answers, or flawed to test a check.")
        cases: dict[str, Case] = {}
        titled = max(at for at, title in enumerate(header, 1) if title)  # a separator may end every line
        for number, (line, row) in enumerate(rows, 1):
            if len(row) > len(header) and any(cell.strip() for cell in row[titled:]):
                raise FileError(f"has more cells than its header on line {line}. Put text with a comma in quotes.")
            told = {key: "".join(row[at : at + 1]).strip() for key, at in columns.items() if key in filled}
            case = _case(told, number, line)
            if cases.setdefault(cells.case_id(case.id), case) is not case:
                raise FileError(f"has the case {quoted(case.id)} twice, the second time on line {line}.")
    except FileError as error:
        raise TrialRefused(f"{name} {error}") from None
    return list(cases.values())


def _case(told: dict[str, str], number: int, line: int) -> Case:
    if not told.get("request"):
        raise FileError(f"has no request on line {line}.")
    flawed = cells.flag(told["flawed"]) if "flawed" in told else None
    if "flawed" in told and flawed is None:
        raise FileError(f"needs yes or no under flawed on line {line}.")
    case_id = cells.name(told.get("case", str(number))) or f"line {line}"
    return Case(case_id, told["request"], told.get("context", ""), told.get("expected", ""), flawed)
