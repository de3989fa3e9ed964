"""Labelled lines, bars and upright marks: the parts from which the charts are put together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from advisor.charts.style import INK, MUTED, SURFACE, colour, escaped, layout

SHARE_AXIS = {"tickformat": ".3~%", "rangemode": "tozero"}
_LONGEST_LABEL = 20


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[Any]
    y: Sequence[Any]
    colour: str
    dash: str = "solid"
    dots: bool = False

    def trace(self, **more: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "lines+markers" if self.dots else "lines",
            "name": escaped(self.name),
            "x": list(self.x),
            "y": [None if value is None else float(value) for value in self.y],
            "line": {"color": self.colour, "width": 2.5, "dash": self.dash},
            "cliponaxis": False,
        } | more


def labelled_lines(
    series: Sequence[Series], ends: Sequence[float] | None = None, *, gap: float | None = None, **more: Any
) -> dict[str, Any]:
    """A figure in which each line has its name at its right end, at least `gap` from the next name.

    Plotly places a label on a log axis by its logarithm, so there give `ends` and `gap` as logarithms.
    """
    if ends is None:
        ends = [float(line.y[-1]) for line in series]
    if gap is None:
        values = [value for line in series for value in line.y if value is not None]
        gap = (max(values) - min(0, *values) or 1) / 11
    heights = spread_apart(list(ends), gap)
    labels = [_end_label(line, height) for line, height in zip(series, heights, strict=True)]
    arranged = layout(margin={"l": 8, "r": margin_for_labels(line.name for line in series), "t": 24, "b": 8}, **more)
    arranged["annotations"] = labels + arranged.get("annotations", [])
    return {"data": [line.trace() for line in series], "layout": arranged}


def _end_label(line: Series, height: float) -> dict[str, Any]:
    is_too_pale_for_text = line.colour == colour("today")
    return {
        "text": escaped(line.name, _LONGEST_LABEL),
        "x": 1,
        "xref": "paper",
        "xanchor": "left",
        "xshift": 4,
        "y": height,
        "showarrow": False,
        "font": {"color": MUTED if is_too_pale_for_text else line.colour},
    }


def margin_for_labels(names: Iterable[str]) -> int:
    """In pixels, at about seven to a letter."""
    longest = max(map(len, names), default=0)
    return 16 + 7 * min(longest, _LONGEST_LABEL)


def spread_apart(values: list[float], gap: float) -> list[float]:
    """Heights for labels: each at its value, or pushed down until it is `gap` below the one above."""
    heights, above = list(values), float("inf")
    for index in sorted(range(len(values)), key=lambda at: -values[at]):
        heights[index] = min(values[index], above - gap)
        above = heights[index]
    return heights


def upright_marks(at: Mapping[str, float], logarithmic: Callable[[float], float] | None = None) -> dict[str, Any]:
    """Named upright lines, as keys of a layout. On a log axis, `logarithmic` places the names."""
    line = {"type": "line", "y0": 0, "y1": 1, "yref": "paper", "line": {"color": MUTED, "width": 1, "dash": "dot"}}
    look = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": INK, "size": 12}}
    shapes, labels = [], []
    for position, (name, x) in enumerate(sorted(at.items(), key=lambda mark: mark[1])):
        label = look | {"text": escaped(name, 40), "x": logarithmic(x) if logarithmic else x, "yshift": 0}
        if position % 2:  # every other name drops a row, so that neighbours don't overlap
            label |= {"yshift": -16, "bgcolor": SURFACE}
        shapes.append(line | {"x0": x, "x1": x})
        labels.append(label)
    return {"shapes": shapes, "annotations": labels}


def bars(x: Sequence[Any], y: Sequence[Any], colour: str, **more: Any) -> dict[str, Any]:
    return {"type": "bar", "x": list(x), "y": list(y), "marker": {"color": colour}, "name": ""} | more


def whole_ticks(highest: float) -> dict[str, Any]:
    """Keys of an axis that counts things, and so has no tick at a fraction."""
    return {"dtick": 1} if highest <= 10 else {"tickformat": ",d"}
