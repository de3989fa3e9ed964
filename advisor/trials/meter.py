"""What stands around every call: the budget, the price, the clock, the retries and the journal."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from advisor.core.display import duration
from advisor.trials.budget import Budget, Stopped
from advisor.trials.client import CallFailed, LimitTooHigh, Question, RateLimited, Usage
from advisor.trials.conversation import Reply
from advisor.trials.faults import fault_in, met_our_limit
from advisor.trials.journal import Call, Journal
from advisor.trials.metered_model import MeteredModel

ATTEMPTS, BILLED_ATTEMPTS, LIMITED_ATTEMPTS = 4, 2, 8
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 120  # seconds
Recorder = Callable[..., Call]


class Meter:
    def __init__(self, models: dict[str, MeteredModel], budget: Budget, journal: Journal, earlier: list[Call]) -> None:
        self.models, self.budget, self.journal, self.pace = models, budget, journal, budget.pace
        self.answered = 0
        self._earlier = {(call.run, call.place): call for call in earlier}
        self._zero = time.perf_counter() - max((call.start + call.seconds for call in earlier), default=0)

    def paid_for(self, run: str, place: str, model: str) -> Call | None:
        """An earlier call that needn't be made again. Raises CallFailed for one that the same limit would cut again."""
        call = self._earlier.get((run, place))
        if call is None or not (call.reply.fault or call.reply.is_cut):
            return call
        if call.reply.is_cut and call.limit >= self.models[model].limit and met_our_limit(call.usage, call.limit):
            raise CallFailed(call.reply.fault)
        return None

    async def call(self, name: str, question: Question, rank: int, record: Recorder) -> Call | Reply:
        """A bare reply is a refusal that cost nothing. Raises Stopped, or CallFailed once the retries are used up."""
        model, failed, billed, limited = self.models[name], 0, 0, 0
        while True:
            question = model.for_its_window(question)
            try:
                return await self._attempt(model, question, rank, record)
            except CallFailed as failure:
                asked = failure.retry_after or 0
                if failure.ends_the_trial or asked > LONGEST_PAUSE:
                    more = f" It asks for a wait of {duration(asked)}." if asked else ""
                    self.budget.halt(f"{failure}{more}")
                    raise Stopped(self.budget.stopped) from None
                if isinstance(failure, LimitTooHigh) and model.can_make_room(question):
                    continue
                if isinstance(failure, RateLimited):
                    limited += 1
                    if model.refused_rounds >= LIMITED_ATTEMPTS:
                        self.budget.halt(str(failure))
                    if max(limited, model.refused_rounds) >= LIMITED_ATTEMPTS:
                        raise
                    _keep_quiet(model, asked or _limit_pause(limited))  # longer, for one that others keep passing
                    continue
                failed, billed = failed + 1, billed + failure.may_be_billed
                if asked:
                    _keep_quiet(model, asked)
                    self.budget.waiting = str(failure)
                if not failure.may_pass or failed == ATTEMPTS or billed == BILLED_ATTEMPTS:
                    raise
                await self._pause(asked or FIRST_PAUSE * 2 ** (failed - 1) * random.uniform(0.75, 1.25))

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.budget.halted.wait(), seconds)

    async def _attempt(self, model: MeteredModel, wanted: Question, rank: int, record: Recorder) -> Call | Reply:
        def least() -> float:
            return model.dearest(model.with_least_room(wanted))

        held, cost = await self.budget.hold(partial(model.dearest, wanted), least, rank), 0.0
        try:
            while (quiet := model.not_before - time.perf_counter()) > 0 and not self.budget.halted.is_set():
                await self._pause(quiet)
            if self.budget.halted.is_set():
                raise Stopped(self.budget.stopped)
            question = model.within(wanted, held)
            attempt, cost = secrets.token_hex(8), min(held, model.dearest(question))
            await self.journal.started(attempt, cost)
            try:
                reply, used, timing = await self._send(model, question)
            except CallFailed as failure:
                if not failure.may_be_billed:
                    cost = 0
                    await self.journal.settled(attempt, 0, None)
                raise
            if used is None:
                cost = 0
                await self.journal.settled(attempt, 0, None)
                return reply
            cost, fault = model.cost(used), fault_in(reply, used, question, model.may_truncate)
            model.learn(question, used)
            reply = replace(reply, cost=cost, output_tokens=used.output_tokens, fault=str(fault or ""))
            call = record(model=model.client.name, reply=reply, usage=used, limit=question.max_output_tokens, **timing)
            await self.journal.settled(attempt, cost, call)
            if reply.is_cut and question.max_output_tokens < wanted.max_output_tokens:
                raise self.budget.run_out()
            if fault:
                raise fault
            self.answered += 1
            return call
        finally:
            self.budget.settle(held, cost)

    async def _send(self, model: MeteredModel, question: Question) -> tuple[Reply, Usage | None, dict[str, float]]:
        flight = self.pace.take_off() if model.may_queue else None
        start, round_ = time.perf_counter(), model.refused_rounds
        try:
            reply, used = await model.client.send(question)
        except RateLimited as failure:
            model.refused_rounds = max(model.refused_rounds, round_ + 1)  # calls that left together count once
            _keep_quiet(model, failure.retry_after or _limit_pause(model.refused_rounds))
            self.pace.limited()
            self.budget.waiting = str(failure)
            raise
        except CallFailed:
            self._got_through(model)
            raise
        finally:
            if flight:
                self.pace.land(flight)
        end = time.perf_counter()
        self._got_through(model)
        seconds = (
            self.pace.own_seconds(flight, model.client.name, end - start, used) if flight and used else end - start
        )
        return reply, used, {"start": end - seconds - self._zero, "seconds": seconds, "queued": end - start - seconds}

    def _got_through(self, model: MeteredModel) -> None:
        if time.perf_counter() >= model.not_before:  # or it left before the limit was met, and says nothing of it
            model.refused_rounds, self.budget.waiting = 0, ""
            self.pace.got_through()


def _limit_pause(refusals: int) -> float:
    """1, 2, 4, 8, 16, 32 and 32 seconds, which together outlast a limit that is counted by the minute."""
    return FIRST_PAUSE * 2 ** min(refusals, 6)


def _keep_quiet(model: MeteredModel, seconds: float) -> None:
    model.not_before = max(model.not_before, time.perf_counter() + seconds)
