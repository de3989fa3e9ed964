"""What the benchmarks share: a throwaway data folder, the usual decision, timing and a real server."""

import atexit
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import requests

from advisor.drafts import first_options
from advisor.drafts.opening import frozen
from advisor.server.startup import django_ready, upgrade_database


def set_up_django() -> None:
    """On a new data folder. DATABASE_URL, if it is set, must name a database that can be thrown away."""
    os.environ["ADVISOR_DATA"] = tempfile.mkdtemp(prefix="advisor-benchmark-")
    atexit.register(shutil.rmtree, os.environ["ADVISOR_DATA"], ignore_errors=True)
    with django_ready():
        upgrade_database()


def usual_decision() -> dict[str, Any]:
    """Ten options, one with varying turns, and two ranges: a first comparison, and a vendor's quote."""
    given = first_options.new_review("The usual decision")
    given["answers"] = {"steps_knowable": "yes", "needs_judgment": "yes", "one_call_enough": "yes"}
    given["answers"]["unbounded_cost_accepted"] = "yes"
    given["task"] |= {"per_month": "200 to 800", "minutes_by_hand": "6 to 15", "hourly_rate": 30}
    first_options.fill_if_empty(given)
    given["options"].append({"name": "Vendor", "fee_per_task": 0.99, "handoff_share": 0.2, "build_hours": 10})
    return frozen(given)


def decision_of(options: list[dict[str, Any]], **task: Any) -> dict[str, Any]:
    """These options, at a volume that is a range, with the open bill accepted."""
    return {
        "format": 1,
        "answers": {"unbounded_cost_accepted": "yes"},
        "task": {"per_month": "200 to 800", "minutes_by_hand": 10, "hourly_rate": 30, "builder_rate": 100} | task,
        "models": {"default": {"input": 2, "output": 8}},
        "options": options,
    }


def agent_steps(count: int) -> dict[str, Any]:
    """One option of that many agent steps, each with turns of its own spread."""
    steps = [
        {"shape": "agent", "turns": {"median": 8 + at % 5, "p95": 20 + at}, "max_turns": 200} for at in range(count)
    ]
    return decision_of(
        [{"name": "Agents", "build_hours": 40, "handoff_share": 0.1, "steps": steps}], minutes_by_hand=30
    )


def in_turn(times: int, **actions: Callable[[int], object]) -> dict[str, list[float]]:
    """Milliseconds for each action. They take turns, so that a slow moment hits all alike. The first round warms up."""
    taken: dict[str, list[float]] = {name: [] for name in actions}
    for number in range(times + 1):
        for name, action in actions.items():
            start = time.perf_counter()
            action(number)
            if number:
                taken[name].append((time.perf_counter() - start) * 1000)
    return taken


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def report(what: str, value: float, limit: float, unit: str = "") -> None:
    print(f"{what}: {value:,.2f}{unit} (target {limit:.3g}{unit}: {'met' if value <= limit else 'MISSED'})")


@contextmanager
def server(*options: str) -> Iterator[tuple[str, "subprocess.Popen[str]"]]:
    command = [sys.executable, "-m", "advisor", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://[\d.:]+", line))), process
        finally:
            process.terminate()


def agreed_fields(html: str) -> dict[str, str]:
    """What a live form posts for the fields in this page or answer, before anything is typed."""
    hidden = dict(re.findall(r'name="((?:was|seen)-[^"]+|csrfmiddlewaretoken)" value="([^"]*)"', html))
    return hidden | {name.removeprefix("was-"): text for name, text in hidden.items() if name.startswith("was-")}


class Editor:
    """One open page, which sends keystrokes as the browser does."""

    def __init__(self, address: str) -> None:
        self.address, self.session = address, requests.Session()
        self.session.trust_env = False
        self.fields = agreed_fields(self.session.get(address).text)

    def type(self, name: str, text: str) -> bool:
        """Whether the server says that it is saved."""
        answer = self.session.post(self.address, self.fields | {name: text}, headers={"HX-Request": "true"})
        self.fields |= agreed_fields(answer.text)
        return answer.status_code == 200 and self.fields[f"was-{name}"] == text

    def follow_up(self, part: str) -> bool:
        """False when the server is busy, and asks for it again later."""
        answer = self.session.get(self.address, params={"part": part}, headers={"HX-Request": "true"})
        answer.raise_for_status()
        return answer.status_code == 200
