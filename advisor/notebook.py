"""The pages' charts as Plotly figures, for a notebook."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from advisor.charts.board import board_charts
from advisor.charts.chart import Chart
from advisor.charts.costs import main_charts
from advisor.charts.levers import levers_chart
from advisor.charts.palette import in_light_colours
from advisor.charts.style import LINE_PIXELS, escaped
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.assess import Assessment
from advisor.core.report.levers import position_for_levers
from advisor.levers import levers_at

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_LOWEST = 360  # pixels. A page sets a chart's height, where a notebook doesn't


def figures(assessment: Assessment) -> dict[str, "Figure"]:
    """By the chart's name. One that has nothing to show is left out."""
    try:
        from plotly.graph_objects import Figure
    except ImportError as error:
        raise ImportError('Figures need Plotly. Install it with: pip install "shape-advisor[charts]"') from error
    found = {}
    for chart in filter(None, _charts(assessment)):
        figure = found[chart.id] = Figure(in_light_colours(chart.figure))
        room = 3 * LINE_PIXELS
        figure.update_layout(
            title={"text": escaped(chart.title), "y": 0.98, "yanchor": "top"},
            margin={"t": figure.layout.margin.t + room},
            height=max(figure.layout.height or 0, _LOWEST) + room,
            paper_bgcolor="white",
            showlegend=figure.layout.showlegend or bool(chart.key),  # which a page draws itself
        )
    return found


def _charts(assessment: Assessment) -> Iterator[Chart | None]:
    result, comparison = assessment.result, assessment.comparison
    yield from main_charts(result)
    yield from board_charts(result)
    yield tornado_chart(comparison)
    yield volume_chart(comparison, result)
    with suppress(ValueError):  # it has no option with a price
        yield levers_chart(levers_at(comparison, position_for_levers(comparison)), result["currency"])
