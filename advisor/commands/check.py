"""`advisor check`: say whether exported records still hold."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from advisor.commands.runs import read_with_progress
from advisor.core.analysis.actuals import agent_step
from advisor.core.document.runs import Runs
from advisor.drafts.decision_file import read_bytes
from advisor.files.errors import FileError
from advisor.records.reading import load_either, read_record
from advisor.records.statuses import RETIRED

HOLDS, OVERTURNED, BAD_INPUT = 0, 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a record, exported as JSON")
    parser.add_argument(
        "--runs", action="append", type=Path, metavar="LOG", help="a new log of the chosen agent; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")


def run(arguments: argparse.Namespace) -> int:
    log = read_with_progress(arguments.runs) if arguments.runs else None
    if log:
        for warning in log.warnings:
            print(f"warning: {warning}", file=sys.stderr)
    status, answers = HOLDS, []
    for path in arguments.files:
        try:
            answer = _recheck_file(path, log.runs if log else None)
        except FileError as error:
            print(f"{path}: {error}", file=sys.stderr)
            status = BAD_INPUT
            continue
        answers.append(answer)
        status = max(status, OVERTURNED if answer["answer"] == "overturned" else HOLDS)
        print(json.dumps(answer) if arguments.json else _in_words(answer))
    if log and answers and not any(answer["used_runs"] for answer in answers):
        print("--runs was not used: no record that is in force chose an option with an agent step.", file=sys.stderr)
        return BAD_INPUT
    return status


def _in_words(answer: dict[str, Any]) -> str:
    look = ["It needs a look.", *answer["needs_a_look"]] if answer["needs_a_look"] else []
    return " ".join([f"{answer['file']}: {answer['sentence']}", *look, *answer["notes"]])


def _recheck_file(path: Path, runs: Runs | None) -> dict[str, Any]:
    record = read_record(load_either(read_bytes(path)))
    data = record.latest
    answer = {"file": str(path), "title": data.title, "status": data.status, "chosen": data.chosen}
    if data.status in RETIRED:
        return answer | {
            "answer": "not in force",
            "sentence": f"Not checked: it is {data.status}.",
            "notes": [],
            "needs_a_look": [],
            "used_runs": False,
        }
    found = record.recheck(runs)
    used = runs is not None and agent_step(data.as_saved(), data.chosen) is not None
    told = {
        key: getattr(found, key)
        for key in ("sentence", "cause", "loses_to", "remaining_months", "options", "needs_a_look")
    }
    notes = list(found.notes)
    if runs is not None and not used:
        notes.append("It has no agent step, so the log was not used.")
    outcome = "overturned" if found.overturned else "still holds"
    return answer | told | {"answer": outcome, "notes": notes, "used_runs": used}
