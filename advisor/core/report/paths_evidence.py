"""Which of a decision's logs speaks to "Could you draw the steps?", and what it says."""

from dataclasses import dataclass

from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.core.report.paths import ANSWERS, ARGUMENTS, THRESHOLDS, path_rows, paths_sentence


@dataclass(frozen=True)
class PathsEvidence:
    option: str  # whose log it is
    runs: int
    sentence: str
    offers: str  # the answer that the reading points to, if any
    caveats: str
    rows: list[list[str]]  # each common path, its runs and its share


def paths_evidence(document: Document) -> PathsEvidence | None:
    """From the log of what runs today, or else the largest log that names its tools."""
    logs = [
        (option, step.runs.paths)
        for option in document.options
        for step in option.steps
        if isinstance(step, Agent) and step.runs and step.runs.paths and (option.running or _takes_every_task(step))
    ]
    if not logs:
        return None
    option, paths = max(logs, key=lambda log: (log[0].running, log[1].known_runs))
    reading = paths.summary()["reading"]
    caveats = {None: ARGUMENTS, "open": THRESHOLDS}.get(reading, f"{ARGUMENTS} {THRESHOLDS}")
    offers = ANSWERS.get(reading or "", "")
    return PathsEvidence(option.name, paths.known_runs, paths_sentence(paths), offers, caveats, path_rows(paths))


def _takes_every_task(step: Agent) -> bool:
    """The runs that a workflow leaves to an agent are the odd ones, and say nothing of the task as a whole."""
    return not (step.is_fallback or step.states("share"))
