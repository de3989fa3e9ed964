"""Calls and prices to tokens, cost and time. The meter knows nothing of shapes."""

from collections.abc import Mapping

from advisor.core.document.calls import OpenLoop, Plan, Replay
from advisor.core.document.prices import Rates
from advisor.core.pricing.meter.bill import Bill, Cache, Terms
from advisor.core.pricing.meter.loops import OpenLoopBill
from advisor.core.pricing.meter.replay import ReplayBill
from advisor.core.pricing.meter.workflows import WorkflowBill

__all__ = ["Bill", "Cache", "Terms", "meter"]


def meter(plan: Plan, rates: Mapping[str, Rates], terms: Terms) -> Bill:
    if isinstance(plan, OpenLoop):
        return OpenLoopBill(plan, rates[plan.loop.model], terms)
    if isinstance(plan, Replay):
        return ReplayBill(plan, rates[plan.model], terms)
    return WorkflowBill(plan, rates, terms)
