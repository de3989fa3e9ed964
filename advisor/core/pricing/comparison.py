"""Price every option and pick the best, at the stated values or at any others."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from advisor.core.document.calls import Check, Plan
from advisor.core.document.paths import with_value
from advisor.core.document.prices import Rates
from advisor.core.document.schema import TODAY, Document, Option, Path
from advisor.core.document.steps import SIZE_KEYS, Step
from advisor.core.figure import Num, named, raw, total, where
from advisor.core.pricing.distributions import p95_wait_exceeds
from advisor.core.pricing.meter import Bill, Cache, Terms, meter
from advisor.core.pricing.money import TIE, Gate, Money, Today, by_hand, money
from advisor.core.pricing.ties import Cost, beats
from advisor.core.questions.rule import COST_QUESTION

BY_HAND = -1  # today's place among the options' positions


@dataclass(frozen=True)
class PricedStep:
    step: Step
    plan: Plan
    bill: Bill
    check: Check | None


@dataclass(frozen=True)
class Run:
    """One task through an option's steps."""

    steps: list[PricedStep]
    cost: Num
    excluded: dict[str, Any]  # each cause, with whether it holds (in each draw)

    @property
    def bounded(self) -> bool:
        return all(priced.bill.bounded for priced in self.steps)

    @cached_property
    def is_excluded(self) -> Any:
        return self.excluded_but_for("")

    def excluded_but_for(self, overlooked: str) -> Any:
        return reduce(or_, (holds for cause, holds in self.excluded.items() if cause != overlooked))


@dataclass(frozen=True)
class Priced:
    option: Option
    run: Run
    money: Money


def rates_of(document: Document) -> dict[str, Rates]:
    return {name: Rates.of(model, document.task.dollar_rate) for name, model in document.models.items()}


def price_step(document: Document, step: Step, rates: Mapping[str, Rates]) -> PricedStep:
    cache = None if step.cache_hit is None else Cache(step.cache_hit, step.warm_share)
    plan = step.plan(document.task.under(step))
    bill = meter(plan, rates, Terms(step.share, step.tool_cost, step.tool_seconds, cache))
    check = step.check()
    if check:
        caught = named(check.caught_share, "Flaws caught", "share")
        check = Check(caught, named(check.false_flagged_share, "Sound tasks flagged", "share"))
    return PricedStep(step, plan, bill, check)


def over_steps(steps: list[PricedStep], figures: Iterable[Num], label: str, unit: str) -> Num:
    """The mean for a task: each step's figure, times the share of tasks that run it."""
    parts = (
        priced.step.share * (named(figure, f"Step {position}: {label.lower()}", unit) if len(steps) > 1 else figure)
        for position, (priced, figure) in enumerate(zip(steps, figures, strict=True), 1)
    )
    return named(total(parts), label, unit)


def price_run(document: Document, option: Option, rates: Mapping[str, Rates]) -> Run:
    steps = [price_step(document, step, rates) for step in option.steps]
    bills = [priced.bill for priced in steps]
    cost = over_steps(steps, (bill.cost for bill in bills), "Mean cost of a run", "money")
    open_ended = "agent" in option.shapes or not all(bill.bounded for bill in bills)
    limit = raw(document.task.wait_limit_seconds)
    excluded = {
        "cost_not_accepted": open_ended and document.answers.get(COST_QUESTION) != "yes",
        "too_slow": limit is not None and p95_wait_exceeds(bills, limit),
        "context_overflow": reduce(or_, (bill.overflows for bill in bills), False),
        "no_price": np.isnan(raw(cost)),
    }
    return Run(steps, cost, excluded)


def price_option(document: Document, option: Option, run: Run) -> Priced:
    gates = [Gate(priced.step.share, priced.bill.capped_share, priced.check) for priced in run.steps]
    return Priced(option, run, money(document.task, option, run.cost, gates))


@dataclass(frozen=True)
class Comparison:
    document: Document
    rates: dict[str, Rates]
    today: Today
    options: list[Priced]
    contenders: list[int]  # the options that could be best, in their listed order

    @classmethod
    def of(cls, document: Document) -> "Comparison":
        rates = rates_of(document)
        options = [price_option(document, option, price_run(document, option, rates)) for option in document.options]
        return cls(document, rates, by_hand(document.task), options, list(range(len(options))))

    def name(self, position: int) -> str:
        return TODAY if position == BY_HAND else self.options[position].option.name

    @cached_property
    def best(self) -> Any:
        """The position of the best option (in each draw), or BY_HAND."""
        return self.best_of(self.contenders)

    def cost(self, position: int) -> Cost:
        if position == BY_HAND:
            return Cost(raw(self.today.lifetime), 0)
        priced = self.options[position]
        return Cost(raw(priced.money.lifetime), raw(priced.money.build))

    def best_of(self, positions: Iterable[int], despite: str = "") -> Any:
        """Today, unless one of these options beats it. `despite` names an exclusion to overlook."""
        best, held = BY_HAND, self.cost(BY_HAND)
        for position in positions:
            cost = self.cost(position)
            wins = np.logical_and(
                beats(cost, held), np.logical_not(self.options[position].run.excluded_but_for(despite))
            )
            best = where(wins, position, best)
            held = Cost(where(wins, cost.lifetime, held.lifetime), where(wins, cost.build, held.build))
        return best

    @cached_property
    def _leaders(self) -> list[int]:
        """The options that are allowed, cheapest first. Not for draws."""
        allowed = (position for position, priced in enumerate(self.options) if not priced.run.is_excluded)
        return sorted(allowed, key=lambda at: (self.options[at].money.lifetime, self.options[at].money.build))

    def with_values(self, values: Mapping[Path, Any]) -> "Comparison":
        """The comparison at other values, each a number or an array of draws. Only what they touch is repriced."""
        document = self.document
        for path, value in values.items():
            document = with_value(document, path, value)
        task_keys = {path[1] for path in values if path[0] == "task"}
        models = {path[1] for path in values if path[0] == "models"}
        every_run = bool(task_keys & {*SIZE_KEYS, "dollar_rate", "wait_limit_seconds"})
        rates = rates_of(document) if models or "dollar_rate" in task_keys else self.rates
        touched = {int(path[1]) for path in values if path[0] == "options"}
        reruns = {int(path[1]) for path in values if path[0] == "options" and path[2] == "steps"}
        if models or every_run:
            reruns |= {
                position
                for position, option in enumerate(document.options)
                if every_run or any(models & set(step.models_used().values()) for step in option.steps)
            }
        touched = set(range(len(self.options))) if task_keys else touched | reruns
        options = list(self.options)
        for position in touched:
            option = document.options[position]
            run = price_run(document, option, rates) if position in reruns else options[position].run
            options[position] = price_option(document, option, run)
        contenders = sorted(touched | self._best_untouched(touched))
        return Comparison(document, rates, by_hand(document.task) if task_keys else self.today, options, contenders)

    def _best_untouched(self, touched: set[int]) -> set[int]:
        """Of the options that keep their figures, only the cheapest and its ties can still win."""
        kept: set[int] = set()
        lowest = math.inf
        for position in self._leaders:
            if position not in touched:
                lifetime = self.options[position].money.lifetime
                if lifetime > lowest * (1 + 4 * TIE):
                    break
                kept.add(position)
                lowest = min(lowest, lifetime)
        return kept
