"""Turns Figures into JSON numbers, and files each under the key at which the result shows it."""

import math

from advisor.core.figure import Figure, Num, known, named

Figures = dict[str, Figure] | None
_LABELS = {
    "cost": "Mean cost of a run",
    "model": "Model bill a month",
    "lost": "Value not earned a month",
    "unused": "Freed time not used a month",
    "errors": "Errors a month",
    "hours": "People's hours a month",
}


class Ledger:
    """Without `figures` it keeps nothing, and only gives the numbers."""

    def __init__(self, figures: dict[str, Figure] | None, prefix: str) -> None:
        self.figures, self.prefix = figures, prefix

    def put(self, key: str, number: Num, label: str = "", unit: str = "money", note: str = "") -> float | None:
        if self.figures is None:
            return known(number)
        if not isinstance(number, Figure):
            fixed = "A model has no price." if math.isnan(number) else "It follows from the steps' shapes alone."
            number = Figure(number, label or _LABELS[key.rpartition(".")[2]], unit, note=note or fixed)
        elif label:
            number = named(number, label, unit, note)
        self.figures[f"{self.prefix}.{key}"] = number
        return known(number)

    def get(self, key: str, value: float | None) -> Num:
        """A number that was put, as its Figure where those are kept."""
        if self.figures is not None:
            return self.figures[f"{self.prefix}.{key}"]
        return math.nan if value is None else value
