"""What the cost question asks someone to accept: an agent's typical, p95 and runaway bill."""

from dataclasses import dataclass
from typing import Any

from advisor.core.assess import assess
from advisor.core.document.counts import MOST
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Agent
from advisor.core.document.shortlist import roles_of
from advisor.core.document.starting import RUNAWAY_TURNS
from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import Figure, Num, known, named, raw, total
from advisor.core.pricing.run import price_run, rates_of
from advisor.core.resolving.resolve import fixed
from advisor.core.resolving.tracing import traced


@dataclass(frozen=True)
class OpenBill:
    rows: list[dict[str, Any]]
    figures: dict[str, Figure]  # by keys such as "p95.run" and "p95.month"
    has_ceiling: bool
    option: str = ""  # the name of the option whose agent this is
    max_turns: int | None = None  # the team's own caps, which the bill keeps to
    max_spend: float | None = None
    guessed_cap: int | None = None  # our starting cap on turns, which it leaves out
    share: float | None = 1  # of all tasks, that reach the agent
    exchanges: int = 1  # that one run of the agent spans
    has_price_change: bool = False  # then a run is at today's price, and a month at the mean over the life


def agent_in_question(document: Document) -> tuple[int, int]:
    """The positions of an option and its step: the first agent on the shortlist, or else the first reference."""
    roles = roles_of(document)
    agents = [
        (position, at)
        for position, option in enumerate(document.options)
        for at, step in enumerate(option.steps)
        if isinstance(step, Agent)
    ]
    return min(agents, key=lambda place: roles[place[0]].reference)


def open_bill(document: Document) -> OpenBill:
    """Of one agent step, alone. A cap that is only our guess is left out: nobody has promised to keep to it."""
    position, at = agent_in_question(document)
    volume, share = _tasks_that_reach(document, position, at)
    document = fixed(document)  # it is priced alone, without the options that it follows
    option = document.options[position]
    step: Any = option.steps[at]
    is_cap_guessed = step.is_guess("max_turns")
    guessed_cap = step.max_turns if is_cap_guessed else None
    if is_cap_guessed:
        step = with_value(step, ("max_turns",), None)

    turns = step.runs.turns_percentile if step.runs else step.turns.percentile
    has_ceiling = step.max_turns is not None or step.max_spend is not None
    # A runaway that is shorter than the p95 run would understate the risk.
    longest = RUNAWAY_TURNS if turns(0.95) < RUNAWAY_TURNS else min(3 * turns(0.95), MOST)
    runaway = step if has_ceiling else with_value(step, ("max_turns",), longest)
    usual, prefix = _figures_alone(document, option, step), InputPath.option(option.name) / "run"
    at_worst = usual if has_ceiling else _figures_alone(document, option, runaway)

    figures: dict[str, Figure] = {}
    rows = []
    has_price_change = f"{prefix}.cost_over_life" in usual and raw(usual[f"{prefix}.cost"]) > 0
    drift: Num = 1
    if has_price_change:
        drift = named(usual[f"{prefix}.cost_over_life"] / usual[f"{prefix}.cost"], "Mean price, over today's", "number")
    for key, label, count, run in (
        ("typical", "Typical", min(turns(0.5), step.max_turns or MOST), usual[f"{prefix}.cost_p50"]),
        ("p95", "p95", min(turns(0.95), step.max_turns or MOST), usual[f"{prefix}.cost_p95"]),
        ("runaway", "Runaway", runaway.max_turns, at_worst[f"{prefix}.cost_max"]),
    ):
        month = named(volume * run * drift, "A month of such runs", "money")
        figures |= {f"{key}.run": run, f"{key}.month": month}
        rows.append({"key": key, "label": label, "turns": count, "run": known(run), "month": known(month)})
    exchanges = 1 if step.is_fallback or step.runs else int(document.task.exchanges)
    caps = (step.max_turns, step.max_spend, guessed_cap)
    return OpenBill(rows, figures, has_ceiling, option.name, *caps, known(share), exchanges, has_price_change)


def _figures_alone(document: Document, option: Option, step: Agent) -> dict[str, Figure]:
    """The figures of an option in which every task runs this step, and no other."""
    alone = with_value(option, ("steps",), [with_value(step, ("share",), 1) if step.states("share") else step])
    if step.is_fallback:  # it runs on the misses, so make every task one
        alone = with_value(alone, ("handoff_share",), 1)
    if len(option.steps) > 1:  # a known cost is that of all the steps together
        alone = with_value(alone, ("run_cost",), None)
    return assess(with_value(document, ("options",), [alone]), explore=False).figures


def _tasks_that_reach(document: Document, position: int, at: int) -> tuple[Num, Num]:
    """How many tasks a month run the step, and their share of all."""
    document = traced(document)
    option = document.options[position]
    share, volume = price_run(document, option, rates_of(document)).steps[at].share, document.task.per_month
    if option.is_pipeline:  # a task may meet an agent in several rows
        share = total(step.share for step in option.steps if isinstance(step, Agent))
    return volume if raw(share) == 1 else named(volume * share, "Tasks a month that reach the agent", "number"), share
