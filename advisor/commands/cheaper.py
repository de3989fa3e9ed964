"""`advisor cheaper`: try each lever on an option of a decision file."""

import argparse
import json
import sys
import textwrap
from pathlib import Path

from advisor.commands.terminal import bulleted
from advisor.core.display import money
from advisor.core.document.workload import refuse_if_too_large
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.levers import WORDS, Levers, position_for_levers
from advisor.drafts.decision_file import open_decision
from advisor.levers import levers_at


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a decision file, in TOML or JSON")
    parser.add_argument("--option", metavar="NAME", help="the option to change: what runs today, or else the best")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    try:
        _, document, warnings = open_decision(arguments.file)
        refuse_if_too_large(document)
        comparison = Comparison.of(document)
        found = levers_at(comparison, position_for_levers(comparison, arguments.option))
    except ValueError as error:
        print(textwrap.indent(str(error), f"{arguments.file}: "), file=sys.stderr)
        return 2
    if arguments.json:
        print(json.dumps(found.as_data() | {"warnings": warnings}, allow_nan=False))
    else:
        print("\n".join([*report(found, document.task.currency), *bulleted("Warnings", warnings)]))
    return 0


def report(found: Levers, currency: str) -> list[str]:
    lines = [
        f"{found.option} costs {money(found.run_cost, currency)} a run, or {money(found.model_bill, currency)} a month."
    ]
    if not found.levers and not found.left_out:
        return [*lines, "It calls no model, so no lever applies."]
    lines.append("Each lever is tried alone, so their savings don't add up.")
    for changes_answers, heading in ((False, "These can't change the answers"), (True, "These can change the answers")):
        levers = (lever for lever in found.levers if lever.changes_answers == changes_answers)
        lines += bulleted(
            heading,
            [
                f"{lever.title}. {lever.sentence}\n  {lever.words.what_to_do}\n  {lever.words.assumes}"
                for lever in levers
            ],
        )
    return lines + bulleted("Not tried", [f"{WORDS[name].title}. {why}" for name, why in found.left_out.items()])
