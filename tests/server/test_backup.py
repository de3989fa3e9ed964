"""Backup, restore, upgrade and the move to PostgreSQL, through the real commands."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FILL = """
from django.test import Client
from advisor.accounts.models import Account, Invitation, Role
admin = Account.objects.create(pk=7, username="first", name="見積もり <b>", role=Role.ADMIN)
Invitation(name="Newcomer", made_by=admin).issue()
Client().force_login(admin)
"""


@pytest.fixture
def fill(set_up):
    def with_rows(site):
        set_up(site).manage("shell", "-c", FILL)
        return site

    return with_rows


def contents(site):
    """Every row of every one of the project's apps."""
    left_out = ["-e", "sessions", "-e", "auth", "-e", "contenttypes"]
    return json.loads(site.manage("dumpdata", "--all", "--skip-checks", *left_out))


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.fixture
def new_site(install, request):
    """An installation on whichever kind of database this run of the tests uses."""
    if not os.environ.get("DATABASE_URL"):
        return install
    return lambda name: install(name, DATABASE_URL=request.getfixturevalue("new_postgres")())


def test_a_backup_taken_while_serving_is_private_holds_no_session_and_restores_whole(fill, new_site, tmp_path, http):
    site, elsewhere = fill(new_site("data")), new_site("elsewhere")
    with site.serving() as address:
        assert http.get(f"{address}/health").ok
        site.make_admin("second")  # on SQLite, this row is still in the write-ahead log
        backup = Path(site.advisor("backup", f"{tmp_path}/nightly/").strip())
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o777 == 0o600
    assert run_sql(backup, "SELECT * FROM django_session") == []
    elsewhere.advisor("restore", backup)
    assert contents(elsewhere) == contents(site) != []


def test_nothing_is_overwritten_by_accident_and_a_restore_can_be_undone(fill, new_site, tmp_path):
    site, backup = fill(new_site("data")), tmp_path / "backup"
    site.advisor("backup", backup)
    before = contents(site)
    site.make_admin("second")
    after = contents(site)

    assert "already exists" in site.advisor("backup", backup, status=2)
    assert "--replace" in site.advisor("restore", backup, status=2)
    assert contents(site) == after
    site.advisor("restore", backup, "--replace")
    assert contents(site) == before
    site.advisor("restore", *site.folder.glob("backups/before-restore-*"), "--replace")
    assert contents(site) == after


def test_a_backup_of_sqlite_restores_into_postgresql_which_then_numbers_on(fill, install, new_postgres, tmp_path):
    laptop, server = fill(install()), install("server", DATABASE_URL=new_postgres())
    laptop.advisor("backup", tmp_path / "move")
    server.advisor("restore", tmp_path / "move")
    assert contents(server) == contents(laptop)
    server.make_admin("second")
    assert sorted(row["pk"] for row in contents(server) if row["model"] == "accounts.account") == [7, 8]


def test_a_file_that_is_no_sound_backup_of_this_release_changes_nothing(fill, install, tmp_path):
    site = fill(install())
    before = contents(site)
    site.advisor("backup", tmp_path / "newer")
    (tmp_path / "cut").write_bytes((tmp_path / "newer").read_bytes()[:30_000])
    (tmp_path / "text").write_text("not a database " * 100)
    run_sql(tmp_path / "foreign", "CREATE TABLE other (id)")
    run_sql(tmp_path / "newer", "INSERT INTO django_migrations VALUES (999, 'accounts', '9999_later', '2030-01-01')")

    for name in ("cut", "text", "foreign"):
        assert "not a Shape Advisor backup" in site.advisor("restore", tmp_path / name, "--replace", status=2)
    assert "newer release" in site.advisor("restore", tmp_path / "newer", "--replace", status=2)
    assert "no file" in site.advisor("restore", tmp_path / "absent", "--replace", status=2)
    assert contents(site) == before


def test_a_damaged_database_is_named_and_is_kept_aside_by_a_restore(fill, install, tmp_path):
    site = fill(install())
    before = contents(site)
    site.advisor("backup", tmp_path / "good")
    (site.folder / "advisor.sqlite3").write_bytes(b"ruined" * 1000)
    assert "damaged" in site.advisor("serve", "--port", "0", "--no-browser", status=2)
    site.advisor("restore", tmp_path / "good", "--replace")
    assert contents(site) == before
    assert next(site.folder.glob("backups/damaged-*.sqlite3")).read_bytes() == b"ruined" * 1000


def test_the_wrong_data_folder_does_not_give_an_empty_backup(install):
    assert "nothing to back up" in install().advisor("backup", status=2)


def test_an_upgrade_backs_up_first_and_that_older_backup_restores(install, new_site):
    site = install()
    site.manage("migrate", "accounts")  # as a release that had fewer tables
    site.manage("shell", "-c", "Account.objects.create(username='first')")
    site.make_admin("second")
    site.make_admin("third")
    [backup] = site.folder.glob("backups/before-upgrade-*")
    assert run_sql(backup, "SELECT * FROM django_migrations WHERE app = 'sessions'") == []

    elsewhere = new_site("elsewhere")
    elsewhere.advisor("restore", backup)
    assert [row["fields"]["username"] for row in contents(elsewhere) if row["model"] == "accounts.account"] == ["first"]
    elsewhere.manage("migrate", "--check")


def test_an_older_release_will_not_run_on_a_newer_database(fill, install):
    site = fill(install())
    later = "INSERT INTO django_migrations VALUES (999, 'accounts', '9999_later', '2030-01-01')"
    run_sql(site.folder / "advisor.sqlite3", later)
    assert "newer release" in site.advisor("serve", "--port", "0", "--no-browser", status=2)
