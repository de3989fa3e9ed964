"""The `advisor` command."""

import argparse
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from advisor.files.errors import FileError

COMMANDS = {
    "serve": "run the web app",
    "assess": "price the options in decision files",
    "cheaper": "list the changes that would make an option cost less",
    "runs": "sum up logs of agent runs",
    "pilot": "sum up the results of a pilot",
    "trial": "run the shortlist on your own cases, under a budget",
    "export": "write a record or a decision file as Markdown or a workbook",
    "check": "say whether exported records still hold",
    "admin": "make an admin account",
    "migrate": "bring the database up to date, before another WSGI server starts",
    "backup": "save a copy of all the data",
    "restore": "bring a backup back",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy console can't show every title
    parser = argparse.ArgumentParser(prog="advisor", description="Which shape fits a task, and which option pays.")
    parser.add_argument("--version", action="version", version=version("shape-advisor"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:  # imported on demand, so that most commands never load Django
            module = import_module(f"advisor.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    try:
        status = int(arguments.run(arguments))
        sys.stdout.flush()
    except FileError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        return 128 + 13  # as for a program that SIGPIPE ended
    return status
