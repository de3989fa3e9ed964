"""What a logged agent costs a month, and where that goes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.document.prices import Rates
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.core.figure import Figure, derived, known, named, plain, raw
from advisor.core.pricing.meter.replay import takes_unread_as_written
from advisor.core.pricing.run import price_run, rates_of
from advisor.core.resolving.tracing import traced

# By its key: each part's label, and what it is. The parts leave nothing out.
PARTS = {
    "first": ("The first call's input", "The instructions, the tools' definitions and the request, sent once."),
    "resent": ("Instructions sent again", "That same input, which every later call of the run starts with."),
    "transcript": ("The growing transcript", "What each later call takes in beyond that."),
    "output": ("Output", "All that the model writes, with its reasoning."),
    "tools": ("Tool calls", "The step's tool cost, once a turn."),
}
FEWEST_FOR_A_TENTH = 10  # runs


@dataclass(frozen=True)
class Part:
    key: str
    label: str
    about: str
    month: float
    share: float


@dataclass(frozen=True)
class LoggedBill:
    run: float | None  # None without a price
    month: float | None
    parts: list[Part]
    dearest: Part | None  # the dearest tenth of the runs, which cuts across the parts
    figures: dict[str, Figure]  # "run", "month", and each part's key
    is_as_logged: bool  # or else a cap, a change or a known cost moves the bill, and the parts with it in proportion


def logged_agent(document: Document) -> tuple[int, int] | None:
    """The positions of the option that runs today, and of its step with a log."""
    places = (
        (position, at)
        for position, option in enumerate(document.options)
        for at, step in enumerate(option.steps)
        if option.running and isinstance(step, Agent) and step.runs
    )
    return next(places, None)


def logged_bill(document: Document, position: int, at: int) -> LoggedBill:
    """Of one step, at today's volume and prices."""
    document = traced(document)
    option, rates = document.options[position], rates_of(document)
    priced = price_run(document, option, rates)
    step: Any = option.steps[at]
    cost = priced.steps[at].cost
    if option.run_cost is not None and raw(priced.metered_cost) > 0:
        cost = cost * priced.cost / priced.metered_cost
    run = named(cost, "Mean cost of a run", "money")
    month = named(document.task.per_month * priced.steps[at].share * run, "Model bill a month", "money")
    figures = {"run": run, "month": month}
    costs = _costs_of_each_run(step.runs, plain(rates[step.model]), raw(step.tool_cost))
    whole = np.sum(list(costs.values()), axis=0)
    if not (known(run) and whole.sum() > 0):
        return LoggedBill(known(run), known(month), [], None, figures, is_as_logged=True)

    prices = rates[step.model].base
    rests_on = (step.turns.figure, prices.input, prices.output, prices.cache_read, prices.cache_write)
    of_all = derived(whole.sum(), "Cost of all the logged runs", "money", "Each call from its own tokens.", *rests_on)

    def part(key: str, label: str, about: str, logged: float) -> Part:
        note = about + (" The cache's reads are taken to be the start of a call." if step.runs.cache_share else "")
        share = named(derived(logged, f"{label}, over the log", "money", note, *rests_on) / of_all, "Share", "share")
        figures[key] = named(month * share, f"{label}, a month", "money")
        return Part(key, label, about, raw(figures[key]), raw(share))

    parts = [part(key, *PARTS[key], each.sum()) for key, each in costs.items() if each.any()]
    dearest = None
    if len(whole) >= FEWEST_FOR_A_TENTH:
        about = "The tenth of the logged runs that cost most."
        dearest = part("dearest", "The dearest tenth of runs", about, _dearest_tenth(whole))
    is_as_logged = bool(np.isclose(raw(run), whole.mean(), rtol=1e-6, atol=0))
    return LoggedBill(known(run), known(month), parts, dearest, figures, is_as_logged)


def _costs_of_each_run(runs: Runs, rates: Rates, tool_cost: float) -> dict[str, Any]:
    """By part. A cache holds the start of a call, so reads come first in it, then writes, then the rest."""
    inputs, read, hour = runs.input_tokens, runs.cache_read_tokens, runs.hour_writes
    written = inputs - read if takes_unread_as_written(runs, rates) else runs.cache_write_tokens

    def cost_of_the_first(tokens: Any) -> Any:
        reads = np.minimum(tokens, read)
        writes = np.minimum(tokens - reads, written)
        for_an_hour = np.minimum(writes, hour)
        return rates.cost(inputs, tokens - reads - writes, 0, reads, writes - for_an_hour, for_an_hour)

    opening = cost_of_the_first(np.minimum(inputs, np.repeat(inputs[runs.starts], runs.turns)))
    later = opening.copy()
    later[runs.starts] = 0
    return {
        "first": opening[runs.starts],
        "resent": np.add.reduceat(later, runs.starts),
        "transcript": np.add.reduceat(cost_of_the_first(inputs) - opening, runs.starts),
        "output": np.add.reduceat(rates.cost(inputs, 0, runs.output_tokens), runs.starts),
        "tools": runs.turns * tool_cost,
    }


def _dearest_tenth(costs: Any) -> float:
    """The run on the edge counts in part, so that it is a tenth of any number of runs."""
    weights = np.clip(len(costs) / 10 - np.arange(len(costs)), 0, 1)
    return float(np.sort(costs)[::-1] @ weights)
