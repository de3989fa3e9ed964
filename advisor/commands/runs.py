"""`advisor runs`: sum up logs of agent runs."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from advisor.commands.mapping_flags import add_mapping_flags, mapping_from_flags
from advisor.commands.terminal import bulleted
from advisor.core.display import percent
from advisor.core.report.paths import paths_sentence
from advisor.files.mapping import FileMapping
from advisor.runlogs import VOCABULARY, Log, read_logs

QUIET_SECONDS = 1
MOST_PRINTED = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a tool's export, or any table or JSON")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for all the files together")
    add_mapping_flags(parser, VOCABULARY)


def read_with_progress(files: Sequence[Path], mapping: FileMapping | None = None) -> Log:
    """A terminal gets one line that counts up. Anything else gets a line every few seconds."""
    is_terminal, due, shown = sys.stderr.isatty(), time.monotonic() + QUIET_SECONDS, False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + (0.1 if is_terminal else 3), True
            print(f"Reading: {share:.0%}", end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)

    try:
        return read_logs(files, mapping=mapping, progress=report)
    finally:
        if shown and is_terminal:
            print(" " * 20, end="\r", file=sys.stderr)


def run(arguments: argparse.Namespace) -> int:
    log = read_with_progress(arguments.files, mapping_from_flags(arguments, VOCABULARY))
    print(json.dumps(log.summary()) if arguments.json else report(log))
    return 0


def report(log: Log) -> str:
    summary = log.summary()
    lines = [
        f"Format: {', '.join(log.formats)}",
        f"Models: {', '.join(summary['models']) or 'not stated'}",
        "Runs: {runs:,}\nCalls: {calls:,}".format(**summary),
        "Turns: median {median:,}, p95 {p95:,}, longest {max:,}".format(**summary["turns"]),
        "Tokens: {input_tokens:,} in, {output_tokens:,} out".format(**summary),
        f"Cache: {summary['cache_read_tokens']:,} read ({percent(summary['cache_share'])} of the input), "
        f"{summary['cache_write_tokens']:,} written",
    ]
    if log.runs.has_hour_writes:
        lines[-1] += f" ({summary['cache_write_1h_tokens']:,} for an hour)"
    if summary["success_share"] is not None:
        lines.append(f"Succeeded: {percent(summary['success_share'])}")
    if log.runs.paths:
        lines.append(f"Paths: {paths_sentence(log.runs.paths)}")
    if columns := log.reading.mapping.columns:
        lines.insert(1, f"Columns: {', '.join(f'{ours}={theirs}' for ours, theirs in columns.items() if theirs)}")
    if cost := log.money.sentence():
        lines.append(f"Cost: {cost}")
    skipped = [str(row) for row in log.skipped[:MOST_PRINTED]]
    if log.skipped_count > len(skipped):
        skipped.append(f"and {log.skipped_count - len(skipped):,} more")
    return "\n".join(lines + bulleted("Warnings", log.warnings) + bulleted("Rows left out", skipped))
