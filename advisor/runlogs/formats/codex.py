"""Codex: its saved sessions, and the events of `codex exec --json`. Both state running totals."""

import re
from collections import Counter
from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.entry import FAILED, NO_CALL, Entry
from advisor.runlogs.formats.fields import inner, new_id, table, whole
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import called_in, tool_name

NAME = "Codex"
MARKS = frozenset({"type"})
_EXEC_EVENT = re.compile(r"(thread|turn|item)\.(started|updated|completed|failed)")
_TOOL_ITEMS = {"command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search"}
_LINES = {"session_meta", "turn_context", "event_msg", "response_item", "compacted", "token_usage_record"}


class Codex:
    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions
        self.run = self.origin = new_id()
        self.forked_from = self.model = None
        self.records: dict[str, Entry] = {}  # by response
        self.counted: Counter[tuple[Any, ...]] = Counter()  # the calls that a running total has told of
        self.so_far: Counter[str] = Counter()
        self.is_session = False
        self.tools: tuple[str, ...] = ()  # called since the last count

    def read(self, row: dict[str, Any]) -> list[Entry] | None:
        kind, payload = str(row["type"]), table(row.get("payload"))
        if _EXEC_EVENT.fullmatch(kind):
            return [self._of_exec(kind, row)]
        if "payload" not in row or not (self.is_session or kind in _LINES):
            return None
        self.is_session = True
        if kind == "session_meta":
            self._start(payload)
        elif kind == "turn_context":
            self.model = payload.get("model")
        elif kind == "token_usage_record":
            self._record(payload, row.get("timestamp"))
        elif kind == "response_item":
            self.tools += called_in(payload)
        elif payload.get("type") == "token_count":
            return [self._call(payload, row.get("timestamp"))]
        return [NO_CALL]

    def finish(self) -> list[Entry]:
        """Newer versions also keep a record of each response. A compaction has one, and is in no running total."""
        unlisted = []
        for record in self.records.values():
            self.counted[_likeness(record)] -= 1
            if self.counted[_likeness(record)] < 0:
                unlisted.append(record)
        return [*unlisted, Entry(NAME, run=self.run, tools=self.tools)] if self.tools else unlisted

    def _start(self, about: dict[str, Any]) -> None:
        """A fork starts with a copy of the sessions that it came from, and a subagent works for its parent's run."""
        own, source = about.get("id") or new_id(), about.get("forked_from_id")
        origins, runs = self.sessions.origins, self.sessions.runs
        if own == self.forked_from:  # the copy starts, and may be of a fork too
            self.origin = origins.get(str(source), source) or self.origin
            self.forked_from = source or own
            return
        parent = inner(about, "source", "subagent", "thread_spawn").get("parent_thread_id")
        self.run = runs[str(own)] = runs.get(str(parent), parent) or own
        self.origin = origins[str(own)] = origins.get(str(source), source) or own
        self.forked_from, self.so_far = source, Counter()

    def _record(self, payload: dict[str, Any], start: Any) -> None:
        entry = usage_entry(NAME, table(payload.get("usage")))
        if entry.tokens or entry.left_out:
            entry.run, entry.model, entry.start, entry.is_call = self.run, self.model, start, True
            entry.response = payload.get("response_id")
            self.records[str(entry.response or new_id())] = entry

    def _call(self, payload: dict[str, Any], start: Any) -> Entry:
        info = table(payload.get("info"))
        if "input_tokens" in payload:  # the first versions stated only the call's own counts
            info = {"last_token_usage": payload}
        total, last = _counts(info.get("total_token_usage")), table(info.get("last_token_usage"))
        is_first, added = not self.so_far, total - self.so_far
        if total and total == self.so_far:  # it is stated again whenever the rate limits are
            return NO_CALL
        self.so_far = total or self.so_far
        entry = usage_entry(NAME, last or {key: added[key] for key in total})
        if not entry.tokens and not entry.left_out:
            return NO_CALL
        entry.run, entry.model, entry.start, entry.is_call = self.run, self.model, start, True
        entry.response = (self.origin, sorted(total.items())) if total else None
        entry.tools, self.tools = self.tools, ()
        self.counted[_likeness(entry)] += 1
        unlisted = added["input_tokens"] + added["output_tokens"] - entry.tokens
        if unlisted > 0 and not (is_first and self.forked_from):
            entry.doubts += ((doubts.CALLS_MISSING, unlisted),)
        return entry

    def _of_exec(self, kind: str, row: dict[str, Any]) -> Entry:
        if kind == "thread.started" and row.get("thread_id") != self.run:
            self._start({"id": row.get("thread_id")})
        if kind == "turn.failed":
            return Entry(NAME, run=self.run, left_out=FAILED)
        item = table(row.get("item"))
        if kind == "item.completed" and str(item.get("type")) in _TOOL_ITEMS:
            return Entry(NAME, run=self.run, tools=(tool_name(item.get("tool")) or item["type"],), is_tool=True)
        if kind != "turn.completed":
            return NO_CALL
        total, earlier = _counts(row.get("usage")), self.sessions.totals.get(str(self.run), Counter())
        self.sessions.totals[str(self.run)] = total if total.total() else earlier
        added = total - earlier if total >= earlier else total
        entry = usage_entry(NAME, {key: added[key] for key in total})
        entry.run, entry.is_run = self.run, True
        return entry


def _likeness(call: Entry) -> tuple[Any, ...]:
    return str(call.run), call.input, call.output


def _counts(usage: Any) -> Counter[str]:
    return Counter({key: whole(value) for key, value in table(usage).items()})
