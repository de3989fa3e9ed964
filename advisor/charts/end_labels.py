"""Whole names at the right ends of a chart's lines, moved apart where they would overlap."""

from dataclasses import dataclass
from typing import Any

from advisor.charts.style import INK, LINE_PIXELS, MUTED, letters_wide, wrapped

_LETTERS_TO_A_LINE = 17
_LETTER_PIXELS = 7.2
_LEADER_PIXELS = 14  # from the end of a line to its name
_GAP_LINES = 0.15


@dataclass(frozen=True)
class EndLabel:
    words: str
    y: float  # where its line ends. On a log axis, the logarithm of that
    colour: str
    is_stressed: bool = False
    is_faint: bool = False


def with_end_labels(arranged: dict[str, Any], labels: list[EndLabel], lowest_plot: int = 150) -> dict[str, Any]:
    """A layout with the labels, and with the margin and the height that they need. Its y axis must state its range."""
    labels = sorted(labels, key=lambda label: -label.y)
    texts = [wrapped(label.words, _LETTERS_TO_A_LINE) for label in labels]
    needed = [(len(lines) + _GAP_LINES) * LINE_PIXELS for lines in texts]
    plot_pixels = max(sum(needed), lowest_plot)
    low, high = arranged["yaxis"]["range"]
    sizes = [pixels / plot_pixels * (high - low) for pixels in needed]
    heights = _moved_apart([label.y for label in labels], sizes, low, high)
    widest = max((letters_wide(line) for lines in texts for line in lines), default=0)
    margin = arranged["margin"] | {"r": round(_LEADER_PIXELS + 6 + _LETTER_PIXELS * min(widest, _LETTERS_TO_A_LINE))}
    return arranged | {
        "margin": margin,
        "height": round(plot_pixels + margin["t"] + margin["b"]),
        "annotations": [*map(_annotation, labels, texts, heights), *arranged.get("annotations", [])],
    }


def _moved_apart(wanted: list[float], sizes: list[float], low: float, high: float) -> list[float]:
    """The middle of each label, from the top down: pushed down clear of those above, then up clear of the bottom."""
    middles, ceiling, floor = [], high, low
    for middle, size in zip(wanted, sizes, strict=True):
        middles.append(min(middle, ceiling - size / 2))
        ceiling = middles[-1] - size / 2
    for at in reversed(range(len(middles))):
        middles[at] = max(middles[at], floor + sizes[at] / 2)
        floor = middles[at] + sizes[at] / 2
    return middles


def _annotation(label: EndLabel, lines: list[str], height: float) -> dict[str, Any]:
    """Its arrow has no head, and leads from the line to the name in the line's colour."""
    return {
        "text": "<br>".join(lines),
        "x": 1,
        "xref": "paper",
        "y": label.y,
        "ax": _LEADER_PIXELS,
        "ay": height,
        "ayref": "y",
        "xanchor": "left",
        "yanchor": "middle",
        "align": "left",
        "borderpad": 0,
        "arrowhead": 0,
        "arrowwidth": 1.5,
        "arrowcolor": label.colour,
        "font": {"color": MUTED if label.is_faint else INK, "weight": 700 if label.is_stressed else 400},
    }
