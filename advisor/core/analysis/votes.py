"""What a vote catches, wrongly flags and costs at each threshold."""

from typing import Any

from advisor.core.analysis.adjustable_step import GOOD_ENOUGH, AdjustableStep
from advisor.core.document.shapes import Voting
from advisor.core.pricing.comparison import Comparison

MOST_VOTES_TRIED = 25


def thresholds(adjustable: AdjustableStep) -> list[dict[str, float]]:
    task, rows = adjustable.comparison.document.task, []
    tasks = task.per_month * adjustable.priced.share
    for needed in range(1, adjustable.step.votes + 1):
        option = adjustable.option_with(flags_needed=needed)
        check = option.run.steps[adjustable.at].check
        assert check is not None
        independent = adjustable.step_with(flags_needed=needed, hidden_share=0).check
        rows.append(
            {
                "needed": needed,
                "caught": check.caught_share,
                "caught_if_independent": independent.caught_share,
                "false": check.false_flagged_share,
                "caught_tasks": tasks * task.flaw_share * check.caught_share,
                "independent_tasks": tasks * task.flaw_share * independent.caught_share,
                "false_tasks": tasks * (1 - task.flaw_share) * check.false_flagged_share,
                "monthly": option.money.total,
            }
        )
    return rows


def cheaper_threshold(comparison: Comparison, name: str | None) -> dict[str, Any] | None:
    """Where an option's vote would cost clearly less at another threshold. The default one can hide that it pays."""
    for position, priced in enumerate(comparison.options):
        if priced.option.name != name:
            continue
        for at, each in enumerate(priced.run.steps):
            if isinstance(each.step, Voting) and each.check and each.step.votes <= MOST_VOTES_TRIED:
                best = min(thresholds(AdjustableStep(comparison, position, at)), key=lambda row: row["monthly"])
                if best["monthly"] < priced.money.total * (1 - GOOD_ENOUGH):
                    return best | {"name": name, "votes": each.step.votes, "now": each.step.threshold}
    return None
