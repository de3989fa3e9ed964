"""Logged runs, each priced from its own calls and cache counts, and cut by the step's caps."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import lru_cache, reduce
from operator import add
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.document.calls import Changes, Loop, Replay
from advisor.core.document.prices import Rates
from advisor.core.document.runs import Runs
from advisor.core.figure import Num, derived, larger, named, plain, raw, total, where
from advisor.core.pricing.meter.bill import RARE, SLACK, Bill, Cache, Terms, Usage, rows
from advisor.core.pricing.meter.changed_log import ChangedRuns, calls_by_turn, calls_of, changed
from advisor.core.pricing.meter.loops import Turns, last_turn, loop_cost

MOST_CUTS = 256  # draws beyond this many share the cut of similar draws
_KINDS = ("Uncached input", "Output", "Read from the cache", "Written to the cache", "Written for an hour")


def takes_unread_as_written(runs: Runs, rates: Rates) -> Any:
    """That a log counts no writes only matters to a model that charges extra for one."""
    return runs.counts_no_writes and raw(rates.base.cache_write) > raw(rates.base.input)


@lru_cache(maxsize=4)
def _layout(runs: Runs) -> tuple[Any, Any]:
    """Each call's position in its run, from 0, and its tokens of each of _KINDS. Most logs lack the last."""
    positions = np.arange(len(runs.input_tokens)) - np.repeat(runs.starts, runs.turns)
    uncached = runs.input_tokens - runs.cache_read_tokens - runs.cache_write_tokens
    kinds = (uncached, runs.output_tokens, runs.cache_read_tokens)
    if runs.has_hour_writes or (isinstance(runs, ChangedRuns) and runs.cache_write_1h_tokens is not None):
        return positions, (*kinds, runs.cache_write_tokens - runs.hour_writes, runs.hour_writes)
    return positions, (*kinds, runs.cache_write_tokens)


def call_costs(runs: Runs, rates: Rates) -> Any:
    uncached, output, read, written, *for_an_hour = _layout(runs)[1]
    if takes_unread_as_written(runs, rates):
        uncached, written = written, uncached
    return rates.cost(runs.input_tokens, uncached, output, read, written, *for_an_hour)


@lru_cache(maxsize=4)  # the cap chart asks again at every cap
def _running_costs(runs: Runs, rates: Rates, tool_cost: float) -> Any:
    return np.append(0, np.cumsum(sum(call_costs(each, rates) for each in calls_of(runs)) + tool_cost))


def _sum_of_first(values: Any, starts: Any, counts: Any) -> Any:
    running = np.append(0, np.cumsum(values))
    return running[starts + counts] - running[starts]


def _running_work(runs: Runs) -> Any:
    """Running totals, turn by turn, of the calls and of their output."""
    output = sum(each.output_tokens for each in calls_of(runs))
    return np.cumsum([np.append(0, calls_by_turn(runs)), np.append(0, output)], axis=1)


def _by_tier(runs: Runs, above: float) -> list[Any]:
    """Each turn's tokens of _KINDS at the base rate, then at the long-context rate. They include its summary's."""
    calls = [(each.input_tokens > above, _layout(each)[1]) for each in calls_of(runs)]
    if any(long.any() for long, _ in calls):
        calls = [(long, [kind * tier for tier in (~long, long) for kind in kinds]) for long, kinds in calls]
    return [reduce(add, columns) for columns in zip(*(kinds for _, kinds in calls), strict=True)]


@lru_cache(maxsize=2)
def _running_tokens(runs: Runs, above: float) -> list[Any]:
    return [np.append(0, np.cumsum(column)) for column in _by_tier(runs, above)]


