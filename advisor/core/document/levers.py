"""The kinds of change that could make an option cheaper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LeverKind:
    changes_answers: bool
    hours: float  # our guess at what the change takes to build and test


LEVERS = {
    "caching": LeverKind(False, 16),
    "batch": LeverKind(False, 24),
    "together": LeverKind(False, 40),
    "trim": LeverKind(True, 24),
    "compact": LeverKind(True, 40),
    "cap": LeverKind(False, 4),  # it hands off the runs that it cuts, and that is priced
    "model": LeverKind(True, 24),
    "cascade": LeverKind(True, 60),
}
