"""Each option's cost a month, as a bar of its parts. Row 0 is doing it by hand."""

from typing import Any, Literal

from advisor.charts.chart import Chart
from advisor.charts.options import able_first
from advisor.charts.style import SURFACE, axis, colour, escaped, layout, money_axis
from advisor.core.display import money, show
from advisor.core.questions.wording import BY_HAND_NAME
from advisor.core.report.result import OptionResult, Result

Part = Literal["model", "people", "errors", "fees", "upkeep", "total"]

# Each part has a fill pattern as well as a colour, so that none is told by colour alone.
PARTS: dict[Part, str] = {"model": "", "people": "", "errors": "/", "fees": ".", "upkeep": "\\"}
_MOST_ROWS_AT_USUAL_HEIGHT = 12
_BAR = {"type": "bar", "orientation": "h", "hoverinfo": "text", "textposition": "none"}


def monthly_chart(result: Result, focus: str | None) -> Chart:
    currency, today, options = result["currency"], result["today"]["monthly"], able_first(result["options"])
    parts = [part for part in PARTS if any(_drawn_amount(entry, part) for entry in options)]
    totals = [today, *(_drawn_amount(entry, "total") for entry in options)]
    data = [
        _by_hand_bar(today, currency),
        *(_part_bars(options, part, currency) for part in parts),
        _total_labels(options, totals, currency),
    ]
    return Chart(
        "monthly",
        "Cost a month",
        {"data": data, "layout": _layout(options, totals, focus, currency)},
        header=["Option", *(part.title() for part in PARTS), "Total"],
        rows=_table(options, today, currency),
        lead="✕ excluded, or can't do this task" if any(map(_is_crossed_out, options)) else "",
        key=list(parts),
    )


def _drawn_amount(entry: OptionResult, part: Part) -> float | None:
    """An option with no price gets no bar at all, since its known parts alone would look cheap."""
    if entry["lifetime"] is None:
        return None
    return entry["monthly"][part]


def _is_crossed_out(entry: OptionResult) -> bool:
    return entry["ruled_out"] or bool(entry["excluded"])


def _by_hand_bar(today: float, currency: str) -> dict[str, Any]:
    return {
        **_BAR,
        "x": [today],
        "y": [0],
        "showlegend": False,
        "marker": {"color": colour("today")},
        "hovertext": [f"By hand: {money(today, currency)}"],
    }


def _part_bars(options: list[OptionResult], part: Part, currency: str) -> dict[str, Any]:
    amounts = [_drawn_amount(entry, part) for entry in options]
    return {
        **_BAR,
        "name": part.title(),
        "x": amounts,
        "y": list(range(1, len(options) + 1)),
        "marker": {
            "color": f"var(--part-{part})",
            "line": {"color": SURFACE, "width": 0.5},
            "pattern": {"shape": PARTS[part], "fillmode": "overlay", "fgcolor": SURFACE, "size": 6},
        },
        "hovertext": [f"{part.title()}: {show(amount, 'money', currency)}" for amount in amounts],
    }


def _total_labels(options: list[OptionResult], totals: list[float | None], currency: str) -> dict[str, Any]:
    crosses = ["", *(" ✕" if _is_crossed_out(entry) else "" for entry in options)]
    return {
        "type": "scatter",
        "mode": "text",
        "x": [total or 0 for total in totals],
        "y": list(range(len(totals))),
        "text": [f" {show(total, 'money', currency)}{cross}" for total, cross in zip(totals, crosses, strict=True)],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _layout(
    options: list[OptionResult], totals: list[float | None], focus: str | None, currency: str
) -> dict[str, Any]:
    names = ["By hand"]
    for entry in options:
        pointer = "▸ " if entry["name"] == focus else ""
        names.append(pointer + escaped(entry["name"], 22))
    longest_bar = max(total or 0 for total in totals)
    arranged = layout(
        barmode="stack",
        margin={"l": 8, "r": 76, "t": 4, "b": 8},
        xaxis=money_axis(currency, range=[0, longest_bar or 1], nticks=3, tickangle=0),
        yaxis=axis(
            showgrid=False,
            zeroline=False,
            ticklabelstandoff=6,
            tickvals=list(range(len(names))),
            ticktext=names,
            range=[len(options) + 0.6, -0.6],  # from the top down
        ),
    )
    if len(options) > _MOST_ROWS_AT_USUAL_HEIGHT:
        arranged["height"] = 24 * len(options) + 90
    return arranged


def _table(options: list[OptionResult], today: float, currency: str) -> list[list[str]]:
    rows = [[BY_HAND_NAME, *("" for _ in PARTS), money(today, currency)]]
    for entry in options:
        amounts = [*(entry["monthly"][part] for part in PARTS), entry["monthly"]["total"]]
        rows.append([entry["name"], *(show(amount, "money", currency) for amount in amounts)])
    return rows
