"""What long runs cost, and what a cap on turns or workers would do."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from advisor.core.analysis.adjustable_step import GOOD_ENOUGH, AdjustableStep
from advisor.core.document import counts
from advisor.core.document.calls import OpenLoop, Workflow
from advisor.core.pricing.ceiling import known_cost_scale, step_ceiling
from advisor.core.pricing.meter.loops import Turns, loop_cost
from advisor.core.pricing.money import handoff_minutes
from advisor.core.pricing.outcomes import drops_tasks

MOST_CAPS = 60


def cost_by_turns(adjustable: AdjustableStep) -> Any:
    """The cost of a run of 1, 2, 3… turns, to well past the p95 run. Caps play no part."""
    plan, bill = adjustable.priced.plan, adjustable.bill
    assert isinstance(plan, OpenLoop)
    longest = min(max(20, int(1.5 * adjustable.turn_percentile(0.95))), counts.MOST)
    return loop_cost(plan.loop, bill.rates, bill.terms, Turns(np.arange(1, longest + 1)))


def dearest_tenth(adjustable: AdjustableStep) -> float | None:
    """The share of a log's bill that its dearest tenth of runs makes."""
    costs = np.sort(adjustable.bill.costs())[::-1]
    if not costs.sum() > 0:
        return None
    running_total = np.append(0, np.cumsum(costs))
    return float(np.interp(len(costs) / 10, np.arange(len(costs) + 1), running_total) / costs.sum())


def cap_key(adjustable: AdjustableStep) -> str:
    return "max_workers" if isinstance(adjustable.priced.plan, Workflow) else "max_turns"


def takes_a_cap(adjustable: AdjustableStep) -> bool:
    plan = adjustable.priced.plan
    return not isinstance(plan, Workflow) or plan.workers is not None


def handoffs_are_free(adjustable: AdjustableStep) -> bool:
    """Then the lowest cap would always look best, though it finishes nothing."""
    document, step = adjustable.comparison.document, adjustable.step
    task, row = document.task, adjustable.row
    if drops_tasks(task, adjustable.option):
        return not (task.per_month and (task.value_per_task or task.revenue_per_month))
    minutes = handoff_minutes(task, adjustable.option, document.board)
    if row:
        minutes = row.share * (row.minutes if step.handoff_minutes is None else step.handoff_minutes)
    return not (task.per_month and task.hourly_rate and minutes)


def _longest(adjustable: AdjustableStep) -> int:
    step = adjustable.step
    if cap_key(adjustable) == "max_workers":
        return int(max(step.workers.percentile(0.9999), 2))
    return min(adjustable.turn_percentile(1 if step.runs else 0.999), counts.MOST)


def _with_caps_on_top(adjustable: AdjustableStep) -> AdjustableStep:
    """The hand-off share was given for today's cap. A lower one mustn't hide the runs that it cuts inside it."""
    if not adjustable.option.handoff_includes_caps:
        return adjustable
    on_top = adjustable.comparison.with_values({("options", adjustable.position, "handoff_includes_caps"): False})
    return replace(adjustable, comparison=on_top)


def suggested_cap(adjustable: AdjustableStep) -> int:
    """The lowest cap that costs within 1% of the best."""
    adjustable = _with_caps_on_top(adjustable)
    if cap_key(adjustable) == "max_workers":
        tried = _spaced(_longest(adjustable), 200)
        lifetimes = np.array([adjustable.option_with(max_workers=cap).flow.lifetime for cap in tried])
    else:
        tried = list(range(1, counts.MOST + 1))
        lifetimes = adjustable.option_with(max_turns=np.array(tried)).flow.lifetime
    return tried[int(np.argmax(lifetimes <= lifetimes.min() * (1 + GOOD_ENOUGH * adjustable.part_of_the_job)))]


def at_each_cap(adjustable: AdjustableStep) -> tuple[list[dict[str, float]], int]:
    """The step and its option at each cap, and the suggested one."""
    adjustable = _with_caps_on_top(adjustable)
    key, step = cap_key(adjustable), adjustable.step
    longest, suggested = _longest(adjustable), suggested_cap(adjustable)
    own = getattr(step, key)
    own_if_near = [own] if own and own <= 3 * longest + 50 else []
    highest = min(max([longest + 2, *own_if_near]), counts.MOST)
    shown = {*_spaced(highest, MOST_CAPS), suggested, *own_if_near}
    return [_at_cap(adjustable, key, cap) for cap in sorted(shown)], suggested


def _at_cap(adjustable: AdjustableStep, key: str, cap: int) -> dict[str, float]:
    option = adjustable.option_with(**{key: cap})
    priced = option.run.steps[adjustable.at]
    bill: Any = priced.bill
    row = {
        "cap": cap,
        "monthly": option.money.model,
        "ceiling": step_ceiling(priced, known_cost_scale(option.run) or 1),
        "lifetime": option.flow.lifetime,
        "capped": 1 - math.prod(1 - each.capped_share for each in priced.bills),  # in any of the exchanges
    }
    if priced.step.logged_failures == "handed":  # those go to a person too, whether the cap cuts them or not
        row["capped"] = 1 - (1 - adjustable.step.failed_share) * (1 - bill.cut_successes)
    runs = getattr(adjustable.step, "runs", None)
    if runs and runs.success is not None:
        row["lost"] = int(np.count_nonzero((runs.success == 1) & (bill.kept < runs.turns)))
    return row


def _spaced(highest: int, most: int) -> list[int]:
    return sorted(set(np.rint(np.linspace(1, highest, min(highest, most))).astype(int).tolist()))
