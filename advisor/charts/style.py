"""What every chart shares. Its text takes no tags such as <b>, whose inline styles the security policy blocks."""

import html
from dataclasses import dataclass, field
from typing import Any

from advisor.core.display import symbol
from advisor.core.questions.wording import SHAPE_WORDS

INK, MUTED, LINE, SURFACE = "var(--ink)", "var(--muted)", "var(--line)", "var(--surface)"
ACCENT, WARN = "var(--accent)", "var(--warn)"


@dataclass(frozen=True)
class Chart:
    id: str  # unique on its page, and the same from one edit to the next
    title: str
    figure: dict[str, Any]
    header: list[str]  # the same figures as a table, already in words
    rows: list[list[str]]
    lead: str = ""  # what to take from it, in a sentence
    suggestion: dict[str, Any] = field(default_factory=dict)  # a button's `label`, a step's `key` and its `value`
    hides: str = ""  # the label of a switch that shows the traces which start hidden
    wide: bool = False
    key: list[str] = field(default_factory=list)  # the parts of a stacked bar, which the page lists above it


def text(words: str, longest: int = 200) -> str:
    """Users' text for Plotly, which would otherwise read tags in it."""
    return html.escape(words if len(words) <= longest else f"{words[: longest - 1].rstrip()}…", quote=False)


def leading_shape(entry: dict[str, Any]) -> str:
    """An option takes the colour of its most elaborate shape."""
    return "quote" if entry["quote"] else max(entry["shapes"], key=list(SHAPE_WORDS).index)


def able_first(options: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(options, key=lambda entry: entry["ruled_out"])


def colour(shape: str) -> str:
    return f"var(--{shape.replace('_', '-')}, {ACCENT})"


def axis(title: str = "", /, **more: Any) -> dict[str, Any]:
    styled = {"gridcolor": LINE, "linecolor": LINE, "zerolinecolor": MUTED, "automargin": True, "fixedrange": True}
    return styled | {"title": {"text": title, "standoff": 8, "font": {"size": 13, "color": MUTED}}} | more


def money_axis(currency: str, title: str = "", /, **more: Any) -> dict[str, Any]:
    return axis(title, tickprefix=symbol(currency), exponentformat="B", minexponent=3, separatethousands=True, **more)


def layout(**more: Any) -> dict[str, Any]:
    return {
        "font": {"family": "Inter, system-ui, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 16, "t": 12, "b": 8},
        "showlegend": False,
        "dragmode": False,
        "hoverlabel": {"bgcolor": SURFACE, "font": {"color": INK}, "namelength": -1},
    } | more


def apart(values: list[float], gap: float) -> list[float]:
    """Positions for direct labels: each at its value, or pushed down until `gap` from the one above."""
    placed, ceiling = list(values), float("inf")
    for index in sorted(range(len(values)), key=lambda at: -values[at]):
        placed[index] = ceiling = min(values[index], ceiling - gap)
    return placed
