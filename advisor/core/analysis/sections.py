"""What more or fewer sections would do to a step's wait, its tokens and its false blocks."""

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.pricing.meter import Bill


def _widths(adjustable: AdjustableStep) -> list[int]:
    return sorted({*range(1, 9), adjustable.step.branches})


def _tokens(bill: Bill) -> float:
    return sum(usage.input_tokens + usage.output_tokens for usage in bill.usage.values())


def race(adjustable: AdjustableStep) -> list[dict[str, float]]:
    """The same parts one after another with no merge, against all at once and a model's merge."""
    rows = []
    for width in _widths(adjustable):
        same = {"branches": width, "branch_seconds": None, "tool_seconds": 0, "tool_cost": 0}
        apart = adjustable.step_with(**same, merge="code").bill
        merged = adjustable.step_with(**same, merge="model").bill
        rows.append(
            {
                "width": width,
                "in_a_row": apart.summed,
                "at_once": merged.wait,
                "tokens": _tokens(apart),
                "merged_tokens": _tokens(merged),
            }
        )
    return rows


def guardrails(adjustable: AdjustableStep) -> tuple[list[tuple[int, float]], dict[str, float]]:
    """Good work held at each count of checks, and what running the flaw's own check first would do."""
    step, task = adjustable.step, adjustable.comparison.document.task
    held = [
        (width, adjustable.step_with(branches=width, branch_seconds=None).check.false_flagged_share)
        for width in _widths(adjustable)
    ]
    one = adjustable.step_with(branches=1, branch_seconds=None, merge="code", tool_cost=0, tool_seconds=0).bill
    # In a conversation a check counts once, so the saving is that of one exchange.
    blocked = task.flaw_share * step.catch_share + (1 - task.flaw_share) * step.false_flag_share
    saved = blocked * (step.branches - 1) * one.cost
    checking_first = {
        "blocked": blocked,
        "saved": saved,
        "monthly": saved * task.per_month * adjustable.priced.share,
        "seconds": min(step.branch_seconds or [one.wait]),
    }
    return held, checking_first
