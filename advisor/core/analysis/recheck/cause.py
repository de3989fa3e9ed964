"""Which one change overturned a decision. Each is tried alone."""

from collections.abc import Sequence

from advisor.core.analysis.actuals import Measured
from advisor.core.analysis.recheck.standing import Standing
from advisor.core.pricing.comparison import Comparison

REMAINING_LIFE = "remaining_life"


def cause_of(standing: Standing, changes: Sequence[str]) -> str | None:
    """One of `changes`, which are fields of Measured, or REMAINING_LIFE. None while the decision holds."""
    rival = standing.rival
    if not standing.is_overturned:
        return None

    def with_only(change: str) -> Comparison:
        if change == "model_bill":
            return standing.priced_with(Measured(model_bill=standing.bill_as_saved))
        only = {} if change == REMAINING_LIFE else {change: getattr(standing.measured, change)}
        return standing.priced_with(Measured(**only))

    def lead_with_only(change: str) -> float:
        assert rival is not None  # only an exclusion overturns a choice that has none
        priced = with_only(change)
        return priced.cost(rival).lifetime - priced.cost(standing.chosen).lifetime

    if standing.new_exclusions(standing.now):
        excluding = [change for change in changes if standing.new_exclusions(with_only(change))]
        return (excluding or changes or ["prices"])[0]
    return min([REMAINING_LIFE, *changes], key=lead_with_only)
