"""Where each choice stands against the baseline, month by month, as a result stored it."""

import math
from dataclasses import dataclass

import numpy as np

from advisor.charts.shortlist import Choice, choices
from advisor.core.document.schema import TODAY
from advisor.core.report.reading import baseline, lacks_a_fee
from advisor.core.report.result import Calendar, Result, option_named


@dataclass(frozen=True)
class Position:
    choice: Choice
    months: list[float]  # from today
    ahead: list[float]  # at each of those: the savings so far, less the build
    payback_months: float | None
    is_baseline: bool
    live_at: float = 0
    rolled_out_at: float = 0

    @property
    def build(self) -> float:
        return -self.ahead[0]

    def at(self, months: float) -> float:
        return float(np.interp(months, self.months, self.ahead))


def positions(result: Result, focus: str | None) -> list[Position]:
    """One for each choice that has a price. While what runs today has none, nothing has a saving."""
    against, found = baseline(result), []
    running = option_named(result, against["name"])
    if against["monthly"] is None or (running and lacks_a_fee(running)):
        return []
    for choice in choices(result, focus):
        entry, is_baseline = choice.entry, against["name"] == (choice.entry["name"] if choice.entry else TODAY)
        if entry is None:
            build, saving = 0.0, against["monthly"] - result["today"]["monthly"]
            payback = 0.0 if saving > 0 else None
        elif entry["lifetime"] is not None and entry["saving"] is not None:
            build, saving, payback = entry["build"], entry["saving"], entry["payback_months"]
        else:
            continue
        if calendar := entry.get("calendar") if entry else result["today"].get("calendar"):
            live_at, rolled_out_at = calendar["build_months"], calendar["build_months"] + calendar["rollout_months"]
            found.append(Position(choice, *_by_month(calendar, build), payback, is_baseline, live_at, rolled_out_at))
        else:  # it was saved by a method in which every month is the same
            last = math.ceil(max(result["horizon_months"], result["life_months"]))
            found.append(Position(choice, [0, last], [-build, saving * last - build], payback, is_baseline))
    return found


def _by_month(calendar: Calendar, build: float) -> tuple[list[float], list[float]]:
    """Nothing is saved before it is live, so the line bends there and not at the start of that month."""
    ahead = [-build, *calendar["ahead"], *calendar["ahead_later"]]
    points: dict[float, float] = dict(enumerate(ahead))
    if (live_at := calendar["build_months"]) < len(ahead) - 1:
        points[live_at] = ahead[math.floor(live_at)]
    months = sorted(points)
    return months, [points[month] for month in months]
