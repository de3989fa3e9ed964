"""Stages of calls, priced call by call."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from advisor.core.document.calls import Call, Loop, Stage, Workflow
from advisor.core.document.prices import Rates
from advisor.core.figure import Num, derived, larger, lowest, named, plain, raw, total, where
from advisor.core.pricing.meter.bill import RARE, Bill, Cache, Terms, Usage, rows
from advisor.core.pricing.meter.loops import Turns, loop_cost, loop_usage


def call_cost(call: Call, rates: Rates, cache: Cache | None) -> Num:
    """Outside a loop, only a call's instructions can be cached."""
    if cache is None:
        return rates.cost(call.input, call.input, call.output)
    cached = where(raw(call.instructions) >= raw(rates.cache_minimum), call.instructions, 0)
    read = named(cached * (cache.hit if call.repeats else cache.warm), "Read from the cache", "tokens")
    written = named(cached - read, "Written to the cache", "tokens")
    return rates.cost(call.input, call.input - cached, call.output, read, written)


def after_workers(call: Call, workers: Num) -> Call:
    if call.per_worker is None:
        return call
    takes = named(call.input + workers * call.per_worker, f"{call.label}: input with the workers' notes", "tokens")
    return replace(call, input=takes, per_worker=None)


@dataclass(frozen=True)
class Timing:
    """One pass through a stage."""

    wait: Num
    summed: Num


