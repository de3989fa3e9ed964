"""An agent's turns: what each costs, and how many its logged runs took."""

import numpy as np

from advisor.charts.chart import Chart
from advisor.charts.lines import Series, bars, labelled_lines, upright_marks, whole_ticks
from advisor.charts.style import MUTED, axis, colour, layout, money_axis
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import cost_by_turns, dearest_tenth
from advisor.core.display import money, number, percent

MOST_BARS = 60
MOST_ROWS = 100


def turn_charts(adjustable: AdjustableStep) -> list[Chart]:
    costs = cost_by_turns(adjustable).tolist()
    run_costs = dict(enumerate(costs, 1))
    turn_costs = dict(enumerate(np.diff(costs, prepend=0).tolist(), 1))
    return [_cost_of_each_turn(adjustable, turn_costs), _cost_by_length(adjustable, run_costs)]


def _cost_of_each_turn(adjustable: AdjustableStep, costs: dict[int, float]) -> Chart:
    currency, turns = adjustable.comparison.document.task.currency, list(costs)
    last = turns[-1]
    figure = {
        "data": [bars(turns, list(costs.values()), colour("agent"))],
        "layout": layout(xaxis=axis("Turn", showgrid=False, **whole_ticks(last)), yaxis=money_axis(currency)),
    }
    return Chart(
        f"turns-{adjustable.at}",
        "The bill, turn by turn",
        figure,
        header=["Turn", "Its cost"],
        rows=[[str(turn), money(costs[turn], currency)] for turn in _few_enough_to_list(turns)],
        lead=f"Each turn resends the transcript. Turn 1 costs {money(costs[1], currency)}, "
        f"and turn {last} costs {money(costs[last], currency)}.",
    )


def _cost_by_length(adjustable: AdjustableStep, costs: dict[int, float]) -> Chart:
    currency, lengths = adjustable.comparison.document.task.currency, list(costs)
    median, p95 = adjustable.turn_percentile(0.5), adjustable.turn_percentile(0.95)
    if p95 > median:
        marked, longer = {"typical": median, "p95": p95}, p95
    else:
        marked, longer = {"typical": median}, lengths[-1]
    at_first_price = {turns: costs[1] * turns for turns in lengths}
    figure = labelled_lines(
        [
            Series("Real", lengths, list(costs.values()), colour("agent")),
            Series("At turn 1's price", lengths, list(at_first_price.values()), MUTED, "dash"),
        ],
        xaxis=axis("Turns in a run", showgrid=False, **whole_ticks(lengths[-1])),
        yaxis=money_axis(currency, rangemode="tozero"),
        **upright_marks(marked),
    )
    return Chart(
        f"length-{adjustable.at}",
        "Cost against the number of turns",
        figure,
        header=["Turns", "Cost of the run", "At turn 1's price"],
        rows=[
            [str(turns), money(costs[turns], currency), money(at_first_price[turns], currency)]
            for turns in _few_enough_to_list(lengths)
        ],
        lead=f"Before any cap, a run of {median} costs {money(costs[median], currency)}, "
        f"and one of {longer} costs {money(costs[longer], currency)}.",
    )


def _few_enough_to_list(turns: list[int]) -> list[int]:
    every = len(turns) // MOST_ROWS + 1
    return turns[::every]


def log_chart(adjustable: AdjustableStep) -> Chart:
    runs, guess = adjustable.step.runs, adjustable.step.guessed_turns
    median, p95, longest = (runs.turns_percentile(share) for share in (0.5, 0.95, 1))
    marked = {f"median {median}": median, f"p95 {p95}": p95, f"longest {longest}": longest}
    if guess:
        marked[f"guess {guess.percentile(0.5)}"] = guess.percentile(0.5)

    width = (longest - 1) // MOST_BARS + 1  # of a bar, in turns
    heights = np.bincount((runs.turns - 1) // width).tolist()
    starts = [1 + width * position for position in range(len(heights))]
    middles = [start + (width - 1) / 2 for start in starts]
    names = [f"{start} to {start + width - 1}" if width > 1 else str(start) for start in starts]
    arranged = layout(
        margin={"l": 8, "r": 40, "t": 24, "b": 8},
        xaxis=axis("Turns", showgrid=False, **whole_ticks(longest)),
        yaxis=axis("Runs", **whole_ticks(max(heights))),
        bargap=0.08,
        **upright_marks(marked),
    )
    return Chart(
        f"log-{adjustable.at}",
        "Turns in the logged runs",
        {"data": [bars(middles, heights, colour("agent"))], "layout": arranged},
        header=["Turns", "Runs"],
        rows=[[name, number(count)] for name, count in zip(names, heights, strict=True)],
        lead=_log_lead(adjustable, median, p95, longest),
        wide=True,
    )


def _log_lead(adjustable: AdjustableStep, median: int, p95: int, longest: int) -> str:
    runs, guess = adjustable.step.runs, adjustable.step.guessed_turns
    sentences = [f"Measured on {len(runs.turns):,} runs: median {median} turns, p95 {p95}, longest {longest}."]
    if guess:
        sentences.append(f"Your guess was median {guess.percentile(0.5)}, p95 {guess.percentile(0.95)}.")
    if (tenth := dearest_tenth(adjustable)) is not None:
        sentences.append(f"The dearest tenth of runs makes {percent(tenth)} of the bill.")
    sentences.append(f"{percent(runs.cache_share)} of the input was read from the cache.")
    return " ".join(sentences)
