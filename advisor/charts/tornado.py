"""What would change the answer: the tornado, and lifetime cost against volume."""

import math
import re
from typing import Any

import numpy as np

from advisor.charts.base import ACCENT, INK, WARN, Chart, axis, colour, layout, leading_shape, money_axis, text
from advisor.charts.lines import Series, labelled_lines, marks
from advisor.core.analysis.sensitivity import Swing, by_volume, lead, most_worth_measuring, swings
from advisor.core.display import money, number, show
from advisor.core.pricing.comparison import BY_HAND, Comparison

MOST_BARS, MOST_LINES = 8, 5


def _name(comparison: Comparison, position: int) -> str:
    return "By hand" if position == BY_HAND else comparison.name(position)


def tornado_chart(comparison: Comparison) -> Chart | None:
    found, currency = swings(comparison), comparison.document.task.currency
    if not (chosen := most_worth_measuring(found)):
        return None
    shown = found[:MOST_BARS] + [chosen] * (chosen not in found[:MOST_BARS])
    now, best = float(lead(comparison, comparison.best)), _name(comparison, comparison.best)

    def value(swing: Swing, end: int) -> str:
        return show(swing.ends[end], swing.stated.input.unit, currency)

    data = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": list(range(len(shown))),
            "base": now,
            "x": [swing.leads[end] - now for swing in shown],
            "text": [re.sub(" [a-z]{4,}$", "", value(swing, end)) for swing in shown],
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": [WARN if swing.leads[end] < now else ACCENT for swing in shown]},
        }
        for end, name in enumerate(("Lower", "Higher"))
    ]
    reach = [now, *(each for swing in shown for each in swing.leads)]
    room = (max(reach) - min(reach)) * 0.3
    labels = [
        "<br>".join(text(part, 24) for part in (swing.stated.input.label, swing.stated.owner) if part)
        for swing in shown
    ]
    figure = layout(
        barmode="overlay",
        height=70 + 38 * len(shown),
        xaxis=money_axis(
            currency,
            f"Lifetime lead of {text(best, 24)}",
            range=[min(reach) - room, max(reach) + room],
            nticks=5,
            zerolinecolor=INK,
            zerolinewidth=2,
        ),
        yaxis=axis(
            autorange="reversed", showgrid=False, zeroline=False, tickvals=list(range(len(shown))), ticktext=labels
        ),
    )
    effect = (
        "could change the answer"
        if chosen.can_flip
        else "moves it most, though none of these swings changes the answer"
    )
    words = f"Most worth measuring: “{chosen.stated.label}”, which {effect}. Below zero, another option wins."
    rows = [
        [
            swing.stated.label,
            swing.basis,
            *(f"{money(swing.leads[end], currency)} at {value(swing, end)}" for end in (0, 1)),
        ]
        for swing in found[:40]
    ]
    header = ["Input", "It is a", "Lead when lower", "Lead when higher"]
    return Chart("tornado", "Which inputs matter most", {"data": data, "layout": figure}, header, rows, words)


def volume_chart(comparison: Comparison, result: dict[str, Any]) -> Chart | None:
    task = comparison.document.task
    if not task.per_month:
        return None
    varied, changes = by_volume(comparison)
    volumes = varied.document.task.per_month
    winners = {BY_HAND, int(comparison.best), *(position for _, position in changes), int(np.ravel(varied.best)[0])}
    allowed = [at for at, entry in enumerate(result["options"]) if not entry["excluded"] and not entry["ruled_out"]]
    others = sorted(set(allowed) - winners, key=lambda at: result["options"][at]["lifetime"])
    series = []
    for at in [*sorted(winners), *others[: max(MOST_LINES - len(winners), 0)]]:
        lifetimes = varied.today.lifetime if at == BY_HAND else varied.options[at].money.lifetime
        ink = colour("today" if at == BY_HAND else leading_shape(result["options"][at]))
        if (lifetimes := np.broadcast_to(lifetimes, volumes.shape)).min() > 0:  # a log scale has no zero
            series.append(
                Series(
                    _name(comparison, at),
                    volumes.tolist(),
                    lifetimes.tolist(),
                    ink,
                    "solid" if at in winners else "dot",
                )
            )
    if not series:
        return None
    logarithms = np.log10([each.y for each in series])
    marked = {"now": task.per_month} | {f"from {_from(volume)}": volume for volume, at in changes[:4]}
    figure = labelled_lines(
        series,
        logarithms[:, -1].tolist(),
        gap=(np.ptp(logarithms) or 1) / 15,
        xaxis=axis(
            f"{text(task.counted_as.capitalize(), 30)} a month, on a log scale", type="log", dtick=1, showgrid=False
        ),
        yaxis=money_axis(task.currency, type="log", dtick=1 if np.ptp(logarithms) > 1.5 else "D2"),
        **marks(marked, math.log10),
    )
    sentences = [f"From {_from(volume)} a month, {_name(comparison, at)} is cheapest." for volume, at in changes]
    words = (
        " ".join(sentences)
        or f"{_name(comparison, comparison.best)} is cheapest from a hundredth to a hundred times the volume."
    )
    rows = [
        [number(volume), *(money(each.y[at], task.currency) for each in series)]
        for at, volume in list(enumerate(volumes))[::4]
    ]
    return Chart(
        "volume", "Lifetime cost against volume", figure, ["A month", *(each.name for each in series)], rows, words
    )


def _from(volume: float) -> str:
    return number(math.ceil(volume * (1 - 1e-5)) if volume >= 1 else volume)
