"""What each lever would save a month."""

from advisor.charts.chart import Chart
from advisor.charts.style import ACCENT, WARN, axis, escaped, layout, signed_money_axis
from advisor.core.display import money
from advisor.core.report.levers import Levers

_KINDS = {False: ("Can't change the answers", ACCENT), True: ("Can change the answers", WARN)}


def levers_chart(found: Levers, currency: str) -> Chart | None:
    priced = [(lever, lever.saving) for lever in found.levers if lever.saving is not None]
    if not priced:
        return None
    data = []
    for changes_answers, (name, ink) in _KINDS.items():
        rows = {row: saving for row, (lever, saving) in enumerate(priced) if lever.changes_answers == changes_answers}
        bars = {"type": "bar", "orientation": "h", "name": name, "y": list(rows), "x": list(rows.values())}
        data.append(bars | {"marker": {"color": ink}, "text": [money(saving, currency) for saving in rows.values()]})
    titles = [escaped(lever.title) for lever, _ in priced]
    arranged = layout(
        showlegend=True,
        barmode="overlay",
        xaxis=signed_money_axis(currency, [saving for _, saving in priced], "Saved a month"),
        yaxis=axis(
            autorange="reversed", showgrid=False, zeroline=False, tickvals=list(range(len(priced))), ticktext=titles
        ),
    )
    return Chart(
        "levers",
        f"How {found.option} could cost less",
        {"data": data, "layout": arranged},
        header=["Change", "Saved a month"],
        rows=[[lever.title, money(saving, currency)] for lever, saving in priced],
    )
