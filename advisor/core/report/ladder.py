"""The ladder: each shape on the team's own volumes and turns, cheapest run first."""

import math
from dataclasses import dataclass

from advisor.core.document.input_path import InputPath
from advisor.core.figure import Figure, named
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.report.result import Findings, OptionResult


@dataclass(frozen=True)
class Rung:
    shape: str
    entry: OptionResult
    times_a_call: float | None  # its cost of a run, over a single call's


def ladder(result: Findings) -> list[Rung]:
    """A rung for each shape that some option has as its only step. The team's own option goes before a reference."""
    entries = {}
    for shape in SHAPE_WORDS:
        alone = [entry for entry in result["options"] if entry["shapes"] == [shape] and not entry["quote"]]
        if alone:
            entries[shape] = min(
                alone, key=lambda entry: (entry["name"] != result["best"], bool(entry.get("reference")))
            )
    a_call = entries["single_call"]["run"]["cost"] if "single_call" in entries else None
    rungs = []
    for shape, entry in entries.items():
        cost = entry["run"]["cost"]
        rungs.append(Rung(shape, entry, cost / a_call if a_call and cost is not None else None))
    return sorted(rungs, key=lambda rung: math.inf if rung.entry["run"]["cost"] is None else rung.entry["run"]["cost"])


def rungs_to_build(result: Findings) -> list[Rung]:
    """Without what runs today, whose cost may be a known one that says nothing of its shape, unless it has a log."""

    def counts(entry: OptionResult) -> bool:
        return not entry.get("running") or any(step.get("measured_runs") for step in entry["steps"])

    return ladder({**result, "options": list(filter(counts, result["options"]))})


def multiples(rungs: list[Rung], figures: dict[str, Figure]) -> dict[str, Figure]:
    """The working of each `times_a_call`, by keys such as "options.Agent.times_a_call"."""

    def cost(rung: Rung) -> Figure:
        name = rung.entry["name"]
        return named(figures[str(InputPath.option(name) / "run" / "cost")], f"A run of {name}", "money")

    a_call = next((rung for rung in rungs if rung.shape == "single_call"), None)
    return {
        str(InputPath.option(rung.entry["name"]) / "times_a_call"): named(
            cost(rung) / cost(a_call), "Times the cost of a single call", "number"
        )
        for rung in rungs
        if a_call and rung.times_a_call is not None
    }
