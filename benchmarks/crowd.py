"""Eight people open a decision with 30 agent steps at once, while someone else opens other pages."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests

from benchmarks.common import agent_steps, report, server, set_up_django, usual_decision


def seconds_to_open(address: str) -> float:
    session, start = requests.Session(), time.perf_counter()
    session.trust_env = False
    session.get(address).raise_for_status()
    return time.perf_counter() - start


if __name__ == "__main__":
    set_up_django()
    from advisor.services.decisions import begin_decision

    titles = map(str, itertools.count())

    def comparison_of(given: dict[str, Any]) -> str:
        """A new decision each time, since the server keeps its latest assessments."""
        return f"{address}/decisions/{begin_decision(given | {'title': next(titles)}).pk}/compare/"

    with server() as (address, _), ThreadPoolExecutor(8) as pool:
        seconds_to_open(comparison_of(usual_decision()))  # the first visit compiles the templates
        health, others, crowds = [], [], []
        for _ in range(5):
            slow = comparison_of(agent_steps(30))
            opening = [pool.submit(seconds_to_open, slow) for _ in range(8)]
            while not all(one.done() for one in opening):
                health.append(seconds_to_open(f"{address}/health"))
                others.append(seconds_to_open(comparison_of(usual_decision())))
            crowds += [one.result() for one in opening]
    print(f"The eight waited {max(crowds):.2f} s at most.")
    report("The slowest /health", max(health), 1, " s")
    report("The slowest comparison of another decision", max(others), 1, " s")