@dataclass(frozen=True, eq=False)
class Cut:
    """The runs under the spend cap and the window."""

    runs: Runs
    kept: Any  # turns, for each run
    above: float

    def means(self, cap: Any) -> Any:
        """For a run under this turn cap, or each of these: calls, finished runs, then the tokens by tier and kind."""
        runs = self.runs
        found = np.zeros((2 + 2 * len(_layout(runs)[1]), *np.shape(cap)))
        if np.ndim(cap):
            positions, size = _layout(runs)[0], int(runs.turns.max()) + 1
            made = positions < np.repeat(self.kept, runs.turns)
            by_turn = [np.bincount(positions + 1, made, size), np.bincount(runs.turns, self.kept == runs.turns, size)]
            by_turn += [np.bincount(positions + 1, column * made, size) for column in _by_tier(runs, self.above)]
            totals = np.cumsum(by_turn, axis=1)[:, cap]
        else:
            kept = np.minimum(self.kept, cap)
            ends = runs.starts + kept
            tokens = ((running[ends] - running[runs.starts]).sum() for running in _running_tokens(runs, self.above))
            totals = np.array([kept.sum(), np.count_nonzero(kept == runs.turns), *tokens])
        found[: len(totals)] = totals / len(runs.turns)
        return found

    def summaries(self, cap: Any) -> Any:
        """The mean for a run, under this turn cap or each of these."""
        runs = self.runs
        positions = _layout(runs)[0]
        made = (calls_by_turn(runs) - 1) * (positions < np.repeat(self.kept, runs.turns))
        return np.cumsum(np.bincount(positions + 1, made))[cap] / len(runs.turns)

    def successes(self) -> Any:
        """The share of the runs that succeed and are not cut, under a turn cap of 0, 1, 2…"""
        runs = self.runs
        return np.cumsum(np.bincount(runs.turns, runs.chances_of_success * (self.kept == runs.turns))) / len(runs.turns)


@lru_cache(maxsize=4)
def _kept_by_window(runs: Runs, window: float) -> Any:
    positions = _layout(runs)[0]
    widest = reduce(np.maximum, (each.input_tokens + each.output_tokens for each in calls_of(runs)))
    stops = np.where((widest > window) & (positions > 0), positions, runs.turns.max())
    return np.minimum(np.minimum.reduceat(stops, runs.starts), runs.turns)


def _cut(runs: Runs, rates: Rates, tool_cost: float, max_spend: float | None, changes: Changes) -> Cut:
    runs = changed(runs, changes, rates.cache_minimum)
    kept = _kept_by_window(runs, float(rates.window))
    if max_spend is not None:
        running = _running_costs(runs, rates, tool_cost)
        affordable = np.searchsorted(running, running[runs.starts] + max_spend - SLACK) - runs.starts
        kept = np.clip(affordable, 1, kept)
    return Cut(runs, kept, float(rates.above))


def _in_draw(thing: Any, draw: int) -> Any:
    if is_dataclass(thing) and not isinstance(thing, type):
        return replace(thing, **{field.name: _in_draw(getattr(thing, field.name), draw) for field in fields(thing)})
    return thing[draw] if np.ndim(thing) else thing


