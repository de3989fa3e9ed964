"""What the commands that use the database do first, and how they fail."""

import io
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import DatabaseError

from advisor.server.data_folder import START_LOCK_FILE, data_folder, prepare_data_folder
from advisor.server.storage_errors import storage_problem


def set_up_django() -> None:
    """With the data folder and the system checks. Raises CommandError or ImproperlyConfigured, with the cause."""
    if os.environ.get("DATABASE_URL", "").startswith("postgres") and not find_spec("psycopg"):
        raise CommandError('DATABASE_URL needs the PostgreSQL driver. In the clone, run: pip install ".[postgres]"')
    try:
        prepare_data_folder()
    except OSError as error:
        raise CommandError(
            f"{data_folder()} can't be the data folder: {error.strerror}. Set ADVISOR_DATA to another."
        ) from None
    django.setup()
    call_command("check", stdout=io.StringIO())


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    """A server's workers start together, and must not each make a secret key or collect the assets."""
    with (data_folder() / START_LOCK_FILE).open("ab") as file:
        locks.lock(file, locks.LOCK_EX)  # closing the file releases it
        yield


@contextmanager
def django_ready() -> Iterator[None]:
    """Set Django up. Trouble that the operator can mend ends in a sentence and exit status 2, not a traceback."""
    try:
        os.environ["DJANGO_SETTINGS_MODULE"] = "advisor.settings"  # not that of another project in the same shell
        set_up_django()
        yield
    except (CommandError, ImproperlyConfigured, DatabaseError, sqlite3.Error, OSError) as error:
        problem = storage_problem(error)
        print(f"{problem} ({str(error).strip()})" if problem else error, file=sys.stderr)
        raise SystemExit(2) from None


def upgrade_database() -> None:
    call_command("migrate", interactive=False, verbosity=0)
