"""What a trial writes down as it goes, so that it can be killed at any moment and go on from there."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

from advisor.trials.client import Usage
from advisor.trials.conversation import Reply, ToolCall

GRADER = -1  # in place of a step's position


@dataclass(frozen=True)
class Call:
    """One that was answered, with counts of its tokens."""

    run: str
    place: str  # where in its run it stands. A run that is taken up again finds its reply by this
    step: int
    prompt: str  # the name of its prompt
    model: str
    system: str
    sent: str  # the text, or at a later turn the tools' results
    reply: Reply
    usage: Usage
    start: float  # on the trial's clock
    seconds: float
    offset: float  # when it would have started within its run, had it never queued
    priced_as: str = ""  # the document's name for its model
    limit: int = 0  # on its output
    queued: float = 0  # the seconds that it spent in the server's queue before those, by our estimate

    @property
    def counts(self) -> bool:
        """One that is no result was paid for, and is no part of its run."""
        return not self.reply.fault

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        tool_calls = tuple(ToolCall(**call) for call in data["reply"]["tool_calls"])
        reply = Reply(**data["reply"] | {"tool_calls": tool_calls})
        return replace(cls(**data), reply=reply, usage=Usage(**data["usage"]))


@dataclass(frozen=True)
class Run:
    """One that has ended. Its figures leave out the grader's call."""

    key: str
    outcome: str  # right, wrong or handed, and empty until it is graded
    answer: str
    handed: str  # why
    graded_by: str  # the grader, or "by_hand" once a person has
    flagged: bool | None
    votes: list[bool]
    calls: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    cost: float
    wait_seconds: float
    summed_seconds: float
    tool_cost: float  # this and the next are as the decision states them, for the steps that ran
    tool_seconds: float
    ungraded: str = ""  # why a model gave it no grade

    @property
    def awaits_the_grader(self) -> bool:
        return self.graded_by == "model" and not self.outcome


@dataclass
class History:
    charges: dict[str, float] = field(default_factory=dict)  # by attempt: its cost, or else its dearest
    doubtful: set[str] = field(default_factory=set)  # the attempts that count at their dearest
    calls: list[Call] = field(default_factory=list)
    runs: dict[str, Run] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why each run was not run, by its key

    @property
    def spent(self) -> float:
        return sum(self.charges.values())

    @property
    def spent_in_doubt(self) -> float:
        return sum(self.charges[attempt] for attempt in self.doubtful)


class Journal(Protocol):
    async def started(self, attempt: str, dearest: float) -> None:
        """Before a request leaves. Unless it is settled, it counts at its dearest for good."""

    async def settled(self, attempt: str, cost: float, call: Call | None) -> None:
        """With no call, the request was turned away, and cost nothing."""

    async def ended(self, run: Run) -> None: ...

    async def failed(self, key: str, why: str) -> None: ...
