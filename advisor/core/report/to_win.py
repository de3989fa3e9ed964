"""What each option but the best must buy to earn its place, as a figure and a sentence."""

import math

from advisor.core.analysis.to_win import handoff_to_win
from advisor.core.display import about, percent, rounded, show
from advisor.core.document.schema import Option, Task
from advisor.core.figure import Figure, derived
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.result import ToWin


def to_win(comparison: Comparison, position: int) -> ToWin:
    if comparison.options[position].option.is_pipeline:
        return {"handoff_share": None, "sentence": _of_a_pipeline(comparison, position)}
    share = handoff_to_win(comparison, position)
    return {"handoff_share": share, "sentence": _sentence(comparison, position, share)}


def to_win_figure(traced: Comparison, position: int, share: float) -> Figure:
    """Its working, from a comparison whose numbers are Figures."""
    best, own = traced.best, traced.options[position]
    to_beat = traced.backdrop.today.lifetime if best == BY_HAND else traced.options[best].flow.lifetime
    note = (
        "The highest share at which this option would be best, found by trying every share with the other options "
        "held. The first line below is its own lifetime cost as it stands, and the second is the one to beat."
    )
    return derived(share, "Hand-off share that would win", "share", note, own.flow.lifetime, to_beat)


def _of_a_pipeline(comparison: Comparison, position: int) -> str:
    """It has no one share of hand-offs to vary."""
    name, task = comparison.name(position), comparison.document.task
    dearer = comparison.cost(position).lifetime - comparison.cost(comparison.best).lifetime
    if math.isnan(dearer):
        return f"{name} has no price yet."
    gap = f"{about(abs(dearer), task.currency)} {'more' if dearer > 0 else 'less'}"
    best = "doing it by hand" if comparison.best == BY_HAND else comparison.name(comparison.best)
    return f"{name} would cost about {gap} than {best} over {show(task.life_months, 'months')}."


def _sentence(comparison: Comparison, position: int, share: float | None) -> str:
    task, name, best = comparison.document.task, comparison.name(position), comparison.best
    priced = comparison.options[position]
    if math.isnan(priced.flow.lifetime) or comparison.roles[position].is_empty_quote:
        return f"{name} has no price yet."
    if share is None:
        gain = "finished tasks" if task.is_new else "hand-offs"
        is_stopped = priced.money.handoff_share > priced.option.handoff_share + 0.0005
        despite = ", while its cap or check stops as many" if is_stopped else ""
        return f"No gain in {gain} would repay what {name} costs{despite}."
    counted = f"of {task.counted_as}"
    own = _hands_off(
        f"under {percent(rounded(share, 3, math.floor))} {counted}", priced.option, task
    )  # so that it holds
    sentence = f"{name} earns its place only if it {own}"
    if share == 1:
        sentence = f"{name} would earn its place even if it {_hands_off(f'100% {counted}', priced.option, task)}"
    if best == BY_HAND or comparison.options[best].option.is_pipeline:
        return f"{sentence}."
    winner = comparison.options[best].option
    return f"{sentence}, where {winner.name} {_hands_off(percent(winner.handoff_share), winner, task)}."


def _hands_off(amount: str, option: Option, task: Task) -> str:
    words = f"leaves {amount} unfinished" if task.is_new else f"hands off {amount}"
    return f"{words} before its fallback" if option.has_fallback else words
