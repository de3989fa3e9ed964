"""One small reader a format. Each takes a JSON object and gives an Entry, or None when the object isn't its own."""

from collections.abc import Iterator
from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats import langfuse, langsmith, litellm, providers, spans

_READERS = (spans.read, langfuse.read, langsmith.read, litellm.read, providers.read)
# The keys under which the formats wrap their rows, or nest one row in another.
_WRAPPERS = {
    *("resourceSpans", "resource_spans", "scopeSpans", "scope_spans", "batches", "spans", "result"),
    *("instrumentationLibrarySpans", "instrumentation_library_spans"),
    *("data", "trace", "traces", "observations", "runs", "child_runs", "logs", "results", "items", "calls"),
}
_EXPORT_COLUMNS = {"usageDetails", "usage_details", "parentObservationId", "parent_run_id", "usage", "usageMetadata"}


def entries_in(value: Any, trace: Any = None) -> Iterator[Entry]:
    """`trace` is the id of the object that holds this value, for a row that doesn't name its own."""
    if isinstance(value, list):
        for item in value:
            yield from entries_in(item, trace)
    elif isinstance(value, dict):
        for read in _READERS:
            if entry := read(value):
                entry.run = trace if entry.run in (None, "") else entry.run
                yield entry
                break
        if not _WRAPPERS.isdisjoint(value):
            own = value.get("id") if "observations" in value else value.get("run_id")
            for key, inner in value.items():
                if key in _WRAPPERS:
                    yield from entries_in(inner, trace if own is None else own)


def is_export_header(header: list[str]) -> bool:
    """Whether a table's rows are such objects, with any inner ones written out in their cells."""
    names = {key_for(cell) for cell in header}
    is_export = bool(names & (_EXPORT_COLUMNS - {"usage"})) or litellm.is_row(names)
    return is_export or ("usage" in names and not any("token" in name.lower() for name in names))


_KEYS = {
    key.lower(): key
    for key in (*_EXPORT_COLUMNS, "traceId", "startTime", "providedModelName", "inputUsage", "outputUsage")
}


def key_for(header: str) -> str:
    """A header as its format spells it, whatever its case has become."""
    return _KEYS.get(header.strip().lower(), header.strip().lower())
