"""The choice of a cap on turns or workers: a stack of panels, one for each thing that the cap changes."""

from typing import Any

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.lines import SHARE_AXIS, Series, upright_marks, whole_ticks
from advisor.charts.style import INK, SURFACE, axis, colour, layout, money_axis
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import at_each_cap, cap_key, handoffs_are_free
from advisor.core.display import money, number, percent
from advisor.core.pricing.outcomes import drops_tasks

Row = dict[str, float]  # the figures at one cap

_PANEL_TITLES = {
    "monthly": "Model bill a month",
    "ceiling": "Ceiling of one run",
    "capped": "Runs handed to a person",
    "lost": "Successes lost",  # only a log that tells which runs succeeded has this
}


def cap_chart(adjustable: AdjustableStep) -> Chart:
    rows, suggested = at_each_cap(adjustable)
    key, currency = cap_key(adjustable), adjustable.comparison.document.task.currency
    own, caps = getattr(adjustable.step, key), [row["cap"] for row in rows]
    panels = {measure: title for measure, title in _PANEL_TITLES.items() if measure in rows[0]}
    if not _people_finish(adjustable):
        panels["capped"] = (
            "Runs failed or cut short" if adjustable.step.logged_failures == "handed" else "Runs cut short"
        )

    marked: dict[str, float] = {}
    suggestion = {}
    if handoffs_are_free(adjustable):
        wanted = "a good result is worth" if _drops_capped_runs(adjustable) else "a hand-off takes"
        lead = f"A capped run costs nothing on these numbers, so no cap is suggested. Say what {wanted}."
    else:
        lead = _suggestion_in_words(adjustable, rows[caps.index(suggested)])
        marked[f"suggested {suggested}"] = suggested
        if own != suggested:
            suggestion = {"label": f"Use a cap of {suggested}", "key": key, "value": suggested}
            if own in caps:
                marked[f"now {own}"] = own
    return Chart(
        f"cap-{adjustable.at}",
        "Choosing a cap",
        _figure(adjustable, rows, panels, marked),
        header=["Cap", *panels.values(), "Lifetime, with value lost" if _drops_capped_runs(adjustable) else "Lifetime"],
        rows=[_table_row(row, currency) for row in rows],
        lead=" ".join([lead, *_caveats(adjustable)]),
        suggestion=suggestion,
        wide=True,
    )


def _drops_capped_runs(adjustable: AdjustableStep) -> bool:
    return drops_tasks(adjustable.comparison.document.task, adjustable.option)


def _people_finish(adjustable: AdjustableStep) -> bool:
    """Whether a capped run goes straight to a person, and is not dropped or passed to a fallback."""
    later_steps = adjustable.option.steps[adjustable.at + 1 :]
    return not _drops_capped_runs(adjustable) and not any(step.is_fallback for step in later_steps)


def _caveats(adjustable: AdjustableStep) -> list[str]:
    caveats = []
    if adjustable.priced.earlier:
        caveats.append("The cap applies afresh to each exchange, and a run here is the whole conversation.")
    if adjustable.row:
        caveats.append("A run is one of this step. The model bill and the lifetime are the whole pipeline's.")
    if adjustable.option.caps_are_inside and not adjustable.option.piloted:
        caveats.append("Here the runs that a cap cuts are added to the hand-off share, so that no cap looks free.")
    if adjustable.option.run_cost is not None:
        caveats.append("The model bill is your known cost of a run, which no cap here changes.")
    return caveats


def _suggestion_in_words(adjustable: AdjustableStep, row: Row) -> str:
    ceiling, share = money(row["ceiling"], adjustable.comparison.document.task.currency), percent(row["capped"])
    cut_short = f"hands {share} of runs to a person" if _people_finish(adjustable) else f"cuts {share} of runs short"
    if adjustable.step.logged_failures == "handed":
        cut_short = f"leaves {share} of runs failed or cut short"
    near = "whose lifetime cost is within 1% of the best cap's"
    if adjustable.row:
        near = "that is behind the best by under 1% of this step's part of the lifetime cost"
    words = f"Suggested: {row['cap']}, the lowest cap {near}. It holds a run to {ceiling} and {cut_short}."
    if "lost" in row:
        successes = np.count_nonzero(adjustable.step.runs.success == 1)
        words += f" It would have lost {row['lost']:,} of {successes:,} successes."
    return words


def _figure(
    adjustable: AdjustableStep, rows: list[Row], panels: dict[str, str], marked: dict[str, float]
) -> dict[str, Any]:
    currency, caps = adjustable.comparison.document.task.currency, [row["cap"] for row in rows]
    arranged = layout(margin={"l": 8, "r": 40, "t": 24, "b": 8}, height=70 + 92 * len(panels), **upright_marks(marked))
    data, height = [], 1 / len(panels)
    for position, (measure, title) in enumerate(panels.items()):
        suffix = str(position + 1) if position else ""  # Plotly names its axes y, y2, y3
        top = 1 - position * height
        bottom, below_heading = max(top - height, 0), top - height * 0.3
        series = Series(title, caps, [row[measure] for row in rows], colour(adjustable.step.shape))
        data.append(series.trace(yaxis=f"y{suffix}"))
        arranged[f"yaxis{suffix}"] = _panel_axis(measure, [bottom, below_heading], currency)
        arranged["annotations"].append(_panel_heading(title, below_heading))
    noun = cap_key(adjustable).removeprefix("max_")
    arranged["xaxis"] = axis(f"Cap on {noun}", showgrid=False, anchor=f"y{len(panels)}", **whole_ticks(caps[-1]))
    return {"data": data, "layout": arranged}


def _panel_axis(measure: str, domain: list[float], currency: str) -> dict[str, Any]:
    if measure in ("monthly", "ceiling"):
        return money_axis(currency, rangemode="tozero", domain=domain, nticks=3)
    if measure == "capped":
        return axis(domain=domain, nticks=3, **SHARE_AXIS)
    return axis(domain=domain, nticks=3, rangemode="tozero")


def _panel_heading(title: str, height: float) -> dict[str, Any]:
    return {
        "text": title,
        "x": 0,
        "xanchor": "left",
        "bgcolor": SURFACE,
        "xref": "paper",
        "yref": "paper",
        "yanchor": "bottom",
        "y": height,
        "showarrow": False,
        "font": {"color": INK, "size": 12, "weight": 700},
    }


def _table_row(row: Row, currency: str) -> list[str]:
    cells = [str(row["cap"]), money(row["monthly"], currency), money(row["ceiling"], currency), percent(row["capped"])]
    if "lost" in row:
        cells.append(number(row["lost"]))
    return [*cells, money(row["lifetime"], currency)]
