"""A record's real months, laid along its calendar. That it is live, or built, is only ever what the team has said."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from advisor.core.cached import cached_property
from advisor.core.document.runs import Runs
from advisor.core.document.schema import TODAY, Document
from advisor.core.pricing import months as calendar
from advisor.core.pricing.comparison import BY_HAND, Comparison

CountsAs = Literal["whole", "partial", "left_out"]


def position_of(month: str) -> int:
    """A month such as 2027-01, as a number that rises by one each month."""
    return int(month[:4]) * 12 + int(month[5:]) - 1


def month_at(position: int) -> str:
    return f"{position // 12}-{position % 12 + 1:02}"


@dataclass(frozen=True)
class Month:
    month: str  # such as 2027-01
    volume: float | None = None  # the tasks that the choice took
    model_bill: float | None = None
    handoffs: float | None = None
    build_hours: float | None = None
    runs: Runs | None = None
    fees: float | None = None
    counts_as: CountsAs = "whole"
    is_of_another_option: bool = False  # then only its volume is given

    @property
    def position(self) -> int:
        return position_of(self.month)


@dataclass(frozen=True)
class Progress:
    start: str | None = None  # the calendar's first month. Without one, it is the first that was entered
    went_live: str | None = None
    is_built: bool = False
    has_a_calendar: bool = True  # before the third method there was none, and the life ran from going live


@dataclass(frozen=True)
class Course:
    saved: Comparison  # at the prices that it was saved with
    chosen: int
    months: Sequence[Month]  # in order
    progress: Progress

    @classmethod
    def of(cls, as_saved: Document, chosen_name: str, months: Sequence[Month], progress: Progress) -> Self:
        names = [option.name for option in as_saved.options]
        chosen = BY_HAND if chosen_name == TODAY else names.index(chosen_name)
        return cls(Comparison.of(as_saved), chosen, sorted(months, key=lambda month: month.month), progress)

    @property
    def needs_no_launch(self) -> bool:
        """Doing it by hand, or what ran already, is live from the start."""
        return self.progress.has_a_calendar and self.chosen in (BY_HAND, self.saved.baseline)

    @property
    def is_built(self) -> bool:
        return self.progress.is_built or self.needs_no_launch

    @cached_property
    def start(self) -> int:
        said, live = self.progress.start, self.progress.went_live
        if live and (not self.progress.has_a_calendar or (said and live < said)):
            return position_of(live)
        known = [said] if said else [*(month.month for month in self.months), live]
        return min((position_of(month) for month in known if month), default=0)

    @cached_property
    def went_live(self) -> int | None:
        if self.needs_no_launch:
            return min([self.start, *(month.position for month in self.months)])
        return position_of(self.progress.went_live) if self.progress.went_live else None

    @property
    def is_live(self) -> bool:
        return self.went_live is not None

    @cached_property
    def elapsed(self) -> int:
        """The calendar's months that have passed, as far as the team has told. The clock alone passes none."""
        if not self.progress.has_a_calendar and not self.is_live:
            return 0
        ends = [self.start, self.went_live or 0, *(month.position + 1 for month in self.months)]
        return max(ends) - self.start

    @property
    def months_live(self) -> int:
        return 0 if self.went_live is None else self.start + self.elapsed - self.went_live

    @property
    def hours_spent(self) -> float | None:
        hours = [month.build_hours for month in self.months if month.build_hours is not None]
        return sum(hours) if hours else None

    def is_in_service(self, month: Month) -> bool:
        return self.went_live is not None and month.position >= self.went_live and not month.is_of_another_option

    def grown_by(self, position: int) -> float:
        """The calendar's volume in that month, over that of its first."""
        return float(self.saved.backdrop.horizon.grown_by(max(position - self.start, 0) + 1))

    def share_in(self, position: int) -> float:
        """The tasks that the choice should take in a live month, over the first month's volume.

        Its rollout runs from when it really went live.
        """
        if self.went_live is None or position < self.went_live:
            return self.grown_by(position)
        flow = self.saved.flow(self.chosen)
        one_task = replace(flow.horizon, per_month=1, growth=1)
        rolling_out = calendar.Stint(one_task, flow.money.way, 0, flow.rollout_months)
        return float(calendar.Month(rolling_out, position - self.went_live + 1).tasks) * self.grown_by(position)
