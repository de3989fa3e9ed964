"""What stands around every call: the budget, the price, the clock, the retries and the journal."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from advisor.core.display import duration
from advisor.core.document.prices import Rates
from advisor.trials.budget import Budget, Stopped
from advisor.trials.client import CallFailed, Client, Question, Usage
from advisor.trials.conversation import Caller, Reply, T, Tool, Turn
from advisor.trials.journal import Call, Journal

ATTEMPTS, BILLED_ATTEMPTS = 4, 2
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 120  # seconds
UNSEEN_PROMPT = 4000  # tokens that a proxy might add. Held in reserve until a reply shows what it does add


@dataclass
class MeteredModel:
    client: Client
    rates: Rates  # in dollars
    has_answered: bool = False
    extra_input: int = 0  # the most that its server has counted beyond our own bounds
    extra_output: int = 0
    not_before: float = 0  # the server has asked for quiet until then

    def cost(self, used: Usage) -> float:
        plain = used.input_tokens - used.cached_tokens - used.cache_write_tokens
        tokens = (used.input_tokens, plain, used.output_tokens, used.cached_tokens, used.cache_write_tokens)
        return float(self.rates.cost(*tokens))

    def dearest(self, question: Question, is_alone: bool = True) -> float:
        unseen = 0 if self.has_answered or is_alone else UNSEEN_PROMPT
        takes = question.most_input_tokens + self.extra_input + unseen
        gives = question.max_output_tokens + self.extra_output
        return max(self.cost(Usage(takes, gives, *cache)) for cache in ((0, 0), (takes, 0), (0, takes)))

    def learn(self, question: Question, used: Usage) -> None:
        self.has_answered = True
        if used.input_tokens > question.most_input_tokens + self.extra_input:
            self.extra_input = used.input_tokens  # how much of it was ours can't be told, so all of it is held
        self.extra_output = max(self.extra_output, used.output_tokens - question.max_output_tokens)


class Meter:
    def __init__(self, models: dict[str, MeteredModel], budget: Budget, journal: Journal, earlier: list[Call]) -> None:
        self.models, self.budget, self.journal = models, budget, journal
        self.paid_for = {(call.run, call.place): call for call in earlier}
        self.answered = 0
        self._zero = time.perf_counter() - max((call.start + call.seconds for call in earlier), default=0)

    async def call(self, model: str, question: Question, rank: int, record: Callable[..., Call]) -> Call | Reply:
        """A bare reply is a refusal that cost nothing. Raises Stopped, or CallFailed once the retries are used up."""
        metered, billed = self.models[model], 0
        for attempt in count(1):
            try:
                return await self._attempt(metered, question, rank, record)
            except CallFailed as failure:
                billed += failure.may_be_billed
                asked = failure.retry_after or 0
                if failure.ends_the_trial or asked > LONGEST_PAUSE:
                    more = f" It asks for a wait of {duration(asked)}." if asked else ""
                    self.budget.halt(f"{failure}{more}")
                    raise Stopped(self.budget.stopped) from None
                metered.not_before = max(metered.not_before, time.perf_counter() + asked)
                if not failure.may_pass or attempt == ATTEMPTS or billed == BILLED_ATTEMPTS:
                    raise
                await self._pause(asked or FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(0.75, 1.25))
        raise AssertionError

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.budget.halted.wait(), seconds)

    async def _attempt(
        self, model: MeteredModel, question: Question, rank: int, record: Callable[..., Call]
    ) -> Call | Reply:
        held, cost = await self.budget.hold(partial(model.dearest, question), rank), 0.0
        try:
            while (quiet := model.not_before - time.perf_counter()) > 0 and not self.budget.halted.is_set():
                await self._pause(quiet)
            if self.budget.halted.is_set():
                raise Stopped(self.budget.stopped)
            attempt, cost = secrets.token_hex(8), min(held, model.dearest(question))
            await self.journal.started(attempt, cost)
            start = time.perf_counter()
            try:
                reply, used = await model.client.send(question)
            except CallFailed as failure:
                if not failure.may_be_billed:
                    cost = 0
                    await self.journal.settled(attempt, 0, None)
                raise
            seconds = time.perf_counter() - start
            if used is None:
                cost = 0
                await self.journal.settled(attempt, 0, None)
                return reply
            cost = model.cost(used)
            model.learn(question, used)
            self.answered += 1
            timing = {"start": start - self._zero, "seconds": seconds}
            call = record(model=model.client.name, reply=replace(reply, cost=cost), usage=used, **timing)
            await self.journal.settled(attempt, cost, call)
            return call
        finally:
            self.budget.settle(held, cost)


@dataclass
class Lane:
    """The Caller that a runner is given. It keeps its own time, which passes only while one of its calls does."""

    meter: Meter
    run: str
    rank: int
    step: int
    model: str
    prompts: dict[str, str]
    max_output_tokens: int
    is_cached: bool
    calls: list[Call]  # of the whole run
    place: str
    clock: float
    _asked: int = field(default=0, init=False)

    async def ask(
        self, prompt: str, text: str, model: str | None = None, tools: Sequence[Tool] = (), turns: Sequence[Turn] = ()
    ) -> Reply:
        place, system = self._next_place(), self.prompts[prompt]
        call: Call | Reply | None = self.meter.paid_for.get((self.run, place))
        if call is None:
            question = Question(system, text, self.max_output_tokens, tools, tuple(turns), self.is_cached)
            sent = "\n\n".join(turns[-1].results) if turns else text
            record = partial(Call, self.run, place, self.step, prompt, system=system, sent=sent, offset=self.clock)
            call = await self.meter.call(model or self.model, question, self.rank, record)
        if isinstance(call, Reply):
            return call
        self.calls.append(call)
        self.clock += call.seconds
        return call.reply

    async def together(self, branches: Sequence[Callable[[Caller], Awaitable[T]]]) -> list[T]:
        place = self._next_place()
        lanes = [replace(self, place=f"{place}.{number}") for number in range(len(branches))]
        # A failure waits for the others too: they are paid for either way, and are then kept.
        ends = await asyncio.gather(
            *(run(lane) for run, lane in zip(branches, lanes, strict=True)), return_exceptions=True
        )
        self.clock = max(lane.clock for lane in lanes)
        results = []
        for end in ends:
            if isinstance(end, BaseException):
                raise end
            results.append(end)
        return results

    async def ask_together(self, questions: Sequence[tuple[str, str]]) -> list[Reply]:
        async def ask(prompt: str, text: str, lane: Caller) -> Reply:
            return await lane.ask(prompt, text)

        return await self.together([partial(ask, *question) for question in questions])

    def _next_place(self) -> str:
        self._asked += 1
        return f"{self.place}.{self._asked}"
