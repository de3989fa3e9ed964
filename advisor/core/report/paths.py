"""What a log's paths say, in words: the same on a page, in a terminal and in a record."""

from advisor.core.display import percent
from advisor.core.document import paths as rules
from advisor.core.document.paths import Paths

NO_TOOL = "no tool"
ANSWERS = {"drawable": "yes", "open": "no"}  # to "Could you draw the steps?"
THRESHOLDS = (
    f"The thresholds are our judgment: drawable when the {rules.MOST_COMMON} commonest repeated paths take "
    f"{percent(rules.DRAWABLE_FROM)} of runs, and open when they take {percent(rules.OPEN_UP_TO)} or less and new "
    "paths keep appearing."
)
ARGUMENTS = "Even on a common path, a model may still be needed to fill in each tool's arguments."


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


def path_rows(paths: Paths) -> list[list[str]]:
    return [
        [path_words(path["tools"]), f"{path['runs']:,}", percent(path["runs"] / paths.known_runs)]
        for path in paths.summary()["top"]
    ]
