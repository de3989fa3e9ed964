"""Forecast the bill of a log's other runs from 100 of them, over many splits, as the product would."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from advisor.core.assess import assess
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Sources
from advisor.core.resolving.resolve import parse
from advisor.runlogs import read_logs

SAMPLE = 100
MODEL = {"input": 2, "output": 12, "cache_read": 0.2}


def only(runs: Runs, chosen: Any) -> Runs:
    kept = np.repeat(chosen, runs.turns)
    tokens = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
    return replace(
        runs, turns=runs.turns[chosen], success=None, paths=None, **{key: getattr(runs, key)[kept] for key in tokens}
    )


def month(runs: Runs, volume: int) -> dict[str, Any]:
    given = {"format": 1, "task": {"per_month": volume}, "models": {"default": MODEL}}
    given["options"] = [{"name": "Agent", "steps": [{"shape": "agent", "runs": "log"}]}]
    return assess(parse(given, Sources(None, lambda _: runs))).result["options"][0]["monthly"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path, help="each is tested on its own")
    parser.add_argument("--splits", type=int, default=1000)
    arguments = parser.parse_args()
    for path in arguments.logs:
        runs, luck, errors, held = read_logs([path]).runs, np.random.default_rng(1), [], 0
        if (others := len(runs.turns) - SAMPLE) < 1:
            print(f"{path.name}: needs more than {SAMPLE} runs")
            continue
        for _ in range(arguments.splits):
            known = luck.permutation(len(runs.turns)) < SAMPLE
            forecast, real = month(only(runs, known), others), month(only(runs, ~known), others)["model"]
            errors.append(abs(forecast["model"] / real - 1))
            held += forecast["model_range"][0] <= real <= forecast["model_range"][1]
        print(
            f"{path.name}: {len(runs.turns)} runs, {arguments.splits} splits. Median error {np.median(errors):.1%}, "
            f"9 in 10 within {np.quantile(errors, 0.9):.1%}. The 90% interval held {held / arguments.splits:.1%}."
        )
