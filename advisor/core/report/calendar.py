"""A cash flow as its part of the result. Each month is also kept as a Figure, by its position: calendar.cost.0."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from advisor.core.figure import Num, derived, known, named, raw, total
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.ledger import Ledger
from advisor.core.report.result import Calendar, Crossover

LONGEST_LIKELY_LIFE = 3  # times the stated one
MOST_LIVES_TRIED = 240


def calendar_result(flow: CashFlow, ledger: Ledger, horizon: float) -> Calendar | None:
    """None while it has no price. `horizon` is how far a chart of it runs."""
    if known(flow.lifetime) is None:
        return None
    count = flow.life_in_months
    if ledger.figures is not None and flow.has_worked_months:
        _put_months(flow, ledger)
    cash, upkeep, hours = (flow.series(part, count) for part in ("cash", "upkeep", "hours"))
    ahead = flow.ahead(max(math.ceil(horizon), count))[:, 0]
    return {
        "build_months": _put_time(ledger, "build_months", flow.build_months, "Months until it is live"),
        "rollout_months": _put_time(ledger, "rollout_months", flow.rollout_months, "Months of rollout"),
        "cost": flow.costs(count).own[:, 0].tolist(),
        "cash": cash.own.astype(float).tolist(),
        "upkeep": upkeep.own.astype(float).tolist(),
        "hours_freed": (hours.baseline - hours.own).astype(float).tolist(),
        "ahead": ahead[:count].tolist(),
        "ahead_later": ahead[count:].tolist(),
        "out_of_pocket": _put_out_of_pocket(flow, ledger, ahead[:count]),
    }


def _put_out_of_pocket(flow: CashFlow, ledger: Ledger, ahead: Any) -> float:
    """It is the build, unless the months that follow add to it."""
    most, note, month = flow.money.build, "It is never further behind than by its build.", int(ahead.argmin()) + 1
    if (behind := -float(ahead.min())) > raw(most):
        note = f"It is furthest behind at the end of month {month}."
        so_far = ledger.figures.get(f"{ledger.prefix}.calendar.ahead.{month - 1}") if ledger.figures else None
        most = derived(behind, "Behind", "money", note, so_far or flow.money.build)
    return ledger.put("calendar.out_of_pocket", most, "Most out of pocket", "money", note) or 0.0


def _put_time(ledger: Ledger, key: str, months: Num, label: str) -> float:
    return ledger.put(f"calendar.{key}", months, label, "months", "" if raw(months) else "It takes no time.") or 0.0


def _put_months(flow: CashFlow, ledger: Ledger) -> None:
    savings: list[Num] = []
    for k in range(1, flow.life_in_months + 1):
        own, baseline = flow.worked_month(k)
        savings.append(named(baseline - own, f"Month {k}: saving", "money"))
        hours = flow.month(k, "hours")
        figures = {
            "cost": (own, "cost", "money"),
            "cash": (flow.month(k, "cash").own, "model bills and fees", "money"),
            "hours_freed": (hours.baseline - hours.own, "hours freed", "hours"),
            "ahead": (total(savings) - flow.money.build, "ahead so far", "money"),
        }
        for key, (figure, label, unit) in figures.items():
            ledger.put(
                f"calendar.{key}.{k - 1}", figure, f"Month {k}: {label}", unit, "" if raw(figure) else "There is none."
            )


def crossovers(comparison: Comparison) -> list[Crossover]:
    """Each life from which, on money alone, another of the field would cost least."""
    life = comparison.document.task.life_months
    if len(comparison.field) < 2:
        return []
    longest = min(math.ceil(life * LONGEST_LIKELY_LIFE), 1200)
    lives = np.unique(np.append(np.rint(np.linspace(1, longest, min(longest, MOST_LIVES_TRIED))), life))
    varied = comparison.with_values({("task", "life_months"): lives})
    leaders = np.broadcast_to(varied.best_of(comparison.field, with_margin=False), lives.shape).tolist()
    not_a_rival = (BY_HAND, comparison.baseline)  # overtaking those is the payback
    return [
        {"month": month, "before": comparison.name(before), "after": comparison.name(after)}
        for month, (before, after) in zip(lives[1:].tolist(), pairwise(leaders), strict=True)
        if before != after and before not in not_a_rival and after not in not_a_rival
    ]
