"""The calendar: each choice's position against the baseline, from minus its build to past its payback."""

import calendar
import datetime
import math
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.end_labels import EndLabel, with_end_labels
from advisor.charts.lines import shaded_band, upright_line
from advisor.charts.positions import Position, positions
from advisor.charts.shortlist import LEFT_OUT_MARK
from advisor.charts.style import INK, MUTED, SURFACE, axis, escaped, layout, signed_money_axis
from advisor.core.display import about, money, number, show
from advisor.core.document.schema import TODAY
from advisor.core.report.reading import baseline, is_new
from advisor.core.report.result import Crossover, Result

MOST_LABELS = 7  # today and six candidates. Any more are in the table
_MOST_TICKS = 5
_A_MOMENT = 1e-6  # in months. What begins on the first of a month is in that month
_STRIP = 0.03  # of the plot's height, for one candidate's build and rollout


def month_name(start: datetime.date, month: float) -> str:
    """Of the calendar month in which that many months from `start` end. Two weeks from 31 December end in January."""
    gone = (start.day - 1) / calendar.monthrange(start.year, start.month)[1]
    later = max(math.ceil(round(gone + month, 9)), 1) - 1
    years, index = divmod(start.month - 1 + later, 12)
    return f"{datetime.date(2000, index + 1, 1):%b} {start.year + years}"


def payback_chart(result: Result, focus: str | None, start: datetime.date) -> Chart:
    horizon, life = result["horizon_months"], result["life_months"]
    lines = positions(result, focus)
    drawn = sorted(lines, key=lambda line: _importance(line, life), reverse=True)[:MOST_LABELS]
    stressed = next((line for line in drawn if line.choice.is_stressed and not line.is_baseline), None)
    band = stressed.choice.entry.get("saving_band") if stressed and stressed.choice.entry else None
    crossings = _crossings(result, drawn)

    data = [shaded_band(band["months"], band["low"], band["high"], stressed.choice.colour)] if stressed and band else []
    for line in reversed(drawn):  # the last is drawn on top
        data += _traces(line, result, start)
    data += [_crossover_mark(crossover, line, start) for crossover, line in crossings]
    amounts = [amount for line in drawn for amount in _points(line, horizon)[1]]
    if band:
        amounts += band["low"] + band["high"]
    arranged = _layout(result, amounts, drawn, stressed, start)
    earns = is_new(result) and baseline(result)["name"] == TODAY
    gain = "Earned" if earns else "Extra earned" if is_new(result) else "Saving"
    return Chart(
        "payback",
        f"{gain} so far, after the build",
        {"data": data, "layout": with_end_labels(arranged, [_end_label(line, horizon) for line in drawn])},
        header=[
            "Option",
            "Build",
            "Live in",
            "Pays back in",
            *(f"After {show(at, 'months')}" for at in _ends(life)),
        ],
        rows=[_table_row(line, result, start) for line in lines],
        lead=_lead(result, drawn, len(lines) - len(drawn), bool(band), [each for each, _ in crossings], start),
    )


def _importance(line: Position, life: float) -> tuple[bool, bool, bool, bool, float]:
    choice = line.choice
    is_able = choice.entry is None or not choice.entry["ruled_out"]
    return choice.is_stressed, line.is_baseline, not choice.is_left_out, is_able, line.at(life)


def _crossings(result: Result, drawn: list[Position]) -> list[tuple[Crossover, Position]]:
    """Each that falls on the chart, with the line that takes the lead."""
    by_name = {line.choice.name: line for line in drawn if line.choice.entry}
    return [
        (crossover, by_name[crossover["after"]])
        for crossover in result.get("crossovers", [])
        if crossover["month"] <= result["horizon_months"] and {crossover["before"], crossover["after"]} <= set(by_name)
    ]


def _lead(
    result: Result,
    drawn: list[Position],
    undrawn: int,
    has_band: bool,
    crossovers: list[Crossover],
    start: datetime.date,
) -> str:
    notes = [f"◆ {each['after']} leads from {month_name(start, each['month'])}" for each in crossovers]
    if close := result.get("close_call"):
        notes.insert(0, f"{close['lowest']} ends only {about(close['forgone'], result['currency'])} ahead")
    if any(map(_takes_time, drawn)):
        has_a_rollout = any(line.rolled_out_at > line.live_at for line in drawn)
        notes.append("Shaded: build, then rollout" if has_a_rollout else "Shaded: build")
    if has_band:
        notes.append("Band: 90% interval")
    if result.get("discount_rate"):
        notes.append("Not discounted")
    if any(line.choice.is_left_out for line in drawn):
        notes.append(f"{LEFT_OUT_MARK} left out")
    if undrawn:
        notes.append(f"{undrawn} more in the table")
    return " · ".join(notes)


def _points(line: Position, horizon: float) -> tuple[list[float], list[float]]:
    months = [*(month for month in line.months if month < horizon), horizon]
    return months, [line.at(month) for month in months]


def _traces(line: Position, result: Result, start: datetime.date) -> list[dict[str, Any]]:
    """A line, and for one that could be chosen the point at which it has paid back."""
    choice, horizon, repaid = line.choice, result["horizon_months"], line.payback_months
    name, (months, amounts) = escaped(choice.name), _points(line, horizon)
    width = 4 if choice.is_stressed else 1.5 if choice.is_left_out else 2
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": months,
            "y": amounts,
            "line": {"color": choice.colour, "width": width, "dash": "dot" if choice.is_left_out else "solid"},
            "hoverinfo": "text",
            "hovertext": [
                f"{name}, {month_name(start, month) if month else 'at the start'}: {money(amount, result['currency'])}"
                for month, amount in zip(months, amounts, strict=True)
            ],
        }
    ]
    if repaid is not None and repaid <= horizon and not choice.is_left_out:
        words = f"{name} pays back in {month_name(start, repaid)}"
        traces.append(_mark(repaid, 0, words, color=choice.colour, size=12 if choice.is_stressed else 7))
    return traces