class WorkflowBill(Bill):
    def __init__(self, plan: Workflow, rates: Mapping[str, Rates], terms: Terms) -> None:
        self.plan, self.rates, self.terms = plan, rates, terms
        self.bounded, self.capped_share = plan.bounded, plan.capped_share
        # A step that loops pays for its tools turn by turn.
        self.tools_once = 0 if any(isinstance(stage.work, Loop) for stage in plan.stages) else 1
        self.timings = [self._timing(stage) for stage in plan.stages]
        self.usage = {}
        self.overflows = False
        costs, waits, sums = [], [], []
        for stage, timing in zip(plan.stages, self.timings, strict=True):
            passes = self._mean(stage.each, f"{stage.work.label}: times in a run")
            times = passes * stage.copies
            self._add_usage(stage, times)
            costs.append(times * self._mean_cost(stage))
            sums.append(passes * timing.summed)
            waits.append((1 if self._shares_a_wait(stage) else passes) * timing.wait)
            if lowest(raw(rates[stage.work.model].window)) < math.inf:
                self.overflows = self.overflows | self._overflows(stage)
        self.cost = total([*costs, self.tools_once * terms.tool_cost])
        self.wait = total([*waits, self.tools_once * terms.tool_seconds])
        self.summed = total(sums)

    def _shares_a_wait(self, stage: Stage) -> bool:
        """Workers run side by side, however many there are."""
        return stage.together and self.plan.workers is not None

    def _mean(self, each: Any, label: str) -> Num:
        if each is None:
            return 1
        if self.plan.workers is not None:
            note = "Every count of workers, after the cap, is weighted by its chance."
            return derived(float(each @ self.plan.chances), "Mean workers", "number", note, *self.plan.rests_on)
        terms = (int(count) * chance for count, chance in zip(each, self.plan.chances, strict=True) if count)
        return named(total(terms), label, "number")

    def _timing(self, stage: Stage) -> Timing:
        if stage.seconds:
            return Timing(reduce(larger, stage.seconds), total(stage.seconds))
        one = self.rates[stage.work.model].seconds(stage.work.output, stage.work.label)
        if isinstance(stage.work, Loop):
            return Timing(stage.turns * (one + self.terms.tool_seconds), stage.turns * one)
        return Timing(one if stage.together else stage.copies * one, stage.copies * one)

    def _add_usage(self, stage: Stage, times: Num) -> None:
        work = stage.work
        if isinstance(work, Loop):
            one = loop_usage(work, Turns(int(raw(stage.turns)), (stage.turns,)))
        else:
            call = after_workers(work, self._mean(self.plan.workers, "") if work.per_worker is not None else 0)
            one = Usage(1, call.input, call.output)
        before = self.usage.get(work.model, Usage(0, 0, 0))
        self.usage[work.model] = Usage(
            before.calls + times * one.calls,
            before.input_tokens + times * one.input_tokens,
            before.output_tokens + times * one.output_tokens,
        )

    def _cost(self, stage: Stage, terms: Terms, workers: Num = 0) -> Num:
        work, rates = stage.work, self.rates[stage.work.model]
        if isinstance(work, Loop):
            cost = loop_cost(work, rates, terms, Turns(int(raw(stage.turns)), (stage.turns,)))
        else:
            cost = call_cost(after_workers(work, workers), rates, terms.cache)
        return named(cost, f"{work.label}: cost", "money")

    def _mean_cost(self, stage: Stage) -> Num:
        work, plan = stage.work, self.plan
        if isinstance(work, Loop) or work.per_worker is None:
            return self._cost(stage, self.terms)
        rates = self.rates[work.model]
        if rates.long is None:
            return self._cost(stage, self.terms, self._mean(plan.workers, ""))
        # Within a tier the cost is a straight line in the workers, so each tier's own mean count prices it exactly.
        room = (raw(rates.above) - raw(work.input)) / np.maximum(raw(work.per_worker), 1e-12)
        split = np.searchsorted(plan.workers, np.where(raw(work.per_worker) > 0, room, np.inf), side="right")
        chance, weight = (np.append(0, np.cumsum(values)) for values in (plan.chances, plan.chances * plan.workers))
        parts = []
        for tier, start, end in (("base", 0, split), ("long-context", split, -1)):
            share = chance[end] - chance[start]
            workers = (weight[end] - weight[start]) / np.maximum(share, 1e-300)
            workers = np.clip(workers, start + 1, np.maximum(end, 1) if tier == "base" else None)
            note = f"Over the runs whose merge is at the {tier} rate."
            cost = self._cost(stage, self.terms, derived(workers, "Mean workers", "number", note, *plan.rests_on))
            parts.append(derived(share, f"Merges at the {tier} rate", "share", note, *plan.rests_on) * cost)
        return total(parts)

    def _overflows(self, stage: Stage) -> Any:
        work, window, share = plain(stage.work), raw(self.rates[stage.work.model].window), raw(self.terms.share)
        if isinstance(work, Loop):
            return (work.first + work.growth * (raw(stage.turns) - 1) + work.output > window) & (share >= RARE)
        if work.per_worker is not None:
            likeliest_from = np.maximum.accumulate(self.plan.chances[::-1])[::-1]
            workers = np.searchsorted(-likeliest_from, -RARE / np.maximum(share, 1e-300), side="right")
            return (workers > 0) & (work.input + workers * work.per_worker + work.output > window)
        chance = 1 if stage.each is None else (self.chances() * rows(stage.each > 0)).sum(axis=0).squeeze()
        return (work.input + work.output > window) & (chance * share >= RARE)

    def chances(self) -> Any:
        if self.plan.workers is not None:
            return rows(self.plan.chances)
        chances = [raw(chance) for chance in self.plan.chances]
        if not any(isinstance(chance, np.ndarray) for chance in chances):
            return rows(chances)
        return np.stack(np.broadcast_arrays(*map(np.atleast_1d, chances)))

    def _passes(self, stage: Stage, outcomes: Any) -> Any:
        return np.ones_like(outcomes) if stage.each is None else stage.each[outcomes]

    def waits(self, outcomes: Any) -> Any:
        waits = np.zeros((len(outcomes), 1)) + self.tools_once * raw(self.terms.tool_seconds)
        for stage, timing in zip(self.plan.stages, self.timings, strict=True):
            waits = waits + (1 if self._shares_a_wait(stage) else rows(self._passes(stage, outcomes))) * raw(
                timing.wait
            )
        return waits

    def costs(self, terms: Terms | None = None) -> Any:
        terms, outcomes = plain(terms or self.terms), np.arange(len(self.plan.chances))
        costs = np.zeros(len(outcomes)) + self.tools_once * terms.tool_cost
        for stage in self.plan.stages:
            work = stage.work
            if isinstance(work, Call) and work.per_worker is not None:
                each = call_cost(
                    after_workers(plain(work), self.plan.workers), plain(self.rates[work.model]), terms.cache
                )
            else:
                each = raw(self._cost(stage, terms))
            costs = costs + self._passes(stage, outcomes) * raw(stage.copies) * each
        return costs

    def _run_cost(self, index: int, terms: Terms) -> Num:
        workers: Num = 0
        if self.plan.workers is not None:
            workers = derived(self.plan.workers[index], "Workers in that run", "number", "", *self.plan.rests_on)
        parts = []
        for stage in self.plan.stages:
            passes = workers if self._shares_a_wait(stage) else int(self._passes(stage, index))
            parts.append(passes * stage.copies * self._cost(stage, terms, workers))
        return total([*parts, self.tools_once * terms.tool_cost])

    def outcome(self, index: int) -> tuple[Num, Num]:
        waits = [
            (1 if self._shares_a_wait(stage) else int(self._passes(stage, index))) * timing.wait
            for stage, timing in zip(self.plan.stages, self.timings, strict=True)
        ]
        return self._run_cost(index, self.terms), total([*waits, self.tools_once * self.terms.tool_seconds])

    def longest(self, terms: Terms) -> Num:
        return self._run_cost(int(np.argmax(self.costs(terms))) if len(self.plan.chances) > 1 else 0, terms)
