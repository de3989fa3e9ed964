"""Loops, priced turn by turn in closed form.

A turn's input rises in a straight line, and its price changes only where the line crosses the cache minimum or the
long-context tier. So any stretch of turns is priced from two running sums, however many turns or draws there are.
A loop that summarises its transcript is four such lines: see `parts_of`.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from advisor.core.document.calls import Loop, OpenLoop
from advisor.core.document.counts import MOST, Counts
from advisor.core.document.prices import Rates, Tariff
from advisor.core.figure import Num, derived, lowest, named, plain, raw, total, where
from advisor.core.pricing.meter.bill import RARE, SLACK, Bill, Cache, Terms, Usage, rows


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

    def sums_to(self, until: Any) -> tuple[Any, Any]:
        """How many of the first turns are run, and how many earlier turns they resend between them."""
        until = np.minimum(until, self.last)
        if self.running_sums:
            return self.running_sums[0][until], self.running_sums[1][until]
        return until, until * (until - 1) / 2

    @property
    def starts(self) -> Num:
        """How often its first turn is run."""
        return 1

    def between(self, after: Any, until: Any, which: str = "") -> tuple[Num, Num]:
        """The same two sums for the turns of that stretch."""
        before, through = self.sums_to(np.minimum(after, until)), self.sums_to(until)
        turns, resent = through[0] - before[0], through[1] - before[1]
        how = "Every turn count, after the caps, is weighted by its chance." if self.running_sums else ""
        if not np.ndim(turns) and turns == 0:
            return 0, 0
        note = f"Turn n resends n − 1 earlier turns, so a run of T turns resends T × (T − 1) ÷ 2. {how}"
        return (
            derived(turns, f"Turns{which}", "number", how, *self.rests_on),
            derived(resent, f"Earlier turns resent{which and ' by turns'}{which}", "number", note, *self.rests_on),
        )


@dataclass(frozen=True)
class Cycles(Turns):
    """`length` turns in every `period`, from the turn after `skipped`. Each cycle counts its turns from 1 again."""

    skipped: Any = 0
    period: Any = MOST
    length: Any = 1

    def sums_to(self, until: Any) -> tuple[Any, Any]:
        given = np.broadcast_arrays(self.skipped, self.period, np.minimum(until, self.length), self.last)
        # Thousands of draws have only a few different cycles, so each is summed once.
        limits = (2 * MOST + 1,) * len(given)
        distinct, of_each = np.unique(np.ravel_multi_index(tuple(given), limits), return_inverse=True)
        skipped, period, length, last = np.unravel_index(distinct, limits)
        starts = skipped + period * rows(np.arange(np.max((last - skipped) // period, initial=0) + 1))
        whole = Turns(last, running_sums=self.running_sums)
        before, through = whole.sums_to(starts), whole.sums_to(starts + length)
        turns = through[0] - before[0]
        resent = through[1] - before[1] - starts * turns
        return turns.sum(axis=0)[of_each].reshape(given[0].shape), resent.sum(axis=0)[of_each].reshape(given[0].shape)

    @property
    def starts(self) -> Num:
        return self.between(0, 1, " that start afresh")[0]


@dataclass(frozen=True)
class Part:
    """Some calls of a loop, which are priced as a loop of their own that never summarises."""

    loop: Loop
    turns: Turns
    is_a_summary: bool = False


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


def _turns_before_a_summary(loop: Loop) -> tuple[Any, Any]:
    """From the start of a run, and from one summary to the next."""
    assert loop.compaction
    first, growth, summary = raw(loop.first), raw(loop.growth), raw(loop.compaction.summary)
    limit = np.maximum(raw(loop.compaction.at), first + summary)
    return turns_up_to(first, growth, limit), turns_up_to(first + summary, growth, limit)


def parts_of(loop: Loop, turns: Turns) -> list[Part]:
    """A part's `instructions` are what its first call shares with the call before."""
    if loop.compaction is None:
        return [Part(loop, turns)]
    rests_on = (*turns.rests_on, loop.first, loop.growth, loop.compaction.at, loop.compaction.summary)
    (opening, period), size = _turns_before_a_summary(loop), loop.compaction.summary
    afresh = named(loop.first + size, "Input of the turn after a summary", "tokens")

    def cycles(skipped: Any, period: Any = MOST, length: Any = 1) -> Cycles:
        return Cycles(turns.last, rests_on, turns.running_sums, skipped, period, length)

    def summary(label: str, start: Num, after: Any, when: Cycles) -> Part:
        count = derived(after, f"Turns before {label.lower()}", "number", "Until the input is too long.", *rests_on)
        takes = named(start + count * loop.growth, f"{label}: input", "tokens")
        return Part(Loop(label, loop.model, takes - loop.growth, takes, 0, size), when, is_a_summary=True)

    later_turns = Loop("Turns after a summary", loop.model, loop.first, afresh, loop.growth, loop.output)
    return [
        Part(replace(loop, compaction=None), Turns(np.minimum(turns.last, opening), rests_on, turns.running_sums)),
        summary("The first summary", loop.first, opening, cycles(opening)),
        Part(later_turns, cycles(opening, period, period)),
        summary("Each later summary", afresh, period, cycles(opening + period, period)),
    ]