def _crossover_mark(crossover: Crossover, line: Position, start: datetime.date) -> dict[str, Any]:
    month = crossover["month"]
    words = f"{escaped(crossover['after'])} overtakes {escaped(crossover['before'])} in {month_name(start, month)}"
    return _mark(month, line.at(month), words, color=INK, size=12, symbol="diamond")


def _mark(x: float, y: float, words: str, **look: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [x],
        "y": [y],
        "marker": look | {"line": {"color": SURFACE, "width": 1}},
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": words,
    }


def _end_label(line: Position, horizon: float) -> EndLabel:
    choice = line.choice
    words = f"{choice.marked_name}, as today" if line.is_baseline and choice.entry else choice.marked_name
    return EndLabel(words, line.at(horizon), choice.colour, choice.is_stressed, choice.is_left_out)


def _layout(
    result: Result, amounts: list[float], drawn: list[Position], stressed: Position | None, start: datetime.date
) -> dict[str, Any]:
    life, horizon = result["life_months"], result["horizon_months"]
    life_label = {"x": life, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": MUTED}}
    annotations = [life_label | {"text": f"{number(life)} months", "borderpad": 0}]
    if stressed and stressed.payback_months is not None and stressed.payback_months <= horizon:
        is_zero_near_the_top = max(amounts) < -min(amounts) / 3
        words = f"Pays back in {month_name(start, stressed.payback_months)}"
        annotations.append(_payback_label(words, stressed.choice.colour, is_zero_near_the_top))
    timed = list(filter(_takes_time, drawn))
    shades = [
        shade for row, line in enumerate(timed) for shade in _shades(line, row * _STRIP, (row + 0.8) * _STRIP, 0.9)
    ]
    if stressed:
        shades += _shades(stressed, len(timed) * _STRIP, 1, 0.14)
    y_axis = signed_money_axis(result["currency"], amounts)
    low, high = y_axis["range"]
    y_axis["range"] = [high - (high - low) / (1 - len(timed) * _STRIP), high]  # the bars lie under every line
    return layout(
        margin={"l": 8, "t": 18, "b": 22},
        xaxis=axis(range=[0, horizon], showgrid=False, zeroline=False, **_month_ticks(start, horizon)),
        yaxis=y_axis,
        shapes=[*shades, upright_line(life)],
        annotations=annotations,
    )


def _takes_time(line: Position) -> bool:
    return line.rolled_out_at > 0 and not line.choice.is_left_out


def _shades(line: Position, bottom: float, top: float, opacity: float) -> list[dict[str, Any]]:
    """Its build, and then its rollout in a paler shade."""
    look = {"type": "rect", "yref": "paper", "y0": bottom, "y1": top, "layer": "below", "line": {"width": 0}}
    spans = ((0, line.live_at, opacity), (line.live_at, line.rolled_out_at, opacity * 0.45))
    return [
        look | {"x0": begins, "x1": ends, "fillcolor": line.choice.colour, "opacity": strength}
        for begins, ends, strength in spans
        if ends > begins
    ]


def _month_ticks(start: datetime.date, horizon: float) -> dict[str, Any]:
    """Each is a whole number of months from the start."""
    steps = (1, 2, 3, 4, 6, 12 * math.ceil(horizon / 12 / _MOST_TICKS))
    step = next(step for step in steps if horizon / step <= _MOST_TICKS)
    ticks = list(range(0, math.ceil(horizon), step))
    names = [month_name(start, tick + _A_MOMENT).replace(" ", "<br>") for tick in ticks]
    return {"tickvals": ticks, "ticktext": names, "tickangle": 0, "ticks": "outside", "ticklen": 3}


def _payback_label(words: str, ink: str, is_zero_near_the_top: bool) -> dict[str, Any]:
    """In the top left corner, which rising lines leave empty, unless it would hide the point itself."""
    return {
        "text": words,
        "xref": "paper",
        "yref": "paper",
        "x": 0.02,
        "y": 0.5 if is_zero_near_the_top else 1,
        "xanchor": "left",
        "yanchor": "top",
        "showarrow": False,
        "bgcolor": SURFACE,
        "bordercolor": ink,
        "borderpad": 2,
        "font": {"color": INK, "weight": 700},
    }


def _ends(life: float) -> list[int]:
    """The months at whose end the table gives each position: every quarter of the life."""
    return sorted({math.ceil(life * quarter / 4) for quarter in range(1, 5)})


def _table_row(line: Position, result: Result, start: datetime.date) -> list[str]:
    currency, repaid = result["currency"], line.payback_months
    live, paid = month_name(start, line.live_at + _A_MOMENT), "never"
    if repaid is not None:
        paid = month_name(start, repaid) if repaid <= 1200 else "over 100 years"
    return [
        line.choice.name_and_notes,
        money(line.build, currency),
        *(("", "") if line.is_baseline else (live, paid)),
        *(money(line.at(month), currency) for month in _ends(result["life_months"])),
    ]
