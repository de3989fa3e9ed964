"""`advisor assess`: price decision files, with no server or database."""

import argparse
import json
import sys
import textwrap
from pathlib import Path

from advisor.commands.terminal import aligned, bulleted
from advisor.core.assess import assess
from advisor.core.document.schema import Document, DocumentError
from advisor.core.document.workload import refuse_if_too_large
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.core.report.result import Result
from advisor.deadline import deadline
from advisor.drafts.decision_file import open_decision
from advisor.files.errors import FileError
from advisor.records.evidence import LIKENESS
from advisor.records.job import Job
from advisor.records.result_tables import (
    Table,
    baseline_words,
    flips_to_show,
    lacks_task_numbers,
    short_ladder,
    shortlist,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a decision file, in TOML or JSON")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument(
        "--no-limits", action="store_true", help="price a very large decision whole, however long it takes"
    )


def run(arguments: argparse.Namespace) -> int:
    status = 0
    for path in arguments.files:
        try:
            _, document, log_warnings = open_decision(path)
            if not arguments.no_limits:
                refuse_if_too_large(document)
        except (FileError, DocumentError) as error:
            print(textwrap.indent(str(error), f"{path}: "), file=sys.stderr)
            status = 2
            continue
        result = assess(document, time_is_up=None if arguments.no_limits else deadline()).result
        result["warnings"] += log_warnings
        print(json.dumps(result, allow_nan=False) if arguments.json else report(result, document))
    return status


def report(result: Result, document: Document) -> str:
    verdict, headline = result["verdict"], result["headline"]
    sureness = headline.get("sureness") if result["has_ranges"] else None
    lines = [result["title"], "", " ".join(filter(None, [headline["pays"], sureness])), ""]
    if "pilot" in result and result["pilot"].get("sentence"):
        lines += [f"{result['pilot']['sentence']} {LIKENESS}", ""]
    lines += [headline["fits"], *verdict["advice"]]
    if verdict["next_question"]:
        lines.append(f"Next question ({verdict['next_question']}): {QUESTION_WORDS[verdict['next_question']].text}")
    lines += [f"Unsure: {doubt['text']} {doubt['gives']} {doubt['measure']}" for doubt in verdict["unsure"]]
    lines += ["", *_lines_of(shortlist(result), "Option")]
    if not lacks_task_numbers(result):
        lines.append(f"Savings and payback are against {baseline_words(result)}.")
    if document.board:
        job = Job(result, document)
        told = [job.note, job.losing_steps, job.build_first, job.interruptions]
        lines += ["", *_lines_of(job.table, job.title), *filter(None, told)]
    if (ladder := short_ladder(result)).rows:
        lines += ["", *_lines_of(ladder, "For reference only")]
    lines += bulleted("What would change the answer", [flip["sentence"] for flip in flips_to_show(result)[:5]])
    lines += bulleted("Warnings", result["warnings"])
    return "\n".join([*lines, ""])


def _lines_of(table: Table, first_heading: str) -> list[str]:
    rows = [[first_heading, *table.headings, ""]]
    for row in table.rows:
        remarks = "; ".join([*(tag.words for tag in row.tags), *row.remarks])
        rows.append([row.name, *(cell.text for cell in row.cells), remarks])
    return aligned(rows)
