"""Lifetime cost against volume, on log scales, with each volume from which another option is cheapest."""

import math
from typing import Any

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.lines import Series, labelled_lines, upright_marks
from advisor.charts.options import leading_shape, name_at
from advisor.charts.style import axis, colour, escaped, money_axis
from advisor.core.analysis.sensitivity import by_volume
from advisor.core.display import money, number
from advisor.core.document.schema import Task
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.result import Result

Changes = list[tuple[float, int]]  # a volume, and the position of the option that is cheapest from there on

MOST_LINES = 5
_MOST_MARKS = 4
_VOLUMES_TO_A_ROW = 4


def volume_chart(comparison: Comparison, result: Result) -> Chart | None:
    task = comparison.document.task
    if not task.per_month:
        return None
    varied, changes = by_volume(comparison)
    best_at_lowest_volume = int(np.ravel(varied.best)[0])
    winners = {BY_HAND, best_at_lowest_volume, int(comparison.best), *(position for _, position in changes)}
    series = [_line(varied, result, position, "solid") for position in sorted(winners)]
    series += [_line(varied, result, position, "dot") for position in _runners_up(result, winners)]
    series = [line for line in series if all(lifetime > 0 for lifetime in line.y)]  # a log scale has no zero
    if not series:
        return None
    return Chart(
        "volume",
        "Lifetime cost against volume",
        _figure(series, changes, task),
        header=["A month", *(line.name for line in series)],
        rows=_table(series, task.currency),
        lead=_lead(comparison, changes),
    )


def _runners_up(result: Result, winners: set[int]) -> list[int]:
    """The cheapest of the other options that are allowed, as many as there is room for."""
    lifetimes = {
        position: entry["lifetime"]
        for position, entry in enumerate(result["options"])
        if position not in winners and entry["lifetime"] is not None and not (entry["excluded"] or entry["ruled_out"])
    }
    room = max(MOST_LINES - len(winners), 0)
    return sorted(lifetimes, key=lambda position: lifetimes[position])[:room]


def _line(varied: Comparison, result: Result, position: int, dash: str) -> Series:
    volumes = varied.document.task.per_month
    if position == BY_HAND:
        lifetimes, shape = varied.today.lifetime, "today"
    else:
        lifetimes, shape = varied.options[position].money.lifetime, leading_shape(result["options"][position])
    at_each_volume = np.broadcast_to(lifetimes, volumes.shape).tolist()
    return Series(name_at(varied, position), volumes.tolist(), at_each_volume, colour(shape), dash)


def _figure(series: list[Series], changes: Changes, task: Task) -> dict[str, Any]:
    logarithms = np.log10([line.y for line in series])
    decades = np.ptp(logarithms)
    marked = {"now": task.per_month} | {f"from {_rounded_up(volume)}": volume for volume, _ in changes[:_MOST_MARKS]}
    counted = escaped(task.counted_as.capitalize(), 30)
    return labelled_lines(
        series,
        ends=logarithms[:, -1].tolist(),
        gap=(decades or 1) / 15,
        xaxis=axis(f"{counted} a month, on a log scale", type="log", dtick=1, showgrid=False),
        yaxis=money_axis(task.currency, type="log", dtick=1 if decades > 1.5 else "D2"),  # D2 adds ticks at 2 and 5
        **upright_marks(marked, math.log10),
    )


def _table(series: list[Series], currency: str) -> list[list[str]]:
    volumes = series[0].x
    return [
        [number(volumes[at]), *(money(line.y[at], currency) for line in series)]
        for at in range(0, len(volumes), _VOLUMES_TO_A_ROW)
    ]


def _lead(comparison: Comparison, changes: Changes) -> str:
    if not changes:
        return f"{name_at(comparison, comparison.best)} is cheapest from a hundredth to a hundred times the volume."
    return " ".join(
        f"From {_rounded_up(volume)} a month, {name_at(comparison, position)} is cheapest."
        for volume, position in changes
    )


def _rounded_up(volume: float) -> str:
    """To a whole task. The search overshoots a little, and that mustn't turn 400 into 401."""
    return number(math.ceil(volume * (1 - 1e-5)) if volume >= 1 else volume)
