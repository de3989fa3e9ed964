"""Tell what a pilot table's columns hold from their headers."""

import re
from collections.abc import Sequence

from advisor.pilots import cells
from advisor.runlogs import columns as log_columns
from advisor.runlogs.columns import squeezed

TOKENS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "reasoning_tokens", "total_tokens")

# Earlier spellings win when a table has several.
_SPELLINGS = {
    "case": "case caseid caseno casenumber taskid task instanceid sampleid sample testid testcase test exampleid "
    "example questionid itemid item ticketid ticket id",
    "option": "option optionname candidate variant shape arm system model modelname provider",
    "outcome": "outcome success succeeded issuccess correct iscorrect passed pass passfail resolved solved result "
    "grade verdict",
    "score": "score reward",
    "try": "try trial attempt epoch repeat repetition tryno trynumber vote seed",
    "flawed": "flawed isflawed hasflaw flaw",
    "flagged": "flagged isflagged flag",
    "seconds": "seconds secs waitseconds latencyseconds durationseconds timeseconds latencys durations times latency "
    "duration wait elapsed",
    "milliseconds": "latencyms durationms timems elapsedms ms",
}
_NOT_OPTIONS = {"expected", "request", "context", "note", "notes", "comment", "comments", "reviewer", "grader", "date"}


def recognise(header: Sequence[str]) -> dict[str, int]:
    """Each of our columns' positions. Tokens, turns and cost take the spellings that logs do."""
    found, of_a_log = log_columns.spelled_columns(header, _SPELLINGS), log_columns.recognise(header, {})
    return found | {key: of_a_log[key] for key in (*TOKENS, "turns", "cost") if key in of_a_log}


def has_outcomes(found: dict[str, int]) -> bool:
    return bool({"outcome", "score"} & found.keys()) or {"flawed", "flagged"} <= found.keys()


def is_header(row: Sequence[str]) -> bool:
    """A word such as "pass" can head a column or fill one, so it takes more than that."""
    filled = [cell for cell in row if cell.strip()]
    if len(row) > 200 or (len(filled) < 2 and [squeezed(cell) for cell in filled] != ["outcome"]):
        return False
    found = recognise(row)
    if "case" in found:
        return has_outcomes(found) or not any(cells.outcome(cell) for cell in filled)
    return has_outcomes(found) and ("option" in found or not any(cells.outcome(cell) for cell in filled))


def could_be_an_option(title: str) -> bool:
    return bool(title.strip()) and squeezed(title) not in _NOT_OPTIONS


def is_a_try(title: str) -> bool:
    return bool(re.fullmatch(r"(try|trial|attempt|run)\d+", squeezed(title)))
