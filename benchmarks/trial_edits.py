"""Edits to a decision while the server runs its largest list of cases, with someone watching the live table."""

import io
import os
import threading
import time

import requests

from benchmarks.common import Editor, p95, report, server, set_up_django, usual_decision
from tests.fixtures.trials import cases_csv, decision_with
from tests.trials.stand_in import StandIn

CASES, CONCURRENCY, EDITS = 5000, 16, 100


def edit(editor: Editor) -> list[float]:
    taken = []
    for number in range(EDITS):
        sent = time.perf_counter()
        assert editor.type("task-hourly_rate", str(31 + number)), "An edit failed."
        taken.append((time.perf_counter() - sent) * 1000)
        time.sleep(0.2)
    return taken


def watch(address: str, done: threading.Event) -> None:
    with requests.Session() as session:
        session.trust_env = False
        while not done.wait(1):
            session.get(address, headers={"HX-Request": "true"}).raise_for_status()


def main(model: StandIn) -> None:
    os.environ.update(ADVISOR_MODEL_URL=f"{model.address}/v1", ADVISOR_MODEL_KEY="")
    set_up_django()
    from advisor.services import trial_setup, trials
    from advisor.services.decisions import begin_decision
    from advisor.trials.cases import read_cases

    tried = begin_decision(decision_with({"Call": {"shape": "single_call"}, "Chain": {"shape": "chaining"}}))
    trial_setup.save_setup(tried, {}, read_cases("", io.BytesIO(cases_csv(CASES).encode())), None, "")
    with server() as (address, _):
        editor, done = Editor(f"{address}/decisions/{begin_decision(usual_decision()).pk}/compare/"), threading.Event()
        alone = edit(editor)
        trial = trials.start_trial(tried, trials.ready(tried).seal, 10, CONCURRENCY, "")
        threading.Thread(target=watch, args=[address + trial.get_absolute_url(), done], daemon=True).start()
        give_up = time.monotonic() + 120
        while len(model.requests) < 100:
            assert time.monotonic() < give_up, "The trial did not start."
            time.sleep(0.1)
        beside = edit(editor)
        done.set()
    print(f"An edit's p95: {p95(alone):.0f} ms alone, {p95(beside):.0f} ms beside {len(model.requests):,} calls.")
    report("The slowest edit during the trial", max(beside), 1000, " ms")


if __name__ == "__main__":
    with StandIn(0.2) as stand_in:
        main(stand_in)
