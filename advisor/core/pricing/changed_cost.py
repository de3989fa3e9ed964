"""What a run of an option would cost after a change to its steps, given what a run is known to cost today."""

from collections.abc import Mapping

import numpy as np

from advisor.core.document.prices import Rates
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Agent
from advisor.core.document.stated_numbers import with_value
from advisor.core.document.steps import Step
from advisor.core.figure import Num, named, raw, where
from advisor.core.pricing.run import price_run

_NEVER = float("inf")


def _is_replayed(step: Step) -> bool:
    return isinstance(step, Agent) and step.runs is not None and step.replays


def _replayed_unchanged(base: Option, changed: Option) -> Option:
    """The base, with a replay of each log that the change replays. A summary that never comes makes it one."""
    for at, (before, after) in enumerate(zip(base.steps, changed.steps, strict=False)):
        if _is_replayed(after) and getattr(before, "runs", None) and not _is_replayed(before):
            base = with_value(base, ("steps", at, "compact_at"), _NEVER)
    return base


def cost_after_a_change(document: Document, base: Option, changed: Option, rates: Mapping[str, Rates]) -> Num:
    """None where that is simply what its steps cost.

    A replay evens out the cache's luck, so even with no change it can differ from the log. That must not count as a
    saving: the change is measured from one replay to the other.
    """
    unchanged = _replayed_unchanged(base, changed)
    if base.run_cost is None and unchanged is base:
        return None
    today, after = price_run(document, base, rates), price_run(document, changed, rates)
    before = today if unchanged is base else price_run(document, unchanged, rates)
    without = named(before.metered_cost, "A run without the change, from its steps", "money")
    with_it = named(after.metered_cost, "A run with the change, from its steps", "money")
    if base.run_cost is not None:
        return today.cost * with_it / where(raw(without) > 0, without, 1) if np.any(raw(without) > 0) else today.cost
    if np.allclose(raw(without), raw(today.cost), rtol=1e-9, atol=0):
        return None
    left = today.cost - (without - with_it)
    return where(raw(left) > 0, left, 0.0)
