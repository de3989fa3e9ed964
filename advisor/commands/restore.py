"""`advisor restore`: put a backup in the database's place."""

import argparse
from pathlib import Path

from advisor.server.startup import django_ready


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file written by `advisor backup`")
    parser.add_argument("--replace", action="store_true", help="replace the present data, after backing it up")


def run(arguments: argparse.Namespace) -> int:
    with django_ready():
        from advisor.server import backup

        saved = backup.restore(arguments.file.expanduser(), replace=arguments.replace)
    print(f"Restored {arguments.file}.")
    if saved:
        print(f"What it replaced is in {saved}.")
    return 0
