"""mini-swe-agent's trajectories, which keep the provider's response with each of the model's messages."""

from typing import Any

from advisor.runlogs.entry import Entry
from advisor.runlogs.formats import providers
from advisor.runlogs.formats.fields import inner, new_id, objects, table, whole

NAME = "mini-swe-agent"
MARKS = frozenset({"info"})
_MOST_MISSING = 1000


def read(trajectory: dict[str, Any]) -> list[Entry] | None:
    stats = inner(trajectory, "info", "model_stats")
    if "messages" not in trajectory or not (stats or "trajectory_format" in trajectory):
        return None
    run = new_id()  # an instance's id is shared by every attempt at it
    total, calls = Entry(NAME, run=run, id=run, cost=stats.get("instance_cost")), []
    for message in objects(trajectory["messages"]):
        extra = table(message.get("extra"))
        # With the Responses API, the message is itself the response.
        if entry := providers.read(table(extra.get("response")) or message):
            entry.format, entry.run, entry.parent, entry.start = NAME, run, run, None
            entry.cost = extra.get("cost") or entry.cost
            calls.append(entry)
    missing = min(whole(stats.get("api_calls")) - len(calls), _MOST_MISSING)
    return [total, *calls, *(Entry(NAME, run=run, is_call=True) for _ in range(missing))]
