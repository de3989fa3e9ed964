"""A pilot's charts. They need only a result, so that a record draws them from what it stored."""

import math
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.colours import option_colour
from advisor.charts.end_labels import EndLabel, with_end_labels
from advisor.charts.lines import Series, labelled_lines, upright_marks
from advisor.charts.style import ACCENT, INK, LINE_PIXELS, SURFACE, WARN, axis, colour, layout, money_axis, wrapped
from advisor.core.display import money, percent
from advisor.core.report.result import OptionResult, PilotOption, Result
from advisor.records.evidence import with_interval

Measured = tuple[OptionResult, PilotOption]
_SHARES = {"tickformat": ".0%", "range": [-0.03, 1.03]}


def pilot_charts(result: Result) -> list[Chart]:
    by_name = {option["name"]: option for option in result["pilot"]["options"] if "votes" not in option}
    measured = [
        (entry, by_name[entry["measured"]["name"]])
        for entry in result["options"]
        if "measured" in entry and entry["measured"]["name"] in by_name
    ]
    priced = [(entry, option) for entry, option in measured if entry["run"]["cost"] is not None]
    charts = [_outcomes_chart(result, measured)] if measured else []
    return charts + ([_frontier_chart(result, priced)] if len(priced) > 1 else [])


def _endings(entry: OptionResult, option: PilotOption) -> list[tuple[str, float, Any, float]]:
    """Each ending's name, share and interval, and the share that the team had expected."""
    handed = entry["measured"]["typed_handoff_share"] or 0
    wrong = (1 - handed) * (entry["measured"]["typed_error_share"] or 0)
    return [
        ("right", option["right_share"], option["right_range"], 1 - handed - wrong),
        ("wrong", option["wrong_share"], option["wrong_range"], wrong),
        ("handed off", option["handed_share"], option["handed_range"], handed),
    ]


def _bars_of(shares: list[float], intervals: list[Any], ink: str) -> dict[str, Any]:
    ends = [interval or (share, share) for share, interval in zip(shares, intervals, strict=True)]
    above = [max(high - share, 0) for share, (_, high) in zip(shares, ends, strict=True)]
    below = [max(share - low, 0) for share, (low, _) in zip(shares, ends, strict=True)]
    return {"type": "data", "array": above, "arrayminus": below, "color": ink, "thickness": 2, "width": 4}


def _outcomes_chart(result: Result, measured: list[Measured]) -> Chart:
    traces, names, rows, top = [], [], [], 0.0
    ticks: dict[float, str] = {}
    for entry, option in measured:
        words, shares, intervals, expected = map(list, zip(*_endings(entry, option), strict=True))
        lines, ink = wrapped(entry["name"], 45), colour(option_colour(entry, result))
        heights = [top + len(lines) + at for at in range(len(words))]
        look = {"type": "scatter", "mode": "markers", "y": heights, "name": "", "hovertemplate": "%{x:.1%}"}
        traces.append(look | {"x": expected, "marker": {"symbol": "diamond-open", "size": 10, "color": INK}})
        traces.append(
            look | {"x": shares, "marker": {"size": 10, "color": ink}, "error_x": _bars_of(shares, intervals, ink)}
        )
        label = {"x": 0, "xanchor": "left", "xshift": 4, "showarrow": False, "bgcolor": SURFACE}
        names += [label | {"text": line, "y": top + at} for at, line in enumerate(lines)]
        ticks |= dict(zip(heights, words, strict=True))
        top = heights[-1] + 1.3
        rows += [
            [f"{entry['name']}: {word}", with_interval(share, interval), percent(before, 2)]
            for word, share, interval, before in _endings(entry, option)
        ]
    yaxis = axis(tickvals=list(ticks), ticktext=list(ticks.values()), range=[top - 0.7, -0.7], zeroline=False)
    arranged = layout(xaxis=axis(**_SHARES), yaxis=yaxis, annotations=names, height=(LINE_PIXELS + 3) * top + 40)
    lead = "● is the pilot, with its 90% interval. ◇ is what you expected."
    figure = {"data": traces, "layout": arranged}
    return Chart("pilot-outcomes", "Measured, beside your guess", figure, ["Share", "Pilot", "Before"], rows, lead)


def is_unbeaten(own: Measured, measured: list[Measured]) -> bool:
    """No other option is as cheap and as often right, and better in one of those."""

    def merits(one: Measured) -> tuple[float, float]:
        return -_cost_of_a_run(one[0]), one[1]["right_share"]

    ours = merits(own)
    return not any(
        theirs != ours and min(theirs[0] - ours[0], theirs[1] - ours[1]) >= 0 for theirs in map(merits, measured)
    )


def _cost_of_a_run(entry: OptionResult) -> float:
    return entry["run"]["cost"] or 0


def _frontier_chart(result: Result, measured: list[Measured]) -> Chart:
    traces, guides, labels, rows, currency = [], [], [], [], result["currency"]
    dearest = max(_cost_of_a_run(entry) for entry, _ in measured) or 1
    for entry, option in measured:
        cost, right, is_best = _cost_of_a_run(entry), option["right_share"], is_unbeaten((entry, option), measured)
        ink = colour(option_colour(entry, result))
        marker = {"symbol": "star" if is_best else "circle-open", "size": 15 if is_best else 10, "color": ink}
        point = {"type": "scatter", "mode": "markers", "x": [cost], "y": [right], "name": "", "marker": marker}
        traces.append(point | {"error_y": _bars_of([right], [option["right_range"]], ink), "cliponaxis": False})
        guide = {"type": "line", "x0": cost, "x1": dearest * 1.15, "y0": right, "y1": right, "layer": "below"}
        guides.append(guide | {"line": {"color": ink, "width": 1, "dash": "dot"}})
        labels.append(EndLabel(f"{entry['name']}, {money(cost, currency)}", right, ink))
        shown = [money(cost, currency), with_interval(right, option["right_range"]), "yes" if is_best else "no"]
        rows.append([entry["name"], *shown])
    xaxis = money_axis(currency, "A run", range=[0, dearest * 1.15])
    arranged = layout(xaxis=xaxis, yaxis=axis("Right", **_SHARES), shapes=guides)
    figure = {"data": traces, "layout": with_end_labels(arranged, labels, lowest_plot=200)}
    lead = "★ marks those that nothing beats on both. Fees and builds are not in it."
    return Chart(
        "pilot-frontier", "Cost against share right", figure, ["Option", "A run", "Right", "Unbeaten"], rows, lead
    )


def further_cases_chart(result: Result) -> Chart | None:
    pilot, currency = result["pilot"], result["currency"]
    if not (further := pilot.get("further")):
        return None
    counts = [row["cases"] for row in further]
    series = [
        Series("Worth", counts, [row["worth"] for row in further], ACCENT, dots=True),
        Series("Cost", counts, [row["cost"] for row in further], WARN, "dash", dots=True),
    ]
    marks = (
        upright_marks({f"{pilot['more_cases']:,} more": pilot["more_cases"]}, math.log10) if pilot["more_cases"] else {}
    )
    xaxis = axis("Further cases", type="log", tickvals=counts, ticktext=[f"{count:,}" for count in counts])
    figure = labelled_lines(series, xaxis=xaxis, yaxis=money_axis(currency, rangemode="tozero"), **marks)
    rows = [[f"{row['cases']:,}", money(row["worth"], currency), money(row["cost"], currency)] for row in further]
    return Chart("further-cases", "What further cases are worth", figure, ["Further cases", "Worth", "Cost"], rows)
