"""The workflow that a log suggests: a route for each common path, and the runs that are left for the agent."""

from dataclasses import dataclass

import numpy as np

from advisor.core.document.paths import NOT_KNOWN
from advisor.core.document.runs import Runs


@dataclass(frozen=True)
class SuggestedRoute:
    """One call that reads all that a run on this path gathered, and writes all that it wrote. Each size is a mean."""

    tools: list[str]
    share: float  # of all tasks
    first_input: int
    gathered: int
    output: int
    turns: float


@dataclass(frozen=True)
class SuggestedWorkflow:
    routes: list[SuggestedRoute]
    rest: Runs | None  # those on no common path, which are often the dear ones
    rest_share: float


def suggested_workflow(runs: Runs) -> SuggestedWorkflow:
    paths = runs.paths
    assert paths
    first = runs.input_tokens[runs.starts]
    gathered = np.maximum.reduceat(runs.input_tokens, runs.starts) - first
    output = np.add.reduceat(runs.output_tokens, runs.starts)
    routes = []
    for number in paths.common:
        on_it = paths.taken == number
        opening, added, written = (round(float(column[on_it].mean())) for column in (first, gathered, output))
        share, turns = int(paths.counts[number]) / paths.known_runs, float(runs.turns[on_it].mean())
        routes.append(SuggestedRoute(list(paths.names_on(number)), share, opening, added, written, turns))
    is_left = ~np.isin(paths.taken, [NOT_KNOWN, *paths.common])
    rest = runs.only(is_left) if is_left.any() else None
    return SuggestedWorkflow(routes, rest, int(is_left.sum()) / paths.known_runs)
