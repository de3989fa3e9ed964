"""Which inputs matter most: the best option's lead over the next, at a lower and a higher value of each."""

import re
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.options import name_at, name_in_a_sentence
from advisor.charts.style import ACCENT, INK, LINE_PIXELS, SURFACE, WARN, axis, layout, signed_money_axis, wrapped
from advisor.core.analysis.sensitivity import Swing, lead, most_worth_measuring, swings
from advisor.core.display import money, show
from advisor.core.document.stated_numbers import Stated
from advisor.core.pricing.comparison import Comparison

MOST_BARS = 6
_MOST_ROWS = 40
_UNIT_WORD = re.compile(" [a-z]{4,}$")  # as in "40 hours": there is no room for it beside a bar
# The inputs whose labels don't read well after "the".
_NOUNS = {
    "per_month": "volume",
    "life_months": "time to compare over",
    "build_months": "time to go live",
    "rollout_months": "time to roll out",
    "freed_time_used": "share of freed time that becomes money",
    "build_hours": "build hours",
    "handoff_share": "hand-off share",
    "error_share": "error rate",
    "error_share_by_hand": "error rate of people",
    "review_share": "reviewed share",
    "rescues": "rescue rate",
    "catch_share": "catch rate",
    "false_flag_share": "false-flag rate",
    "pass_share": "pass rate",
    "upkeep_per_month": "upkeep",
}


def tornado_chart(comparison: Comparison) -> Chart | None:
    found, currency, best = swings(comparison), comparison.document.task.currency, comparison.best
    to_measure = most_worth_measuring(found)
    if to_measure is None:
        return None
    # One that changes the answer keeps its place, though a wider one that doesn't must then give way.
    kept = sorted(found, key=lambda swing: (swing is not to_measure, not swing.can_flip))[:MOST_BARS]
    shown = [swing for swing in found if swing in kept]
    lead_now = float(lead(comparison, best))
    figure = {
        "data": [_bars(shown, flips, lead_now, comparison) for flips in (False, True)],
        "layout": _layout(shown, lead_now, currency),
    }
    return Chart(
        "tornado",
        f"What moves the lead of {name_in_a_sentence(comparison, best)}",
        figure,
        header=["Input", "It is a", "Lead when lower", "Lead when higher"],
        rows=[_table_row(swing, comparison) for swing in found[:_MOST_ROWS]],
        lead=_advice(to_measure, comparison.document.task.tie_margin > 0),
    )


def _value_at(swing: Swing, end: int, currency: str) -> str:
    return show(swing.ends[end], swing.stated.input.unit, currency)


def _bars(shown: list[Swing], flips: bool, lead_now: float, comparison: Comparison) -> dict[str, Any]:
    """Of the ends at which another option wins, or of those at which none does."""
    ends = [
        (row, swing, end)
        for row, swing in enumerate(shown)
        for end, winner in enumerate(swing.winners)
        if (winner != comparison.best) == flips
    ]
    currency = comparison.document.task.currency
    return {
        "type": "bar",
        "orientation": "h",
        "name": "Another wins" if flips else "It still wins",
        "y": [row for row, _, _ in ends],
        "base": lead_now,
        "x": [swing.leads[end] - lead_now for _, swing, end in ends],
        "width": 0.55,
        "text": [_UNIT_WORD.sub("", _value_at(swing, end, currency)) for _, swing, end in ends],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": WARN if flips else ACCENT, "line": {"color": SURFACE, "width": 1}},
    }


def _layout(shown: list[Swing], lead_now: float, currency: str) -> dict[str, Any]:
    leads = [lead_now, *(at_end for swing in shown for at_end in swing.leads)]
    room_for_text = (max(leads) - min(leads)) * 0.4
    spanned = [min(leads) - room_for_text, max(leads) + room_for_text]
    labels = [_input_label(swing.stated) for swing in shown]
    title = "Lead over the next best"
    return layout(
        barmode="overlay",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right", "itemclick": False},
        height=96 + (max(map(len, labels)) * LINE_PIXELS + 6) * len(shown),
        xaxis=signed_money_axis(currency, spanned, title, zerolinecolor=INK, zerolinewidth=2),
        yaxis=axis(
            autorange="reversed",
            showgrid=False,
            zeroline=False,
            tickvals=list(range(len(shown))),
            ticktext=["<br>".join(lines) for lines in labels],
        ),
    )


def _input_label(stated: Stated) -> list[str]:
    return wrapped(stated.input.label, 20) + wrapped(f"({stated.owner})" if stated.owner else "", 20)


def _table_row(swing: Swing, comparison: Comparison) -> list[str]:
    currency, cells = comparison.document.task.currency, [swing.stated.label, swing.basis]
    for end, winner in enumerate(swing.winners):
        outcome = "" if winner == comparison.best else f": {name_at(comparison, winner)} wins"
        cells.append(f"{money(swing.leads[end], currency)} at {_value_at(swing, end, currency)}{outcome}")
    return cells


def _in_words(stated: Stated) -> str:
    size = " size" if stated.input.unit == "tokens" else ""
    noun = _NOUNS.get(str(stated.path[-1]), stated.input.label.lower() + size)
    if stated.path[0] == "board" and stated.path[-1] == "share":
        return f"the share of tasks that need {stated.owner}"
    return f"the {noun} of {stated.owner}" if stated.owner else f"the {noun}"


def _advice(swing: Swing, has_a_margin: bool) -> str:
    finding = "Left of zero, another option wins." if swing.can_flip else "No swing here changes the answer."
    margin = " The lead counts in the margin for a smaller build." if has_a_margin else ""
    return f"Most worth measuring: {_in_words(swing.stated)}. {finding}{margin}"
