"""A sectioning step at other widths: the race against one part after another, and the good work that checks hold."""

from advisor.charts.chart import Chart
from advisor.charts.lines import SHARE_AXIS, Series, labelled_lines, upright_marks, whole_ticks
from advisor.charts.style import MUTED, WARN, axis, colour
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.sections import guardrails, race
from advisor.core.display import duration, number, percent, show
from advisor.core.figure import known


def race_chart(adjustable: AdjustableStep) -> Chart:
    rows = race(adjustable)
    widths = [row["width"] for row in rows]
    figure = labelled_lines(
        [
            Series("One after another", widths, [row["in_a_row"] for row in rows], MUTED, "dash", dots=True),
            Series("At once, merged", widths, [row["at_once"] for row in rows], colour("sectioning"), dots=True),
        ],
        xaxis=axis("Parts", showgrid=False, **whole_ticks(widths[-1])),
        yaxis=axis("Seconds", rangemode="tozero"),
        **upright_marks({"yours": adjustable.step.branches}),
    )
    return Chart(
        f"race-{adjustable.at}",
        "The race",
        figure,
        header=["Parts", "One after another", "At once, merged", "Tokens", "Tokens with the merge"],
        rows=[_race_table_row(row) for row in rows],
        lead=_race_lead(adjustable, rows),
    )


def _race_table_row(row: dict[str, float]) -> list[str]:
    times = [duration(row["in_a_row"]), duration(row["at_once"])]
    return [str(row["width"]), *times, number(row["tokens"]), number(row["merged_tokens"])]


def _race_lead(adjustable: AdjustableStep, rows: list[dict[str, float]]) -> str:
    own = next(row for row in rows if row["width"] == adjustable.step.branches)
    wins_from = next((row["width"] for row in rows if row["at_once"] < row["in_a_row"]), None)
    sentences = [
        f"At {adjustable.step.branches} parts, all at once with a model's merge takes {duration(own['at_once'])} "
        f"against {duration(own['in_a_row'])}, for more tokens.",
        f"It wins from {wins_from}." if wins_from else "It wins at none of these widths.",
    ]
    if adjustable.step.branch_seconds:
        sentences.append("This uses the model's speed, not your measured times.")
    return " ".join(sentences)


def guardrail_chart(adjustable: AdjustableStep) -> Chart:
    held, checking_first = guardrails(adjustable)
    step, currency = adjustable.step, adjustable.comparison.document.task.currency
    widths, shares = [width for width, _ in held], [share for _, share in held]
    figure = labelled_lines(
        [
            Series("Separate checks", widths, shares, WARN, dots=True),
            Series("One combined call", widths, [step.false_flag_share] * len(widths), MUTED, "dash"),
        ],
        xaxis=axis("Checks", showgrid=False, **whole_ticks(widths[-1])),
        yaxis=axis(**SHARE_AXIS),
        **upright_marks({"yours": step.branches}),
    )
    return Chart(
        f"guardrails-{adjustable.at}",
        "Good work held",
        figure,
        header=["Checks", "Separate checks", "One combined call"],
        rows=[[str(width), percent(share), percent(step.false_flag_share)] for width, share in held],
        lead=f"{step.branches} checks hold {percent(dict(held)[step.branches])} of good work, against "
        f"{percent(step.false_flag_share)} for one combined call. {_checking_first_in_words(checking_first, currency)}",
    )


def _checking_first_in_words(effect: dict[str, float], currency: str) -> str:
    a_task = show(known(effect["saved"]), "money", currency)
    a_month = show(known(effect["monthly"]), "money", currency)
    return (
        f"Running the check for the flaw first would stop {percent(effect['blocked'])} of tasks early, "
        f"save {a_task} a task ({a_month} a month) and add {duration(effect['seconds'])} to the wait."
    )
