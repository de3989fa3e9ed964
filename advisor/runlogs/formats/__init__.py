"""One small reader a format. Each takes a JSON object, and gives its entries, or None when it isn't its own.

A reader is tried only on an object that has one of its MARKS. One that is a class remembers the rows of its file.
"""

from collections.abc import Callable, Iterator
from typing import Any

from advisor.runlogs.columns import squeezed
from advisor.runlogs.entry import Entry
from advisor.runlogs.formats import (
    atif,
    bedrock,
    claude_code,
    codex,
    cursor,
    gemini_cli,
    inspect_ai,
    langfuse,
    langsmith,
    litellm,
    mini_swe_agent,
    phoenix,
    promptfoo,
    providers,
    spans,
    streams,
)
from advisor.runlogs.formats.fields import RUN_KEYS, first, new_id, table
from advisor.runlogs.formats.pages import Pages
from advisor.runlogs.formats.sessions import Sessions

# The keys under which the formats wrap their rows, or nest one row in another.
_NESTS = frozenset(
    {
        *("resourceSpans", "resource_spans", "scopeSpans", "scope_spans", "batches", "spans", "result"),
        *("instrumentationLibrarySpans", "instrumentation_library_spans", "steps"),
        *("data", "trace", "traces", "observations", "runs", "child_runs", "logs", "results", "items", "calls"),
    }
)
_WRAPPERS = _NESTS | {"events", "logEvents", "messages", "responses", "daily"}  # in a call, these are its contents
_EXPORT_COLUMNS = {
    *("usageDetails", "parentObservationId", "parent_run_id", "parent_run_ids", "run_type"),
    *("usage", "usageMetadata"),
}


class Readers:
    """For one file."""

    def __init__(self, pages: Pages, sessions: Sessions) -> None:
        self.pages = pages
        claude, gemini, events = claude_code.ClaudeCode(sessions), gemini_cli.GeminiCli(), streams.Streams()
        rollouts = codex.Codex(sessions)
        self.finishers = (claude.finish, rollouts.finish, gemini.finish, events.finish)
        # A reader that gives a list has read all that the object holds.
        self.readers: list[tuple[frozenset[str], Callable[[dict[str, Any]], Entry | list[Entry] | None]]] = [
            *((each.MARKS, each.read) for each in (phoenix, spans, langfuse, langsmith, litellm, bedrock, cursor)),
            *((each.MARKS, each.read) for each in (atif, inspect_ai, promptfoo, mini_swe_agent)),
            (claude_code.MARKS, claude.read),
            (codex.MARKS, rollouts.read),
            (gemini_cli.MARKS, gemini.read),
            (streams.MARKS, events.read),
        ]
        self.marks = frozenset().union(*(marks for marks, _ in self.readers))

    def entries(self, value: Any, trace: Any = None, parent: Any = None, scope: str = "") -> Iterator[Entry]:
        """The last three are those of the objects that hold this value, for a row that doesn't name its own."""
        if isinstance(value, list):
            for item in value:
                yield from self.entries(item, trace, parent, scope)
            return
        if not isinstance(value, dict):
            return
        found = self._read(value)
        if isinstance(found, list):
            yield from found
            return
        wrappers = _WRAPPERS if found is None else _NESTS
        nested = [] if wrappers.isdisjoint(value) else [value[key] for key in value if key in wrappers]
        nested = nested and [inner for inner in nested if isinstance(inner, dict | list)]
        if found:
            found.run = trace if found.run in (None, "") else found.run
            found.parent, found.writer = found.parent or parent, found.writer + scope
            found.id = found.id or new_id() if nested else found.id
            yield found
        if nested:
            own = value.get("id") if "observations" in value else first(value, *RUN_KEYS)
            scope = str(table(first(value, "scope", "instrumentationLibrary")).get("name", scope))[:200]
            if found:
                own, parent = found.run, found.id
            else:
                self.pages.see(value)
            yield from self.entries(nested, trace if own is None else own, parent, scope)

    def _read(self, row: dict[str, Any]) -> Entry | list[Entry] | None:
        if not self.marks.isdisjoint(row):
            for marks, read in self.readers:
                if not marks.isdisjoint(row) and (found := read(row)) is not None:
                    return found
        return providers.read(row)

    def finish(self) -> list[Entry]:
        """The entries that were waiting for a later row."""
        return [entry for finish in self.finishers for entry in finish()]


def is_export_header(header: list[str]) -> bool:
    """Whether a table's rows are such objects, with any inner ones written out in their cells."""
    names = {key_for(cell) for cell in header}
    if names & {"usageDetails", "parentObservationId", "usageMetadata"} or {"run_type", "traceId", "id"} <= names:
        return True
    if any(tool.is_row(names) for tool in (langsmith, litellm, phoenix, cursor)):
        return True
    has_no_counts = not any("token" in name.lower() for name in names)
    return has_no_counts and ("usage" in names or "@message" in names or names == {"timestamp", "message"})


_KEYS = {
    squeezed(key): key
    for key in (
        *_EXPORT_COLUMNS,
        *("parent_id", "span_kind"),
        *("traceId", "startTime", "endTime", "providedModelName", "inputUsage", "outputUsage", "totalUsage"),
        *("prompt_tokens", "completion_tokens", "total_tokens", "prompt_token_details", "completion_token_details"),
        *("run_id", "request_id", "session_id", "call_type", "cache_hit", "response_cost", "dotted_order"),
        *phoenix.MARKS,
        *cursor.HEADERS,
        *("costDetails", "totalCost", "calculatedTotalCost"),
    )
}


def key_for(header: str) -> str:
    """A header as its format spells it, whatever its case and punctuation have become."""
    if (name := squeezed(header)).startswith("attributes"):
        return phoenix.key_for(header)
    return _KEYS.get(name, header.strip().lower())
