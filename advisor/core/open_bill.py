"""What the cost question asks someone to accept: an agent's typical, p95 and runaway bill."""

from dataclasses import dataclass
from typing import Any

from advisor.core.assess import assess
from advisor.core.document.counts import MOST
from advisor.core.document.input_path import InputPath
from advisor.core.document.paths import traced, with_value
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.core.document.starting import RUNAWAY_TURNS
from advisor.core.figure import Figure, known, named


@dataclass(frozen=True)
class OpenBill:
    rows: list[dict[str, Any]]
    figures: dict[str, Figure]  # by keys such as "p95.run" and "p95.month"
    has_ceiling: bool


def open_bill(document: Document) -> OpenBill:
    """Of the document's first agent step, alone."""
    option, step = next((o, step) for o in document.options for step in o.steps if isinstance(step, Agent))
    turns = step.runs.turns_percentile if step.runs else step.turns.percentile
    has_ceiling = step.max_turns is not None or step.max_spend is not None
    # A runaway that is shorter than the p95 run would understate the risk.
    longest = RUNAWAY_TURNS if turns(0.95) < RUNAWAY_TURNS else min(3 * turns(0.95), MOST)
    runaway = step if has_ceiling else with_value(step, ("max_turns",), longest)

    def figures_of(of: Agent) -> dict[str, Figure]:
        alone = with_value(option, ("steps",), [with_value(of, ("share",), 1) if of.states("share") else of])
        return assess(with_value(document, ("options",), [alone]), explore=False).figures

    usual, prefix = figures_of(step), InputPath.option(option.name) / "run"
    at_worst = usual if has_ceiling else figures_of(runaway)

    figures: dict[str, Figure] = {}
    rows, volume = [], traced(document).task.per_month
    for key, label, count, run in (
        ("typical", "Typical", min(turns(0.5), step.max_turns or MOST), usual[f"{prefix}.cost_p50"]),
        ("p95", "p95", min(turns(0.95), step.max_turns or MOST), usual[f"{prefix}.cost_p95"]),
        ("runaway", "Runaway", runaway.max_turns, at_worst[f"{prefix}.cost_max"]),
    ):
        month = named(volume * run, "A month of such runs", "money")
        figures |= {f"{key}.run": run, f"{key}.month": month}
        rows.append({"key": key, "label": label, "turns": count, "run": known(run), "month": known(month)})
    return OpenBill(rows, figures, has_ceiling)
