"""Whatever writes a log, and however it counts the cache and reasoning, the same calls come back."""

import contextlib
import copy
import csv
import io
import json
import random

import pytest

from advisor.files.errors import FileError
from tests.runlogs.writers import WRITERS, Call, as_csv, summed, zipfile

SEEDS = range(8)
FALSE_ALARMS = ("not known", "stated total", "seem to be missing", "without an input", "no known format", "no closing")


def made_up(seed):
    luck = random.Random(seed)

    def call():
        def some(most):
            return luck.choice([0, luck.randint(1, 50), luck.randint(1, most)])

        return Call(luck.randint(1, 9000), some(90_000), some(5000), some(5000), luck.randint(1, 900), some(4000))

    runs = [[call() for _ in range(luck.randint(1, 5))] for _ in range(luck.randint(1, 4))]
    runs[0].append(runs[0][-1])  # two real calls with equal counts
    return runs


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_calls_come_back(name, read, calls):
    write, lacks = WRITERS[name]
    if "Parquet" in name:
        pytest.importorskip("pyarrow")

    def counts(call):
        return (call.taken, call.given, call.read, 0 if "writes" in lacks else call.written)

    for seed in SEEDS:
        runs = made_up(seed)
        log = read(write(runs))
        found = calls(log)
        assert [tuple(map(sum, zip(*run, strict=True))) for run in found] == [counts(summed(run)) for run in runs], seed
        assert "turns" in lacks or log.runs.turns.tolist() == [len(run) for run in runs], seed
        assert "calls" in lacks or found == [[counts(call) for call in run] for run in runs], seed
        assert "hour" in lacks or log.runs.hour_writes.tolist() == [call.hour for run in runs for call in run], seed
        assert not [warning for warning in log.warnings if any(words in warning for words in FALSE_ALARMS)], seed


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(value)


WRONG_KINDS = [None, [], {}, [[1]], {"a": [None]}, "x", "{", -1, 1.5, 10**9, 10**30, True]


def with_wrong_values(rows, luck):
    rows = json.loads(json.dumps(rows))
    for node, key in luck.choices(list(places(rows)), k=3):
        node[key] = copy.deepcopy(luck.choice(WRONG_KINDS))
    return rows


def spoiled(written, luck):
    """A log in the same format, with three values of the wrong kind."""
    if isinstance(written, list):
        return with_wrong_values(written, luck)
    if isinstance(written, bytes):
        return spoiled_archive(written, luck)
    if written.startswith("event:"):
        events = [json.loads(line.removeprefix("data: ")) for line in written.splitlines() if line.startswith("data:")]
        return "".join(f"data: {json.dumps(event)}\n\n" for event in with_wrong_values(events, luck))
    rows = list(csv.DictReader(io.StringIO(written)))
    for row in luck.choices(rows, k=3):
        row[luck.choice(list(row))] = json.dumps(luck.choice(WRONG_KINDS))
    return as_csv(rows)


def spoiled_archive(written, luck):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(written)) as whole, zipfile.ZipFile(saved, "w") as archive:
        members = {name: json.loads(whole.read(name)) for name in whole.namelist()}
        for name, member in with_wrong_values(members, luck).items():
            archive.writestr(name, json.dumps(member))
    return saved.getvalue()


@pytest.mark.parametrize("name", [name for name in WRITERS if "," not in name and "Parquet" not in name])
def test_a_value_of_the_wrong_kind_never_crashes_a_reader(name, read):
    luck, written = random.Random(name), WRITERS[name][0](made_up(1)[:2])
    logs = []
    for _ in range(20):
        with contextlib.suppress(FileError):
            logs.append(read(spoiled(written, luck)))
    assert logs, "Every copy was refused, so the reader was not reached."
    for runs in (log.runs for log in logs):
        assert (runs.cache_read_tokens + runs.cache_write_tokens <= runs.input_tokens).all()
        assert (runs.hour_writes <= runs.cache_write_tokens).all()
        assert runs.input_tokens.min() >= 0
