"""A live edit with a pilot of 1,000 cases and five options, and the import of 100,000 rows."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from advisor.pilots import read_pasted
from benchmarks.common import decision_of, in_turn, report
from benchmarks.live_edit import typist

NAMES = [f"Option {number}" for number in range(5)]


def table(cases: int) -> str:
    luck = random.Random(0)
    rows = (
        f"{case},{name},{luck.choice(['right'] * 8 + ['handed', 'wrong'])},{luck.randint(900, 9000)},"
        f"{luck.randint(50, 500)},{luck.random() * 9:.2f}"
        for case in range(cases)
        for name in NAMES
    )
    return "\n".join(["case,option,outcome,input_tokens,output_tokens,seconds", *rows])


if __name__ == "__main__":
    options = [
        {"name": name, "build_hours": 20 + at, "handoff_share": 0.1, "steps": [{"shape": "single_call"}]}
        for at, name in enumerate(NAMES)
    ]
    plain = decision_of(options, error_cost=5)
    piloted = plain | {"pilot": {"results": read_pasted(table(1000)).rows.to_inline()}}
    route = "/decisions/{}/compare/"
    taken = in_turn(60, plain=typist(route, plain), piloted=typist(route, piloted))
    without, with_it = (statistics.median(each) for each in taken.values())
    report(f"A live edit, {with_it:.0f} ms against {without:.0f} ms", with_it / without, 2, "×")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pilot.csv")
        path.write_text(table(20_000))
        start, command = time.perf_counter(), [sys.executable, "-m", "advisor", "pilot", str(path), "--json"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    report(f"100,000 rows, in {time.perf_counter() - start:.1f} s", usage.ru_maxrss / 1024, 300, " MB")
