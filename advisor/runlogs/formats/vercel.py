"""The Vercel AI SDK's spans. Many state only an input and an output, and leave the rest in the provider's metadata."""

from typing import Any

from advisor.runlogs import doubts
from advisor.runlogs.entry import Entry
from advisor.runlogs.formats.fields import inner, table, whole
from advisor.runlogs.formats.usage import usage_entry


def add_details(entry: Entry, metadata: Any) -> None:
    """Where it isn't known whether the span's counts include a detail, that is left to `count_rules`."""
    by_provider = table(metadata)
    if anthropic := inner(by_provider, "anthropic"):
        _add_anthropics(entry, anthropic)
    if google := inner(by_provider, "google", "usageMetadata") or inner(by_provider, "vertex", "usageMetadata"):
        entry.read = entry.read or whole(google.get("cachedContentTokenCount"))
        if not entry.total and whole(google.get("promptTokenCount")) == entry.input[0]:
            entry.reasoning, entry.total = whole(google.get("thoughtsTokenCount")), whole(google.get("totalTokenCount"))
    if bedrock := inner(by_provider, "bedrock", "usage"):
        _add_bedrocks(entry, bedrock)
    if entry.read is None:
        entry.read = whole(inner(by_provider, "openai").get("cachedPromptTokens")) or None


def _add_bedrocks(entry: Entry, usage: dict[str, Any]) -> None:
    entry.written = entry.written or whole(usage.get("cacheWriteInputTokens")) or entry.written
    if entry.read is None and "cacheReadInputTokens" in usage:
        entry.read = whole(usage["cacheReadInputTokens"])
    if entry.read is None and entry.written:
        entry.doubts += ((doubts.NO_READ_COUNTS, entry.written),)


def _add_anthropics(entry: Entry, anthropic: dict[str, Any]) -> None:
    as_sent = table(anthropic.get("usage"))
    sent = usage_entry("", as_sent, cache_is_apart=True)
    entry.written_1h = entry.written_1h or sent.written_1h
    if "cacheCreationInputTokens" not in anthropic or entry.written is not None:
        return
    entry.written, entry.total = whole(anthropic["cacheCreationInputTokens"]), 0
    entry.read = entry.read or sent.read or whole(anthropic.get("cacheReadInputTokens"))
    # The span's input includes the cache from version 6 on, which only Anthropic's own count shows.
    with_cache = (sent.input[0] or 0) + entry.read + entry.written
    entry.cache_is_apart = sent.input[0] is None or bool(sent.passes) or (entry.input[0] or 0) < with_cache
