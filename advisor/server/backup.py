"""Backup and restore.

A backup is always an SQLite database, whichever kind the server uses. So either kind restores into either, and an
old backup is brought up to date by the same migrations as a live database.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from advisor.server.data_folder import BACKUPS_FOLDER, prepare_data_folder
from advisor.server.database_copy import Migration, copy_tables, migrate_to, sqlite_database
from advisor.server.storage_errors import DAMAGED, storage_problem

OWN_APPS = ("advisor", "accounts")


def dated_path(label: str, folder: Path | None = None) -> Path:
    """A free name for a backup, by default in the data folder."""
    if folder is None:
        folder = settings.DATA_DIR / BACKUPS_FOLDER
    stem = f"{label}-{timezone.now():%Y%m%d-%H%M%S}"
    path, number = folder / f"{stem}.sqlite3", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.sqlite3"
    return path


def save(path: Path) -> Path:
    """Write the whole database, as it was at one moment, to a new file. The server may be running."""
    live = connections["default"]
    if path.exists():
        raise CommandError(f"{path} already exists. A backup never overwrites a file: choose another name.")
    if not is_set_up(live):
        raise CommandError(
            f"There is nothing to back up in {live.settings_dict['NAME']}. "
            "Set ADVISOR_DATA or DATABASE_URL as they are for the server."
        )
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _private_file_in(path.parent) as draft:
        if live.vendor == "sqlite":
            _copy_sqlite(Path(live.settings_dict["NAME"]), draft)
        else:
            _copy_postgres(live, draft)
        with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, readable on read-only media
            copy.execute("PRAGMA secure_delete=ON")
            if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_session'").fetchone():
                copy.execute("DELETE FROM django_session")  # each row is as good as a password
        draft.replace(path)
    return path


def restore(path: Path, *, replace: bool) -> Path | None:
    """Put a backup in the database's place, all or nothing. Returns where the replaced data was saved, if any."""
    live = connections["default"]
    if not path.is_file():
        raise CommandError(f"There is no file at {path}.")
    with _private_file_in(settings.DATA_DIR) as draft, sqlite_database(draft) as source:
        _read_backup(path, draft, source)
        migrate_to(source)
        saved = _save_what_is_replaced(live, replace)
        if live.vendor == "sqlite":
            source.close()
            live.close()
            _copy_sqlite(draft, Path(live.settings_dict["NAME"]))
        else:
            migrate_to(live)
            copy_tables(source, live, _applied(source))
    return saved


def is_set_up(database: Database) -> bool:
    return any(app in OWN_APPS for app, _ in _applied(database))


def is_behind(database: Database) -> bool:
    return bool(_known() - _applied(database))


def refuse_newer(database: Database, subject: str) -> None:
    if unknown := sorted(f"{app}.{name}" for app, name in _applied(database) - _known() if app in OWN_APPS):
        raise CommandError(
            f"{subject} was written by a newer release of Shape Advisor (it has migration {unknown[-1]}). "
            "Upgrade Shape Advisor, or restore a backup from before that release."
        )


def _applied(database: Database) -> set[Migration]:
    return set(MigrationRecorder(database).applied_migrations())


def _known() -> set[Migration]:
    return set(MigrationLoader(None, replace_migrations=False).disk_migrations)


@contextmanager
def _private_file_in(folder: Path) -> Iterator[Path]:
    """A private file that is removed unless it has been renamed, so that a failure leaves no half backup."""
    with tempfile.TemporaryDirectory(prefix=f"{BACKUPS_FOLDER}-draft-", dir=folder) as private:
        draft = Path(private) / "draft"
        draft.touch(mode=0o600)
        yield draft


def _copy_sqlite(source: Path, target: Path) -> None:
    def give_up_if_locked(status: int, *_: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):  # Python would retry for ever
            raise CommandError("The database is locked by another program. Nothing was changed.")

    with (
        closing(sqlite3.connect(source, timeout=15)) as reader,
        closing(sqlite3.connect(target, timeout=15)) as writer,
    ):
        reader.backup(writer, progress=give_up_if_locked)


def _copy_postgres(live: Database, draft: Path) -> None:
    refuse_newer(live, "The database")
    applied = _applied(live)
    with sqlite_database(draft) as target:
        migrate_to(target, applied)
        with transaction.atomic(), live.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            copy_tables(live, target, applied)


def _read_backup(path: Path, draft: Path, source: Database) -> None:
    if not os.access(path, os.R_OK):
        raise CommandError(f"You may not read {path}. A backup can be read only by its owner.")
    not_a_backup = CommandError(f"{path} is not a Shape Advisor backup, or it is damaged. Nothing was changed.")
    try:
        _copy_sqlite(path, draft)
        with source.cursor() as cursor:
            sound = cursor.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except (sqlite3.Error, DatabaseError) as error:
        raise not_a_backup if storage_problem(error) == DAMAGED else error from None
    if not (sound and is_set_up(source)):
        raise not_a_backup
    refuse_newer(source, "The backup")


def _save_what_is_replaced(live: Database, replace: bool) -> Path | None:
    try:
        if not _holds_data(live):
            return None
        if not replace:
            raise CommandError(
                f"The database {live.settings_dict['NAME']} already holds data, so nothing was changed. "
                "To replace all of it, add --replace. A backup of it is saved first."
            )
        return save(dated_path("before-restore"))
    except (sqlite3.Error, DatabaseError) as error:
        if replace and storage_problem(error) == DAMAGED:
            return _set_damaged_file_aside(live)
        raise


def _holds_data(database: Database) -> bool:
    prefixes = tuple(f"{app}_" for app in OWN_APPS)
    tables = [table for table in database.introspection.table_names() if table.startswith(prefixes)]
    with database.cursor() as cursor:
        return any(
            cursor.execute(f"SELECT 1 FROM {database.ops.quote_name(table)} LIMIT 1").fetchone() for table in tables
        )


def _set_damaged_file_aside(live: Database) -> Path:
    live.close()
    kept = dated_path("damaged")
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{live.settings_dict['NAME']}{suffix}")).exists():
            part.replace(f"{kept}{suffix}")
    prepare_data_folder()
    return kept
