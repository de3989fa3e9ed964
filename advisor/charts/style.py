"""Colours, axes and layout. Chart text takes no tags such as <b>, whose inline styles the security policy blocks."""

import html
import math
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import Any

from advisor.core.display import money, number, symbol

INK, MUTED, LINE, SURFACE = "var(--ink)", "var(--muted)", "var(--line)", "var(--surface)"
ACCENT, WARN = "var(--accent)", "var(--warn)"
LINE_PIXELS = 17  # the height of a line of text
_MOST_STEPS = 5  # between an axis's ticks
_SHORT_FORMS = {"T": 1e12, "B": 1e9, "M": 1e6, "k": 1e3}


def escaped(words: str, longest: int = 200) -> str:
    """Users' text, shortened and escaped, since Plotly would otherwise read tags in it."""
    return html.escape(words if len(words) <= longest else f"{words[: longest - 1].rstrip()}…", quote=False)


def letters_wide(words: str) -> int:
    """Chinese, Japanese and Korean letters take the room of two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in words)


def wrapped(words: str, letters: int) -> list[str]:
    """Users' text, whole and escaped, in lines of about that many letters."""
    fitting = letters * len(words) // letters_wide(words) if words else letters
    return [html.escape(line, quote=False) for line in textwrap.wrap(words, fitting)]


def colour(shape: str) -> str:
    return f"var(--{shape.replace('_', '-')}, {ACCENT})"


def axis(title: str = "", /, **more: Any) -> dict[str, Any]:
    styled = {"gridcolor": LINE, "linecolor": LINE, "zerolinecolor": MUTED, "automargin": True, "fixedrange": True}
    return styled | {"title": {"text": title, "standoff": 8, "font": {"size": 13, "color": MUTED}}} | more


def money_axis(currency: str, title: str = "", /, **more: Any) -> dict[str, Any]:
    """For amounts of zero or more. Plotly would put the currency before a minus sign."""
    return axis(title, tickprefix=symbol(currency), exponentformat="B", minexponent=3, separatethousands=True, **more)


def signed_money_axis(currency: str, amounts: Iterable[float], title: str = "", /, **more: Any) -> dict[str, Any]:
    """An axis that spans zero and the amounts, with ticks such as −$50k."""
    with_zero = [0, *amounts]
    low, high = min(with_zero), max(with_zero)
    span = high - low or 1
    low, high = low - span * 0.04, low + span * 1.04
    power = 10 ** math.floor(math.log10(span / _MOST_STEPS))
    step = next(power * times for times in (1, 2, 5, 10) if span / (power * times) <= _MOST_STEPS)
    ticks = [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    words = [short_money(tick, currency) for tick in ticks]
    return axis(title, range=[low, high], tickvals=ticks, ticktext=words) | more


def short_money(amount: float, currency: str) -> str:
    for letter, size in _SHORT_FORMS.items():
        if abs(amount) >= size:
            return f"{'−' if amount < 0 else ''}{symbol(currency)}{number(abs(amount) / size)}{letter}"
    return money(amount, currency)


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