def summaries_in(loop: Loop, turns: Turns) -> Num:
    counts = (part.turns.starts for part in parts_of(loop, turns) if part.is_a_summary)
    return named(total(counts), "Summaries", "number")


def loop_usage(loop: Loop, turns: Turns) -> Usage:
    parts = [(part.loop, *part.turns.between(0, MOST)) for part in parts_of(loop, turns)]
    return Usage(
        total(calls for _, calls, _ in parts),
        total(calls * each.first + resent * each.growth for each, calls, resent in parts),
        total(calls * each.output for each, calls, _ in parts),
    )


def loop_cost(loop: Loop, rates: Rates, terms: Terms, turns: Turns) -> Num:
    opening, *later = parts_of(loop, turns)
    costs = [_straight_cost(opening.loop, rates, terms, opening.turns)]
    for part in later:
        cache = terms.cache and Cache(terms.cache.hit, warm=terms.cache.hit)
        own = replace(terms, cache=cache, tool_cost=0 if part.is_a_summary else terms.tool_cost)
        costs.append(named(_straight_cost(part.loop, rates, own, part.turns), f"{part.loop.label}: cost", "money"))
    return total(costs)


def _straight_cost(loop: Loop, rates: Rates, terms: Terms, turns: Turns) -> Num:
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
    warm = where(starts_warm, turns.starts * terms.cache.warm * loop.instructions, 0)
    read = named(read + warm, "Read from the cache", "tokens")
    return tariff.cost(uncached, output, read, named(tokens - uncached - read, "Written to the cache", "tokens"))


def _turns_that_fit(loop: Loop, window: Any) -> Any:
    fitting = turns_up_to(loop.first, loop.growth, window - loop.output)
    if loop.compaction is None:
        return fitting
    (opening, period), size = _turns_before_a_summary(loop), loop.compaction.summary
    afresh = loop.first + size
    fitting_afresh = turns_up_to(afresh, loop.growth, window - loop.output)
    ends = [  # in the order in which a run meets them
        (fitting < opening, fitting),
        (loop.first + opening * loop.growth + size > window, opening),
        (fitting_afresh < period, opening + fitting_afresh),
        (afresh + period * loop.growth + size > window, opening + period),
    ]
    return np.select([overflows for overflows, _ in ends], [turns for _, turns in ends], MOST)


