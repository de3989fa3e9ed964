"""A log's common paths, as rows of steps."""

import re
import textwrap
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.style import ACCENT, INK, MUTED, SURFACE, axis, escaped, layout, letters_wide
from advisor.core.document.paths import Paths
from advisor.core.report.paths import NO_TOOL, path_rows

MOST_STEPS = 8  # in a row. The table has them all
_LETTERS_A_ROW, _MOST_LINES = 114, 3
_BOX = 0.88  # of a step's room. The rest is for its arrow


def paths_chart(paths: Paths) -> Chart | None:
    """None if no path occurs twice."""
    top = paths.summary()["top"]
    if not top:
        return None
    rows = [_shortened(path["tools"]) for path in top]
    width = max(4, *map(len, rows))
    steps = [(row, at, name) for row, names in enumerate(rows) for at, name in enumerate(names)]
    labels = [_in_lines(name, _LETTERS_A_ROW // width) for _, _, name in steps]
    boxes = {
        "type": "bar",
        "orientation": "h",
        "y": [row for row, _, _ in steps],
        "base": [at for _, at, _ in steps],
        "x": [_BOX] * len(steps),
        "width": 0.84,
        "text": ["<br>".join(lines) for lines in labels],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": INK, "size": 14},
        "marker": {"color": SURFACE, "line": {"color": ACCENT, "width": 1.5}},
        "hoverinfo": "skip",
    }
    arrows: dict[str, Any] = {
        "type": "scatter",
        "mode": "markers",
        "x": [at - (1 - _BOX) / 2 for _, at, _ in steps if at],
        "y": [row for row, at, _ in steps if at],
        "marker": {"symbol": "triangle-right", "color": MUTED, "size": 8},
        "hoverinfo": "skip",
    }
    table = path_rows(paths)
    shares = [share for _, _, share in table]
    down = {"tickvals": list(range(len(top))), "ticktext": shares, "range": [len(top) - 0.5, -0.5]}
    drawn = layout(
        height=24 + len(top) * (16 + 18 * max(map(len, labels))),
        barmode="overlay",
        xaxis=axis(visible=False, range=[-0.04, width - (1 - _BOX) / 2]),
        yaxis=axis(showgrid=False, zeroline=False, tickfont={"size": 16}, **down),
    )
    lead = "Each row has a path's share of the runs, and its tools in the order of their first use."
    figure = {"data": [boxes, arrows], "layout": drawn}
    return Chart("paths", "The common paths", figure, ["Path", "Runs", "Share"], table, lead, wide=True)


def _shortened(tools: list[str]) -> list[str]:
    if len(tools) <= MOST_STEPS:
        return tools or [f"({NO_TOOL})"]
    return [*tools[: MOST_STEPS - 2], f"({len(tools) - MOST_STEPS + 1} more)", tools[-1]]


def _in_lines(name: str, letters: int) -> list[str]:
    """Escaped, and broken where its words meet, as after an underscore."""
    letters = max(letters * len(name) // letters_wide(name), 2)
    lines = [""]
    for word in re.split(r"(?<=[_ .\-/])|(?<=[a-z])(?=[A-Z])", name):
        for piece in textwrap.wrap(word, letters, drop_whitespace=False):
            if len(lines[-1] + piece) > letters:
                lines.append("")
            lines[-1] += piece
    if len(lines) > _MOST_LINES:  # tools that share a prefix differ at the end
        lines = [lines[0], f"{lines[1][: letters - 1]}…", lines[-1]]
    return [escaped(line) for line in lines]
