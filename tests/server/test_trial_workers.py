"""The server works the queue by itself, and a trial outlives the server."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from tests.fixtures.trials import KEY, cases_csv, decision_with
from tests.server.test_gunicorn import gunicorn
from tests.trials.stand_in import Say

START = """
import io, json, sys
from advisor.services import decisions, trial_setup, trials
from advisor.trials.cases import read_cases
decision = decisions.begin_decision(json.loads({given!r}))
trial_setup.save_setup(decision, {{}}, read_cases("", io.BytesIO({cases!r})), None, "")
trials.start_trial(decision, trials.ready(decision).seal, 1, 1, "")
"""
DELETE = """
from advisor.services import trial_setup
trial_setup.delete_cases_and_answers(Decision.objects.get())
"""
FALL_SILENT = """
from django.db.models import F
from advisor.services.trial_job import SILENCE
Trial.objects.update(alive_at=F("alive_at") - SILENCE)
"""
# A killed job is told by its silence, which is shortened here.
SERVE = """
import sys
from datetime import timedelta
from advisor.cli import main
from advisor.server.startup import django_ready
with django_ready():
    from advisor.services import trial_job
trial_job.SILENCE = timedelta(seconds={silence})
main(["serve", "--port", "0", "--no-browser"])
"""


@pytest.fixture
def site(install, set_up, stand_in, request):
    """With a trial of nine calls in its queue."""
    variables = {
        "ADVISOR_MODEL_URL": f"{stand_in.address}/v1",
        "ADVISOR_MODEL_KEY": KEY,
        "ADVISOR_COLLECTED_ASSETS": "1",
    }
    if "DATABASE_URL" in os.environ:
        variables["DATABASE_URL"] = request.getfixturevalue("new_postgres")()
    site = set_up(install(**variables))
    given = json.dumps(decision_with({"Chain": {"shape": "chaining"}}))
    site.manage("shell", "-c", START.format(given=given, cases=cases_csv(3).encode()))
    return site


def wait_until(is_time):
    give_up = time.monotonic() + 90
    while not is_time():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def test_a_trial_goes_on_after_a_shutdown_and_after_a_kill(site, stand_in, http):
    stand_in.answer = lambda request: Say("pin", seconds={2: 1.5, 5: 60}.get(len(stand_in.requests), 0))

    def serve_until(is_time, end, silence=60):
        command = [sys.executable, "-c", SERVE.format(silence=silence)]
        with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
                wait_until(lambda: is_time(address))
            finally:
                end(server)

    serve_until(lambda _: len(stand_in.requests) == 2, subprocess.Popen.terminate)
    serve_until(lambda _: len(stand_in.requests) == 5, subprocess.Popen.kill)
    serve_until(lambda address: "100% of 3 cases" in http.get(f"{address}/trials/1/").text, subprocess.Popen.kill, 8)
    assert len(stand_in.requests) == 9 + 1  # only the call that the kill cut off was made again


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn needs Unix")
def test_two_gunicorn_workers_run_it_once_and_deleting_leaves_no_text_on_disk(site, stand_in, http):
    def on_disk():
        return b"".join(path.read_bytes() for path in site.folder.glob("*.sqlite3*"))

    with gunicorn(site, workers=2) as (_, address):
        wait_until(lambda: "100% of 3 cases" in http.get(f"{address}/trials/1/", timeout=90).text)
        assert len(stand_in.requests) == 9 and KEY.encode() not in on_disk()
        assert b"Request 2." in on_disk() or "DATABASE_URL" in site.environment
        site.manage("shell", "-c", DELETE)
        assert b"Request 2." not in on_disk() and http.get(f"{address}/trials/1/").status_code == 404


@pytest.mark.skipif(sys.platform == "win32", reason="gunicorn needs Unix")
def test_a_trial_survives_gunicorns_hup_term_and_a_kill_and_pays_for_no_answer_twice(site, stand_in, http):
    stand_in.answer = lambda request: Say("pin", seconds={2: 3, 4: 3, 6: 60}.get(len(stand_in.requests), 0))
    with gunicorn(site) as (server, _):
        for calls, how in ((2, signal.SIGHUP), (4, signal.SIGTERM)):
            wait_until(lambda calls=calls: len(stand_in.requests) >= calls)
            server.send_signal(how)
        server.wait(60)
    assert len(stand_in.requests) == 4
    with gunicorn(site) as (server, address):
        worker = next(found[1] for line in server.stderr if (found := re.search(r"worker with pid: (\d+)", line)))
        wait_until(lambda: len(stand_in.requests) >= 6)
        os.kill(int(worker), signal.SIGKILL)
        site.manage("shell", "-c", FALL_SILENT)
        wait_until(lambda: "100% of 3 cases" in http.get(f"{address}/trials/1/", timeout=90).text)
    assert len(stand_in.requests) == 9 + 1  # only the call that the kill cut off was made again
