"""Cursor's usage export. A row is one request to its agent, however many calls that took."""

import re
from collections.abc import Container
from typing import Any

from advisor.runlogs.entry import FAILED, Entry
from advisor.runlogs.formats.fields import first, whole
from advisor.runlogs.formats.usage import usage_entry

_WRITTEN, _UNCACHED = "input (w/ cache write)", "input (w/o cache write)"
HEADERS = (_WRITTEN, _UNCACHED, "cache read", "output tokens")
_CLAUDE = re.compile(r"claude-([4-9][\d.]*)-(sonnet|opus|haiku)")  # it puts the version first, and Anthropic last
MARKS = frozenset({_UNCACHED})


def is_row(keys: Container[str]) -> bool:
    return _UNCACHED in keys


def read(row: dict[str, Any]) -> Entry:
    usage = {"input": row[_UNCACHED], "cache_write": row.get(_WRITTEN), "cache_read": row.get("cache read")}
    usage |= {"output": first(row, "output tokens", "output"), "total": row.get("total_tokens")}
    entry = usage_entry("Cursor", usage, cache_is_apart=True)
    uncached = whole(row[_UNCACHED])
    if entry.tokens - uncached == entry.total and (entry.written or 0) >= uncached > 0:
        entry.written -= uncached  # the total shows that "with cache write" includes the plain input
    entry.model = _CLAUDE.sub(
        lambda found: f"claude-{found[2]}-{found[1].replace('.', '-')}", str(row.get("model", ""))
    )
    entry.cost, entry.is_run = first(row, "cost", "cost ($)", "api cost"), True
    kind = str(row.get("kind")).lower()
    if "errored" in kind or "aborted" in kind:
        entry.left_out = FAILED
    return entry
