"""The rows of traces as columns. Ids are held only as hashes, and 0 is no id."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from advisor.runlogs.count_rules import Counts


class Kind(IntEnum):
    OTHER = 0
    USAGE = 1
    ZEROS = 2
    INCOMPLETE = 3
    EMBEDDING = 4
    LEFT_OUT = 5


# What a row says of itself. These are added together.
IS_CALL, IS_RUN, IS_PERIOD, STATES_CACHE = 1, 2, 4, 8


@dataclass
class Rows:
    run: Any
    node: Any
    parent: Any
    response: Any
    kind: Any
    marks: Any
    success: Any
    counts: Counts
    model: Any
    writer: Any
    file: Any
    line: Any
    start: Any
    end: Any
    calls: Any
    cost: Any

    def marked(self, mark: int) -> Any:
        return (self.marks & mark) > 0
