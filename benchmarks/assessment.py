"""The whole assessment, against squigglepy's draws of one agent's month, and as its inputs grow."""

import copy
import math
import statistics
from typing import Any

import numpy as np
import squigglepy as sq

from advisor.core.assess import assess
from advisor.core.document.typed_numbers import Z95
from advisor.core.resolving.resolve import parse
from benchmarks.common import decision_of, in_turn, report


def squigglepy_months(_: int) -> None:
    """10,000 months of 200 to 800 runs. All the runs are drawn and priced at once, as whole arrays."""
    volumes = np.rint(sq.sample(sq.to(200, 800), n=10_000)).astype(int)
    turns = sq.lognorm(norm_mean=math.log(8), norm_sd=math.log(2.2) / Z95)
    each = np.clip(np.rint(sq.sample(turns, n=int(volumes.sum()))), 1, 50)
    costs = ((2250 * each + 300 * each * (each - 1) / 2) * 2 + 100 * each * 8) / 1e6
    np.add.reduceat(costs, np.cumsum(volumes) - volumes)


def seven_candidates() -> dict[str, Any]:
    """Every one is confirmed, so that each is drawn and searched for flips."""
    steps: list[dict[str, Any]] = [
        {"shape": shape} for shape in ("single_call", "chaining", "routing", "voting", "evaluator")
    ]
    steps.append({"shape": "orchestrator", "max_workers": 4})
    steps.append({"shape": "agent", "turns": {"median": 8, "p95": 17.6}, "max_turns": 50})
    options = [
        {"name": step["shape"], "steps": [step], "build_hours": 16 + 8 * at, "handoff_share": 0.1}
        for at, step in enumerate(steps)
    ]
    return decision_of(options, minutes_by_hand="6 to 15")


def assessing(given: dict[str, Any]) -> Any:
    return lambda _: assess(parse(given))


if __name__ == "__main__":
    usual, volume, options, cap = (seven_candidates() for _ in range(4))
    volume["task"]["per_month"] = "2000 to 8000"
    options["options"] = [
        copy.deepcopy(option) | {"name": f"{option['name']} {n}", "build_hours": option["build_hours"] + n}
        for n in range(10)
        for option in usual["options"]
    ]
    next(option for option in cap["options"] if option["name"] == "agent")["steps"][0]["max_turns"] *= 10
    sizes = {"usual": usual, "volume": volume, "options": options, "cap": cap}
    taken = in_turn(15, squigglepy=squigglepy_months, **{name: assessing(given) for name, given in sizes.items()})
    median = {name: statistics.median(each) for name, each in taken.items()}
    print({name: f"{value:.0f} ms" for name, value in median.items()})
    report("Against squigglepy", median["usual"] / median["squigglepy"], 1 / 3, "×")
    for name, limit in (("volume", 1), ("options", 12), ("cap", 12)):
        report(f"10 times the {name}", median[name] / median["usual"], limit, "×")
