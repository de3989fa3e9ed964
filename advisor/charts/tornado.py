"""Which inputs matter most: the best option's lead over the next, at a lower and a higher value of each."""

import re
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.options import name_at
from advisor.charts.style import ACCENT, INK, WARN, axis, escaped, layout, money_axis
from advisor.core.analysis.sensitivity import Swing, lead, most_worth_measuring, swings
from advisor.core.display import money, show
from advisor.core.pricing.comparison import Comparison

MOST_BARS = 8
_MOST_ROWS = 40
_LOWER, _HIGHER = 0, 1  # the two ends of a swing
_UNIT_WORD = re.compile(" [a-z]{4,}$")  # as in "40 hours": there is no room for it beside a bar


def tornado_chart(comparison: Comparison) -> Chart | None:
    found, currency = swings(comparison), comparison.document.task.currency
    to_measure = most_worth_measuring(found)
    if to_measure is None:
        return None
    shown = found[:MOST_BARS]
    if to_measure not in shown:
        shown.append(to_measure)
    lead_now = float(lead(comparison, comparison.best))
    figure = {
        "data": [_bars(shown, end, lead_now, currency) for end in (_LOWER, _HIGHER)],
        "layout": _layout(shown, lead_now, name_at(comparison, comparison.best), currency),
    }
    return Chart(
        "tornado",
        "Which inputs matter most",
        figure,
        header=["Input", "It is a", "Lead when lower", "Lead when higher"],
        rows=[_table_row(swing, currency) for swing in found[:_MOST_ROWS]],
        lead=_advice(to_measure),
    )


def _value_at(swing: Swing, end: int, currency: str) -> str:
    return show(swing.ends[end], swing.stated.input.unit, currency)


def _bars(shown: list[Swing], end: int, lead_now: float, currency: str) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "name": "Lower" if end == _LOWER else "Higher",
        "y": list(range(len(shown))),
        "base": lead_now,
        "x": [swing.leads[end] - lead_now for swing in shown],
        "text": [_UNIT_WORD.sub("", _value_at(swing, end, currency)) for swing in shown],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": [WARN if swing.leads[end] < lead_now else ACCENT for swing in shown]},
    }


def _layout(shown: list[Swing], lead_now: float, best: str, currency: str) -> dict[str, Any]:
    leads = [lead_now, *(at_end for swing in shown for at_end in swing.leads)]
    room_for_text = (max(leads) - min(leads)) * 0.3
    return layout(
        barmode="overlay",
        height=70 + 38 * len(shown),
        xaxis=money_axis(
            currency,
            f"Lifetime lead of {escaped(best, 24)}",
            range=[min(leads) - room_for_text, max(leads) + room_for_text],
            nticks=5,
            zerolinecolor=INK,
            zerolinewidth=2,
        ),
        yaxis=axis(
            autorange="reversed",
            showgrid=False,
            zeroline=False,
            tickvals=list(range(len(shown))),
            ticktext=[_input_label(swing) for swing in shown],
        ),
    )


def _input_label(swing: Swing) -> str:
    lines = (swing.stated.input.label, swing.stated.owner)
    return "<br>".join(escaped(line, 24) for line in lines if line)


def _table_row(swing: Swing, currency: str) -> list[str]:
    leads = [f"{money(swing.leads[end], currency)} at {_value_at(swing, end, currency)}" for end in (_LOWER, _HIGHER)]
    return [swing.stated.label, swing.basis, *leads]


def _advice(swing: Swing) -> str:
    if swing.can_flip:
        effect = "could change the answer"
    else:
        effect = "moves it most, though none of these swings changes the answer"
    return f"Most worth measuring: “{swing.stated.label}”, which {effect}. Below zero, another option wins."
