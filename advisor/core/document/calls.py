"""What a step asks of a model. Shapes write these, and the meter reads them."""

from dataclasses import dataclass, field
from typing import Any

from advisor.core.document.counts import Counts
from advisor.core.document.runs import Runs
from advisor.core.figure import Num


@dataclass(frozen=True)
class Call:
    label: str
    model: str
    instructions: Num  # the part of the input that can be cached
    input: Num
    output: Num
    repeats: bool = False  # the same run has sent these instructions before
    per_worker: Num = None  # more input for each worker that the run had


@dataclass(frozen=True)
class Compaction:
    """A transcript that passes `at` tokens is replaced by a summary, which takes a call of its own."""

    at: Num
    summary: Num


@dataclass(frozen=True)
class Loop:
    """Calls that resend their transcript, so that each takes in `growth` more than the last."""

    label: str
    model: str
    instructions: Num
    first: Num
    growth: Num
    output: Num
    compaction: Compaction | None = None


@dataclass(frozen=True)
class Stage:
    work: Call | Loop
    copies: Num = 1
    together: bool = False  # the copies run at once
    each: Any = None  # an array: how many times each of the workflow's outcomes runs the stage. None for always once
    turns: Num = 1  # a loop's length
    seconds: list[Num] | None = None  # measured times, one for each copy


@dataclass(frozen=True)
class Workflow:
    """Stages in running order. A run has one of several outcomes: a route, a count of rounds, a count of workers."""

    stages: list[Stage]
    chances: Any = field(default_factory=lambda: [1])  # of each outcome: a list, or an array with `workers`
    workers: Any = None  # each outcome's count of workers, from 1 up
    rests_on: tuple[Num, ...] = ()  # the inputs behind an array of chances
    capped_share: Num = None
    bounded: bool = True


@dataclass(frozen=True)
class OpenLoop:
    """A loop that the model ends, unless a cap does."""

    loop: Loop
    turns: Counts
    max_turns: Num = None
    max_spend: Num = None


@dataclass(frozen=True)
class Changes:
    """What a log is priced as if it had done."""

    trim: Num = 0
    cache_hit: Num = None  # None caches nothing
    compaction: Compaction | None = None
    replays: bool = False  # its caching is worked out afresh, in place of the logged counts


@dataclass(frozen=True)
class Replay:
    """Logged runs of a loop."""

    model: str
    runs: Runs
    max_turns: Num = None
    max_spend: Num = None
    figure: Num = None  # the log, as an input in a working
    changes: Changes = Changes()


Plan = Workflow | OpenLoop | Replay


@dataclass(frozen=True)
class Check:
    """How often a step flags a flawed task, and a sound one."""

    caught_share: Num
    false_flagged_share: Num
