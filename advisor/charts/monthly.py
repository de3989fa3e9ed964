"""A month of each choice, as a bar of its parts under its name. For a new product, the bar is what it earns."""

from dataclasses import dataclass
from typing import Any, Literal

from advisor.charts.chart import Chart
from advisor.charts.shortlist import LEFT_OUT_OPACITY, Choice, choices
from advisor.charts.style import INK, LINE_PIXELS, MUTED, SURFACE, axis, colour, layout, wrapped
from advisor.core.display import money, show
from advisor.core.report.reading import is_new
from advisor.core.report.result import Result

Part = Literal["model", "people", "errors", "fees", "upkeep", "unused", "total"]

# Each part has a fill pattern as well as a colour, so that none is told by colour alone.
PARTS: dict[Part, str] = {"model": "", "people": "", "errors": "/", "fees": ".", "upkeep": "\\", "unused": "|"}
_KEPT = "kept"  # what a new product earns after its costs
_LETTERS_TO_A_LINE = 36  # what a phone has room for, beside the total
_BAR_LINES, _GAP_LINES = 0.6, 0.25  # heights, in lines of text
_FEWEST_LINES = 8  # so that one or two bars don't swell to fill the chart
_BAR = {"type": "bar", "orientation": "h", "width": _BAR_LINES, "hoverinfo": "text", "textposition": "none"}


@dataclass(frozen=True)
class _Row:
    choice: Choice
    label: list[str]  # in lines
    top: float  # of its bar, in lines from the top of the chart
    parts: dict[str, float]
    total: float | None


def monthly_chart(result: Result, focus: str | None) -> Chart:
    currency = result["currency"]
    shows_earnings = is_new(result) and result["today"]["monthly"] > 0  # until a result has a worth, it can't
    rows = _rows(result, focus, shows_earnings)
    parts = [part for part in (_KEPT, *PARTS) if any(row.parts.get(part) for row in rows)]
    data = [*_no_system_bar(rows, currency), *(_part_bars(rows, part, currency) for part in parts)]
    listed = [part for part in PARTS if part != "unused" or part in parts]
    return Chart(
        "monthly",
        "Earned a month, after costs" if shows_earnings else "Cost a month",
        {"data": data, "layout": _layout(rows, currency)},
        header=["Option", *(part.title() for part in listed), "Earned after costs" if shows_earnings else "Total"],
        rows=[_table_row(row, listed, currency) for row in rows],
        lead="Unused is freed time that doesn't become money" if "unused" in parts else "",
        key=parts,
    )


def _rows(result: Result, focus: str | None, shows_earnings: bool) -> list[_Row]:
    rows, top = [], 0.0
    for choice in choices(result, focus):
        label = wrapped(choice.name_and_notes, _LETTERS_TO_A_LINE)
        top += len(label)
        rows.append(_Row(choice, label, top, *_amounts(result, choice, shows_earnings)))
        top += _BAR_LINES + _GAP_LINES
    return rows


def _amounts(result: Result, choice: Choice, shows_earnings: bool) -> tuple[dict[str, float], float | None]:
    """The parts of a bar, and the figure beside it."""
    entry = choice.entry
    if entry is None:
        return {}, 0 if shows_earnings else result["today"]["monthly"]
    if entry["lifetime"] is None:  # it gets no bar at all, since its known parts alone would look cheap
        return {}, None
    parts: dict[str, float] = {part: entry["monthly"].get(part) or 0 for part in PARTS}
    if not shows_earnings:
        return parts, entry["monthly"]["total"]
    kept = entry["monthly"]["net_earned"] or 0
    return parts | {_KEPT: max(kept, 0)}, kept


def _no_system_bar(rows: list[_Row], currency: str) -> list[dict[str, Any]]:
    return [
        {
            **_BAR,
            "x": [row.total],
            "y": [row.top + _BAR_LINES / 2],
            "marker": {"color": colour("today")},
            "hovertext": [f"{row.choice.name}: {show(row.total, 'money', currency)}"],
        }
        for row in rows
        if row.choice.entry is None
    ]


def _part_bars(rows: list[_Row], part: str, currency: str) -> dict[str, Any]:
    amounts = [row.parts.get(part, 0) for row in rows]
    pattern = next((shape for name, shape in PARTS.items() if name == part), "")
    return {
        **_BAR,
        "name": part.title(),
        "x": amounts,
        "y": [row.top + _BAR_LINES / 2 for row in rows],
        "marker": {
            "color": f"var(--part-{part})",
            "opacity": [LEFT_OUT_OPACITY if row.choice.is_left_out else 1 for row in rows],
            "line": {"color": SURFACE, "width": 0.5},
            "pattern": {"shape": pattern, "fillmode": "overlay", "fgcolor": SURFACE, "size": 6},
        },
        "hovertext": [f"{part.title()}: {money(amount, currency)}" for amount in amounts],
    }


def _layout(rows: list[_Row], currency: str) -> dict[str, Any]:
    longest_bar = max(sum(row.parts.values()) or row.total or 0 for row in rows)
    lines = rows[-1].top + _BAR_LINES
    return layout(
        barmode="stack",
        height=round(lines * LINE_PIXELS) + 4,
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
        xaxis=axis(visible=False, range=[0, longest_bar or 1]),  # every bar has its figure, so it needs no scale
        yaxis=axis(visible=False, range=[max(lines, _FEWEST_LINES), 0]),
        annotations=[label for row in rows for label in _labels(row, currency)],
    )


def _labels(row: _Row, currency: str) -> list[dict[str, Any]]:
    """A swatch and the name at the left, and the total at the right, both just above the bar."""
    font = {"color": MUTED if row.choice.is_left_out else INK, "weight": 700 if row.choice.is_stressed else 400}
    place = {"xref": "paper", "y": row.top, "yanchor": "bottom", "borderpad": 0, "showarrow": False, "font": font}
    first_line = (len(row.label) - 1) * LINE_PIXELS
    return [
        place | {"text": "●", "x": 0, "xanchor": "left", "yshift": first_line, "font": {"color": row.choice.colour}},
        place | {"text": "<br>".join(row.label), "x": 0, "xanchor": "left", "xshift": 18, "align": "left"},
        place | {"text": show(row.total, "money", currency), "x": 1, "xanchor": "right"},
    ]


def _table_row(row: _Row, listed: list[Part], currency: str) -> list[str]:
    entry = row.choice.entry
    parts = [show(entry["monthly"].get(part), "money", currency) if entry else "" for part in listed]
    return [row.choice.name_and_notes, *parts, show(row.total, "money", currency)]
