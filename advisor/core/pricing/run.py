"""One task through an option's steps: over every exchange of a conversation, and then its fallbacks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.document.calls import Check, Plan
from advisor.core.document.measured import checked_step, cost_basis, measured_check, measured_cost
from advisor.core.document.prices import Model, Rates
from advisor.core.document.schema import Document, Option
from advisor.core.document.steps import Step
from advisor.core.figure import Num, named, raw, total, where
from advisor.core.pricing.distributions import p95_wait_exceeds
from advisor.core.pricing.later_prices import LaterCost, days_of_change, models_on, moved_with
from advisor.core.pricing.meter import Bill, Cache, Terms, meter
from advisor.core.pricing.outcomes import Gate, finished_share
from advisor.core.pricing.time_limit import stop_if_out_of_time
from advisor.core.questions.rule import COST_QUESTION

_KNOWN = "This known cost is used in place of the one from its steps, or from a log."


@dataclass(frozen=True)
class PricedStep:
    step: Step
    plan: Plan  # of the last exchange, as `bill` is
    bill: Bill
    check: Check | None
    earlier: tuple[Bill, ...] = ()  # a bill for each exchange before the last

    @property
    def bills(self) -> tuple[Bill, ...]:
        return (*self.earlier, self.bill)

    @property
    def share(self) -> Num:
        """Of all tasks. For a fallback, that depends on how many the steps before it leave."""
        return self.bill.terms.share

    @cached_property
    def cost(self) -> Num:
        """For a task that runs the step."""
        return over_exchanges(self, (bill.cost for bill in self.bills), "Cost", "money")

    @cached_property
    def overflows(self) -> Any:
        return reduce(or_, (bill.overflows for bill in self.bills))

    @cached_property
    def gates(self) -> list[Gate]:
        """A cap can end any exchange, but a check counts once."""
        caps = [Gate(self.step.share, bill.capped_share, None) for bill in self.earlier]
        return [*caps, Gate(self.step.share, self._lost_to_caps, self.check, self.step.rescues)]

    @property
    def _lost_to_caps(self) -> Num:
        """Where a log's failures are handed off already, a cap can take only the runs that succeeded."""
        step: Any = self.step
        if step.logged_failures != "handed":
            return self.bill.capped_share
        cut: Num = self.bill.cut_successes  # type: ignore[attr-defined]
        if step.is_fallback or step.does or not step.states("share"):
            return cut
        left = 1 - step.share * step.failed_share
        return cut * (1 - step.failed_share) / where(raw(left) > 0, left, 1)


@dataclass(frozen=True)
class Run:
    steps: list[PricedStep]
    cost: Num
    excluded: dict[str, Any]  # each cause, with whether it holds (in each draw)
    metered_cost: Num = None  # what the steps come to. `cost` differs when the option states a known one
    later: tuple[LaterCost, ...] = ()  # `cost` is at today's prices

    def costing(self, cost: Num) -> "Run":
        """With a measured cost in place of its own. That follows the later prices as its own did."""
        later = (replace(change, cost=moved_with(cost, self.cost, change.cost)) for change in self.later)
        return replace(self, cost=cost, later=tuple(later))

    @property
    def bounded(self) -> bool:
        return all(priced.bill.bounded for priced in self.steps)

    @property
    def gates(self) -> list[Gate]:
        return [gate for priced in self.steps for gate in priced.gates]

    @cached_property
    def is_excluded(self) -> Any:
        return self.excluded_but_for("")

    @cached_property
    def is_allowed(self) -> Any:
        return np.logical_not(self.is_excluded)

    def excluded_but_for(self, overlooked: str) -> Any:
        return reduce(or_, (holds for cause, holds in self.excluded.items() if cause != overlooked))


def rates_of(document: Document) -> dict[str, Rates]:
    return {name: Rates.of(model, document.task.dollar_rate) for name, model in document.models.items()}


def price_step(document: Document, step: Step, rates: Mapping[str, Rates], reaching: Num = 1) -> PricedStep:
    """`reaching` is the share of all tasks that get as far as the step."""
    task, last = document.task.on_models(document.models), int(raw(document.task.exchanges)) - 1
    share = named(reaching * step.share, "Tasks that reach the fallback", "share") if step.is_fallback else step.share
    if step.states("hour_write_share") and getattr(step, "runs", None) is None:  # a log counts its own
        rates = {name: each.with_hour_writes(step.hour_write_share) for name, each in rates.items()}

    def priced_at(exchanges_before: int, has_run: bool) -> tuple[Plan, Bill]:
        stop_if_out_of_time()
        plan = step.in_conversation(task, exchanges_before).plan(task.at_exchange(step, exchanges_before))
        warm = step.cache_hit if has_run else step.warm_share
        cache = None if step.cache_hit is None else Cache(step.cache_hit, warm)
        return plan, meter(plan, rates, Terms(share, step.tool_cost, step.tool_seconds, cache))

    earlier = () if step.runs_once else tuple(priced_at(before, has_run=before > 0)[1] for before in range(last))
    plan, bill = priced_at(last, has_run=bool(earlier))
    check = step.check()
    if check:
        caught = named(check.caught_share, "Flaws caught", "share")
        check = Check(caught, named(check.false_flagged_share, "Sound tasks flagged", "share"))
    return PricedStep(step, plan, bill, check, earlier)


