"""The decisions that ask for most work: many steps, a spend cap on a huge log, and the most that the limits allow."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from advisor.core.assess import assess
from advisor.core.document.workload import MAX_WORKLOAD
from advisor.core.resolving.resolve import parse
from benchmarks.common import agent_steps, decision_of, in_turn, report


def capped_log(runs: int = 50_000) -> dict[str, Any]:
    """About a million calls, in runs of 5 to 35 turns, a quarter of which reach the spend cap."""
    random = np.random.default_rng(0)
    turns = random.integers(5, 36, runs)
    earlier_turns = np.arange(turns.sum()) - np.repeat(np.cumsum(turns) - turns, turns)
    columns = {
        "turns": turns,
        "input_tokens": 2000 + 500 * earlier_turns + random.integers(0, 300, turns.sum()),
        "output_tokens": random.integers(50, 400, turns.sum()),
    }
    inline = {name: " ".join(map(str, column.tolist())) for name, column in columns.items()}
    steps = [{"shape": "agent", "max_spend": 0.5, "runs": inline}]
    return decision_of([{"name": "Agent", "build_hours": 40, "handoff_share": 0.1, "steps": steps}])


def heaviest(options: int, exchanges: int = 1, **task: Any) -> dict[str, Any]:
    """As many steps as are allowed, each the slowest kind: a long, cached agent under both caps."""
    step = {"shape": "agent", "max_turns": 2000, "max_spend": 900, "cache_hit": 0.9}
    listed = [
        {
            "name": f"Option {number}",
            "build_hours": 40,
            "handoff_share": 0.1,
            "steps": [
                step | {"turns": {"median": 200 + number + at, "p95": 1500}}
                for at in range(MAX_WORKLOAD // options // exchanges)
            ],
        }
        for number in range(options)
    ]
    return decision_of(listed, exchanges=exchanges, note_tokens="50 to 200", **task)


def through_the_command(given: dict[str, Any]) -> tuple[float, float]:
    """Seconds and peak megabytes of a whole process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decision.json")
        path.write_text(json.dumps(given))
        start = time.perf_counter()
        command = [sys.executable, "-m", "advisor", "assess", str(path), "--json"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    for name, given in {
        "200 options": heaviest(200),
        "20 options, with a wait limit": heaviest(20, wait_limit_seconds=9000),
        "50 exchanges": heaviest(1, exchanges=50),
    }.items():
        seconds, megabytes = through_the_command(given)
        report(f"The heaviest, as {name}", seconds, 3, " s")
        report("  its memory", megabytes, 500, " MB")
    few, many = agent_steps(3), agent_steps(30)
    taken = in_turn(7, few=lambda _: assess(parse(few)), many=lambda _: assess(parse(many)))
    print({name: f"{statistics.median(each):.0f} ms" for name, each in taken.items()})
    report("30 agent steps against 3", statistics.median(taken["many"]) / statistics.median(taken["few"]), 12, "×")
    document, start = parse(capped_log()), time.perf_counter()
    assess(document)
    report("A spend cap on a million calls", time.perf_counter() - start, 2, " s")
