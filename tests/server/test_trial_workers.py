"""`advisor serve` works the queue by itself, and a trial outlives the server."""

import json
import os
import re
import subprocess
import sys
import time

from tests.fixtures.trials import cases_csv, decision_with
from tests.trials.stand_in import Say

START = """
import io, json, sys
from advisor.services import decisions, trial_setup, trials
from advisor.trials.cases import read_cases
decision = decisions.begin_decision(json.loads({given!r}))
trial_setup.save_setup(decision, {{}}, read_cases("", io.BytesIO({cases!r})), None, "")
trials.start_trial(decision, trials.ready(decision).seal, 1, 1, "")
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


def test_a_trial_goes_on_after_a_shutdown_and_after_a_kill(install, set_up, stand_in, http, request):
    variables = {"ADVISOR_MODEL_URL": f"{stand_in.address}/v1", "ADVISOR_COLLECTED_ASSETS": "1"}
    if "DATABASE_URL" in os.environ:
        variables["DATABASE_URL"] = request.getfixturevalue("new_postgres")()
    site = set_up(install(**variables))
    given = json.dumps(decision_with({"Chain": {"shape": "chaining"}}))
    site.manage("shell", "-c", START.format(given=given, cases=cases_csv(3).encode()))
    stand_in.answer = lambda request: Say("pin", seconds={2: 1.5, 5: 60}.get(len(stand_in.requests), 0))

    def serve_until(is_time, end, silence=60):
        command = [sys.executable, "-c", SERVE.format(silence=silence)]
        with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
                give_up = time.monotonic() + 90
                while not is_time(address):
                    assert time.monotonic() < give_up
                    time.sleep(0.05)
            finally:
                end(server)

    serve_until(lambda _: len(stand_in.requests) == 2, subprocess.Popen.terminate)
    serve_until(lambda _: len(stand_in.requests) == 5, subprocess.Popen.kill)
    serve_until(lambda address: "100% of 3 cases" in http.get(f"{address}/trials/1/").text, subprocess.Popen.kill, 8)
    assert len(stand_in.requests) == 9 + 1  # only the call that the kill cut off was made again
