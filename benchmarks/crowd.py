"""Eight people open a decision with 30 agent steps at once, while someone else opens other pages."""

import time
from concurrent.futures import ThreadPoolExecutor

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

    slow, usual = begin_decision(agent_steps(30)).pk, begin_decision(usual_decision()).pk
    with server() as (address, _), ThreadPoolExecutor(8) as pool:
        others = [f"{address}/health", f"{address}/decisions/{usual}/compare/"]
        for other in others:
            seconds_to_open(other)  # the first visit compiles the templates
        taken: dict[str, list[float]] = {other: [] for other in others}
        crowds = []
        for _ in range(5):
            opening = [pool.submit(seconds_to_open, f"{address}/decisions/{slow}/compare/") for _ in range(8)]
            while not all(one.done() for one in opening):
                for other in others:
                    taken[other].append(seconds_to_open(other))
            crowds += [one.result() for one in opening]
    print(f"The eight waited {max(crowds):.2f} s at most.")
    report("The slowest /health", max(taken[others[0]]), 1, " s")
    report("The slowest comparison of another decision", max(taken[others[1]]), 1, " s")
