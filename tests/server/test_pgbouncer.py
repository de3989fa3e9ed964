"""PostgreSQL through a real PgBouncer, which listens only on a socket in a folder of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

psycopg = pytest.importorskip("psycopg")

# Prints the limit in force for a lone statement and in a transaction, then what each is told of a locked table.
MEETS_A_LOCK = """
import sys, django, psycopg
django.setup()
from contextlib import nullcontext
from django.db import DatabaseError, connection, transaction
from advisor.accounts.models import Account
from advisor.server.postgres import base
from advisor.server.storage_errors import storage_problem

base.LOCK_TIMEOUT = "50ms"
with psycopg.connect(sys.argv[1]) as other:
    other.execute("LOCK accounts_account")
    for block in (nullcontext, transaction.atomic):
        try:
            with block():
                cursor = connection.cursor()
                cursor.execute("SHOW lock_timeout")
                print(cursor.fetchone()[0])
                Account.objects.exists()
        except DatabaseError as error:
            print(storage_problem(error))
print([account.username for account in Account.objects.iterator()])
"""


@pytest.fixture
def pgbouncer(missing_tool):
    @contextmanager
    def before(url, mode):
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if not program:
            missing_tool("Needs PgBouncer. On Debian: sudo apt-get install pgbouncer")
        target = psycopg.conninfo.conninfo_to_dict(url)
        known = " ".join(
            f"{key}={target[key]}" for key in ("host", "port", "dbname", "user", "password") if key in target
        )
        with tempfile.TemporaryDirectory(prefix="advisor-pool.", dir="/tmp") as folder:  # a socket's path is limited
            Path(folder, "pool.ini").write_text(
                f"[databases]\nadvisor = {known}\n[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
                f"auth_type = any\npool_mode = {mode}\nserver_round_robin = 1\n"
                "log_connections = 0\nlog_disconnections = 0\nlog_stats = 0\n"
            )
            owner = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
            if owner:
                shutil.chown(folder, owner)
            command = [program, f"{folder}/pool.ini"]
            with subprocess.Popen(command, user=owner, cwd=folder, stderr=subprocess.PIPE, text=True) as pooler:
                try:
                    assert any("process up" in line for line in pooler.stderr)
                    yield f"postgres://advisor@{quote(folder, safe='')}:6432/advisor"
                finally:
                    pooler.terminate()

    return before


def assert_gives_up_on_a_lock(site, direct):
    site.environment["DJANGO_SETTINGS_MODULE"] = "advisor.settings"
    told = site.python("-c", MEETS_A_LOCK, direct).splitlines()
    assert told == [*["50ms", "The database is locked by another program."] * 2, "['first']"]


def test_in_transaction_mode_it_migrates_backs_up_limits_a_wait_and_leaves_no_setting(install, new_postgres, pgbouncer):
    direct = new_postgres()
    with pgbouncer(direct, "transaction") as pooled:
        site = install(DATABASE_URL=pooled)
        site.advisor("migrate")
        site.make_admin("first")
        site.advisor("backup", saved := site.folder.parent / "saved.sqlite3")
        site.advisor("restore", saved, "--replace")
        assert_gives_up_on_a_lock(site, direct)
        with psycopg.connect(pooled, autocommit=True, prepare_threshold=None) as neighbour:
            assert {neighbour.execute("SHOW lock_timeout").fetchone()[0] for _ in range(4)} == {"0"}


def test_the_wait_is_limited_in_session_mode_and_with_no_pooler(install, new_postgres, pgbouncer, set_up):
    direct = new_postgres()
    site = set_up(install(DATABASE_URL=direct))
    site.make_admin("first")
    assert_gives_up_on_a_lock(site, direct)
    with pgbouncer(direct, "session") as pooled:
        assert_gives_up_on_a_lock(install(DATABASE_URL=pooled), direct)
