"""A row of a log, as its format's reader understands it."""

from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Entry:
    """The counts are still as they were written: `count_rules` decides what each includes."""

    format: str
    run: Any = None
    id: Any = None
    parent: Any = None
    response: Any = None
    start: Any = None
    model: Any = None
    input: tuple[Any, ...] = ()  # the parts to add up
    output: tuple[Any, ...] = ()
    read: Any = None
    written: Any = None
    cache_is_apart: bool = False  # this writer's input leaves out reads and writes
    is_call: bool = False  # it says that it is a model call
    is_embedding: bool = False
    left_out: str = ""
    success: Any = None
    written_1h: int = 0
    reasoning: int = 0
    total: int = 0
    habits: int = 0  # this writer's other habits, as `count_rules` names them
    is_run: bool = False  # it says that it covers an agent's whole run
    is_period: bool = False  # it covers a day, or another stretch of time
    calls: int = 1  # how many it sums up
    cost: Any = None  # in dollars, as the log states it
    end: Any = None
    writer: str = ""  # which instrumentation, where a format can hold several
    doubts: tuple[tuple[str, int], ...] = ()  # words from `doubts`, each with its tokens at stake
    passes: tuple["Entry", ...] = ()  # further calls that are billed with this one
    tools: tuple[str, ...] = ()  # the names of those that it calls
    is_tool: bool = False  # it is the tool's own row, and not the reply that asked for it
    is_span: bool = False  # its format can give each tool call a row of its own

    @property
    def tokens(self) -> int:
        """Its input and output, for an entry from `usage_entry`, whose counts are numbers already."""
        cache = (self.read or 0) + (self.written or 0) if self.cache_is_apart else 0
        return int(sum(filter(None, (*self.input, *self.output))) + cache)


NO_CALL = Entry("")  # for a row that its format explains, and that holds no usage
FAILED = "the call failed"