def over_exchanges(priced: PricedStep, figures: Iterable[Num], label: str, unit: str) -> Num:
    """The sum of a figure of each of the step's bills."""
    if not priced.earlier:
        return total(figures)
    return total(named(figure, f"Exchange {at}: {label.lower()}", unit) for at, figure in enumerate(figures, 1))


def over_steps(steps: list[PricedStep], figures: Iterable[Num], label: str, unit: str) -> Num:
    """The mean for a task: each step's figure, times the share of tasks that run it."""
    parts = (
        priced.share * (named(figure, f"Step {position}: {label.lower()}", unit) if len(steps) > 1 else figure)
        for position, (priced, figure) in enumerate(zip(steps, figures, strict=True), 1)
    )
    return named(total(parts), label, unit)


def price_run(document: Document, option: Option, rates: Mapping[str, Rates], earlier: Run | None = None) -> Run:
    """`earlier` is the option's run at the same task and rates. Steps that haven't changed keep their bills."""
    steps = _priced_steps(document, option, rates, earlier)
    metered = _mean_cost(steps)
    cost = metered if option.run_cost is None else named(option.run_cost, "Mean cost of a run", "money", _KNOWN)
    later, models = [], {name: document.models[name] for name in option.models_used}
    for day, months_away in days_of_change(models.values()).items():
        then = cost_at(document, option, models_on(models, day))
        if option.run_cost is not None:
            now = measured_cost(document, option, rates) if is_priced_by_tokens(option) else metered
            then = moved_with(
                cost, named(now, "A run at today's prices", "money"), named(then, f"At those of {day}", "money")
            )
        later.append(LaterCost(day, months_away, named(then, f"Mean cost of a run from {day}", "money")))
    return Run(steps, cost, _exclusions(document, option, steps, cost), metered, tuple(later))


def cost_at(document: Document, option: Option, models: Mapping[str, Model]) -> Num:
    """What a run's tokens cost at those models' prices: a pilot's tokens, or else its steps'."""
    rates = {name: Rates.of(model, document.task.dollar_rate) for name, model in models.items()}
    if is_priced_by_tokens(option):
        return measured_cost(document, option, rates)
    return _mean_cost(_priced_steps(document, option, rates))


def is_priced_by_tokens(option: Option) -> bool:
    return option.run_cost is not None and cost_basis(option) not in (None, "cost")


def _mean_cost(steps: list[PricedStep]) -> Num:
    return over_steps(steps, (priced.cost for priced in steps), "Mean cost of a run", "money")


def _priced_steps(
    document: Document, option: Option, rates: Mapping[str, Rates], earlier: Run | None = None
) -> list[PricedStep]:
    steps: list[PricedStep] = []
    for position, step in enumerate(option.steps):
        if step.is_fallback:
            gates = [gate for done in steps for gate in done.gates]
            reaching = 1 - finished_share(_before_fallbacks(option), gates, option.caps_are_inside)
            steps.append(price_step(document, step, rates, reaching))
        elif earlier and earlier.steps[position].step is step:
            steps.append(earlier.steps[position])
        else:
            steps.append(price_step(document, step, rates))
    if option.measured and (at := checked_step(option)) is not None:
        steps[at] = replace(steps[at], check=measured_check(option.measured, steps[at].step, steps[at].check))
    return steps


def _before_fallbacks(option: Option) -> Num:
    """A pilot counts the hand-offs that are left after them, so how many tasks reach one is still as typed."""
    return option.own("handoff_share").value if option.piloted else option.handoff_share


def _is_too_slow(option: Option, steps: list[PricedStep], limit: Any) -> Any:
    if option.piloted and option.piloted.cases.p95_seconds is not None:
        return option.piloted.cases.p95_seconds > limit
    return p95_wait_exceeds([priced.bill for priced in steps], limit)


def is_paid_for_today(document: Document, option: Option) -> bool:
    """Making what runs today cheaper needs nobody to accept its bill again."""
    base = document.changed_by_the_lever_of(option)
    return option.running or (base is not None and is_paid_for_today(document, base))


def _is_accepted(document: Document, option: Option, bounded: bool) -> bool:
    accepts_the_ceiling = bounded and bool(option.ceiling_accepted_by)
    return document.answers.get(COST_QUESTION) == "yes" or is_paid_for_today(document, option) or accepts_the_ceiling


def awaits_acceptance(document: Document, option: Option) -> bool:
    """Whether it is excluded for its open bill, whatever its numbers are."""
    return any(step.ends_itself for step in option.steps) and not _is_accepted(document, option, bounded=True)


def _exclusions(document: Document, option: Option, steps: list[PricedStep], cost: Num) -> dict[str, Any]:
    bounded = all(priced.bill.bounded for priced in steps)
    needs_acceptance = any(step.ends_itself for step in option.steps) or not bounded
    limit = raw(document.task.wait_limit_seconds)
    # Under a spend cap, even the share of capped runs needs a price, so a known cost of a run is not enough.
    needing_a_price = [cost, *(step.bill.capped_share for step in steps if step.bill.capped_share is not None)]
    return {
        "cost_not_accepted": needs_acceptance and not _is_accepted(document, option, bounded),
        "too_slow": limit is not None and _is_too_slow(option, steps, limit),
        "context_overflow": reduce(or_, (priced.overflows for priced in steps), False),
        "no_price": np.isnan(sum(raw(figure) for figure in needing_a_price)),
    }
