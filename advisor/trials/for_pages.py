"""A trial's results as the pages show them: a table, a race, answers side by side, and the next one to grade."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from advisor.core.display import duration, percent, show
from advisor.trials.cases import Case
from advisor.trials.journal import GRADER, Call, Run
from advisor.trials.plan import PlannedOption
from advisor.trials.results import COLUMNS, TrialResults


def cells_of(figures: dict[str, Any]) -> list[str]:
    return [show(figures[key], unit) if figures.get(key) is not None else "" for key, (_, unit) in COLUMNS.items()]


def colour_of(option: PlannedOption) -> str:
    return option.steps[-1].step.shape


def table_of(results: TrialResults, forecasts: dict[str, Any]) -> list[dict[str, Any]]:
    """For each option, its cells as (measured, forecast, how far the forecast was out)."""
    rows = []
    for option, measured in zip(results.plan.options, results.options(), strict=True):
        forecast = forecasts.get(option.name, {})
        errors = [_error(forecast.get(key), measured[key]) for key in COLUMNS]
        cells = list(zip(cells_of(measured), cells_of(forecast), errors, strict=True))
        rows.append({"name": option.name, "colour": colour_of(option), "runs": measured["runs"], "cells": cells})
    return rows


def _error(forecast: float | None, measured: float | None) -> str:
    if not forecast or not measured or abs(forecast / measured - 1) < 0.005:
        return ""
    if forecast >= 2 * measured:
        return f"{show(forecast / measured, 'number', digits=2)}× as much"
    return f"{percent(abs(forecast / measured - 1), 2)} {'over' if forecast > measured else 'under'}"


@dataclass(frozen=True)
class Bar:
    call: Call
    row: int
    left: str  # these two are shares of the common clock
    width: str


@dataclass
class Lane:
    name: str
    colour: str
    run: Run | None
    failure: str
    calls: list[Call]  # with the grader's
    bars: list[Bar] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return max((bar.row for bar in self.bars), default=0) + 1


@dataclass(frozen=True)
class Race:
    number: int
    case: Case
    lanes: list[Lane]
    clock: list[str]
    is_blind: bool  # a person has yet to grade one of its answers, and must not see who wrote it


def keys_of_case(results: TrialResults, number: int) -> list[str]:
    """Of the first try of a case, which counts from 1."""
    count = len(results.plan.options)
    return [run.key for run in results.plan.runs[(number - 1) * count : number * count]]


def race_of(results: TrialResults, number: int, calls: list[Call]) -> Race:
    """Every lane starts at 0, as if it had the provider to itself. Calls made at once stack."""
    history, lanes = results.history, []
    timed = [call for call in calls if call.counts and call.step != GRADER]
    longest = max((call.offset + call.seconds for call in timed), default=0) or 1
    for option, key in zip(results.plan.options, keys_of_case(results, number), strict=True):
        own = sorted((call for call in calls if call.run == key), key=lambda call: (call.offset, call.place))
        lane = Lane(option.name, colour_of(option), history.runs.get(key), history.failures.get(key, ""), own)
        free_at: dict[int, float] = defaultdict(float)
        for call in own:
            if call in timed:
                row = next(row for row in range(len(own)) if free_at[row] <= call.offset + 1e-9)
                free_at[row] = call.offset + call.seconds
                lane.bars.append(Bar(call, row, f"{call.offset / longest:.2%}", f"{call.seconds / longest:.2%}"))
        lanes.append(lane)
    is_by_hand = results.plan.grader == "by_hand"
    is_blind = any(not lane.run.outcome if lane.run else is_by_hand and lane.calls for lane in lanes)
    clock = ["0", duration(longest / 2), duration(longest)]
    return Race(number, results.plan.cases[number - 1], lanes, clock, is_blind)


def side_by_side(results: TrialResults) -> list[dict[str, Any]]:
    """A row for each try of a case that has an answer. One that awaits a blind grade keeps its answers hidden."""
    count, rows = len(results.plan.options), []
    for first in range(0, len(results.plan.runs), count):
        planned = results.plan.runs[first : first + count]
        runs = [results.history.runs.get(one.key) for one in planned]
        if any(runs):
            is_hidden = any(run and not run.outcome for run in runs)
            rows.append({"planned": planned[0], "runs": runs, "is_hidden": is_hidden})
    return rows


@dataclass(frozen=True)
class ToGrade:
    case: Case
    answer: str
    keys: list[str]  # of every run that gave this very answer
    left: int


def next_to_grade(results: TrialResults, salt: str) -> ToGrade | None:
    """Case by case, and within a case in an order that says nothing of the options."""
    waiting: dict[tuple[int, str], list[str]] = defaultdict(list)
    for planned, run in results.ended:
        if not run.outcome:
            waiting[planned.position, run.answer].append(run.key)
    if not waiting:
        return None
    position, answer = min(waiting, key=lambda one: (one[0], hashlib.sha256(f"{salt}{one}".encode()).digest()))
    return ToGrade(results.plan.cases[position], answer, waiting[position, answer], len(waiting))
