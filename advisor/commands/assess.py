"""`advisor assess`: price decision files, with no server or database."""

import argparse
import json
import sys
import textwrap
import unicodedata
from pathlib import Path

from advisor.core.assess import assess
from advisor.core.display import payback, percent, show
from advisor.core.document.schema import TODAY, DocumentError
from advisor.core.questions.wording import BY_HAND_NAME, QUESTION_WORDS
from advisor.core.report.objections import objections
from advisor.core.report.result import OptionResult, Result, TodayResult
from advisor.drafts.decision_file import FileError, open_decision


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a decision file, in TOML or JSON")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")


def run(arguments: argparse.Namespace) -> int:
    status = 0
    for path in arguments.files:
        try:
            _, document, log_warnings = open_decision(path)
        except (FileError, DocumentError) as error:
            print(textwrap.indent(str(error), f"{path}: "), file=sys.stderr)
            status = 2
            continue
        result = assess(document).result
        result["warnings"] += log_warnings
        print(json.dumps(result, allow_nan=False) if arguments.json else report(result))
    return status


def report(result: Result) -> str:
    verdict, headline = result["verdict"], result["headline"]
    lines = [result["title"], "", f"{headline['fits']} {headline['pays']}", *verdict["advice"]]
    if verdict["next_question"]:
        lines.append(f"Next question ({verdict['next_question']}): {QUESTION_WORDS[verdict['next_question']].text}")
    lines += [f"Unsure: {doubt['text']} {doubt['gives']} {doubt['measure']}" for doubt in verdict["unsure"]]
    if headline["worth_checking"]:
        lines.append(f"Worth checking: {headline['worth_checking']} would be cheapest on its guessed figures.")
    lines += ["", *_aligned(_rows(result))]
    for heading, sentences in (
        ("What would change the answer", [flip["sentence"] for flip in result["flips"][:5]]),
        ("Warnings", result["warnings"]),
    ):
        if sentences:
            lines += ["", f"{heading}:", *(f"- {sentence}" for sentence in sentences)]
    return "\n".join([*lines, ""])


def _rows(result: Result) -> list[list[str]]:
    def amount(value: float | None) -> str:
        return show(value, "money", result["currency"])

    def remarks(name: str, entry: OptionResult | TodayResult, objected: list[str]) -> str:
        found = []
        if name == result["best"]:
            found.append("lowest lifetime cost")
        found += objected
        if result["has_ranges"] and entry["lifetime_range"]:
            low, high = map(amount, entry["lifetime_range"])
            found.append(f"{low} to {high}, best in {percent(entry['chance_best'], 2)} of draws")
        return "; ".join(found)

    today = result["today"]
    rows = [
        ["Option", "A run", "A month", "Build", "Payback", "Lifetime", ""],
        [BY_HAND_NAME, "", amount(today["monthly"]), "", "", amount(today["lifetime"]), remarks(TODAY, today, [])],
    ]
    for entry in result["options"]:
        repaid = "no price" if entry["lifetime"] is None else payback(entry["payback_months"])
        run, month, build = map(amount, (entry["run"]["cost"], entry["monthly"]["total"], entry["build"]))
        said = remarks(entry["name"], entry, objections(entry))
        rows.append([entry["name"], run, month, build, repaid, amount(entry["lifetime"]), said])
    return rows


def _aligned(rows: list[list[str]]) -> list[str]:
    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *numbers, remarks in rows:
        cells = [number.rjust(room) for number, room in zip(numbers, widths[1:], strict=False)]
        lines.append("  ".join([name + " " * (widths[0] - width(name)), *cells, remarks]).rstrip())
    return lines
