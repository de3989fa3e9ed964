"""Lines, labels and marks, for the charts that explain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from advisor.charts.base import INK, MUTED, apart, colour, layout, text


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
            "name": text(self.name),
            "x": list(self.x),
            "y": [None if value is None else float(value) for value in self.y],
            "line": {"color": self.colour, "width": 2.5, "dash": self.dash},
            "cliponaxis": False,
        } | more


def labelled_lines(series: Sequence[Series], ends: Sequence[float] | None = None, **more: Any) -> dict[str, Any]:
    """Each line has its name at its right end. On a log axis, give `ends` as logarithms."""
    values = [value for each in series for value in each.y if value is not None]
    gap = (max(values) - min(0, *values) or 1) / 11 if ends is None else more.pop("gap")
    heights = apart([float(each.y[-1]) for each in series] if ends is None else list(ends), gap)
    labels = [
        {"text": text(each.name, 20), "x": 1, "xref": "paper", "xanchor": "left", "xshift": 4, "y": height}
        | {"showarrow": False, "font": {"color": each.colour if each.colour != colour("today") else MUTED}}
        for each, height in zip(series, heights, strict=True)
    ]
    room = 16 + 7 * min(max(len(each.name) for each in series), 20)
    figure = layout(margin={"l": 8, "r": room, "t": 24, "b": 8}, **more)
    figure["annotations"] = labels + figure.get("annotations", [])
    return {"data": [each.trace() for each in series], "layout": figure}


def marks(at: dict[str, float], logarithmic: Any = None) -> dict[str, Any]:
    """Upright lines, each with its name, as keys of a layout. Names alternate on two rows, to keep apart."""
    ordered = sorted(at.items(), key=lambda mark: mark[1])
    line = {"type": "line", "y0": 0, "y1": 1, "yref": "paper", "line": {"color": MUTED, "width": 1, "dash": "dot"}}
    label = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": INK, "size": 12}}
    return {
        "shapes": [line | {"x0": x, "x1": x} for _, x in ordered],
        "annotations": [
            label
            | {"text": text(name, 40), "x": logarithmic(x) if logarithmic else x, "yshift": -16 * (row % 2)}
            | ({"bgcolor": "var(--surface)"} if row % 2 else {})
            for row, (name, x) in enumerate(ordered)
        ],
    }


def bars(x: Sequence[Any], y: Sequence[Any], colour: str, **more: Any) -> dict[str, Any]:
    return {"type": "bar", "x": list(x), "y": list(y), "marker": {"color": colour}, "name": ""} | more


def whole_ticks(highest: float) -> dict[str, Any]:
    return {"dtick": 1} if highest <= 10 else {"tickformat": ",d"}


SHARE_AXIS = {"tickformat": ".3~%", "rangemode": "tozero"}
