"""Labelled lines, bars and upright marks: the parts from which the charts are put together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from advisor.charts.style import INK, MUTED, SURFACE, colour, escaped, layout

SHARE_AXIS = {"tickformat": ".3~%", "rangemode": "tozero"}
_LONGEST_LABEL = 20
_LETTER_PIXELS = 7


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


def labelled_lines(series: Sequence[Series], **more: Any) -> dict[str, Any]:
    """A figure in which each line has its name at its right end, clear of the next name."""
    values = [value for line in series for value in line.y if value is not None]
    gap = (max(values) - min(0, *values) or 1) / 11
    heights = _spread_apart([float(line.y[-1]) for line in series], gap)
    labels = [_end_label(line, height) for line, height in zip(series, heights, strict=True)]
    longest = min(max(len(line.name) for line in series), _LONGEST_LABEL)
    arranged = layout(margin={"l": 8, "r": 16 + _LETTER_PIXELS * longest, "t": 24, "b": 8}, **more)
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


def _spread_apart(values: list[float], gap: float) -> list[float]:
    """Heights for labels: each at its value, or pushed down until it is `gap` below the one above."""
    heights, above = list(values), float("inf")
    for index in sorted(range(len(values)), key=lambda at: -values[at]):
        heights[index] = min(values[index], above - gap)
        above = heights[index]
    return heights


def upright_line(x: float, ink: str = MUTED, width: float = 1, dash: str = "dot") -> dict[str, Any]:
    look = {"color": ink, "width": width, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": look}


def upright_marks(at: Mapping[str, float], logarithmic: Callable[[float], float] | None = None) -> dict[str, Any]:
    """Named upright lines, as keys of a layout. On a log axis, `logarithmic` places the names."""
    look = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": INK, "size": 12}}
    shapes, labels = [], []
    for position, (name, x) in enumerate(sorted(at.items(), key=lambda mark: mark[1])):
        label = look | {"text": escaped(name, 40), "x": logarithmic(x) if logarithmic else x, "yshift": 0}
        if position % 2:  # every other name drops a row, so that neighbours don't overlap
            label |= {"yshift": -16, "bgcolor": SURFACE}
        shapes.append(upright_line(x))
        labels.append(label)
    return {"shapes": shapes, "annotations": labels}


def shaded_band(x: list[float], low: list[float], high: list[float], ink: str = MUTED) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "none",
        "hoverinfo": "skip",
        "x": x + x[::-1],
        "y": low + high[::-1],
        "fill": "toself",
        "fillcolor": ink,
        "opacity": 0.16,
    }


def bars(x: Sequence[Any], y: Sequence[Any], colour: str, **more: Any) -> dict[str, Any]:
    return {"type": "bar", "x": list(x), "y": list(y), "marker": {"color": colour}, "name": ""} | more


def whole_ticks(highest: float) -> dict[str, Any]:
    """Keys of an axis that counts things, and so has no tick at a fraction."""
    return {"dtick": 1} if highest <= 10 else {"tickformat": ",d"}