def last_turn(loop: Loop, rates: Rates, terms: Terms, max_turns: Num, max_spend: Num) -> Any:
    """The last turn that the caps and the context window let a run start. The first always runs."""
    last: Any = MOST if max_turns is None else np.asarray(raw(max_turns)).astype(int)
    if lowest(raw(rates.window)) < math.inf:
        last = np.minimum(last, np.maximum(_turns_that_fit(plain(loop), raw(rates.window)), 1))
    if max_spend is None:
        return last
    loop, rates, terms = plain(loop), plain(rates), plain(terms)
    has_draws = np.ndim(loop_cost(loop, rates, terms, Turns(last)) - raw(max_spend))
    if not has_draws and loop.compaction is None:  # then it is quicker to try every turn at once
        spent = loop_cost(loop, rates, terms, Turns(np.arange(1, last + 1)))
        return np.minimum(np.count_nonzero(~(spent >= raw(max_spend) - SLACK)) + 1, last)
    low: Any = 1
    while np.any(low < last):  # bisect for the first turn after which the cap is reached
        middle = (low + last) // 2
        reached = loop_cost(loop, rates, terms, Turns(middle)) >= raw(max_spend) - SLACK
        low, last = np.where(reached, low, np.minimum(middle + 1, last)), np.where(reached, middle, last)
    return last


class OpenLoopBill(Bill):
    waits_rise = True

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
        self.summary_seconds = rates.seconds(loop.compaction.summary, "Summary") if loop.compaction else 0
        self.summed = self._seconds(turns, 0) * self.known
        self.wait = self._seconds(turns, terms.tool_seconds) * self.known
        note = "The chance that a run needs more turns than the caps and the context window allow."
        capped = plan.turns.reaching[self.last + 1] * self.known
        self.capped_share = derived(capped, "Runs over the cap", "share", note, *rests_on)
        self.overflows = (raw(loop.first) + raw(loop.output) > raw(rates.window)) & (raw(terms.share) >= RARE)
        needed = np.flatnonzero(plan.turns.chances)
        self.needed = needed[: np.searchsorted(needed, np.max(self.last)) + 1]  # longer runs all end alike

    def _seconds(self, turns: Turns, tool_seconds: Num) -> Num:
        of_turns = turns.between(0, MOST)[0] * (self.turn_seconds + tool_seconds)
        return of_turns + summaries_in(self.plan.loop, turns) * self.summary_seconds

    def _summaries_by(self, turns: Any) -> Any:
        if self.plan.loop.compaction is None:
            return 0 * turns
        opening, period = _turns_before_a_summary(self.plan.loop)
        return np.ceil(np.maximum(turns - opening, 0) / period)

    def turn_times(self, outcome: int) -> list[float]:
        """The model's seconds in each turn of that run, with those of a summary before it."""
        summaries = np.diff(self._summaries_by(np.arange(min(self.needed[outcome], self.last) + 1)))
        return list(self.turn_seconds + summaries * self.summary_seconds)

    def chances(self) -> Any:
        counts = self.plan.turns
        return rows(np.append(counts.chances[self.needed[:-1]], counts.reaching[self.needed[-1]]))

    def waits(self, outcomes: Any) -> Any:
        each = raw(self.turn_seconds) + raw(self.terms.tool_seconds)
        turns = np.minimum(rows(self.needed[outcomes]), self.last)
        if self.plan.loop.compaction is None:
            return turns * each * self.known
        return (turns * each + self._summaries_by(turns) * raw(self.summary_seconds)) * self.known

    def costs(self) -> Any:
        turns = Turns(np.minimum(self.needed, self.last))
        return loop_cost(plain(self.plan.loop), plain(self.rates), plain(self.terms), turns)

    def outcome(self, index: int) -> tuple[Num, Num]:
        turns = Turns(min(self.needed[index], self.last), (self.plan.turns.figure, *self.caps))
        wait = self._seconds(turns, self.terms.tool_seconds)
        return loop_cost(self.plan.loop, self.rates, self.terms, turns), wait

    def longest(self, terms: Terms) -> Num:
        plan, last = self.plan, self.last
        if terms is not self.terms:  # a spend cap then ends the run at another turn
            last = last_turn(plan.loop, self.rates, terms, plan.max_turns, plan.max_spend)
        return loop_cost(plan.loop, self.rates, terms, Turns(last, self.caps))
