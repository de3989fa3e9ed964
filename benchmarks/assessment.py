"""The whole assessment, against squigglepy's draws of one agent's month, and as its inputs grow."""

import copy
import math
import statistics
from typing import Any

import numpy as np
import squigglepy as sq

from advisor.core.assess import assess
from advisor.core.document.schema import parse
from advisor.core.document.typed_numbers import Z95
from benchmarks.common import in_turn, report, usual_decision


def squigglepy_months(_: int) -> None:
    """10,000 months of 200 to 800 runs, each run drawn and priced. NumPy does the pricing, to be fair to it."""
    turns = sq.lognorm(norm_mean=math.log(8), norm_sd=math.log(2.2) / Z95)

    def month() -> float:
        each = np.clip(np.rint(sq.sample(turns, n=round(sq.sample(sq.to(200, 800))))), 1, 50)
        return float((((2250 * each + 300 * each * (each - 1) / 2) * 2 + 100 * each * 8) / 1e6).sum())

    sq.sample(month, n=10_000)


def assessing(given: dict[str, Any]) -> Any:
    return lambda _: assess(parse(given))


if __name__ == "__main__":
    usual, volume, options, cap = (usual_decision() for _ in range(4))
    volume["task"]["per_month"] = "2000 to 8000"
    options["options"] = [
        copy.deepcopy(option) | {"name": f"{option['name']} {n}", "build_hours": option["build_hours"] + n}
        for n in range(10)
        for option in usual["options"]
    ]
    next(option for option in cap["options"] if option["name"] == "Agent")["steps"][0]["max_turns"] *= 10
    sizes = {"usual": usual, "volume": volume, "options": options, "cap": cap}
    taken = in_turn(15, squigglepy=squigglepy_months, **{name: assessing(given) for name, given in sizes.items()})
    median = {name: statistics.median(each) for name, each in taken.items()}
    print({name: f"{value:.0f} ms" for name, value in median.items()})
    report("Against squigglepy", median["usual"] / median["squigglepy"], 1, "×")
    for name, limit in (("volume", 1), ("options", 12), ("cap", 12)):
        report(f"10 times the {name}", median[name] / median["usual"], limit, "×")
