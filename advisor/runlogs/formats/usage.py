"""Any maker's usage object to an Entry. No key is passed over: each is used, has no bearing, or is warned of."""

import re
from typing import Any

from advisor.runlogs import doubts, values
from advisor.runlogs.entry import Entry
from advisor.runlogs.formats.fields import objects, table, whole
from advisor.runlogs.usage_keys import Role, role_of

_BILLED = {
    *(Role.INPUT, Role.UNCACHED, Role.TOOL_INPUT, Role.OUTPUT, Role.REASONING),
    *(Role.READ, Role.WRITTEN, Role.WRITTEN_5M, Role.WRITTEN_1H),
}
_TIER_IN_KEY = re.compile("priority|flex")
_DEEPEST = 4
_TICKS = 1e10  # in a dollar, as xAI counts
_INPUT, _OUTPUT = Role.INPUT, Role.OUTPUT  # an Enum's members are slow to look up


def flattened(usage: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """With a dotted name for each inner count."""
    found = {}
    for key, value in usage.items():
        if not isinstance(value, dict | list):
            found[prefix + key] = value
        elif prefix.count(".") >= _DEEPEST:
            continue
        elif isinstance(value, dict):
            found |= flattened(value, f"{prefix}{key}.")
        else:  # Gemini lists its counts by modality, and Bedrock its writes by how long they are kept
            for part in objects(value):
                if label := part.get("modality") or part.get("ttl"):
                    counts = {name: part[name] for name in part if name not in ("modality", "ttl")}
                    found |= flattened(counts, f"{prefix}{key}.{label}.")
    return found


def usage_entry(name: str, usage: dict[str, Any], cache_is_apart: bool = False, habits: int = 0) -> Entry:
    """Two keys with one role are two names for one count, of which one may have been left at 0."""
    entry = Entry(name, cache_is_apart=cache_is_apart, habits=habits)
    found: dict[Role, int] = {}
    others, tier = [], None
    for key, value in flattened(usage).items():
        if value is None:
            continue
        if (role := role_of(key)) not in _BILLED:
            others.append((role, key, value))
            continue
        try:
            count = values.count(value)
        except ValueError as error:
            entry.left_out = f"a token count {error}"
            continue
        if count is not None and count >= found.get(role, 0):
            found[role] = count
    entry.input, entry.output = (found.pop(_INPUT, None),), (found.pop(_OUTPUT, None),)
    if found:
        _add_details(entry, found)
    for role, key, value in others:
        if role is Role.TIER:
            tier = value if doubts.is_other_tier(value) else tier
        elif role is Role.NO_BEARING:
            tier = named[0] if value and (named := _TIER_IN_KEY.search(key)) else tier
        else:
            _add_other(entry, role, key, value)
    if tier:
        note_tier(entry, tier)
    if usage.get("is_byok") is True:  # OpenRouter's cost is then only its fee, and the provider bills the rest
        upstream = table(usage.get("cost_details")).get("upstream_inference_cost")
        entry.cost = values.stated_cost(entry.cost) + values.stated_cost(upstream)
    elif "cost_in_usd_ticks" in usage and not entry.cost:
        entry.cost = values.stated_cost(usage["cost_in_usd_ticks"]) / _TICKS
    if "iterations" in usage:
        _add_passes(entry, objects(usage["iterations"]))
    return entry


def note_tier(entry: Entry, tier: Any) -> None:
    if doubts.is_other_tier(tier):
        doubt = (doubts.other_tier(tier.lower()), entry.tokens)
        entry.doubts = (*(other for other in entry.doubts if other[0] != doubt[0]), doubt)


def _add_details(entry: Entry, found: dict[Role, int]) -> None:
    entry.read, entry.written = found.get(Role.READ), found.get(Role.WRITTEN)
    entry.written_1h, entry.reasoning = found.get(Role.WRITTEN_1H, 0), found.get(Role.REASONING, 0)
    if by_life := found.get(Role.WRITTEN_5M, 0) + entry.written_1h:
        entry.written = max(entry.written or 0, by_life)
    if Role.UNCACHED in found:
        uncached = found[Role.UNCACHED]
        if entry.input[0] in (None, uncached) and (entry.read or entry.input[0] is None):
            entry.input, entry.cache_is_apart = (uncached,), True
    if Role.TOOL_INPUT in found and entry.input[0] is not None:
        entry.input = (*entry.input, found[Role.TOOL_INPUT])
    if entry.output[0] is None and entry.reasoning:  # Gemini omits a count of 0
        entry.output = (0,)


def _add_other(entry: Entry, role: Role, key: str, value: Any) -> None:
    if role is Role.COST:
        entry.cost = entry.cost or value
    elif not (count := whole(value)):
        return
    elif role is Role.TOTAL:
        entry.total = max(entry.total, count)
    elif role is Role.CALLS:
        entry.calls = count
    elif role is Role.SEARCHES:
        entry.doubts += ((doubts.SEARCHES, entry.tokens),)
    else:
        entry.doubts += ((doubts.MEDIA if role is Role.MEDIA else doubts.unknown_count(key), count),)


def _add_passes(entry: Entry, iterations: list[dict[str, Any]]) -> None:
    """Anthropic's top-level counts cover a call's own messages, and none of the other passes that it bills."""
    own, passes = 0, []
    for counts in iterations:
        extra = usage_entry(entry.format, {key: counts[key] for key in counts if key != "iterations"}, True)
        if counts.get("type") in ("message", "fallback_message", None):
            own += extra.tokens
        else:
            extra.is_call, extra.model = True, counts.get("model")
            extra.doubts += ((doubts.PASSES, extra.tokens),)
            passes.append(extra)
    if passes and entry.tokens >= own + sum(extra.tokens for extra in passes) > 0 < own:
        return  # a gateway has added them in already
    entry.passes = tuple(passes)
    if own > entry.tokens:
        entry.doubts += ((doubts.unknown_count("iterations"), own - entry.tokens),)
