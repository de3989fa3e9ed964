"""One attempt at a call, as the meter and a provider's client both see it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from advisor.trials.conversation import Reply, Tool, Turn, Verdict

# What a chat template, or a provider's own preamble on tools or on a reply's form, can add to the text that we send.
_AROUND_A_CALL, _AROUND_A_MESSAGE, _AROUND_TOOLS, _AROUND_A_TOOL, _AROUND_A_VERDICT = 64, 16, 800, 150, 500


@dataclass(frozen=True)
class Question:
    system: str
    text: str
    max_output_tokens: int
    tools: Sequence[Tool] = ()
    turns: Sequence[Turn] = ()
    cache: str = ""  # how long its step keeps a prompt: "5m" or "1h". Empty when the step doesn't cache
    verdict: Verdict | None = None

    @property
    def texts(self) -> list[str]:
        texts = [self.system, self.text, *(f"{tool.name} {tool.description}" for tool in self.tools)]
        for turn in self.turns:
            texts += [turn.reply.text, *(json.dumps(vars(call)) for call in turn.reply.tool_calls), *turn.results]
        return texts

    @property
    def most_input_tokens(self) -> int:
        """No tokeniser makes more than one token of a byte."""
        sent = sum(len(text.encode(errors="replace")) + _AROUND_A_MESSAGE for text in self.texts)
        reasoning = sum(turn.reply.output_tokens for turn in self.turns)  # it goes back in, and we may not see it
        for_tools = _AROUND_TOOLS + _AROUND_A_TOOL * len(self.tools) if self.tools else 0
        return _AROUND_A_CALL + sent + reasoning + for_tools + (_AROUND_A_VERDICT if self.verdict else 0)


@dataclass(frozen=True)
class Usage:
    """The provider's own counts, with the cache inside the input, and the reasoning inside the output."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0  # those of the writes that are kept for an hour
    reasoning_tokens: int = 0


class CallFailed(Exception):
    """What the provider, our settings or our reading did, which is no outcome of the case.

    Its words name the cause and what would mend it. They hold no key, and nothing of the case.
    """

    def __init__(
        self,
        cause: str,
        *,
        may_pass: bool = False,
        may_be_billed: bool = False,
        ends_the_trial: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(cause)
        self.may_pass, self.may_be_billed = may_pass, may_be_billed
        self.ends_the_trial, self.retry_after = ends_the_trial, retry_after


class RateLimited(CallFailed):
    """Every call to that model must wait."""


class LimitTooHigh(CallFailed):
    """The server would take the call with a lower limit on output."""


class Client(Protocol):
    name: str  # of the model, as it is called

    async def send(self, question: Question) -> tuple[Reply, Usage | None]:
        """At most one request is billed. There is no usage only when the case was refused unread. Raises CallFailed."""
