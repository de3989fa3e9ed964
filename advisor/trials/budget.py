"""The gate before every call: a hard cap on money, and a limit on how many calls are under way."""

import asyncio
import heapq
from collections.abc import Callable
from itertools import count

from advisor.core.display import money
from advisor.trials.pace import Pace


class Stopped(Exception):
    """No further call may start. Its words say why."""


class Budget:
    """A call holds its dearest possible cost until it is settled. Earlier runs go first, so that they finish."""

    def __init__(self, limit: float, spent: float, concurrency: int) -> None:
        self.limit, self.spent, self.pace = limit, spent, Pace(concurrency)
        self.waiting = ""  # why no call is being answered just now
        self.stopped: str | None = None  # why no further run may start
        self.halted = asyncio.Event()  # nor any call of a run that is under way
        self._held: list[float] = []
        self._queue: list[tuple[int, int, Callable[[bool], float], Callable[[], float], asyncio.Future[float]]] = []
        self._arrivals = count()

    @property
    def left(self) -> float:
        return self.limit - self.spent - sum(self._held)

    def halt(self, why: str) -> None:
        if not self.halted.is_set():
            self.stopped = why
            self.halted.set()
            self._admit()

    def run_out(self) -> Stopped:
        if not self.halted.is_set():
            self.stopped = f"The budget of {money(self.limit)} can't cover the next call at its dearest."
        return Stopped(self.stopped)

    async def hold(self, dearest: Callable[[bool], float], least: Callable[[], float], rank: int) -> float:
        """Wait for a turn, and return what is held. Raises Stopped.

        `dearest` is told if the call would be alone. A lone call that doesn't fit gets what is left, if that covers the
        `least` with which it is worth making.
        """
        turn: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, (rank, next(self._arrivals), dearest, least, turn))
        self._admit()
        return await turn

    def settle(self, held: float, cost: float) -> None:
        self._held.remove(held)
        self.spent += cost
        self._admit()

    def _admit(self) -> None:
        while self._queue:
            *_, dearest, least, turn = self._queue[0]
            if turn.cancelled():
                pass
            elif self.halted.is_set():
                turn.set_exception(Stopped(self.stopped))
            elif len(self._held) >= self.pace.at_once:
                return
            elif (amount := dearest(not self._held)) <= self.left:
                self._held.append(amount)
                turn.set_result(amount)
            elif self._held:
                return  # those under way may yet cost less than they hold
            elif least() <= self.left:
                self._held.append(self.left)
                turn.set_result(self._held[-1])
            else:
                turn.set_exception(self.run_out())
            heapq.heappop(self._queue)
