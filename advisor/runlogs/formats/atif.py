"""The Agent Trajectory Interchange Format, as Harbor writes it."""

import re
from typing import Any

from advisor.runlogs.entry import Entry
from advisor.runlogs.formats.fields import first, new_id, objects, table, whole
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import called_in

NAME = "ATIF"
MARKS = frozenset({"schema_version"})
_EXTRA = re.compile("(?!last_).*(token|cache).*|service_tier|speed|inference_geo|server_tool_use|iterations")


def read(trajectory: dict[str, Any]) -> list[Entry] | None:
    if not str(trajectory["schema_version"]).upper().startswith("ATIF"):
        return None
    return _entries(trajectory, first(trajectory, "session_id", "trajectory_id") or new_id(), None)


def _entries(trajectory: dict[str, Any], run: Any, parent: Any) -> list[Entry]:
    model, steps = table(trajectory.get("agent")).get("model_name"), objects(trajectory.get("steps"))
    total = _metrics(
        {key: value for key, value in table(trajectory.get("final_metrics")).items() if "steps" not in key}
    )
    total.run, total.id, total.parent, total.model, total.is_run = run, new_id(), parent, model, True
    made = [step for step in steps if not step.get("is_copied_context") and step.get("llm_call_count") != 0]
    entries, uncounted = [], []
    for step in made:
        if metrics := table(step.get("metrics")):
            entry = _metrics(metrics)
            entry.run, entry.parent, entry.is_call = run, total.id, True
            entry.model, entry.start = step.get("model_name") or model, step.get("timestamp")
            entry.calls = whole(step.get("llm_call_count")) or 1
            # The documents of one run each number their steps from 1.
            entry.id = (trajectory.get("trajectory_id"), step.get("step_id", new_id()), entry.start, entry.tokens)
            entry.tools = called_in(step.get("tool_calls"), is_a_call=True)
            entries.append(entry)
        elif tools := called_in(step.get("tool_calls"), is_a_call=True):
            uncounted.append(Entry(NAME, run=run, start=step.get("timestamp"), tools=tools))
    if not entries:
        total.calls = sum(step.get("source") == "agent" for step in made) or 1
    for helper in objects(trajectory.get("subagent_trajectories")):
        entries += _entries(helper, run, total.id if entries else parent)
    return [total, *entries, *uncounted]


def _metrics(metrics: dict[str, Any]) -> Entry:
    """The prompt includes the cache, though `extra` counts the writes under the provider's own names."""
    extra = {key: value for key, value in table(metrics.get("extra")).items() if _EXTRA.fullmatch(key)}
    extra.pop("tool_tokens", None)  # Harbor has added Gemini's to the completion
    return usage_entry(NAME, extra | {key: value for key, value in metrics.items() if key != "extra"})
