"""What a trial adds to its model's own time, against a stand-in on loopback that takes 200 ms for each call."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import tomli_w

from benchmarks.common import report
from tests.fixtures.trials import cases_csv, decision_with
from tests.trials.stand_in import StandIn

SECONDS = 0.2


def run(step: dict[str, Any], cases: int, concurrency: int) -> tuple[float, float, list[dict[str, str]]]:
    """The whole command's seconds, the mean wait of a run, and its calls."""
    with StandIn(SECONDS) as server, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cases.csv").write_text(cases_csv(cases))
        (folder / "decision.toml").write_text(tomli_w.dumps(decision_with({"It": step})))
        flags = ["--budget", "100", "--out", "out", "--concurrency", str(concurrency), "--json"]
        environment = os.environ | {"ADVISOR_MODEL_URL": f"{server.address}/v1", "ADVISOR_MODEL_KEY": ""}
        start = time.perf_counter()
        command = [sys.executable, "-m", "advisor", "trial", "decision.toml", *flags]
        printed = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True).stdout
        whole = time.perf_counter() - start
        calls = list(csv.DictReader((folder / "out" / "calls.csv").read_text().splitlines()))
        return whole, json.loads(printed)["options"][0]["wait_seconds"], calls


def main() -> None:
    whole, _, calls = run({"shape": "single_call"}, 1000, 16)
    ideal = 1000 * SECONDS / 16
    calling = max(float(call["end_seconds"]) for call in calls) - min(float(call["start_seconds"]) for call in calls)
    report("1,000 calls, 16 at once, against the ideal", calling / ideal, 1.3, "×")
    report("The same, with the command's start-up", whole / ideal, 1.3, "×")
    _, one, _ = run({"shape": "single_call"}, 10, 1)
    _, five, _ = run({"shape": "voting", "votes": 5}, 10, 5)
    report("The wait of five votes at once, against one call", five / one, 1.5, "×")


if __name__ == "__main__":
    main()
