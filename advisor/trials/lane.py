"""The Caller that a runner is given. It keeps its own time, which passes only while one of its calls does."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from advisor.trials.client import Question
from advisor.trials.conversation import Caller, Reply, T, Tool, Turn, Verdict
from advisor.trials.journal import Call
from advisor.trials.meter import Meter


@dataclass
class Lane:
    meter: Meter
    run: str
    rank: int
    step: int
    model: str
    prompts: dict[str, str]
    cache: str
    calls: list[Call]  # of the whole run
    place: str
    clock: float
    _asked: int = field(default=0, init=False)

    async def ask(
        self,
        prompt: str,
        text: str,
        model: str | None = None,
        tools: Sequence[Tool] = (),
        turns: Sequence[Turn] = (),
        verdict: Verdict | None = None,
    ) -> Reply:
        place, system, model = self._next_place(), self.prompts[prompt], model or self.model
        call: Call | Reply | None = self.meter.paid_for(self.run, place, model)
        if call is None:
            question = Question(system, text, self.meter.models[model].limit, tools, tuple(turns), self.cache, verdict)
            sent = "\n\n".join(turns[-1].results) if turns else text
            record = partial(Call, self.run, place, self.step, prompt, system=system, sent=sent, priced_as=model)
            record = partial(record, offset=self.clock)
            call = await self.meter.call(model, question, self.rank, record)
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

    async def ask_together(self, questions: Sequence[tuple[str, str]], verdict: Verdict | None = None) -> list[Reply]:
        async def ask(prompt: str, text: str, lane: Caller) -> Reply:
            return await lane.ask(prompt, text, verdict=verdict)

        return await self.together([partial(ask, *question) for question in questions])

    def _next_place(self) -> str:
        self._asked += 1
        return f"{self.place}.{self._asked}"
