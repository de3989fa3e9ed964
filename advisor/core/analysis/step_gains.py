"""What a pipeline would cost with some of its steps left to people. Every choice of steps is priced in one array."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from advisor.core.document.schema import Document, Option, Path
from advisor.core.figure import raw
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.later_prices import models_on
from advisor.core.pricing.run import Run, price_step, rates_of
from advisor.core.resolving.resolve import with_values


def lifetimes_with_only(comparison: Comparison, position: int, choices: Sequence[Collection[str]]) -> Any:
    """For each choice of rows, the pipeline's lifetime cost with the steps of those alone.

    What follows its build, such as our default for the months that it takes, follows here too.
    """
    option = comparison.document.options[position]
    kept = {str(step.does): np.array([float(step.does in choice) for choice in choices]) for step in option.steps}
    hours: dict[Path, Any] = {
        ("options", position, "steps", at, "build_hours"): step.build_hours * kept[str(step.does)]
        for at, step in enumerate(option.steps)
    }
    document, _ = with_values(comparison.document, hours)
    run = _run_of_only(comparison.document, option, comparison.options[position].run, list(kept.values()))
    priced = comparison.backdrop.priced(document.options[position], run, kept)
    return np.broadcast_to(priced.flow.lifetime, len(choices))


def _run_of_only(document: Document, option: Option, run: Run, kept: list[Any]) -> Run:
    """A known cost of a run falls as that of its steps does."""

    def part_of(whole: Any, costs: list[Any]) -> Any:
        in_all = sum(costs)
        return (
            whole * sum(cost * is_kept for cost, is_kept in zip(costs, kept, strict=True)) / in_all if in_all else whole
        )

    def costs_on(day: str) -> list[Any]:
        rates = rates_of(document.model_copy(update={"models": models_on(document.models, day)}))
        return [step.share * price_step(document, step, rates).cost for step in option.steps]

    later = tuple(replace(change, cost=part_of(change.cost, costs_on(change.day))) for change in run.later)
    return replace(run, cost=part_of(run.cost, [priced.share * priced.cost for priced in run.steps]), later=later)


def step_gains(comparison: Comparison, position: int) -> list[float]:
    """For each step: the lifetime cost with it left to people, less the lifetime cost as it is."""
    priced = comparison.options[position]
    rows = [str(step.does) for step in priced.option.steps]
    without = lifetimes_with_only(comparison, position, [set(rows) - {row} for row in rows])
    return (without - raw(priced.flow.lifetime)).tolist()
