"""How far each rival is from winning, against the volume. Where its line falls through zero, the answer changes."""

import math
from typing import Any

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.colours import option_colour
from advisor.charts.end_labels import EndLabel, with_end_labels
from advisor.charts.lines import Series, upright_marks
from advisor.charts.options import name_at, name_in_a_sentence
from advisor.charts.style import INK, axis, colour, escaped, layout, signed_money_axis
from advisor.core.analysis.flips import Flip
from advisor.core.analysis.plausibility import is_plausible
from advisor.core.analysis.sensitivity import by_volume, lead_over
from advisor.core.display import money, number
from advisor.core.document.schema import Task
from advisor.core.figure import raw
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.result import Result

Changes = list[tuple[float, int]]  # a volume, and the position of the option that is best from there on

MOST_RIVALS = 4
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
    rivals = _rivals(comparison, {first, *(position for _, position in changes)})
    series = [_line(comparison, varied, result, position) for position in rivals]
    if not series:
        return None
    best = name_in_a_sentence(comparison, comparison.best)
    lead = f"{_lead(comparison, first, changes)} A line above zero is behind {best}, and one below is ahead."
    return Chart(
        "volume",
        f"The lead of {best}, at other volumes",
        _figure(series, changes, task, name_at(comparison, comparison.best)),
        header=["A month", *(f"Lead over {line.name}, for each task" for line in series)],
        rows=_table(series, task.currency),
        lead=f"{lead} The margin for a smaller build is counted in." if task.tie_margin else lead,
    )


def _plausible_changes(comparison: Comparison) -> Changes:
    stated = next(stated for stated in comparison.stated_numbers if stated.path == _VOLUME)
    _, changes = by_volume(comparison)
    return [(volume, best) for volume, best in changes if is_plausible(Flip(stated, volume, best))]


def _rivals(comparison: Comparison, winners: set[int]) -> list[int]:
    """Those that win somewhere and what is done today, then the cheapest of the field while there is room."""
    has_a_line = comparison.baseline in (BY_HAND, *comparison.field)
    needed = (winners | {comparison.baseline} if has_a_line else winners) - {comparison.best}
    others = sorted(set(comparison.field) - needed - {comparison.best}, key=lambda at: comparison.cost(at).lifetime)
    return sorted([*needed, *others[: max(MOST_RIVALS - len(needed), 0)]])


def _line(comparison: Comparison, varied: Comparison, result: Result, position: int) -> Series:
    """For each task, since a total would hide all that happens at the small volumes."""
    volumes = varied.document.task.per_month
    tasks = raw(comparison.flow(BY_HAND).over_the_life(lambda money: 1))  # with growth, and discounted as money is
    each = lead_over(varied, comparison.best, position) / (tasks * volumes / raw(comparison.document.task.per_month))
    ink = "today" if position == BY_HAND else option_colour(result["options"][position], result)
    return Series(name_at(varied, position), volumes.tolist(), each.tolist(), colour(ink))


def _reach(series: list[Series], changes: Changes, volume: float) -> float:
    """How far the axis goes from zero. A rival that is far behind leaves the chart, or it would flatten the rest."""
    near = [volume, *(at * times for at, _ in changes for times in (0.5, 2))]
    gaps = np.abs([np.interp(np.log(near), np.log(line.x), line.y) for line in series])
    return float(2.5 * gaps.min(axis=0).max()) or 1


def _figure(series: list[Series], changes: Changes, task: Task, best: str) -> dict[str, Any]:
    reach = _reach(series, changes, task.per_month)
    heights = np.clip([line.y for line in series], -reach, reach)
    marked = {"now": task.per_month} | {f"from {_rounded_up(volume)}": volume for volume, _ in changes[:_MOST_MARKS]}
    counted = escaped(task.counted_as.capitalize(), 30)
    arranged = layout(
        margin={"l": 8, "t": 24, "b": 44},
        xaxis=axis(
            f"{counted} a month",
            type="log",
            dtick="D2",
            tickformat="~s",
            showgrid=False,
            range=np.log10(series[0].x)[[0, -1]].tolist(),
        ),
        yaxis=signed_money_axis(
            task.currency, [heights.min(), heights.max()], "Lead for each task", zerolinecolor=INK, zerolinewidth=3
        ),
        **upright_marks(marked, math.log10),
    )
    labels = [EndLabel(best, 0, INK, is_stressed=True)]
    for line, end in zip(series, heights[:, -1].tolist(), strict=True):
        labels.append(EndLabel(f"{line.name} ↑" if line.y[-1] > reach else line.name, end, line.colour))
    data = [_trace(line, task.currency) for line in series]
    return {"data": data, "layout": with_end_labels(arranged, labels, lowest_plot=240)}


def _trace(line: Series, currency: str) -> dict[str, Any]:
    points = zip(line.x, line.y, strict=True)
    words = [f"{escaped(line.name)}: {money(amount, currency)} at {number(volume)}" for volume, amount in points]
    return line.trace(hoverinfo="text", hovertext=words, cliponaxis=True)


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
