"""promptfoo, where a run is one test of one prompt on one provider. What its graders used is counted apart."""

import re
from typing import Any

from advisor.runlogs.entry import FAILED, NO_CALL, Entry
from advisor.runlogs.formats.fields import new_id, objects, table, tools_in, whole
from advisor.runlogs.formats.usage import usage_entry

NAME = "promptfoo"
MARKS = frozenset({"results", "testIdx", "gradingResult"})


def promptfoo_results(output: Any) -> list[dict[str, Any]] | None:
    """From its JSON, or from one line of its JSON Lines. None when the value is neither."""
    if not isinstance(output, dict):
        return None
    if "testIdx" in output or ("gradingResult" in output and "success" in output):
        return [output]
    summary = output["results"] if isinstance(output.get("results"), dict) else output
    is_its_own = "evalId" in output or ("version" in summary and "stats" in summary)
    return objects(summary["results"]) if is_its_own and isinstance(summary.get("results"), list) else None


def read(output: dict[str, Any]) -> list[Entry] | None:
    results = promptfoo_results(output)
    if results is None:
        return None
    return [_entry(result, output.get("evalId")) for result in results] or [NO_CALL]


def _entry(result: dict[str, Any], evaluation: Any) -> Entry:
    response = table(result.get("response"))
    usage = dict(table(response.get("tokenUsage") or result.get("tokenUsage")))
    usage.pop("assertions", None)
    details = table(usage.pop("completionDetails", None))  # which holds the input's cache counts too
    entry = usage_entry(NAME, usage | details)
    entry.run = (evaluation, result["id"]) if result.get("id") else new_id()
    entry.id, entry.success, entry.is_call = "result", result.get("success"), True
    entry.cost = response.get("cost") or result.get("cost")
    provider = table(result.get("provider")).get("id") or result.get("provider")
    entry.model = re.sub(r"^[\w-]+:((chat|messages|responses|completion|converse):)?", "", str(provider or ""))
    entry.tools = tools_in(response.get("output"))
    if response.get("cached") or whole(usage.get("cached")) >= entry.total > 0:
        entry.left_out = "promptfoo answered it from its own cache: run it with --no-cache"
    elif (result.get("error") or response.get("error")) and not entry.tokens:
        entry.left_out = FAILED
    return entry
