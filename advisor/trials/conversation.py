"""All that a runner sees: a job, something to ask, and replies."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Tool:
    """It takes one argument, `query`."""

    name: str
    description: str
    use: Callable[[str], str]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them, which need not be JSON


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    is_cut: bool = False  # by the limit on output tokens
    refusal: str = ""  # why the provider would not take the case
    fault: str = ""  # why it is no result. A runner is never given such a reply
    cost: float = 0  # in dollars
    output_tokens: int = 0
    verbatim: str = ""  # of a reply with tool calls, which must go back with the provider's own signatures


@dataclass(frozen=True)
class Turn:
    """An earlier reply of a loop, with the result of each of its tool calls."""

    reply: Reply
    results: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    """Says that a call is to reply PASS, or the word against."""

    against: str
    is_required: bool = True  # or the shape has a rule of its own for a reply that makes no sense


@dataclass(frozen=True)
class Job:
    """One case, as one step meets it."""

    request: str
    context: str = ""
    earlier: str = ""  # the answer of the step before
    tools: tuple[Tool, ...] = ()
    is_check: bool = False  # the step is to flag the case or pass it
    draw: float = 0  # from 0 to 1. What only a share of tasks get, a case gets when this is below that share
    dollar_rate: float = 1  # the worth of a dollar in the currency of the step's own amounts

    @property
    def text(self) -> str:
        return joined(self.request, context=self.context, answer_so_far=self.earlier)


def joined(request: str, **parts: str) -> str:
    """The request, and then each part that has text, under its name."""
    titled = [f"{name.replace('_', ' ').capitalize()}:\n{text}" for name, text in parts.items() if text]
    return "\n\n".join([request, *titled])


@dataclass(frozen=True)
class Ending:
    answer: str = ""
    handed: str = ""  # why a person must finish it
    flagged: bool | None = None  # of a check
    votes: list[bool] = field(default_factory=list)  # of a check by voting: whether each one flagged


class Caller(Protocol):
    async def ask(
        self,
        prompt: str,
        text: str,
        model: str | None = None,
        tools: Sequence[Tool] = (),
        turns: Sequence[Turn] = (),
        verdict: Verdict | None = None,
    ) -> Reply:
        """One call. `prompt` names one of the step's prompts, and the model is the step's unless it is given.

        A reply that was cut, broken off or can't be read ends the run with no result.
        """

    async def together(self, branches: Sequence[Callable[["Caller"], Awaitable[T]]]) -> list[T]:
        """Run the branches at once, and wait for them all."""

    async def ask_together(self, questions: Sequence[tuple[str, str]], verdict: Verdict | None = None) -> list[Reply]:
        """One call for each prompt and text, all at once."""
