"""A release's database, upgraded on the kind of database that the tests run on, and then copied into theirs."""

import shutil

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from advisor.accounts.models import Account
from advisor.server.database_copy import copy_tables, sqlite_database

# `advisor restore` would migrate the rows while they are still in SQLite.
LOAD_AS_RELEASED = """
from django.db import connection
from advisor.server import backup, database_copy
with database_copy.sqlite_database({path!r}) as released:
    migrations = backup._applied(released)
    database_copy.migrate_to(connection, migrations)
    database_copy.copy_tables(released, connection, migrations)
"""


@pytest.fixture(scope="session")
def upgraded_backups():
    """By release, since an upgrade takes some seconds."""
    return {}


@pytest.fixture
def upgraded_backup(release, upgraded_backups, install, request, tmp_path):
    if release not in upgraded_backups:
        site = install()
        site.folder.mkdir(mode=0o700)
        released = shutil.copyfile(release / "database.sqlite3", site.folder / "advisor.sqlite3")
        if connection.vendor == "postgresql":
            site = install("server", DATABASE_URL=request.getfixturevalue("new_postgres")())
            site.manage("shell", "-c", LOAD_AS_RELEASED.format(path=str(released)))
        site.advisor("migrate")
        site.advisor("backup", tmp_path / "upgraded")
        upgraded_backups[release] = tmp_path / "upgraded"
    return upgraded_backups[release]


@pytest.fixture
def upgraded(upgraded_backup, db, client):
    """The release's data is in the tests' database, and `client` is signed in as its admin."""
    with sqlite_database(upgraded_backup) as source:
        copy_tables(source, connection, set(MigrationRecorder(source).applied_migrations()))
    client.force_login(Account.objects.get(username="admin"))
