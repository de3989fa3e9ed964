"""A vote at every threshold: the flaws that it catches against the sound tasks that it flags."""

import math
from typing import Any

from advisor.charts.chart import Chart
from advisor.charts.lines import SHARE_AXIS, Series, labelled_lines, upright_marks, whole_ticks
from advisor.charts.style import MUTED, axis, colour
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.votes import thresholds
from advisor.core.display import money, number, percent
from advisor.core.document.schema import Document
from advisor.core.report.missing import missing_for_voting

Row = dict[str, float]  # the figures at one threshold

_MOST_DOTS = 25


def voting_chart(adjustable: AdjustableStep) -> Chart:
    rows, document, own = thresholds(adjustable), adjustable.comparison.document, adjustable.step.threshold
    cheapest = _cheapest(rows, document)
    suggestion = {}
    if cheapest is None:
        marked = {"now": own}
    elif cheapest["needed"] == own:
        marked = {"now, and cheapest": own}
    else:
        needed = cheapest["needed"]
        marked = {"now": own, "cheapest": needed}
        suggestion = {"label": f"Use a threshold of {needed}", "key": "flags_needed", "value": needed}
    return Chart(
        f"votes-{adjustable.at}",
        "Every threshold",
        _figure(adjustable, rows, marked),
        header=["Flags needed", "Caught (tasks a month)", "If independent", "Wrongly flagged", "The option's month"],
        rows=[_table_row(row, cheapest, document.task.currency) for row in rows],
        lead=_lead(adjustable, rows[own - 1], cheapest),
        suggestion=suggestion,
        wide=True,
    )


def _cheapest(rows: list[Row], document: Document) -> Row | None:
    """None until the team has stated what it rests on, since defaults would pick a threshold for them."""
    task = document.task
    a_miss_has_a_cost = task.states("error_cost") or task.has_a_worth
    is_stated = task.states("flaw_share") and a_miss_has_a_cost and not missing_for_voting(document)
    has_price = not math.isnan(rows[0]["monthly"])
    return min(rows, key=lambda row: row["monthly"]) if is_stated and has_price else None


def _figure(adjustable: AdjustableStep, rows: list[Row], marked: dict[str, float]) -> dict[str, Any]:
    needed, dots = [row["needed"] for row in rows], len(rows) <= _MOST_DOTS

    def line(name: str, measure: str, ink: str, dash: str = "solid") -> Series:
        return Series(name, needed, [row[measure] for row in rows], ink, dash, dots)

    series = [line("Caught", "caught", colour("voting")), line("Wrongly flagged", "false", MUTED)]
    if adjustable.step.hidden_share:
        series.append(line("If independent", "caught_if_independent", colour("voting"), "dot"))
    return labelled_lines(
        series,
        xaxis=axis("Flags needed", showgrid=False, **whole_ticks(adjustable.step.votes)),
        yaxis=axis(**SHARE_AXIS),
        **upright_marks(marked),
    )


def _lead(adjustable: AdjustableStep, now: Row, cheapest: Row | None) -> str:
    step, currency = adjustable.step, adjustable.comparison.document.task.currency
    sentences = [
        f"At {step.threshold} of {step.votes}, it catches {percent(now['caught'])} of flaws "
        f"({number(now['caught_tasks'])} a month) and wrongly flags {percent(now['false'])} of sound tasks "
        f"({number(now['false_tasks'])} a month)."
    ]
    if cheapest:
        cost = money(cheapest["monthly"], currency)
        with_lost = " in costs and value not earned" if adjustable.comparison.document.task.is_new else ""
        sentences.append(f"The cheapest threshold is {cheapest['needed']}, at {cost} a month{with_lost}.")
    else:
        sentences.append("No threshold is marked until the flaws, the errors and their cost are all stated.")
    if not step.hidden_share:
        sentences.append("These votes are taken as independent: set a blind spot to see what sharing one costs.")
    return " ".join(sentences)


def _table_row(row: Row, cheapest: Row | None, currency: str) -> list[str]:
    return [
        f"{row['needed']} (cheapest)" if row is cheapest else str(row["needed"]),
        f"{percent(row['caught'])} ({number(row['caught_tasks'])})",
        f"{percent(row['caught_if_independent'])} ({number(row['independent_tasks'])})",
        f"{percent(row['false'])} ({number(row['false_tasks'])})",
        money(row["monthly"], currency) if cheapest else "",
    ]
