"""Today and the field against the volume, with each plausible volume at which the answer changes."""

import math
from typing import Any

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.colours import option_colour
from advisor.charts.end_labels import EndLabel, with_end_labels
from advisor.charts.lines import Series, upright_marks
from advisor.charts.options import name_at, name_in_a_sentence
from advisor.charts.style import axis, colour, escaped, layout, money_axis, signed_money_axis
from advisor.core.analysis.flips import Flip
from advisor.core.analysis.plausibility import is_plausible
from advisor.core.analysis.sensitivity import by_volume
from advisor.core.display import money, number
from advisor.core.document.schema import Task
from advisor.core.document.stated_numbers import stated_numbers
from advisor.core.figure import raw
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.result import Result

Changes = list[tuple[float, int]]  # a volume, and the position of the option that is best from there on

MOST_LINES = 5
_MOST_MARKS = 4
_VOLUMES_TO_A_ROW = 4
_VOLUME = ("task", "per_month")


def volume_chart(comparison: Comparison, result: Result) -> Chart | None:
    task = comparison.document.task
    if not task.per_month:
        return None
    changes = _plausible_changes(comparison)
    low = min([task.per_month / 10, *(volume / 1.5 for volume, _ in changes)])
    high = max([task.per_month * 10, *(volume * 1.5 for volume, _ in changes)])
    varied = comparison.with_values({_VOLUME: np.geomspace(low, high, 41)})
    first = comparison.with_values({_VOLUME: changes[0][0] * 0.999}).best if changes else comparison.best
    winners = {first, comparison.best, *(position for _, position in changes)}
    series = [_line(comparison, varied, result, position) for position in _drawn(comparison, winners)]
    if not task.is_new:
        series = [line for line in series if min(line.y) > 0]  # a log scale has no zero
    if not series:
        return None
    return Chart(
        "volume",
        "Earned on each task, after the build" if task.is_new else "Lifetime cost against volume",
        _figure(series, changes, task, name_at(comparison, comparison.best)),
        header=["A month", *(line.name for line in series)],
        rows=_table(series, task.currency),
        lead=_lead(comparison, first, changes),
    )


def _plausible_changes(comparison: Comparison) -> Changes:
    stated = next(stated for stated in stated_numbers(comparison.document) if stated.path == _VOLUME)
    _, changes = by_volume(comparison)
    return [(volume, best) for volume, best in changes if is_plausible(Flip(stated, volume, best))]


def _drawn(comparison: Comparison, winners: set[int]) -> list[int]:
    """Those that win somewhere and what is done today, then the cheapest of the field while there is room."""
    has_a_line = comparison.baseline in (BY_HAND, *comparison.field)
    needed = winners | {comparison.baseline} if has_a_line else winners
    others = sorted(set(comparison.field) - needed, key=lambda position: comparison.cost(position).lifetime)
    return sorted([*needed, *others[: max(MOST_LINES - len(needed), 0)]])


def _line(comparison: Comparison, varied: Comparison, result: Result, position: int) -> Series:
    task = varied.document.task
    amounts = np.broadcast_to(varied.cost(position).lifetime, task.per_month.shape)
    if task.is_new:  # earnings can be below zero, so they get no log scale, and a total would hide the small volumes
        tasks = raw(comparison.flow(BY_HAND).over_the_life(lambda money: 1))  # with growth, and discounted as money is
        tasks = tasks * task.per_month / raw(comparison.document.task.per_month)
        amounts = (varied.backdrop.today.lifetime - amounts) / tasks
    ink = "today" if position == BY_HAND else option_colour(result["options"][position], result)
    return Series(name_at(varied, position), task.per_month.tolist(), amounts.tolist(), colour(ink))


def _figure(series: list[Series], changes: Changes, task: Task, best: str) -> dict[str, Any]:
    heights = np.array([line.y for line in series])
    if task.is_new:
        y_axis = signed_money_axis(task.currency, [heights.min(), heights.max()])
    else:
        heights = np.log10(heights)
        ticks = 1 if np.ptp(heights) > 1.5 else "D2"  # D2 adds ticks at 2 and 5
        y_axis = money_axis(task.currency, type="log", dtick=ticks, range=[heights.min() - 0.1, heights.max() + 0.1])
    marked = {"now": task.per_month} | {f"from {_rounded_up(volume)}": volume for volume, _ in changes[:_MOST_MARKS]}
    counted = escaped(task.counted_as.capitalize(), 30)
    arranged = layout(
        margin={"l": 8, "t": 24, "b": 44},
        xaxis=axis(f"{counted} a month, on a log scale", type="log", dtick=1, showgrid=False),
        yaxis=y_axis,
        **upright_marks(marked, math.log10),
    )
    ends = zip(series, heights[:, -1].tolist(), strict=True)
    labels = [EndLabel(line.name, end, line.colour, is_stressed=line.name == best) for line, end in ends]
    data = [_trace(line, task.currency, is_stressed=line.name == best) for line in series]
    return {"data": data, "layout": with_end_labels(arranged, labels, lowest_plot=240)}


def _trace(line: Series, currency: str, is_stressed: bool) -> dict[str, Any]:
    points = zip(line.x, line.y, strict=True)
    words = [f"{escaped(line.name)}: {money(amount, currency)} at {number(volume)}" for volume, amount in points]
    return line.trace(hoverinfo="text", hovertext=words, line={"color": line.colour, "width": 4 if is_stressed else 2})


def _table(series: list[Series], currency: str) -> list[list[str]]:
    volumes = series[0].x
    return [
        [number(volumes[at]), *(money(line.y[at], currency) for line in series)]
        for at in range(0, len(volumes), _VOLUMES_TO_A_ROW)
    ]


def _lead(comparison: Comparison, first: int, changes: Changes) -> str:
    if not changes:
        return f"From a tenth to ten times the volume, {name_in_a_sentence(comparison, first)} wins."
    lowest, counted = _rounded_up(changes[0][0]), comparison.document.task.counted_as
    sentences = [f"Below {lowest} {counted} a month, {name_in_a_sentence(comparison, first)} wins."]
    sentences += [f"From {_rounded_up(volume)}, {name_in_a_sentence(comparison, at)} wins." for volume, at in changes]
    return " ".join(sentences)


def _rounded_up(volume: float) -> str:
    """To a whole task. The search overshoots a little, and that mustn't turn 400 into 401."""
    return number(math.ceil(volume * (1 - 1e-5)) if volume >= 1 else volume)
