"""A stored calendar, summed over some of its months: for the memo's quarters, and for the case in cash alone."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from advisor.core.document.schema import Task
from advisor.core.report.reading import baseline, gain_of, has_calendar
from advisor.core.report.result import Calendar, OptionResult, Result, option_named

MOST_PERIODS = 8


class Sums(NamedTuple):
    """Of some months, undiscounted."""

    build: float
    bills: float  # model bills and fees, with those of the old way while it goes on
    upkeep: float  # likewise
    avoided: float  # the bills, fees and upkeep that the baseline would have had
    hours: float  # freed
    worth: float  # of those hours
    others: float  # errors avoided, and the value that a new product brings in

    @property
    def cash(self) -> float:
        """All that is paid out."""
        return self.build + self.bills + self.upkeep

    @property
    def ahead(self) -> float:
        return self.avoided + self.worth + self.others - self.cash


class CashCase:
    """Of an option, or of having no system when `entry` is None."""

    def __init__(self, result: Result, task: Task, entry: OptionResult | None) -> None:
        own, theirs = _calendar(result, entry), _calendar(result, option_named(result, baseline(result)["name"]))
        self.build, self.count = entry["build"] if entry else 0, len(own["cash"])
        k = np.arange(1, self.count + 1)
        # A month that the life ends inside counts as it does in the lifetime cost.
        inside, live = np.clip(result["life_months"] - (k - 1), 0, 1), np.clip(k - own["build_months"], 0, 1)
        counted = np.where(inside == 1, 1, np.maximum(inside - (1 - live), 0) / np.where(live > 0, live, 1))

        def spent(ours: list[float], before: list[float]) -> Any:
            return np.multiply(before, inside) + np.subtract(ours, before) * counted

        bills, upkeep = spent(own["cash"], theirs["cash"]), spent(own["upkeep"], theirs["upkeep"])
        avoided, hours = np.add(theirs["cash"], theirs["upkeep"]) * inside, np.multiply(own["hours_freed"], counted)
        worth = hours * task.hourly_rate * np.where(hours > 0, task.freed_time_used, 1)
        saved = np.diff([-self.build, *own["ahead"]]) * counted
        self._months = np.array([bills, upkeep, avoided, hours, worth, saved - avoided - worth + bills + upkeep])

    @classmethod
    def of(cls, result: Result, task: Task, entry: OptionResult | None) -> "CashCase | None":
        """None while it, or what runs today, has no price."""
        both = (entry or result["today"], option_named(result, baseline(result)["name"]) or result["today"])
        lacks_months = has_calendar(result) and not all(figures.get("calendar") for figures in both)
        return None if lacks_months or gain_of(result, both[0]) is None else cls(result, task, entry)

    def over(self, first: int, last: int) -> Sums:
        return Sums(self.build if first == 1 else 0, *self._months[:, first - 1 : last].sum(axis=1).tolist())

    @property
    def in_all(self) -> Sums:
        return self.over(1, self.count)

    @property
    def ahead_in_cash(self) -> list[float]:
        """At the end of each month, with nothing for freed hours or errors."""
        so_far = (self.over(1, month) for month in range(1, self.count + 1))
        return [sums.avoided - sums.cash for sums in so_far]

    @property
    def periods(self) -> list[tuple[int, int]]:
        """The first and last month of each quarter. Past two years, the first year's quarters and then years."""
        starts = list(range(1, self.count + 1, 3))
        if len(starts) > MOST_PERIODS:
            starts = [*starts[:4], *starts[4::4]][:MOST_PERIODS]
        return [(first, following - 1) for first, following in pairwise([*starts, self.count + 1])]


def _calendar(result: Result, entry: OptionResult | None) -> Calendar:
    """The older methods stored one month, and held every month to be the same. The first stored no hours."""
    if has_calendar(result):
        stored = (entry or result["today"])["calendar"]
        assert stored
        return stored
    count, before = math.ceil(result["life_months"]), baseline(result)["monthly"] or 0
    if entry:
        monthly, build, hours = entry["monthly"], entry["build"], entry.get("hours_freed") or 0
        cost, cash, upkeep = monthly["total"] or 0, (monthly["model"] or 0) + (monthly["fees"] or 0), monthly["upkeep"]
    else:
        running = option_named(result, baseline(result)["name"])
        hours = (running["monthly"]["hours"] or 0) - result["today"]["hours"] if running else 0
        build, cost, cash, upkeep = 0, result["today"]["monthly"], 0, 0
    ahead = [(before - cost) * k - build for k in range(1, count + 1)]
    return {
        "build_months": 0,
        "rollout_months": 0,
        "cost": [cost] * count,
        "cash": [cash] * count,
        "upkeep": [upkeep or 0] * count,
        "hours_freed": [hours] * count,
        "ahead": ahead,
        "ahead_later": [],
        "out_of_pocket": max(build, -min(ahead)),
    }
