"""What a session's earlier files said, since one that is resumed or forked goes on from their running totals."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Sessions:
    """Each is by the session's id."""

    totals: dict[str, Counter[str]] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    origins: dict[str, Any] = field(default_factory=dict)  # the first of a line of forks
    runs: dict[str, Any] = field(default_factory=dict)  # the session that a subagent works for
