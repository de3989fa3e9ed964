"""An agent's turns, its logged runs, and the choice of a cap."""

from typing import Any

import numpy as np

from advisor.charts.base import INK, MUTED, SURFACE, Chart, axis, colour, layout, money_axis
from advisor.charts.lines import SHARE_AXIS, Series, bars, labelled_lines, marks, whole_ticks
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import at_each_cap, cap_key, cost_by_turns, dearest_tenth
from advisor.core.display import money, number, percent

MOST_BARS = 60
MOST_ROWS = 100


def turn_charts(probe: AdjustableStep) -> list[Chart]:
    currency, ink = probe.comparison.document.task.currency, colour("agent")
    so_far = cost_by_turns(probe)
    each, turns = np.diff(so_far, prepend=0), list(range(1, len(so_far) + 1))
    median, p95 = probe.turn_percentile(0.5), probe.turn_percentile(0.95)
    listed = turns[:: len(turns) // MOST_ROWS + 1]

    def amount(value: float) -> str:
        return money(value, currency)

    turn_axis = {"showgrid": False, **whole_ticks(len(turns))}
    by_turn = Chart(
        f"turns-{probe.at}",
        "The bill, turn by turn",
        {
            "data": [bars(turns, each.tolist(), ink)],
            "layout": layout(xaxis=axis("Turn", **turn_axis), yaxis=money_axis(currency)),
        },
        ["Turn", "Its cost"],
        [[str(turn), amount(each[turn - 1])] for turn in listed],
        f"Each turn resends the transcript. Turn 1 costs {amount(each[0])}, and turn {len(turns)} costs "
        f"{amount(each[-1])}.",
    )
    flat = [each[0] * turn for turn in turns]
    series = [Series("Real", turns, so_far.tolist(), ink), Series("At turn 1's price", turns, flat, MUTED, "dash")]
    figure = labelled_lines(
        series,
        xaxis=axis("Turns in a run", **turn_axis),
        yaxis=money_axis(currency, rangemode="tozero"),
        **marks({"typical": median} | ({"p95": p95} if p95 > median else {})),
    )
    longer = p95 if p95 > median else len(turns)
    by_length = Chart(
        f"length-{probe.at}",
        "Cost against the number of turns",
        figure,
        ["Turns", "Cost of the run", "At turn 1's price"],
        [[str(turn), amount(so_far[turn - 1]), amount(flat[turn - 1])] for turn in listed],
        f"Before any cap, a run of {median} costs {amount(so_far[median - 1])}, and one of {longer} costs "
        f"{amount(so_far[longer - 1])}.",
    )
    return [by_turn, by_length]


def log_chart(probe: AdjustableStep) -> Chart:
    runs, guess = probe.step.runs, probe.step.guessed_turns
    median, p95, longest = (runs.turns_percentile(share) for share in (0.5, 0.95, 1))
    width = (longest - 1) // MOST_BARS + 1
    heights = np.bincount((runs.turns - 1) // width).tolist()
    starts = [1 + width * position for position in range(len(heights))]
    marked = {f"median {median}": median, f"p95 {p95}": p95, f"longest {longest}": longest}
    lead = f"Measured on {len(runs.turns):,} runs: median {median} turns, p95 {p95}, longest {longest}."
    if guess:
        lead += f" Your guess was median {guess.percentile(0.5)}, p95 {guess.percentile(0.95)}."
        marked[f"guess {guess.percentile(0.5)}"] = guess.percentile(0.5)
    if (tenth := dearest_tenth(probe)) is not None:
        lead += f" The dearest tenth of runs makes {percent(tenth)} of the bill."
    lead += f" {percent(runs.cache_share)} of the input was read from the cache."
    figure = layout(
        margin={"l": 8, "r": 40, "t": 24, "b": 8},
        xaxis=axis("Turns", showgrid=False, **whole_ticks(longest)),
        yaxis=axis("Runs", **whole_ticks(max(heights))),
        bargap=0.08,
        **marks(marked),
    )
    data = [bars([start + (width - 1) / 2 for start in starts], heights, colour("agent"))]
    rows = [
        [f"{start}{f' to {start + width - 1}' * (width > 1)}", number(count)]
        for start, count in zip(starts, heights, strict=True)
    ]
    return Chart(
        f"log-{probe.at}",
        "Turns in the logged runs",
        {"data": data, "layout": figure},
        ["Turns", "Runs"],
        rows,
        lead,
        wide=True,
    )


def cap_chart(probe: AdjustableStep) -> Chart:
    rows, suggested = at_each_cap(probe)
    task, key = probe.comparison.document.task, cap_key(probe)
    own, noun, caps = getattr(probe.step, key), key.removeprefix("max_"), [row["cap"] for row in rows]
    panels = {"monthly": "Model bill a month", "ceiling": "Ceiling of one run", "capped": "Runs handed to a person"}
    panels |= {"lost": "Successes lost"} if "lost" in rows[0] else {}
    figure: dict[str, Any] = layout(margin={"l": 8, "r": 40, "t": 24, "b": 8}, height=70 + 92 * len(panels))
    figure |= marks(
        {f"suggested {suggested}": suggested} | ({f"now {own}": own} if own in caps and own != suggested else {})
    )
    data, share = [], 1 / len(panels)
    for position, (measure, title) in enumerate(panels.items()):
        number_of, top = "" if position == 0 else position + 1, 1 - position * share
        data.append(
            Series(title, caps, [row[measure] for row in rows], colour(probe.step.shape)).trace(yaxis=f"y{number_of}")
        )
        domain = {"domain": [max(top - share, 0), top - share * 0.3], "nticks": 3}
        plain = axis(**domain, **(SHARE_AXIS if measure == "capped" else {"rangemode": "tozero"}))
        is_money = measure in ("monthly", "ceiling")
        figure[f"yaxis{number_of}"] = money_axis(task.currency, rangemode="tozero", **domain) if is_money else plain
        heading = {
            "text": title,
            "x": 0,
            "xanchor": "left",
            "bgcolor": SURFACE,
            "xref": "paper",
            "yref": "paper",
            "yanchor": "bottom",
        }
        figure["annotations"].append(
            heading | {"y": top - share * 0.3, "showarrow": False, "font": {"color": INK, "size": 12, "weight": 700}}
        )
    figure["xaxis"] = axis(f"Cap on {noun}", showgrid=False, anchor=f"y{len(panels)}", **whole_ticks(caps[-1]))

    def amount(value: float) -> str:
        return money(value, task.currency)

    chosen = rows[caps.index(suggested)]
    lead = (
        f"Suggested: {suggested}, the lowest cap whose lifetime cost is within 1% of the best cap's. It holds a run to "
        f"{amount(chosen['ceiling'])} and hands {percent(chosen['capped'])} of runs to a person."
    )
    if "lost" in chosen:
        lead += (
            f" It would have lost {chosen['lost']:,} of {np.count_nonzero(probe.step.runs.success == 1):,} successes."
        )
    suggestion = {"label": f"Use a cap of {suggested}", "key": key, "value": suggested} if suggested != own else {}
    handoff_minutes = probe.comparison.options[probe.position].option.handoff_minutes
    if not task.per_month * task.hourly_rate * (task.minutes_by_hand if handoff_minutes is None else handoff_minutes):
        lead, suggestion = (
            "A capped run costs nothing on these numbers, so no cap is suggested. Say what a hand-off takes.",
            {},
        )
        figure["shapes"], figure["annotations"] = [], figure["annotations"][-len(panels) :]
    table = [
        [str(row["cap"]), amount(row["monthly"]), amount(row["ceiling"]), percent(row["capped"])]
        + [number(row[measure]) for measure in list(panels)[3:]]
        + [amount(row["lifetime"])]
        for row in rows
    ]
    header = ["Cap", *panels.values(), "Lifetime"]
    return Chart(
        f"cap-{probe.at}",
        "Choosing a cap",
        {"data": data, "layout": figure},
        header,
        table,
        lead,
        suggestion,
        wide=True,
    )
