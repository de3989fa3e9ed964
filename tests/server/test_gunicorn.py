"""`advisor.wsgi` under a real gunicorn, on loopback."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn needs Unix")
SHARED = {"ADVISOR_URL": "https://advisor.example"}
PROXIED = {"Host": "advisor.example", "X-Forwarded-Proto": "https"}


@contextmanager
def gunicorn(site, workers=1):
    """Gives the process and its address. The socket is ours, so a request waits until a worker is up."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        handle = listener.fileno()
        command = [sys.executable, "-m", "gunicorn", "advisor.wsgi:application", f"-w{workers}", f"-bfd://{handle}"]
        environment = site.environment | {"HOME": str(site.folder.parent), "XDG_RUNTIME_DIR": str(site.folder.parent)}
        with subprocess.Popen(
            [*command, "--timeout=120"], env=environment, pass_fds=[handle], stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                yield server, f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.terminate()


def test_workers_that_start_together_serve_compressed_lasting_assets_and_bind_no_other_host(install, set_up, http):
    site = set_up(install(**SHARED))
    site.make_admin("first")
    with gunicorn(site, workers=2) as (server, address):
        assert http.get(f"{address}/health", headers={"Host": "192.0.2.7:8000"}, timeout=90).json() == {"status": "ok"}
        page = http.get(f"{address}/sign-in/", headers=PROXIED, timeout=90)
        assert page.headers["Strict-Transport-Security"] == "max-age=15552000"
        asset = http.get(address + re.search(r'"(/static/[^"]+\.css)"', page.text)[1], headers=PROXIED, timeout=90)
        assert asset.headers["Content-Encoding"] == "gzip" and "immutable" in asset.headers["Cache-Control"]
        assert server.poll() is None


def test_health_keeps_the_cause_to_itself_until_advisor_migrate_has_run(install, http):
    site = install(**SHARED, ADVISOR_HSTS_SUBDOMAINS="1", ADVISOR_HSTS_PRELOAD="1")
    with gunicorn(site) as (_, address):
        before = http.get(f"{address}/health", headers=PROXIED, timeout=90)
        assert (before.status_code, before.json()) == (503, {"status": "unavailable"})
        assert before.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains; preload"
        assert "up to date" in site.advisor("migrate")
        assert http.get(f"{address}/health", timeout=90).ok


def test_it_stops_with_the_reason_when_debug_is_on_for_a_shared_server(install):
    with gunicorn(install(**SHARED, ADVISOR_DEBUG="1")) as (server, _):
        assert "Debug is on for a shared server" in server.communicate(timeout=90)[1]
        assert server.returncode != 0
