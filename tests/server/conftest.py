"""Real `advisor` commands and servers, each on a data folder of its own."""

import os
import re
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).resolve().parents[2]


class Installation:
    def __init__(self, folder, **variables):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if not re.match("ADVISOR_|DATABASE_URL|DJANGO_", k)}
        self.environment = inherited | {"ADVISOR_DATA": str(folder)} | variables

    def python(self, *arguments, typed="", status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=ROOT, input=typed, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def advisor(self, *arguments, **options):
        return self.python("-m", "advisor", *arguments, **options)

    def manage(self, *arguments, **options):
        return self.python("manage.py", *arguments, **options)

    def make_admin(self, username, *arguments, **options):
        return self.advisor("admin", username, *arguments, typed="three green kettles\n", **options)

    @contextmanager
    def serving(self):
        command = [sys.executable, "-m", "advisor", "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(command, env=self.environment, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
            finally:
                server.terminate()


@pytest.fixture
def install(tmp_path):
    return lambda name="data", **variables: Installation(tmp_path / name, **variables)


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture
def new_postgres():
    """Make empty databases on the server in DATABASE_URL, and give their URLs."""
    url = os.environ.get("DATABASE_URL")
    if not url:
        pytest.skip("Needs PostgreSQL. Run: scripts/with-postgres .venv/bin/pytest tests/server")
    import psycopg

    names = []
    with psycopg.connect(url, autocommit=True) as server:

        def create():
            names.append(f"test_advisor_{uuid.uuid4().hex}")
            server.execute(f"CREATE DATABASE {names[-1]}")
            return re.sub(r"(://[^/]*)/[^?]*", rf"\1/{names[-1]}", url, count=1)

        yield create
        for name in names:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def probe_pages(settings):
    settings.ROOT_URLCONF = "tests.server.probe_urls"
