"""The three-way merge, by which a write from a stale page changes only what its author changed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Merged:
    changes: dict[str, Any] = field(default_factory=dict)  # the values to write
    conflicts: dict[str, Any] = field(default_factory=dict)  # the stored values that the author must see first


def merge(
    shown: Mapping[str, Any], typed: Mapping[str, Any], stored: Mapping[str, Any], retyped: Collection[str] = ()
) -> Merged:
    """Compare what an author was shown, what they sent back, and what is stored now. All three are by name.

    A value that is as it was shown is no change, unless it was `retyped`. One that was not shown at all, as when a
    program sends it, is simply written. A frozenset is a set of ticks, which two people can't move in opposite ways.
    """
    merged = Merged()
    for name, mine in typed.items():
        theirs = stored.get(name)
        was = shown.get(name, theirs)
        if mine == was and name not in retyped:
            continue
        if theirs in (was, mine):
            merged.changes[name] = mine
        elif isinstance(mine, frozenset):
            merged.changes[name] = (stored[name] - (was - mine)) | (mine - was)
        else:
            merged.conflicts[name] = theirs
    return merged
