"""What a vendor charges."""

from dataclasses import dataclass

from advisor.core.document.schema import Option
from advisor.core.figure import Num, larger, named


@dataclass(frozen=True)
class Fees:
    per_task: Num  # that it finishes, past those included
    per_attempt: Num
    per_month: Num
    seats: Num  # the fee for all of them, at today's volume
    included_tasks: Num
    minimum: Num  # a month
    minimum_per_year: Num
    committed_months: Num
    finished_share: Num

    @classmethod
    def of(cls, option: Option, finished_share: Num) -> "Fees":
        return cls(
            option.fee_per_task,
            option.fee_per_attempt,
            option.fee_per_month,
            named(option.seats * option.fee_per_seat, "Fees for the seats", "money"),
            option.included_tasks,
            option.fee_minimum,
            option.fee_minimum_per_year,
            option.committed_months if option.running else 0,
            finished_share,
        )

    def due(self, tasks: Num, part: Num = 1, growth: Num = 1) -> Num:
        """For that part of a month, before any yearly commitment. Seats grow as the volume does."""
        charged = tasks * self.finished_share
        if not is_nothing(self.included_tasks):
            charged = larger(0, charged - part * self.included_tasks)
        fixed = part * (self.per_month + self.seats * growth)
        return larger(part * self.minimum, fixed + tasks * self.per_attempt + charged * self.per_task)

    def in_a_whole_month(self, tasks: Num) -> Num:
        """At a volume that doesn't change, a yearly commitment acts as a twelfth a month."""
        due = self.due(tasks)
        return due if is_nothing(self.minimum_per_year) else larger(self.minimum_per_year / 12, due)


def is_nothing(amount: Num) -> bool:
    """A plain 0, as an input that was left out is. It then takes no time in draws, and no room in a working."""
    return isinstance(amount, int | float) and amount == 0