def _groups(runs: Runs, rates: Rates, tool_cost: Any, max_spend: Any, changes: Changes) -> tuple[Any, Any]:
    """A draw to stand for each group of draws that cut the runs alike, and each draw's group."""
    deciding = [rates.window, rates.above, changes.trim]
    if changes.replays:
        deciding += [changes.cache_hit, rates.cache_minimum]
    if changes.compaction:
        deciding += [changes.compaction.at, changes.compaction.summary]
    if max_spend is not None:
        means = [kind.mean() for kind in _layout(runs.sample)[1]]
        call = rates.base.cost(*means) + tool_cost + (rates.long.cost(*means) * 1e-9 if rates.long else 0)
        deciding.append(np.nan_to_num(call) / max_spend)
    varying = [values for values in deciding if np.ndim(values)]
    if not varying:
        return [0], 0
    draws = len(varying[0])
    if draws <= MOST_CUTS:
        return range(draws), np.arange(draws)
    levels = int(MOST_CUTS ** (1 / len(varying)) / 2) + 1
    ranks = [np.argsort(np.argsort(values)) * levels // draws for values in varying]
    _, chosen, group = np.unique(
        np.ravel_multi_index(ranks, [levels] * len(ranks)), return_index=True, return_inverse=True
    )
    return chosen, group


class ReplayBill(Bill):
    def __init__(self, plan: Replay, rates: Rates, terms: Terms) -> None:
        bare = (plain(rates), raw(terms.tool_cost), raw(plan.max_spend), plain(plan.changes))
        chosen, self.group = _groups(plan.runs, *bare)
        if len(chosen) > 2:  # each cut goes through every call, which is too slow for hundreds of them
            plan = replace(plan, runs=plan.runs.sample)
        runs, changes = plan.runs, plan.changes
        if changes.replays:  # these terms are for the ceiling
            terms = replace(terms, cache=None if changes.cache_hit is None else Cache(changes.cache_hit, 0))
        elif terms.cache is None and (runs.cache_read_tokens.any() or runs.cache_write_tokens.any()):
            terms = replace(terms, cache=Cache(runs.cache_share, 0))
        self.plan, self.rates, self.terms = plan, rates, terms
        self.bounded = plan.max_turns is not None or plan.max_spend is not None
        self.caps = (plan.max_turns, plan.max_spend, rates.window)
        self.cuts = [_cut(runs, *(_in_draw(part, draw) for part in bare)) for draw in chosen]
        longest = runs.turns.max()
        self.cap = longest if plan.max_turns is None else np.minimum(raw(plan.max_turns), longest).astype(int)
        # Where a spend cap ends the runs, even their length needs a price.
        self.known = math.nan if plan.max_spend is not None and np.all(np.isnan(raw(rates.base.input))) else 1
        sums = self._under_the_cap(Cut.means)
        self.changed_by = (
            changes.trim,
            changes.cache_hit,
            *(vars(changes.compaction).values() if changes.compaction else ()),
        )

        def measured(value: Any, label: str, unit: str = "tokens") -> Num:
            note = f"The mean over the {'replayed' if changes.replays else 'logged'} runs, after the caps."
            return derived(value, label, unit, note, plan.figure, *self.changed_by, *self.caps)

        calls = turns = measured(sums[0], "Turns", "number")
        if changes.compaction:
            calls = turns + measured(self._under_the_cap(Cut.summaries), "Summaries", "number")
        self.capped_share = measured(np.maximum(1 - sums[1], 0), "Runs over the cap", "share")
        as_written = takes_unread_as_written(self.cuts[0].runs, rates)
        costs, taken_in, put_out = [turns * terms.tool_cost], [], []
        at_base, at_long = np.split(sums[2:], 2)
        for tariff, means, which in ((rates.base, at_base, ""), (rates.long, at_long, ", long context")):
            if tariff:
                unread, written = where(as_written, means[3], means[0]), where(as_written, means[0], means[3])
                by_kind = zip((unread, *means[1:3], written, *means[4:]), _KINDS, strict=False)
                uncached, output, *cached = (measured(mean, kind + which) for mean, kind in by_kind)
                costs.append(tariff.cost(uncached, output, *cached))
                taken_in += [uncached, *cached]
                put_out.append(output)
        self.cost = total(costs)
        self.usage = {plan.model: Usage(calls, total(taken_in), total(put_out))}
        self.summed = calls * rates.first_token_seconds + total(put_out) / rates.tokens_per_second
        self.wait = self.summed + turns * terms.tool_seconds
        widest_start = (runs.input_tokens[runs.starts] + runs.output_tokens[runs.starts]).max() - raw(changes.trim)
        self.overflows = (widest_start > raw(rates.window)) & (raw(terms.share) >= RARE)

    def _under_the_cap(self, measure: Callable[[Cut, Any], Any]) -> Any:
        """In each draw, where they differ."""
        if np.ndim(self.cap):
            caps = np.arange(self.plan.runs.turns.max() + 1)
            found = np.stack([measure(cut, caps) for cut in self.cuts], axis=-2)[..., self.group, self.cap]
        else:
            found = np.stack([measure(cut, self.cap) for cut in self.cuts], axis=-1)[..., self.group]
        return found * self.known

    @property
    def runs(self) -> Runs:
        """As they are priced, with the step's changes. Not for draws."""
        return self.cuts[0].runs

    @cached_property
    def kept(self) -> Any:
        """The turns that each run gets. Not for draws."""
        return np.minimum(self.cuts[0].kept, self.cap)

    @cached_property
    def _finished_well(self) -> Any:
        return np.stack([cut.successes() for cut in self.cuts])[self.group, self.cap] * self.known

    @cached_property
    def cut_successes(self) -> Num:
        """Of the runs that succeeded, those that a cap cuts."""
        succeeded = self.plan.runs.chances_of_success.mean()
        share = np.round(np.maximum(1 - self._finished_well / succeeded, 0), 12) if succeeded else 0.0
        note = "Counted run by run. A run that failed is handed off already, whether a cap cuts it or not."
        return derived(share, "Successful runs that a cap cuts", "share", note, self.plan.figure, *self.caps)

    @cached_property
    def failed_of_finished(self) -> Any:
        finished = 1 - raw(self.capped_share)
        return np.round(np.clip(finished - self._finished_well, 0, 1) / np.maximum(finished, 1e-12), 12)

    def chances(self) -> Any:
        return np.full((len(self.plan.runs.turns), 1), 1 / len(self.plan.runs.turns))

    def waits(self, outcomes: Any) -> Any:
        rates, starts = plain(self.rates), rows(self.plan.runs.starts[outcomes])
        group = np.atleast_1d(self.group)
        kept = np.minimum(np.stack([cut.kept[outcomes] for cut in self.cuts], axis=1)[:, group], self.cap)
        if self.plan.changes.compaction:
            calls, output = np.stack([_running_work(cut.runs) for cut in self.cuts], axis=1)
            calls, output = (running[group, starts + kept] - running[group, starts] for running in (calls, output))
        else:
            calls, output = kept, _sum_of_first(self.plan.runs.output_tokens, starts, kept)
        of_the_model = calls * rates.first_token_seconds + output / rates.tokens_per_second
        return (of_the_model + kept * raw(self.terms.tool_seconds)) * self.known

    def turn_times(self, outcome: int) -> list[float]:
        """The model's seconds in each turn of that run, with those of a summary before it."""
        first = self.runs.starts[outcome]
        calls, output = np.diff(_running_work(self.runs)[:, first : first + self.kept[outcome] + 1])
        return list(calls * self.rates.first_token_seconds + output / self.rates.tokens_per_second)

    def costs(self) -> Any:
        runs = self.runs
        running = _running_costs(runs, plain(self.rates), raw(self.terms.tool_cost))
        return running[runs.starts + self.kept] - running[runs.starts]

    def outcome(self, index: int) -> tuple[Num, Num]:
        note = f"Its {self.kept[index]:,} turns, each from its own logged tokens."
        label, rates = f"Logged run {index + 1:,}", self.rates
        prices = [rates.base.input, rates.base.output, rates.base.cache_read, rates.base.cache_write]
        if self.plan.runs.has_hour_writes:
            prices.append(rates.base.hour_write)
        speeds = (rates.first_token_seconds, rates.tokens_per_second, self.terms.tool_seconds)
        return (
            derived(
                self.costs()[index],
                label,
                "money",
                note,
                self.plan.figure,
                *self.changed_by,
                *prices,
                self.terms.tool_cost,
            ),
            derived(self.waits([index]).item(), label, "seconds", note, self.plan.figure, *speeds),
        )

    def typical_loop(self) -> Loop:
        """The loop that the log suggests for turns beyond those that it holds."""
        runs, log, changes = self.plan.runs, self.plan.figure, self.plan.changes
        first, last = runs.input_tokens[runs.starts], runs.input_tokens[runs.starts + runs.turns - 1]
        growth = max((last - first).sum() / max((runs.turns - 1).sum(), 1), 0)
        trimmed = np.maximum(first - raw(changes.trim), 0)
        return Loop(
            "Turn",
            self.plan.model,
            0,
            derived(trimmed.mean(), "Input of the first turn", "tokens", "The mean over the log.", log, changes.trim),
            derived(growth, "Added each turn", "tokens", "Σ(last − first input) ÷ Σ(turns − 1) over the log.", log),
            derived(runs.output_tokens.mean(), "Output of a turn", "tokens", "The mean over the log.", log),
            changes.compaction,
        )

    def _with_writes_as_logged(self) -> Rates:
        """A loop has one kind of write, so it takes the log's mix of the two prices."""
        runs, rates = self.plan.runs, self.rates
        if not runs.has_hour_writes:
            return rates
        share = runs.hour_writes.sum() / runs.cache_write_tokens.sum()
        return rates.with_hour_writes(
            derived(share, "Writes kept for an hour", "share", "Over the log.", self.plan.figure)
        )

    def longest(self, terms: Terms) -> Num:
        loop, rates = self.typical_loop(), self._with_writes_as_logged()
        last = last_turn(loop, rates, terms, self.plan.max_turns, self.plan.max_spend)
        to_the_cap = named(loop_cost(loop, rates, terms, Turns(last, self.caps)), "A typical loop to the cap", "money")
        return larger(to_the_cap, self.outcome(int(np.argmax(self.costs())))[0])
