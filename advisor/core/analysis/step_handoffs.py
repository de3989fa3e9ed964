"""A pipeline's real months count the tasks on which it interrupted someone. This shares those out among its steps."""

import math
from collections.abc import Callable, Sequence

_HALVINGS = 80


def shared_out(interrupted: float, shares: Sequence[float], forecasts: Sequence[float]) -> list[float]:
    """Each step's hand-offs, all moved in one proportion until the pipeline interrupts that share of tasks.

    `shares` are of the tasks that need each step. Those that were forecast never to hand off move only when the
    others can't account for it, and then equally.
    """

    def in_proportion(part: float) -> list[float]:
        least = min(filter(None, forecasts), default=1)
        return [min(part * forecast / least, 1) for forecast in forecasts]

    def with_the_others(part: float) -> list[float]:
        return [1 if forecast else part for forecast in forecasts]

    def falls_short(handed: list[float]) -> bool:
        return 1 - math.prod(1 - share * each for share, each in zip(shares, handed, strict=True)) < interrupted

    moved: Callable[[float], list[float]] = with_the_others if falls_short(in_proportion(1)) else in_proportion
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if falls_short(moved(middle)) else (low, middle)
    return moved(low)
