"""What long runs cost, and what a cap on turns or workers would do."""

import math
from typing import Any

import numpy as np

from advisor.core.analysis.adjustable_step import GOOD_ENOUGH, AdjustableStep
from advisor.core.document import counts
from advisor.core.document.calls import OpenLoop, Workflow
from advisor.core.pricing.ceiling import known_cost_scale, step_ceiling
from advisor.core.pricing.meter.loops import Turns, loop_cost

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


def at_each_cap(adjustable: AdjustableStep) -> tuple[list[dict[str, float]], int]:
    """The step and its option at each cap, and the lowest cap that costs within 1% of the best."""
    key, step = cap_key(adjustable), adjustable.step
    if key == "max_workers":
        longest = max(step.workers.percentile(0.9999), 2)
        tried = _spaced(longest, 200)
        lifetimes = np.array([adjustable.option_with(max_workers=cap).flow.lifetime for cap in tried])
    else:
        longest = min(adjustable.turn_percentile(1 if step.runs else 0.999), counts.MOST)
        tried = list(range(1, counts.MOST + 1))
        lifetimes = adjustable.option_with(max_turns=np.array(tried)).flow.lifetime
    suggested = tried[int(np.argmax(lifetimes <= lifetimes.min() * (1 + GOOD_ENOUGH)))]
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
