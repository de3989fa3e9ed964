"""What one step would do at other settings: the figures behind the charts that explain it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from advisor.core.document import counts
from advisor.core.document.calls import Loop, OpenLoop, Replay, Workflow
from advisor.core.document.paths import with_value
from advisor.core.document.schema import Path
from advisor.core.document.shapes import Voting
from advisor.core.pricing.comparison import Comparison, Priced, PricedStep, price_step
from advisor.core.pricing.distributions import percentile_index
from advisor.core.pricing.meter.loops import Turns, loop_cost

GOOD_ENOUGH = 0.01  # a cap is suggested when its lifetime cost is within this share of the best cap's
MOST_CAPS = 60
MOST_SPANS = 120
MOST_VOTES_TRIED = 25


@dataclass(frozen=True)
class Span:
    """One call, or one use of the tools, in a run's timeline."""

    lane: str
    start: float
    seconds: float
    is_tool: bool = False


@dataclass(frozen=True)
class Probe:
    comparison: Comparison
    position: int
    at: int

    @property
    def priced(self) -> PricedStep:
        return self.comparison.options[self.position].run.steps[self.at]

    @property
    def step(self) -> Any:
        return self.priced.step

    @property
    def bill(self) -> Any:
        return self.priced.bill

    def path(self, key: str) -> Path:
        return ("options", self.position, "steps", self.at, key)

    def option_with(self, **settings: Any) -> Priced:
        return self.comparison.with_values({self.path(key): value for key, value in settings.items()}).options[
            self.position
        ]

    def step_with(self, **settings: Any) -> Any:
        step = self.step
        for key, value in settings.items():
            step = with_value(step, (key,), value)
        return price_step(self.comparison.document, step, self.comparison.rates)

    def turn_percentile(self, share: float) -> int:
        plan = self.priced.plan
        return int(plan.runs.turns_percentile(share) if isinstance(plan, Replay) else self.step.turns.percentile(share))

    def cost_by_turns(self) -> Any:
        """The cost of a run of 1, 2, 3… turns, to well past the p95 run. Caps play no part."""
        assert isinstance(self.priced.plan, OpenLoop)
        longest = min(max(20, int(1.5 * self.turn_percentile(0.95))), counts.MOST)
        return loop_cost(self.priced.plan.loop, self.bill.rates, self.bill.terms, Turns(np.arange(1, longest + 1)))

    @cached_property
    def typical_outcome(self) -> int:
        chances = self.bill.chances()[:, 0]
        return percentile_index((self.bill.waits(np.arange(len(chances)))[:, 0], chances), 0.5)

    def timeline(self) -> tuple[list[Span], float, float]:
        """The run with the median wait: its first spans, its wait and the summed time of its calls."""
        plan, tools = self.priced.plan, self.step.tool_seconds
        wait = self.bill.waits(np.array([self.typical_outcome])).item()
        if isinstance(plan, Workflow):
            spans, summed = self._workflow_timeline(plan)
            return spans, wait, summed
        if isinstance(plan, Replay):
            first = plan.runs.starts[self.typical_outcome]
            outputs = plan.runs.output_tokens[first : first + self.bill.kept[self.typical_outcome]]
            turns = self.bill.rates.seconds(outputs).tolist()
        else:
            turns = [self.bill.turn_seconds] * int(min(self.bill.needed[self.typical_outcome], self.bill.last))
        return _in_a_row("Turns", "Tools", 0, turns, tools), wait, sum(turns)

    def _workflow_timeline(self, plan: Workflow) -> tuple[list[Span], float]:
        spans: list[Span] = []
        clock = summed = 0.0
        # Stages that repeat together, as a redraft and its critique do, take turns.
        for _, grouped in groupby(plan.stages, key=lambda stage: id(stage if stage.each is None else stage.each)):
            stages = list(grouped)
            passes = 1 if stages[0].each is None else int(stages[0].each[self.typical_outcome])
            are_workers = plan.workers is not None and stages[0].together
            for stage in stages * (1 if are_workers else passes):
                work, copies = stage.work, int(stage.copies) * (passes if are_workers else 1)
                times = stage.seconds or [self.comparison.rates[work.model].seconds(work.output)] * copies
                turns, tools = (int(stage.turns), self.step.tool_seconds) if isinstance(work, Loop) else (1, 0)
                summed += sum(times) * turns
                if not stage.together:
                    spans += _in_a_row(work.label, "", clock, times, 0)
                    clock += sum(times)
                    continue
                for copy, seconds in enumerate(times[:8], 1):
                    lane = f"{work.label} {copy}" if copy < 8 or copies == 8 else f"{work.label}s 8 to {copies}"
                    spans += _in_a_row(lane, lane, clock, [seconds if copy < 8 else max(times[7:])] * turns, tools)
                clock += turns * (max(times) + tools)
        if self.bill.tools_once and self.step.tool_seconds:
            spans.append(Span("Tools", clock, self.step.tool_seconds, is_tool=True))
        return spans, summed

    def race(self) -> list[dict[str, float]]:
        """The same parts one after another with no merge, against all at once and a model's merge."""
        rows = []
        for width in sorted({*range(1, 9), self.step.branches}):
            same = {"branches": width, "branch_seconds": None, "tool_seconds": 0, "tool_cost": 0}
            apart, merged = (self.step_with(**same, merge=merge).bill for merge in ("code", "model"))
            tokens = [
                sum(use.input_tokens + use.output_tokens for use in bill.usage.values()) for bill in (apart, merged)
            ]
            rows.append(
                {
                    "width": width,
                    "in_a_row": apart.summed,
                    "at_once": merged.wait,
                    "tokens": tokens[0],
                    "merged_tokens": tokens[1],
                }
            )
        return rows

    def thresholds(self) -> list[dict[str, float]]:
        task, rows = self.comparison.document.task, []
        tasks = task.per_month * self.step.share
        for needed in range(1, self.step.votes + 1):
            option = self.option_with(flags_needed=needed)
            check, independent = (
                option.run.steps[self.at].check,
                self.step_with(flags_needed=needed, hidden_share=0).check,
            )
            assert check is not None
            rows.append(
                {
                    "needed": needed,
                    "caught": check.caught_share,
                    "caught_if_independent": independent.caught_share,
                    "false": check.false_flagged_share,
                    "caught_tasks": tasks * task.flaw_share * check.caught_share,
                    "independent_tasks": tasks * task.flaw_share * independent.caught_share,
                    "false_tasks": tasks * (1 - task.flaw_share) * check.false_flagged_share,
                    "monthly": option.money.total,
                }
            )
        return rows

    def guardrails(self) -> tuple[list[tuple[int, float]], dict[str, float]]:
        """Good work held at each count of checks, and what running the flaw's own check first would do."""
        step, task = self.step, self.comparison.document.task
        widths = sorted({*range(1, 9), step.branches})
        held = [(n, self.step_with(branches=n, branch_seconds=None).check.false_flagged_share) for n in widths]
        one = self.step_with(branches=1, branch_seconds=None, merge="code", tool_cost=0, tool_seconds=0).bill
        blocked = task.flaw_share * step.catch_share + (1 - task.flaw_share) * step.false_flag_share
        saved = blocked * (step.branches - 1) * one.cost
        seconds = min(step.branch_seconds or [one.wait])
        return held, {
            "blocked": blocked,
            "saved": saved,
            "monthly": saved * task.per_month * step.share,
            "seconds": seconds,
        }

    @property
    def cap_key(self) -> str:
        return "max_workers" if isinstance(self.priced.plan, Workflow) else "max_turns"

    def caps(self) -> tuple[list[dict[str, float]], int]:
        """The step and its option at each cap, and the lowest cap that costs within 1% of the best."""
        key, runs = self.cap_key, getattr(self.step, "runs", None)
        if key == "max_workers":
            top = max(self.step.workers.percentile(0.9999), 2)
            tried = _spaced(top, 200)
            lifetimes = np.array([self.option_with(max_workers=cap).money.lifetime for cap in tried])
        else:
            top = min(self.turn_percentile(1 if runs else 0.999), counts.MOST)
            tried = list(range(1, counts.MOST + 1))
            lifetimes = self.option_with(max_turns=np.array(tried)).money.lifetime
        suggested = tried[int(np.argmax(lifetimes <= lifetimes.min() * (1 + GOOD_ENOUGH)))]
        own = getattr(self.step, key)
        near = [own] if own and own <= 3 * top + 50 else []
        shown = {*_spaced(min(max([top + 2, *near]), counts.MOST), MOST_CAPS), suggested, *near}
        rows = []
        for cap in sorted(shown):
            option = self.option_with(**{key: cap})
            bill: Any = option.run.steps[self.at].bill
            row = {
                "cap": cap,
                "monthly": option.money.model,
                "ceiling": bill.ceiling(),
                "lifetime": option.money.lifetime,
            }
            row["capped"] = bill.capped_share
            if runs and runs.success is not None:
                row["lost"] = int(np.count_nonzero((runs.success == 1) & (bill.kept < runs.turns)))
            rows.append(row)
        return rows, suggested

    def dearest_tenth(self) -> float | None:
        """The share of a log's bill that its dearest tenth of runs makes."""
        costs = np.sort(self.bill.costs())[::-1]
        if not costs.sum() > 0:
            return None
        return float(
            np.interp(len(costs) / 10, np.arange(len(costs) + 1), np.append(0, np.cumsum(costs))) / costs.sum()
        )


