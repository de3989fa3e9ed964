"""A reply's tokens, as they are billed."""

from typing import Any

from pydantic_ai.usage import RequestUsage

from advisor.trials.client import Usage


def billed_usage(used: RequestUsage, stated: dict[str, Any], is_kept_an_hour: bool) -> Usage:
    """`stated` is the reply's own `usage`. Its total decides what the two counts include, as it does in a log."""
    takes, gives = used.input_tokens, used.output_tokens
    read = max(used.cache_read_tokens, _count(stated, "cache_read_input_tokens"))
    written = max(
        used.cache_write_tokens, _count(stated, "cache_creation_input_tokens")
    )  # as a gateway to Claude has it
    reasoning = max(_count(used.details, key) for key in ("reasoning_tokens", "thoughts_tokens", "thinking_tokens"))
    if total := _count(stated, "total_tokens"):
        beyond = max(total - takes - gives, 0)
        cache_beside = next((cache for cache in (read + written, written) if beyond - cache in (0, reasoning)), 0)
        takes, gives = takes + cache_beside, gives + beyond - cache_beside
        reasoning = max(reasoning, beyond - cache_beside)
    elif reasoning > gives:
        gives += reasoning
    if read + written > takes:  # so neither the input nor the total has them
        takes += written if read <= takes else read + written
    return Usage(takes, gives, read, written, written if is_kept_an_hour else 0, min(reasoning, gives))


def _count(counts: dict[str, Any], key: str) -> int:
    value = counts.get(key)
    return max(value, 0) if isinstance(value, int) else 0
