"""Claude Code and the Claude Agent SDK: saved transcripts, and the stream that ends in a result.

A message is repeated for each of its blocks, and in the stream its output count may be a placeholder. The result is
the run's total. Its `usage` covers the main agent, and its `modelUsage` the subagents too.
"""

from collections import Counter, defaultdict
from typing import Any

from advisor.runlogs import doubts, values
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats import providers
from advisor.runlogs.formats.fields import RUN_KEYS, first, inner, new_id, table, whole
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.formats.streams import Streams

NAME = "Claude Code"
MARKS = frozenset({"type"})
_QUIET = {
    *("system", "user", "summary", "file-history-snapshot", "queue-operation", "attachment", "rate_limit_event"),
    *("tool_progress", "tool_use_summary", "auth_status", "prompt_suggestion", "conversation_reset", "active_goal"),
}
_ITS_KEYS = {"session_id", "sessionId", "subtype", "leafUuid", "messageId", "parentUuid"}
_PLACEHOLDER = 5  # tokens of output, at most
_COUNTS = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_input_tokens": "cacheReadInputTokens",
    "cache_creation_input_tokens": "cacheCreationInputTokens",
}
_DETAILS = {"ephemeral_1h_input_tokens": "cacheCreationEphemeral1hInputTokens", "searches": "webSearchRequests"}


class ClaudeCode:
    def __init__(self, sessions: Sessions) -> None:
        self.waiting: dict[str, dict[str, Entry]] = defaultdict(dict)  # calls since the last result, by run and id
        self.sessions = sessions
        self.streams = Streams()

    def read(self, row: dict[str, Any]) -> list[Entry] | None:
        kind, run = str(row["type"]), first(row, *RUN_KEYS)
        if _ITS_KEYS.isdisjoint(row):
            return None
        if kind == "result" and ("usage" in row or "modelUsage" in row):
            return self._result(row, run)
        if kind == "stream_event":
            return self._hold(self.streams.read(table(row.get("event")) | {"run_id": run}) or [], run)
        if kind == "progress":  # a subagent's message
            row = inner(row, "data", "message") | {"run_id": run}
        elif kind != "assistant":
            return [NO_CALL] if kind in _QUIET and "usage" not in row else None
        entry = providers.read(row)
        if entry is None or entry.model == "<synthetic>":  # a notice that no model wrote
            return [NO_CALL]
        return self._hold([entry], run)

    def finish(self) -> list[Entry]:
        entries = [entry for calls in self.waiting.values() for entry in calls.values()]
        for entry in entries:
            if 0 < (output := entry.output[0] or 0) <= _PLACEHOLDER:
                entry.doubts += ((doubts.PLACEHOLDERS, output),)
        return entries

    def _hold(self, entries: list[Entry], run: Any) -> list[Entry]:
        calls = self.waiting[str(run)]
        for entry in entries:
            if entry is not NO_CALL:
                entry.format, key = NAME, str(entry.response or new_id())
                earlier = calls.get(key)
                if earlier is None or entry.tokens > earlier.tokens:
                    calls[key] = entry
                if earlier:
                    calls[key].tools = tuple(dict.fromkeys(earlier.tools + entry.tools))
        return [NO_CALL]

    def _result(self, row: dict[str, Any], run: Any) -> list[Entry]:
        calls = list(self.waiting.pop(str(run), {}).values())
        by_model = {name: table(counts) for name, counts in table(row.get("modelUsage")).items()}
        main = Counter({key: whole(table(row.get("usage")).get(key)) for key in _COUNTS})
        every = Counter(
            {
                key: sum(whole(each.get(name)) for each in by_model.values())
                for key, name in (_COUNTS | _DETAILS).items()
            }
        )
        stated, cost = every if every.total() else main, values.dollars(first(row, "total_cost_usd", "cost_usd"))
        earlier, earlier_cost = self.sessions.totals.get(str(run), Counter()), self.sessions.costs.get(str(run), 0)
        if stated.total():  # a crash's result is all zeros
            self.sessions.totals[str(run)], self.sessions.costs[str(run)] = stated, cost
        billed = calls + [extra for call in calls for extra in call.passes]
        listed = sum(call.tokens for call in billed)
        if stated >= earlier and (stated - earlier).total() >= (listed or main.total()):  # it runs on over a session
            stated, cost = stated - earlier, max(cost - earlier_cost, 0)
        total = providers.provider_entry({key: stated[key] for key in _COUNTS}, NAME)
        total.run, total.id, total.cost, total.is_run = run, first(row, "uuid") or new_id(), cost, True
        total.calls = 1 if calls else whole(row.get("num_turns")) or 1
        total.model = max(by_model, key=lambda name: whole(by_model[name].get("outputTokens")), default=None)
        if not calls:
            hour = providers.provider_entry(table(row.get("usage"))).written_1h
            total.written_1h = min(max(hour, stated["ephemeral_1h_input_tokens"]), total.written or 0)
        if stated["searches"] and not any(words == doubts.SEARCHES for call in calls for words, _ in call.doubts):
            (calls or [total])[-1].doubts += ((doubts.SEARCHES, total.tokens),)
        for call in calls:
            call.parent = total.id
        # If just the main agent's calls are listed, the rest of the output is that of other calls or an earlier query.
        output = sum(call.output[0] or 0 for call in billed)
        is_main = listed - output == main.total() - main["output_tokens"] < total.tokens - stated["output_tokens"]
        _share_output(calls, (main if is_main else stated)["output_tokens"] - output)
        return [*calls, total]


def _share_output(calls: list[Entry], lacking: int) -> None:
    for position, call in enumerate(calls if lacking > 0 else ()):
        share = lacking // len(calls) + (position < lacking % len(calls))
        call.output = ((call.output[0] or 0) + share,)
        call.doubts += ((doubts.OUTPUT_SHARED, share),)
