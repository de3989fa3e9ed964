"""Gemini CLI: its saved chats, whole or a message to a line, and the totals of a headless run."""

from typing import Any

from advisor.runlogs.count_rules import REASONING_BESIDE
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats.fields import first, inner, new_id, objects, table, whole
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import called_in

NAME = "Gemini CLI"
MARKS = frozenset({"type", "messages", "projectHash", "$set", "$rewindTo", "stats"})


class GeminiCli:
    def __init__(self) -> None:
        self.run, self.is_chat = new_id(), False
        self.calls: dict[str, Entry] = {}  # a message is written again whenever it changes

    def read(self, row: dict[str, Any]) -> list[Entry] | None:
        models = inner(row, "stats", "models") if "stats" in row else {}
        if models and (row.get("type") == "result" or any("api" in table(each) for each in models.values())):
            run = first(row, "session_id") or new_id()
            return [_totals(name, table(stats), run) for name, stats in models.items()]
        messages = objects(first(table(row.get("$set")) or row, "messages")) or [row]
        answers = [message for message in messages if _is_an_answer(message)]
        if "sessionId" in row and ("projectHash" in row or answers):
            self.run, self.is_chat = row["sessionId"], True
        if not (answers or self.is_chat):
            return None
        for message in answers:
            entry = usage_entry(NAME, table(message.get("tokens")), habits=REASONING_BESIDE)
            if entry.tokens or entry.left_out:
                entry.run, entry.id, entry.is_call = self.run, message.get("id") or new_id(), True
                entry.model, entry.start = message.get("model"), message.get("timestamp")
                entry.tools = called_in(message.get("toolCalls"), is_a_call=True)
                self.calls[f"{self.run} {entry.id}"] = entry
            elif tools := called_in(message.get("toolCalls"), is_a_call=True):
                uncounted = Entry(NAME, run=self.run, start=message.get("timestamp"), tools=tools)
                self.calls.setdefault(f"{self.run} {message.get('id') or new_id()}", uncounted)
        return [NO_CALL]

    def finish(self) -> list[Entry]:
        return list(self.calls.values())


def _is_an_answer(message: dict[str, Any]) -> bool:
    return message.get("type") == "gemini" or {"input", "thoughts"} <= table(message.get("tokens")).keys()


def _totals(model: str, stats: dict[str, Any], run: Any) -> Entry:
    # Its `input` is the part of `prompt` that was not cached, and the larger of the two is the one that is used.
    entry = usage_entry(NAME, table(stats.get("tokens")) or stats, habits=REASONING_BESIDE)
    if "tokens" not in stats and not entry.reasoning:  # the stream's result has the thoughts only in its total
        entry.reasoning = max(entry.total - entry.tokens, 0)
    api = table(stats.get("api"))
    entry.run, entry.model, entry.is_run = run, model, True
    entry.calls = max(whole(api.get("totalRequests")) - whole(api.get("totalErrors")), 1)
    return entry
