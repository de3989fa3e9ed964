"""Each choice's net saving against the baseline. A line starts at minus the build, and crosses zero at the payback."""

from dataclasses import dataclass
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.end_labels import EndLabel, with_end_labels
from advisor.charts.lines import shaded_band, upright_line
from advisor.charts.shortlist import LEFT_OUT_MARK, Choice, choices
from advisor.charts.style import INK, MUTED, SURFACE, axis, escaped, layout, signed_money_axis
from advisor.core.display import money, number, payback
from advisor.core.document.schema import TODAY
from advisor.core.report.reading import baseline, is_new
from advisor.core.report.result import Result

MOST_LABELS = 7  # today and six candidates. Any more are in the table
_MONTH_TICKS = {"nticks": 4, "tickangle": 0, "ticksuffix": " months", "showticksuffix": "last"}


@dataclass(frozen=True)
class _Line:
    choice: Choice
    build: float
    saving: float  # a month
    payback_months: float | None
    is_baseline: bool

    def at(self, months: float) -> float:
        return self.saving * months - self.build


def payback_chart(result: Result, focus: str | None) -> Chart:
    horizon, life = result["horizon_months"], result["life_months"]
    lines = _lines(result, focus)
    drawn = sorted(lines, key=lambda line: _importance(line, life), reverse=True)[:MOST_LABELS]
    stressed = next((line for line in drawn if line.choice.is_stressed and not line.is_baseline), None)
    band = stressed.choice.entry.get("saving_band") if stressed and stressed.choice.entry else None

    data = [shaded_band(band["months"], band["low"], band["high"], stressed.choice.colour)] if stressed and band else []
    for line in reversed(drawn):  # the last is drawn on top
        data += _traces(line, result)
    amounts = [line.at(months) for line in drawn for months in (0, horizon)]
    if band:
        amounts += band["low"] + band["high"]
    labels = [_end_label(line, horizon) for line in drawn]
    earns = is_new(result) and baseline(result)["name"] == TODAY
    gain = "Earned" if earns else "Extra earned" if is_new(result) else "Saving"
    return Chart(
        "payback",
        f"{gain} so far, after the build",
        {"data": data, "layout": with_end_labels(_layout(result, amounts, stressed), labels)},
        header=["Option", "Build", f"{gain} a month", "Payback", f"After the build, at month {number(life)}"],
        rows=[_table_row(line, result) for line in lines],
        lead=_lead(drawn, undrawn=len(lines) - len(drawn), has_band=bool(band)),
    )


def _lines(result: Result, focus: str | None) -> list[_Line]:
    """One for each choice that has a price. While what runs today has none, nothing has a saving."""
    against, lines = baseline(result), []
    if against["monthly"] is None:
        return []
    for choice in choices(result, focus):
        entry = choice.entry
        if entry is None:
            saving = against["monthly"] - result["today"]["monthly"]
            lines.append(_Line(choice, 0, saving, 0 if saving > 0 else None, against["name"] == TODAY))
        elif entry["lifetime"] is not None and entry["saving"] is not None:
            is_baseline = entry["name"] == against["name"]
            lines.append(_Line(choice, entry["build"], entry["saving"], entry["payback_months"], is_baseline))
    return lines


def _importance(line: _Line, life: float) -> tuple[bool, bool, bool, bool, float]:
    choice = line.choice
    is_able = choice.entry is None or not choice.entry["ruled_out"]
    return choice.is_stressed, line.is_baseline, not choice.is_left_out, is_able, line.at(life)


def _lead(drawn: list[_Line], undrawn: int, has_band: bool) -> str:
    notes = ["Shaded: 90% interval"] if has_band else []
    if any(line.choice.is_left_out for line in drawn):
        notes.append(f"{LEFT_OUT_MARK} left out")
    if undrawn:
        notes.append(f"{undrawn} more in the table")
    return " · ".join(notes)


def _traces(line: _Line, result: Result) -> list[dict[str, Any]]:
    """A line, and for one that could be chosen the point at which it has paid back."""
    choice, horizon, months = line.choice, result["horizon_months"], line.payback_months
    name, ends = escaped(choice.name), [line.at(0), line.at(horizon)]
    width = 4 if choice.is_stressed else 1.5 if choice.is_left_out else 2
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": [0, horizon],
            "y": ends,
            "line": {"color": choice.colour, "width": width, "dash": "dot" if choice.is_left_out else "solid"},
            "hoverinfo": "text",
            "hovertext": [f"{name}: {money(amount, result['currency'])}" for amount in ends],
        }
    ]
    if months is not None and months <= horizon and not choice.is_left_out:
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [months],
                "y": [0],
                "marker": {
                    "color": choice.colour,
                    "size": 12 if choice.is_stressed else 7,
                    "line": {"color": SURFACE, "width": 1},
                },
                "cliponaxis": False,
                "hoverinfo": "text",
                "hovertext": f"{name}: payback {payback(months)}",
            }
        )
    return traces


def _end_label(line: _Line, horizon: float) -> EndLabel:
    choice = line.choice
    words = f"{choice.marked_name}, as today" if line.is_baseline and choice.entry else choice.marked_name
    return EndLabel(words, line.at(horizon), choice.colour, choice.is_stressed, choice.is_left_out)


def _layout(result: Result, amounts: list[float], stressed: _Line | None) -> dict[str, Any]:
    life, horizon = result["life_months"], result["horizon_months"]
    life_label = {"x": life, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": MUTED}}
    annotations = [life_label | {"text": "End of life", "borderpad": 0}]
    if stressed and stressed.payback_months is not None and stressed.payback_months <= horizon:
        is_zero_near_the_top = max(amounts) < -min(amounts) / 3
        annotations.append(_payback_label(stressed.payback_months, stressed.choice.colour, is_zero_near_the_top))
    return layout(
        margin={"l": 8, "t": 18, "b": 22},
        xaxis=axis(range=[0, horizon], showgrid=False, zeroline=False, **_MONTH_TICKS),
        yaxis=signed_money_axis(result["currency"], amounts),
        shapes=[upright_line(life)],
        annotations=annotations,
    )


def _payback_label(months: float, ink: str, is_zero_near_the_top: bool) -> dict[str, Any]:
    """In the top left corner, which rising lines leave empty, unless it would hide the point itself."""
    return {
        "text": f"Payback: {payback(months)}",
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


def _table_row(line: _Line, result: Result) -> list[str]:
    currency = result["currency"]
    return [
        line.choice.name_and_notes,
        money(line.build, currency),
        money(line.saving, currency),
        "" if line.is_baseline else payback(line.payback_months),
        money(line.at(result["life_months"]), currency),
    ]
