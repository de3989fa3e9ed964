"""`advisor pilot`: sum up a pilot's results, with no decision."""

import argparse
import json
import sys
from pathlib import Path

from advisor.commands.mapping_flags import add_mapping_flags, mapping_from_flags
from advisor.commands.terminal import aligned, bulleted, read_as
from advisor.core.document.inputs import inputs_of
from advisor.core.document.pilot import Pilot
from advisor.core.document.pilot_cases import graded
from advisor.core.report.pilot_summary import pilot_summary
from advisor.core.report.result import PilotSummary
from advisor.pilots import VOCABULARY, read_pilot
from advisor.records.evidence import LIKENESS, evidence_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a table, JSON, or the results of promptfoo or Inspect AI"
    )
    parser.add_argument(
        "--failures",
        choices=("wrong", "handed"),
        default="wrong",
        help="what a plain failure is: wrong (the default), or handed to a person when you would notice it",
    )
    score = read_as(inputs_of(Pilot)["pass_at"])
    parser.add_argument("--pass-at", type=score, metavar="SCORE", help="the least score that counts as right")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for all the files together")
    add_mapping_flags(parser, VOCABULARY)


def run(arguments: argparse.Namespace) -> int:
    results = read_pilot(arguments.files, mapping_from_flags(arguments, VOCABULARY))
    try:
        summary = pilot_summary(graded(results.rows, arguments.failures, arguments.pass_at))
    except ValueError as error:
        print(f"--pass-at {error}: it is the pass_at of a decision file.", file=sys.stderr)
        return 2
    told = {"ungraded": results.ungraded, "skipped_rows": results.skipped_count, "warnings": results.warnings}
    print(json.dumps(summary | told, allow_nan=False) if arguments.json else report(summary, results.warnings))
    return 0


def report(summary: PilotSummary, warnings: list[str]) -> str:
    lines = [f"Cases: {summary['cases']:,}. Rows: {summary['rows']:,}. {LIKENESS}"]
    for table in evidence_tables(summary):
        lines += ["", table.title, *aligned([[*row, ""] for row in (table.headings, *table.rows)])]
    return "\n".join(lines + bulleted("Warnings", warnings))
