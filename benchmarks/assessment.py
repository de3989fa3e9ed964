"""The whole assessment, against squigglepy's draws of one agent's month, and as its inputs grow."""

import copy
import math
import statistics
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import squigglepy as sq

from advisor.core.assess import assess
from advisor.core.document.typed_numbers import Z95
from advisor.core.resolving.resolve import parse
from benchmarks.common import in_turn, report


def squigglepy_months(_: int) -> None:
    """10,000 months of 200 to 800 runs. All the runs are drawn and priced at once, as whole arrays."""
    volumes = np.rint(sq.sample(sq.to(200, 800), n=10_000)).astype(int)
    turns = sq.lognorm(norm_mean=math.log(8), norm_sd=math.log(2.5) / Z95)
    each = np.clip(np.rint(sq.sample(turns, n=int(volumes.sum()))), 1, 50)
    costs = ((2250 * each + 300 * each * (each - 1) / 2) * 2 + 100 * each * 8) / 1e6
    np.add.reduceat(costs, np.cumsum(volumes) - volumes)


def every_shape() -> dict[str, Any]:
    """One task built every way, with the default build months and two ranges."""
    given = tomllib.loads((Path(__file__).parents[1] / "tests/cases/core-every-shape.toml").read_text(encoding="utf-8"))
    given["task"]["per_month"] = "200 to 800"
    for option in given["options"]:
        del option["build_months"]
    agent_of(given)["build_hours"] = "40 to 160"
    agent_of(given)["steps"][-1] |= {"turns": {"median": 8, "p95": 20}, "max_turns": 50}
    return given


def agent_of(given: dict[str, Any]) -> dict[str, Any]:
    return next(option for option in given["options"] if "agent" in option["name"])


def assessing(given: dict[str, Any]) -> Any:
    return lambda _: assess(parse(given))


if __name__ == "__main__":
    usual, volume, options, cap, allowed = (every_shape() for _ in range(5))
    volume["task"]["per_month"] = "2000 to 8000"
    options["options"] = [
        copy.deepcopy(option) | {"name": f"{option['name']} {n}", "upkeep_per_month": n}
        for n in range(10)
        for option in usual["options"]
    ]
    agent_of(cap)["steps"][-1]["max_turns"] *= 10
    allowed["answers"]["unbounded_cost_accepted"] = "yes"
    del allowed["task"]["wait_limit_seconds"]
    sizes = {"usual": usual, "volume": volume, "options": options, "cap": cap, "allowed": allowed}
    taken = in_turn(15, squigglepy=squigglepy_months, **{name: assessing(given) for name, given in sizes.items()})
    median = {name: statistics.median(each) for name, each in taken.items()}
    print({name: f"{value:.0f} ms" for name, value in median.items()})
    report("Against squigglepy", median["usual"] / median["squigglepy"], 0.5, "×")
    print(f"With no option excluded: {median['allowed'] / median['squigglepy']:.2f}×")
    for name, limit in (("volume", 1), ("options", 12), ("cap", 12)):
        report(f"10 times the {name}", median[name] / median["usual"], limit, "×")
