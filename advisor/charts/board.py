"""A board's charts: where the money is, step by step, and the same job built each way. They need only a result."""

from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.colours import option_colour
from advisor.charts.style import INK, LINE_PIXELS, MUTED, WARN, axis, colour, escaped, layout, money_axis
from advisor.core.display import about, money, show
from advisor.core.document.schema import TODAY
from advisor.core.questions.rule import PERSON
from advisor.core.report.reading import is_pipeline, lacks_a_fee, today_name
from advisor.core.report.result import OptionResult, Result, option_named

_LONGEST_NAME = 30  # letters. The table under the chart has them whole
_BY_HAND = colour(TODAY)


def board_charts(result: Result, pipeline: str | None = None) -> list[Chart]:
    """Of that pipeline, or else the one that the headline speaks of. Empty without a board."""
    if "board" not in result:
        return []
    entry = option_named(result, pipeline)
    if entry is None or not is_pipeline(entry):
        entry = option_named(result, result["headline"]["board"]["option"]) if "board" in result["headline"] else None
    by_step = [_money_chart(result, entry)] if entry and entry["lifetime"] is not None else []
    return [*by_step, _ways_chart(result)]


def _bars(amounts: list[float], heights: list[float], inks: list[str] | str, width: float) -> dict[str, Any]:
    bars = {"type": "bar", "orientation": "h", "x": amounts, "y": heights, "width": width, "marker": {"color": inks}}
    return bars | {"name": "", "hoverinfo": "skip"}


def _label(words: str, height: float, side: str = "left", ink: str = INK) -> dict[str, Any]:
    place = {"xref": "paper", "x": 0 if side == "left" else 1, "xanchor": side, "y": height}
    return place | {"text": words, "showarrow": False, "font": {"color": ink}, "borderpad": 0}


def _arranged(result: Result, labels: list[dict[str, Any]], rows: int, pixels_a_row: int, title: str) -> dict[str, Any]:
    return layout(
        xaxis=money_axis(result["currency"], title, rangemode="tozero", showgrid=False),
        yaxis=axis(visible=False, range=[rows - 0.45, -0.5]),
        annotations=labels,
        barmode="overlay",
        height=rows * pixels_a_row + 3 * LINE_PIXELS + 10,
    )


def _money_chart(result: Result, entry: OptionResult) -> Chart:
    currency, life = result["currency"], show(result["life_months"], "months")
    steps = {step["does"]: step for step in entry["steps"]}
    by_hand, costs, inks, labels, rows = [], [], [], [], []
    for height, row in enumerate(result["board"]):
        step = steps.get(row["name"])
        by_hand.append(row["monthly"] or 0)
        costs.append((step["monthly"]["cost"] if step else row["monthly"]) or 0)
        inks.append(colour(step["shape"] if step else PERSON))
        gain = step["gain"] if step else None
        if gain is None:
            told, ink = "with people", MUTED
        else:
            told, ink = (
                (f"gains {about(gain, currency)}", INK) if gain >= 0 else (f"loses {about(-gain, currency)}", WARN)
            )
        labels += [
            _label(escaped(row["name"], _LONGEST_NAME), height - 0.25),
            _label(told, height - 0.25, "right", ink),
        ]
        amounts = [money(by_hand[-1], currency), money(costs[-1], currency)]
        rows.append([row["name"], *amounts, "left to people" if gain is None else money(gain, currency)])
    heights = list(range(len(rows)))
    traces = [
        _bars(by_hand, [height + 0.11 for height in heights], _BY_HAND, 0.2),
        _bars(costs, [height + 0.33 for height in heights], inks, 0.2),
    ]
    figure = {"data": traces, "layout": _arranged(result, labels, len(rows), 38, "A month")}
    lead = f"Grey is a month by hand, and colour a month with {entry['name']}. Gains are over {life}, after the build."
    header = ["Step", "A month by hand", f"With {entry['name']}", f"Gain over {life}"]
    return Chart("board-money", "Where the money is", figure, header, rows, lead)


def _ways_chart(result: Result) -> Chart:
    currency, life = result["currency"], show(result["life_months"], "months")
    priced = [entry for entry in result["options"] if entry["lifetime"] is not None and not lacks_a_fee(entry)]
    ways = [(TODAY, result["today"]["lifetime"], _BY_HAND, "")]
    for entry in sorted(priced, key=lambda entry: -(entry["lifetime"] or 0)):
        remark = "excluded" if entry["excluded"] else "" if entry["confirmed"] else "on guesses"
        ways.append((entry["name"], entry["lifetime"] or 0, colour(option_colour(entry, result)), remark))
    labels, rows = [], []
    for height, (name, cost, _, remark) in enumerate(ways):
        remark = "recommended" if name == result["headline"]["winner"] else remark
        name = today_name(result) if name == TODAY else name
        shown = escaped(name, _LONGEST_NAME) + (f" ({remark})" if remark else "")
        labels += [_label(shown, height - 0.22), _label(about(cost, currency), height - 0.22, "right")]
        rows.append([name, money(cost, currency), remark])
    costs, inks = [way[1] for way in ways], [way[2] for way in ways]
    traces = [_bars(costs, [height + 0.2 for height in range(len(ways))], inks, 0.35)]
    figure = {"data": traces, "layout": _arranged(result, labels, len(ways), 44, f"Over {life}")}
    lead = "All costs, with the build. Scripts alone, and a workflow alone, leave the other steps to people."
    return Chart("board-ways", "The same job, built each way", figure, ["Way", f"Cost over {life}", "Note"], rows, lead)
