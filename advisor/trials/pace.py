"""How many calls may be under way at once, and how much of a call's time was a queue at the server."""

from collections import defaultdict, deque
from dataclasses import dataclass
from statistics import fmean

from advisor.trials.client import Usage

SLOW, SLACK = 1.4, 0.1  # a call is slow beyond that many times a lone one's seconds, and that many seconds more
PROOF = 20  # calls in a row that must be prompt before more run at once


@dataclass(eq=False)
class Flight:
    """A call to a server that may queue."""

    slots: int  # that the server seemed to have when it left
    crowd: int = 0  # the most calls that were under way with it, counting itself
    served: int = 0  # the others that were answered promptly meanwhile


class Pace:
    """The first call runs alone. If calls in a crowd then take far longer than it did, they are in a queue."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._slots = most  # that the server seems to have
        self._ramp, self._was_limited = 1, False
        self._flights: list[Flight] = []
        self._alone: dict[str, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=5))  # seconds and work
        self._prompt_in_a_row, self._proof, self._is_proven = 0, PROOF, False

    @property
    def at_once(self) -> int:
        return min(self._slots, self._ramp)

    def limited(self) -> None:
        """One call tries for all, and each that gets through lets another join it."""
        self._ramp, self._was_limited = 1, True

    def got_through(self) -> None:
        self._ramp = min(self._ramp + 1, self.most) if self._was_limited else self.most

    def take_off(self) -> Flight:
        self._flights.append(Flight(self._slots))
        for flight in self._flights:
            flight.crowd = max(flight.crowd, len(self._flights))
        return self._flights[-1]

    def land(self, flight: Flight) -> None:
        self._flights.remove(flight)

    def own_seconds(self, flight: Flight, model: str, seconds: float, used: Usage) -> float:
        """The call's time. For one that queued, it is that of the lone calls, in proportion to its tokens."""
        if self._is_proven:
            return seconds
        alone, work = self._alone[model], _work(used)
        usual = fmean(time for time, _ in alone) if alone else seconds
        scale = work / fmean(size for _, size in alone) if alone else 1
        if seconds < usual * scale / 2:  # those were slow for another cause, such as loading the model
            alone.clear()
        if flight.crowd == 1 or not alone:
            alone.append((seconds, work))
        if flight.crowd == 1 or seconds <= SLOW * usual * max(scale, 1) + SLACK:
            self._was_prompt(flight)
            return seconds
        self._prompt_in_a_row = 0
        if flight.served > flight.crowd / 2:  # most of its crowd was served at once, so this is the model's own time
            return seconds
        if flight.slots == self._slots > 1:  # the first of a crowd to be slow has seen how many were served before it
            self._slots, self._proof = max(flight.served, 1), self._proof + PROOF
        return usual * scale

    def _was_prompt(self, flight: Flight) -> None:
        for other in self._flights:
            other.served += 1
        if flight.crowd > 1 or self._slots == 1:
            self._prompt_in_a_row += 1
        if self._prompt_in_a_row >= self._proof:
            self._is_proven = self._slots == self.most
            self._slots, self._prompt_in_a_row = min(2 * self._slots, self.most), 0


def _work(used: Usage) -> float:
    """In tokens of output. Input is read much faster, and every call has some overhead."""
    return 20 + used.output_tokens + used.input_tokens / 20
