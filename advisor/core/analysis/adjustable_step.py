"""One step of one option, which can be priced again at other settings."""

from dataclasses import dataclass
from typing import Any

from advisor.core.document.board import Row
from advisor.core.document.calls import Replay
from advisor.core.document.schema import Option, Path
from advisor.core.document.stated_numbers import with_value
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.pipeline import share_of_the_job
from advisor.core.pricing.run import PricedStep, price_step

GOOD_ENOUGH = 0.01  # a setting that costs within this share of the best one is not worth changing


@dataclass(frozen=True)
class AdjustableStep:
    comparison: Comparison
    position: int  # of the option
    at: int  # of the step, within the option

    @property
    def option(self) -> Option:
        return self.comparison.options[self.position].option

    @property
    def priced(self) -> PricedStep:
        return self.comparison.options[self.position].run.steps[self.at]

    @property
    def step(self) -> Any:
        return self.priced.step

    @property
    def bill(self) -> Any:
        return self.priced.bill

    @property
    def row(self) -> Row | None:
        """Of the board, when the option is a pipeline."""
        return self.comparison.document.row_named(self.step.does)

    @property
    def part_of_the_job(self) -> float:
        """By the minutes. A pipeline's other steps must not make this one's settings look too small to matter."""
        return float(share_of_the_job(self.comparison.document.task, self.row.minutes_a_task)) if self.row else 1

    def path(self, key: str) -> Path:
        return ("options", self.position, "steps", self.at, key)

    def option_with(self, **settings: Any) -> Priced:
        """The whole option, with these settings on the step."""
        values = {self.path(key): value for key, value in settings.items()}
        return self.comparison.with_values(values).options[self.position]

    def step_with(self, **settings: Any) -> Any:
        """The step alone, with these settings."""
        step = self.step
        for key, value in settings.items():
            step = with_value(step, (key,), value)
        return price_step(self.comparison.document, step, self.comparison.rates)

    def turn_percentile(self, share: float) -> int:
        plan = self.priced.plan
        return int(plan.runs.turns_percentile(share) if isinstance(plan, Replay) else self.step.turns.percentile(share))
