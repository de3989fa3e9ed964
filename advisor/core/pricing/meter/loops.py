"""Loops, priced turn by turn in closed form.

A turn's input rises in a straight line, and its price changes only where the line crosses the cache minimum or the
long-context tier. So any stretch of turns is priced from two running sums, however many turns or draws there are.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.document.calls import Loop, OpenLoop
from advisor.core.document.counts import MOST, Counts
from advisor.core.document.prices import Rates, Tariff
from advisor.core.figure import Num, derived, named, plain, raw, total, where
from advisor.core.pricing.meter.bill import RARE, SLACK, Bill, Terms, Usage, rows


@dataclass(frozen=True)
class Turns:
    """The turns up to `last`, each weighted by the chance that a run gets that far."""

    last: Any
    rests_on: tuple[Num, ...] = ()
    running_sums: tuple[Any, Any] | None = None  # None when every turn is run

    @classmethod
    def weighted(cls, counts: Counts, last: Any, rests_on: tuple[Num, ...]) -> "Turns":
        weights = np.append(0, counts.reaching[1 : MOST + 1])
        return cls(last, rests_on, (np.cumsum(weights), np.cumsum(weights * np.arange(-1, MOST))))

    def between(self, after: Any, until: Any, which: str = "") -> tuple[Num, Num]:
        """How many turns fall in that stretch, and how many earlier turns they resend between them."""
        until = np.minimum(until, self.last)
        after = np.minimum(after, until)
        if self.running_sums:
            turns, resent = (sums[until] - sums[after] for sums in self.running_sums)
            how = "Every turn count, after the caps, is weighted by its chance."
        else:
            turns, resent = until - after, (until * (until - 1) - after * (after - 1)) / 2
            how = ""
        if not np.ndim(turns) and turns == 0:
            return 0, 0
        note = f"Turn n resends n − 1 earlier turns, so a run of T turns resends T × (T − 1) ÷ 2. {how}"
        return (
            derived(turns, f"Turns{which}", "number", how, *self.rests_on),
            derived(resent, f"Earlier turns resent{which and ' by turns'}{which}", "number", note, *self.rests_on),
        )


def turns_up_to(first: Any, growth: Any, limit: Any, inclusive: bool = True) -> Any:
    """How many turns have an input of at most `limit`, or below it."""
    steps = (
        (limit - first) / np.maximum(growth, 1e-300) if np.all(growth) else _flat_steps(first, growth, limit, inclusive)
    )
    turns = np.floor(steps + SLACK) + 1 if inclusive else np.ceil(steps - SLACK)
    return np.minimum(np.maximum(turns, 0), MOST).astype(int)


def _flat_steps(first: Any, growth: Any, limit: Any, inclusive: bool) -> Any:
    all_or_none = np.where(first <= limit if inclusive else first < limit, MOST, -1)
    return np.where(growth > 0, (limit - first) / np.where(growth > 0, growth, 1), all_or_none)


def loop_usage(loop: Loop, turns: Turns) -> Usage:
    calls, resent = turns.between(0, MOST)
    return Usage(calls, calls * loop.first + resent * loop.growth, calls * loop.output)


def loop_cost(loop: Loop, rates: Rates, terms: Terms, turns: Turns) -> Num:
    tools = turns.between(0, MOST)[0] * terms.tool_cost
    if rates.long is None:
        return _stretch_cost(loop, rates, rates.base, terms, turns, 0, MOST, "") + tools
    short = turns_up_to(raw(loop.first), raw(loop.growth), raw(rates.above))
    below = _stretch_cost(loop, rates, rates.base, terms, turns, 0, short, " at the base rate")
    above = _stretch_cost(loop, rates, rates.long, terms, turns, short, MOST, " at the long-context rate")
    return total([below, above, tools])


def _stretch_cost(
    loop: Loop, rates: Rates, tariff: Tariff, terms: Terms, turns: Turns, after: Any, until: Any, which: str
) -> Num:
    def taken_in(start: Any, end: Any, kind: str) -> tuple[Num, Num]:
        count, resent = turns.between(start, end, which + kind)
        return count, count * loop.first + resent * loop.growth

    count, tokens = taken_in(after, until, "")
    output = named(count * loop.output, f"Output tokens{which}", "tokens")
    tokens = named(tokens, f"Input tokens{which}", "tokens")
    if terms.cache is None:
        return tariff.cost(tokens, output)
    minimum = raw(rates.cache_minimum)
    small = turns_up_to(raw(loop.first), raw(loop.growth), minimum, inclusive=False)
    uncached = named(taken_in(after, np.minimum(until, small), " below the cache minimum")[1], "Uncached", "tokens")
    readers, their_input = taken_in(np.maximum(after, small + 1), until, " that can read the cache")
    starts_warm = (after == 0) & (until > 0) & (raw(loop.instructions) >= minimum)
    read = terms.cache.hit * (their_input - readers * loop.growth)
    read = named(read + where(starts_warm, terms.cache.warm * loop.instructions, 0), "Read from the cache", "tokens")
    return tariff.cost(uncached, output, read, named(tokens - uncached - read, "Written to the cache", "tokens"))


def last_turn(loop: Loop, rates: Rates, terms: Terms, max_turns: Num, max_spend: Num) -> Any:
    """The last turn that the caps and the context window let a run start. The first always runs."""
    last: Any = MOST if max_turns is None else np.asarray(raw(max_turns)).astype(int)
    if np.any(np.isfinite(raw(rates.window))):
        fitting = turns_up_to(raw(loop.first), raw(loop.growth), raw(rates.window) - raw(loop.output))
        last = np.minimum(last, np.maximum(fitting, 1))
    if max_spend is None:
        return last
    loop, rates, terms = plain(loop), plain(rates), plain(terms)
    if not np.ndim(loop_cost(loop, rates, terms, Turns(last)) - raw(max_spend)):  # no draws, so try every turn at once
        spent = loop_cost(loop, rates, terms, Turns(np.arange(1, last + 1)))
        return np.minimum(np.count_nonzero(~(spent >= raw(max_spend) - SLACK)) + 1, last)
    low: Any = 1
    while np.any(low < last):  # bisect for the first turn after which the cap is reached
        middle = (low + last) // 2
        reached = loop_cost(loop, rates, terms, Turns(middle)) >= raw(max_spend) - SLACK
        low, last = np.where(reached, low, np.minimum(middle + 1, last)), np.where(reached, middle, last)
    return last


class OpenLoopBill(Bill):
    def __init__(self, plan: OpenLoop, rates: Rates, terms: Terms) -> None:
        self.plan, self.rates, self.terms = plan, rates, terms
        loop = plan.loop
        self.bounded = plan.max_turns is not None or plan.max_spend is not None
        self.last = last_turn(loop, rates, terms, plan.max_turns, plan.max_spend)
        self.caps = (plan.max_turns, plan.max_spend, rates.window)
        rests_on = (plan.turns.figure, *self.caps)
        turns = Turns.weighted(plan.turns, self.last, rests_on)
        usage = loop_usage(loop, turns)
        self.cost = loop_cost(loop, rates, terms, turns)
        # Where a spend cap ends the runs, even their length needs a price.
        self.known = math.nan if plan.max_spend is not None and np.all(np.isnan(raw(self.cost))) else 1
        calls = usage.calls * self.known
        self.usage = {loop.model: Usage(calls, usage.input_tokens * self.known, usage.output_tokens * self.known)}
        self.turn_seconds = rates.seconds(loop.output, "Turn")
        self.summed = calls * self.turn_seconds
        self.wait = calls * (self.turn_seconds + terms.tool_seconds)
        note = "The chance that a run needs more turns than the caps and the context window allow."
        capped = plan.turns.reaching[self.last + 1] * self.known
        self.capped_share = derived(capped, "Runs over the cap", "share", note, *rests_on)
        self.overflows = (raw(loop.first) + raw(loop.output) > raw(rates.window)) & (raw(terms.share) >= RARE)
        needed = np.flatnonzero(plan.turns.chances)
        self.needed = needed[: np.searchsorted(needed, np.max(self.last)) + 1]  # longer runs all end alike

    def chances(self) -> Any:
        counts = self.plan.turns
        return rows(np.append(counts.chances[self.needed[:-1]], counts.reaching[self.needed[-1]]))

    def waits(self, outcomes: Any) -> Any:
        each = raw(self.turn_seconds) + raw(self.terms.tool_seconds)
        return np.minimum(rows(self.needed[outcomes]), self.last) * each * self.known

    def costs(self) -> Any:
        turns = Turns(np.minimum(self.needed, self.last))
        return loop_cost(plain(self.plan.loop), plain(self.rates), plain(self.terms), turns)

    def outcome(self, index: int) -> tuple[Num, Num]:
        turns = Turns(min(self.needed[index], self.last), (self.plan.turns.figure, *self.caps))
        wait = turns.between(0, MOST)[0] * (self.turn_seconds + self.terms.tool_seconds)
        return loop_cost(self.plan.loop, self.rates, self.terms, turns), wait

    def longest(self, terms: Terms) -> Num:
        last = last_turn(self.plan.loop, self.rates, terms, self.plan.max_turns, self.plan.max_spend)
        return loop_cost(self.plan.loop, self.rates, terms, Turns(last, self.caps))
