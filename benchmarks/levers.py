"""Every lever on a log of 100,000 calls, and on one of a million."""

import statistics
from dataclasses import replace

import numpy as np

from advisor import catalogue, cheaper
from advisor.core.document.runs import Runs
from advisor.core.document.schema import NO_SOURCES
from advisor.core.resolving.resolve import parse
from benchmarks.common import decision_of, in_turn, report


def log_of(calls: int, seed: int) -> Runs:
    """Long runs with growing transcripts and a poor cache, so that every lever of an agent applies."""
    rng = np.random.default_rng(seed)
    turns = np.clip(rng.lognormal(np.log(25), 0.6, calls // 20).astype(int), 1, 250)
    turns = turns[: np.searchsorted(np.cumsum(turns), calls) + 1]
    grown = np.cumsum(rng.integers(100, 2000, turns.sum()))
    sizes = 3000 + grown - np.repeat(grown[np.cumsum(turns) - turns], turns)
    return Runs(turns, sizes, rng.integers(20, 400, len(sizes)), sizes // 2, sizes // 4)


def try_every_lever(runs: Runs) -> None:
    agent = {"name": "Agent", "running": True, "handoff_share": 0.1, "steps": [{"shape": "agent", "runs": "log"}]}
    given = decision_of([agent]) | {"models": {"default": {"catalogue": "anthropic/claude-sonnet-5-5"}}}
    found = cheaper(parse(given, replace(NO_SOURCES, listing=catalogue.listing, runs=lambda _: runs)))
    assert {lever["name"] for lever in found["levers"]} >= {"caching", "trim", "compact", "model", "cascade"}


if __name__ == "__main__":
    # Each time has a log of its own, so that nothing is remembered from the last.
    taken = in_turn(
        5,
        small=lambda seed: try_every_lever(log_of(100_000, seed)),
        large=lambda seed: try_every_lever(log_of(1_000_000, seed)),
    )
    small, large = (statistics.median(each) for each in taken.values())
    report("All the levers on 100,000 calls", small / 1000, 3, " s")
    report(f"Ten times the calls, {large / 1000:.1f} s", large / small, 12, "×")
