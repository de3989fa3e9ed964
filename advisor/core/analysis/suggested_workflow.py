"""The workflow that a log suggests: a route for each common path, and the runs that are left for the agent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from advisor.core.document.inputs import inputs_of
from advisor.core.document.paths import NOT_KNOWN
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Task


@dataclass(frozen=True)
class SuggestedRoute:
    """A call in each exchange. Together they read what a run on this path gathered, and write all that it wrote."""

    tools: list[str]
    share: float  # of all tasks
    first_input: int  # this and the rest are means over the path's runs
    context: int  # of one call, beside the conversation so far
    output: int  # of one call
    tool_turns: float  # for each exchange


@dataclass(frozen=True)
class SuggestedWorkflow:
    routes: list[SuggestedRoute]
    rest: Runs | None  # those on no common path, which are often the dear ones
    rest_share: float


def conversation_of(runs: Runs) -> dict[str, int]:
    """The task's inputs that say how a logged run divides into exchanges. Empty if the log doesn't show that."""
    if runs.exchanges is None:
        return {}
    exchanges = min(runs.exchanges, int(inputs_of(Task)["exchanges"].highest))
    if exchanges == 1:
        return {"exchanges": 1}
    answer = round(float(runs.output_tokens.sum() / len(runs.turns) / exchanges))
    growth = round(float(_gathered(runs).mean() / exchanges))
    return {"exchanges": exchanges, "answer_tokens": answer, "request_tokens": max(growth - answer, 0)}


def _gathered(runs: Runs) -> NDArray[np.int64]:
    """What each run's input grew by."""
    return np.maximum.reduceat(runs.input_tokens, runs.starts) - runs.input_tokens[runs.starts]


def suggested_workflow(runs: Runs, task: Task) -> SuggestedWorkflow:
    paths = runs.paths
    assert paths
    first = runs.input_tokens[runs.starts]
    # The context is gathered evenly over the exchanges, and the meter adds the conversation itself.
    exchanges = int(task.exchanges)
    conversation = (exchanges - 1) / 2 * (task.request_tokens + task.answer_tokens)
    context = _gathered(runs) * (exchanges + 1) / (2 * exchanges) - conversation
    output = np.add.reduceat(runs.output_tokens, runs.starts) / exchanges
    routes = []
    for number in paths.common:
        on_it = paths.taken == number
        opening, added, written = (max(round(column[on_it].mean()), 0) for column in (first, context, output))
        share, turns = int(paths.counts[number]) / paths.known_runs, float(paths.tool_turns[on_it].mean()) / exchanges
        routes.append(SuggestedRoute(list(paths.names_on(number)), share, opening, added, written, turns))
    is_left = ~np.isin(paths.taken, [NOT_KNOWN, *paths.common])
    rest = runs.only(is_left) if is_left.any() else None
    return SuggestedWorkflow(routes, rest, int(is_left.sum()) / paths.known_runs)
