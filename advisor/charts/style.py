"""Colours, axes and layout. Chart text takes no tags such as <b>, whose inline styles the security policy blocks."""

import html
from typing import Any

from advisor.core.display import symbol

INK, MUTED, LINE, SURFACE = "var(--ink)", "var(--muted)", "var(--line)", "var(--surface)"
ACCENT, WARN = "var(--accent)", "var(--warn)"


def escaped(words: str, longest: int = 200) -> str:
    """Users' text, shortened and escaped, since Plotly would otherwise read tags in it."""
    return html.escape(words if len(words) <= longest else f"{words[: longest - 1].rstrip()}…", quote=False)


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
