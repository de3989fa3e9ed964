"""What a log's paths say, in words: the same on a page, in a terminal and in a record."""

from dataclasses import dataclass

from advisor.core.display import percent
from advisor.core.document import paths as rules
from advisor.core.document.paths import Paths
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent

NO_TOOL = "no tool"
ANSWERS = {"drawable": "yes", "open": "no"}  # to "Could you draw the steps?"
THRESHOLDS = (
    f"The thresholds are our judgment: drawable when the {rules.MOST_COMMON} commonest repeated paths take "
    f"{percent(rules.DRAWABLE_FROM)} of runs, and open when they take {percent(rules.OPEN_UP_TO)} or less and new "
    "paths keep appearing."
)
ARGUMENTS = "Few paths don't show that code could fill in each tool's arguments."


def paths_sentence(paths: Paths) -> str:
    found = paths.summary()
    count, share = len(found["top"]), percent(found["common_share"])
    taken = "the same path" if count == 1 else f"one of {count} paths"
    common = f"{share} of runs take {taken}" if count else "No two runs take the same path"
    if found["reading"] == "drawable":
        return f"{common}. You could draw {'it' if count == 1 else 'these'}."
    if count and found["unseen_share"]:
        common += f", and {percent(found['unseen_share'])} take a path that no other run takes"
    if found["reading"] == "open":
        return f"{common}. You couldn't draw these."
    if found["reading"] == "partly":
        return f"{common}. You could draw only part of this."
    if paths.known_runs < rules.FEWEST_RUNS:
        return f"{common}. It takes {rules.FEWEST_RUNS} runs to judge, and this log has {paths.known_runs}."
    return f"{common}. With fewer than {rules.FEWEST_TOOLS} tools, that doesn't show whether you could draw the steps."


def path_words(tools: list[str]) -> str:
    return " → ".join(tools) or NO_TOOL


@dataclass(frozen=True)
class PathsEvidence:
    """What a decision's log says of "Could you draw the steps?"."""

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


def path_rows(paths: Paths) -> list[list[str]]:
    return [
        [path_words(path["tools"]), f"{path['runs']:,}", percent(path["runs"] / paths.known_runs)]
        for path in paths.summary()["top"]
    ]
