"""The events of streamed responses, where one call is told in several. OpenAI's share an id, so need no state."""

from collections import defaultdict
from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats import providers
from advisor.runlogs.formats.fields import RUN_KEYS, first, new_id, objects, table
from advisor.runlogs.tool_names import called_in

_BEDROCK_EVENTS = {"messageStart", "messageStop", "contentBlockStart", "contentBlockDelta", "contentBlockStop"}
MARKS = frozenset({"type", "candidates", *_BEDROCK_EVENTS})
_MOST_OPEN = 100  # streams of one run, among which a closing event's own is looked for


class Streams:
    def __init__(self) -> None:
        self.open: dict[str, list[dict[str, Any]]] = defaultdict(list)  # Anthropic's first events, by run
        self.closed: dict[str, dict[str, Any]] = {}
        self.unfinished: dict[str, Entry] = {}  # Gemini's last chunk, by run

    def read(self, row: dict[str, Any]) -> list[Entry] | None:
        kind, run = str(row.get("type")), str(first(row, *RUN_KEYS))
        if kind == "message_start":
            self.open[run].append(row | {"message": {"id": new_id()} | table(row.get("message"))})
            return [NO_CALL]
        if kind == "message_delta":
            return self._closing(row, run)
        if kind == "content_block_start" and self.open[run] and (tools := called_in(row.get("content_block"))):
            message = self.open[run][-1]["message"]
            message["content"] = [*objects(message.get("content")), {"type": "tool_use", "name": tools[0]}]
        if "contentBlockStart" in row and (tools := called_in(table(row["contentBlockStart"]).get("start"))):
            return [Entry("Amazon Bedrock usage", run=first(row, *RUN_KEYS), tools=tools, is_tool=True)]
        is_quiet = kind.startswith(("content_block_", "response.")) or kind in ("message_stop", "ping")
        if (is_quiet and "response" not in row) or not _BEDROCK_EVENTS.isdisjoint(row):
            return [NO_CALL]
        return self._chunk(row, run) if "candidates" in row else None

    def finish(self) -> list[Entry]:
        entries = [entry for rows in self.open.values() for row in rows if (entry := providers.read(row))]
        for entry in entries:
            entry.doubts += ((doubts.NO_LAST_EVENT, entry.tokens),)
        self.open.clear()
        return entries

    def _closing(self, row: dict[str, Any], run: str) -> list[Entry] | None:
        """Its counts are running totals, so those that it states replace the first event's."""
        counts = {key: value for key, value in table(row.get("usage")).items() if value is not None}
        if waiting := self.open[run]:
            recent = range(len(waiting) - 1, max(len(waiting) - _MOST_OPEN, 0) - 1, -1)
            inputs = {at: table(waiting[at]["message"].get("usage")).get("input_tokens") for at in recent}
            self.closed[run] = waiting.pop(next((at for at in recent if inputs[at] == counts.get("input_tokens")), -1))
        if run not in self.closed:
            return None
        message = self.closed[run]["message"]
        stated = table(message.get("usage"))
        message["usage"] = stated | {key: value for key, value in counts.items() if value or key not in stated}
        return [providers.read(self.closed[run]) or NO_CALL]

    def _chunk(self, row: dict[str, Any], run: str) -> list[Entry] | None:
        """Gemini repeats its running counts in each chunk, and older versions give the response no id."""
        if not (entry := providers.read(row)):
            if "responseId" not in row:
                return None
            tools = called_in(row)
            return [Entry("Gemini usage", response=row["responseId"], tools=tools) if tools else NO_CALL]
        is_last = any(first(each, "finishReason", "finish_reason") for each in objects(row["candidates"]))
        before = self.unfinished.pop(run, None)
        goes_on = before and before.input[0] == entry.input[0] and (is_last or entry.tokens >= before.tokens)
        entry.response = entry.response or (before.response if before and goes_on else new_id())
        if not is_last and objects(row["candidates"]):
            self.unfinished[run] = entry
        return [entry]
