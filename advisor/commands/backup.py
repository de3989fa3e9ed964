"""`advisor backup`: one private file that holds all the data."""

import argparse
from pathlib import Path

from advisor.server.startup import django_ready


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="a new file, or a folder; default: backups/ in the data folder"
    )


def run(arguments: argparse.Namespace) -> int:
    with django_ready():
        from advisor.server import backup

        path = Path(arguments.path).expanduser() if arguments.path else None
        if path is None or path.is_dir() or arguments.path.endswith(("/", "\\")):
            path = backup.dated_path("advisor", path)
        print(backup.save(path))
    return 0
