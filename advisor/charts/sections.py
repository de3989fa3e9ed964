"""Calls made side by side: the race, the vote's threshold, and guardrails."""

import math

from advisor.charts.base import MUTED, WARN, Chart, axis, colour
from advisor.charts.lines import SHARE_AXIS, Series, labelled_lines, marks, whole_ticks
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.sections import guardrails, race
from advisor.core.analysis.votes import thresholds
from advisor.core.display import duration, money, number, percent, show
from advisor.core.report.missing import missing_for_voting


def race_chart(probe: AdjustableStep) -> Chart:
    rows, own = race(probe), probe.step.branches
    widths = [row["width"] for row in rows]
    series = [
        Series("One after another", widths, [row["in_a_row"] for row in rows], MUTED, "dash", dots=True),
        Series("At once, merged", widths, [row["at_once"] for row in rows], colour("sectioning"), dots=True),
    ]
    figure = labelled_lines(
        series,
        xaxis=axis("Parts", showgrid=False, **whole_ticks(widths[-1])),
        yaxis=axis("Seconds", rangemode="tozero"),
        **marks({"yours": own}),
    )
    here = rows[widths.index(own)]
    winning = next((row["width"] for row in rows if row["at_once"] < row["in_a_row"]), None)
    lead = (
        f"At {own} parts, all at once with a model's merge takes {duration(here['at_once'])} against "
        f"{duration(here['in_a_row'])}, "
        f"for more tokens. {f'It wins from {winning}.' if winning else 'It wins at none of these widths.'}"
    )
    lead += " This uses the model's speed, not your measured times." * bool(probe.step.branch_seconds)
    table = [
        [
            str(row["width"]),
            duration(row["in_a_row"]),
            duration(row["at_once"]),
            number(row["tokens"]),
            number(row["merged_tokens"]),
        ]
        for row in rows
    ]
    header = ["Parts", "One after another", "At once, merged", "Tokens", "Tokens with the merge"]
    return Chart(f"race-{probe.at}", "The race", figure, header, table, lead)


def voting_chart(probe: AdjustableStep) -> Chart:
    rows, document, step = thresholds(probe), probe.comparison.document, probe.step
    needed, ink, has_blind_spot = [row["needed"] for row in rows], colour("voting"), bool(step.hidden_share)

    def line(name: str, key: str, line_colour: str, dash: str = "solid") -> Series:
        return Series(name, needed, [row[key] for row in rows], line_colour, dash, dots=len(rows) <= 25)

    series = [line("Caught", "caught", ink), line("Wrongly flagged", "false", MUTED)]
    series += [line("If independent", "caught_if_independent", ink, "dot")] * has_blind_spot
    stated = (
        document.task.states("flaw_share") and document.task.states("error_cost") and not missing_for_voting(document)
    )
    cheapest = min(rows, key=lambda row: row["monthly"]) if stated and not math.isnan(rows[0]["monthly"]) else None
    now = rows[step.threshold - 1]
    lead = (
        f"At {step.threshold} of {step.votes}, it catches {percent(now['caught'])} of flaws "
        f"({number(now['caught_tasks'])} a month) "
        f"and wrongly flags {percent(now['false'])} of sound tasks ({number(now['false_tasks'])} a month). "
    )
    marked, suggestion = {"now": step.threshold}, {}
    if cheapest:
        lead += (
            f"The cheapest threshold is {cheapest['needed']}, at "
            f"{money(cheapest['monthly'], document.task.currency)} a month."
        )
        marked = {"now, and cheapest": step.threshold} if cheapest is now else marked | {"cheapest": cheapest["needed"]}
        if cheapest is not now:
            suggestion = {
                "label": f"Use a threshold of {cheapest['needed']}",
                "key": "flags_needed",
                "value": cheapest["needed"],
            }
    else:
        lead += "No threshold is marked until the flaws, the errors and their cost are all stated."
    lead += (
        ""
        if has_blind_spot
        else " These votes are taken as independent: set a blind spot to see what sharing one costs."
    )
    figure = labelled_lines(
        series,
        xaxis=axis("Flags needed", showgrid=False, **whole_ticks(step.votes)),
        yaxis=axis(**SHARE_AXIS),
        **marks(marked),
    )
    table = [
        [
            f"{row['needed']}{' (cheapest)' * (row is cheapest)}",
            f"{percent(row['caught'])} ({number(row['caught_tasks'])})",
            f"{percent(row['caught_if_independent'])} ({number(row['independent_tasks'])})",
            f"{percent(row['false'])} ({number(row['false_tasks'])})",
            money(row["monthly"], document.task.currency) if cheapest else "",
        ]
        for row in rows
    ]
    header = ["Flags needed", "Caught (tasks a month)", "If independent", "Wrongly flagged", "The option's month"]
    return Chart(f"votes-{probe.at}", "Every threshold", figure, header, table, lead, suggestion, wide=True)


def guardrail_chart(probe: AdjustableStep) -> Chart:
    (held, first), step, currency = guardrails(probe), probe.step, probe.comparison.document.task.currency
    widths, shares = [width for width, _ in held], [share for _, share in held]
    series = [
        Series("Separate checks", widths, shares, WARN, dots=True),
        Series("One combined call", widths, [step.false_flag_share] * len(widths), MUTED, "dash"),
    ]
    figure = labelled_lines(
        series,
        xaxis=axis("Checks", showgrid=False, **whole_ticks(widths[-1])),
        yaxis=axis(**SHARE_AXIS),
        **marks({"yours": step.branches}),
    )
    saved, monthly = (
        show(None if math.isnan(first[key]) else first[key], "money", currency) for key in ("saved", "monthly")
    )
    lead = (
        f"{step.branches} checks hold {percent(dict(held)[step.branches])} of good work, against "
        f"{percent(step.false_flag_share)} for one "
        f"combined call. Running the check for the flaw first would stop {percent(first['blocked'])} of tasks "
        f"early, save {saved} a task "
        f"({monthly} a month) and add {duration(first['seconds'])} to the wait."
    )
    table = [[str(width), percent(share), percent(step.false_flag_share)] for width, share in held]
    return Chart(
        f"guardrails-{probe.at}",
        "Good work held",
        figure,
        ["Checks", "Separate checks", "One combined call"],
        table,
        lead,
    )
