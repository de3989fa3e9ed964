"""`advisor migrate`: what `advisor serve` does to the database at its start, for those who run another server."""

import argparse

from advisor.server.startup import django_ready, upgrade_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    with django_ready():
        upgrade_database()
    print("The database is up to date.")
    return 0
