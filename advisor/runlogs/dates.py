"""The stretch of time that a log covers, and the volume that it implies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.display import DAYS_A_MONTH, rounded
from advisor.runlogs import values
from advisor.runlogs.stated_cost import PLAUSIBLE_TIMES

DAY = 86_400


@dataclass
class Dates:
    """In seconds since 1970."""

    first: float = math.inf
    last: float = -math.inf

    def see_moments(self, moments: Any) -> None:
        is_a_date = (moments > PLAUSIBLE_TIMES[0]) & (moments < PLAUSIBLE_TIMES[1])
        self.first = float(moments.min(initial=self.first, where=is_a_date))
        self.last = float(moments.max(initial=self.last, where=is_a_date))

    def see_cells(self, cells: Sequence[str]) -> None:
        """Times that can be read sort as their text does, so two of a batch are enough."""
        ends = [min(cells), max(cells)]
        if not all(end[:4].isdigit() for end in ends):
            dated = [cell for cell in cells if cell[:4].isdigit()]
            ends = [min(dated, default=""), max(dated, default="")]
        self.see_moments(np.array([values.moment(end) for end in ends]))

    @property
    def days(self) -> float | None:
        """Dates with no time of day cover their last day too."""
        if self.last < self.first:
            return None
        are_whole_days = self.first % DAY == self.last % DAY == 0
        return (self.last - self.first) / DAY + are_whole_days

    def a_month(self, runs: int) -> float | None:
        """None under a day, which says too little of a month."""
        return max(round(rounded(runs / self.days * DAYS_A_MONTH)), 1) if self.days and self.days >= 0.9 else None