def cheaper_threshold(comparison: Comparison, name: str | None) -> dict[str, Any] | None:
    """Where an option's vote would cost clearly less at another threshold. The default one can hide that it pays."""
    for position, priced in enumerate(comparison.options):
        for at, each in enumerate(priced.run.steps if priced.option.name == name else ()):
            if isinstance(each.step, Voting) and each.check and each.step.votes <= MOST_VOTES_TRIED:
                best = min(Probe(comparison, position, at).thresholds(), key=lambda row: row["monthly"])
                if best["monthly"] < priced.money.total * (1 - GOOD_ENOUGH):
                    return best | {"name": name, "votes": each.step.votes, "now": each.step.threshold}
    return None


def _spaced(top: int, most: int) -> list[int]:
    return sorted(set(np.rint(np.linspace(1, top, min(top, most))).astype(int).tolist()))


def _in_a_row(lane: str, tool_lane: str, start: float, times: list[float], tools: float) -> list[Span]:
    if len(times) > MOST_SPANS:  # too many to tell apart
        times, tools = [sum(times)], tools * len(times)
    spans = []
    for seconds in times:
        spans += [
            Span(lane, start, seconds),
            *([Span(tool_lane, start + seconds, tools, is_tool=True)] if tools else []),
        ]
        start += seconds + tools
    return spans
