"""A million rows through `advisor runs`, against one bare csv.reader pass. Each runs as a process of its own."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import Editor, report, server, set_up_django, usual_decision

ROWS = 1_000_000
BARE = """
import csv, sys
with open(sys.argv[1], newline="") as file:
    rows = csv.reader(file)
    next(rows)
    taken = given = 0
    for row in rows:
        taken += int(row[2])
        given += int(row[3])
print(taken)
"""


def calls() -> Iterator[tuple[str, int, int, int, int]]:
    luck = random.Random(1)
    while True:
        run = f"{luck.getrandbits(64):016x}"
        for turn in range(1, luck.randint(2, 40)):
            yield run, turn, 2000 + 700 * turn + luck.randrange(300), luck.randrange(50, 900), 700 * turn


def measured(*arguments: object, in_cpu: bool = False) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and what it printed."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert process.stdout
    printed = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds = usage.ru_utime + usage.ru_stime if in_cpu else time.perf_counter() - start
    return seconds, usage.ru_maxrss / 1024, printed


def with_tool_names(table: Path) -> None:
    """The same rows, of which two in three call one or two of 40 tools. Almost every run has a path of its own."""
    luck, named = random.Random(2), table.with_name("tools.csv")
    tools = [f"get_details_of_thing_{number}" for number in range(40)]
    with table.open() as plain, named.open("w") as with_tools:
        with_tools.write(f"{next(plain).rstrip()},tools\n")
        for row in plain:
            with_tools.write(f"{row.rstrip()},{';'.join(luck.sample(tools, luck.choice([0, 0, 1, 1, 1, 2])))}\n")
    pairs = [
        [measured("-m", "advisor", "runs", file, "--json", in_cpu=True) for file in (table, named)] for _ in range(5)
    ]
    without, with_them = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    assert json.loads(pairs[0][1][2])["paths"]["distinct"] > 1000
    print(f"With tool names: {with_them:.2f} s of CPU, against {without:.2f} s without")
    report("Against the rows without", with_them / without, 1.5, "×")
    report("Peak memory with tool names", max(pair[1][1] for pair in pairs), 300, " MB")


def saves_during_an_import(table: Path) -> None:
    set_up_django()
    from advisor.services.decisions import begin_decision

    ours, theirs = (begin_decision(usual_decision()) for _ in range(2))
    agent = next(option for option in ours.draft["options"] if option["name"] == "Agent")
    with server() as (address, _), ThreadPoolExecutor(1) as pool:
        importer = Editor(f"{address}/decisions/{ours.pk}/steps/{agent['steps'][0]['_key']}/log/")

        def import_it() -> float:
            start = time.perf_counter()
            preview = importer.session.post(importer.address, importer.fields, files={"files": table.read_bytes()})
            token = re.search(r'name="use" value="(\w+)"', preview.text)
            assert (
                token
                and "Measured on" in importer.session.post(importer.address, importer.fields | {"use": token[1]}).text
            )
            return time.perf_counter() - start

        editor, importing, waits = Editor(f"{address}/decisions/{theirs.pk}/compare/"), pool.submit(import_it), []
        while not importing.done():
            start = time.perf_counter()
            assert editor.type("task-hourly_rate", str(31 + len(waits)))
            waits.append(time.perf_counter() - start)
            time.sleep(0.3)
        print(f"On the pages, from the upload to the priced option: {importing.result():.1f} s")
        print(f"Meanwhile {len(waits)} other saves went through, the slowest in {max(waits):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        table, lines = Path(folder, "calls.csv"), Path(folder, "calls.jsonl")
        with table.open("w") as as_table, lines.open("w") as as_lines:
            as_table.write("run_id,turn,input_tokens,output_tokens,cached_tokens\n")
            for _, call in zip(range(ROWS), calls(), strict=False):
                as_table.write(f"{','.join(map(str, call))}\n")
                usage = {"input_tokens": call[2], "output_tokens": call[3]}
                as_lines.write(f"{json.dumps({'run_id': call[0], 'usage': usage})}\n")
        pairs = [(measured("-c", BARE, table), measured("-m", "advisor", "runs", table, "--json")) for _ in range(5)]
        bare, ours = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
        assert json.loads(pairs[0][1][2])["input_tokens"] == int(pairs[0][0][2])
        print(f"CSV: {ours:.2f} s, against {bare:.2f} s for the bare pass")
        report("Against the bare pass", ours / bare, 5, "×")
        report("Peak memory", max(pair[1][1] for pair in pairs), 300, " MB")
        with_tool_names(table)
        seconds, megabytes, _ = measured("-m", "advisor", "runs", lines, "--json")
        print(f"JSON Lines: {seconds:.1f} s, {megabytes:.0f} MB")
        saves_during_an_import(table)
