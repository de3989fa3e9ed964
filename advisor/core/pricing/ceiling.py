"""The most that a step can cost in one task, over every exchange, and how a known cost of a run moves that."""

from advisor.core.figure import Num, named, raw
from advisor.core.pricing.meter.bill import SLACK, Bill
from advisor.core.pricing.run import PricedStep, Run, over_exchanges


def known_cost_scale(run: Run) -> Num:
    """How many times the known cost of a run is that of its steps. None when they have none."""
    if not raw(run.metered_cost) > 0:
        return None
    return named(run.cost / named(run.metered_cost, "Mean cost, from its steps", "money"), "Scale", "number")


def step_ceiling(step: PricedStep, scale: Num) -> Num:
    return over_exchanges(step, (_ceiling(step, bill, scale) for bill in step.bills), "Longest run", "money")


def _ceiling(step: PricedStep, bill: Bill, scale: Num) -> Num:
    """A known cost never lowers a ceiling, and can't raise one that a spend cap sets."""
    ceiling, max_spend = bill.ceiling(), raw(getattr(step.step, "max_spend", None))
    is_set_by_spending = max_spend is not None and raw(ceiling) >= max_spend - SLACK
    return ceiling * scale if raw(scale) > 1 and not is_set_by_spending else ceiling
