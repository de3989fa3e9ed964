"""The cost of an error at which the answer changes. The flips scale a stated number, so they can't start from none."""

import numpy as np

from advisor.core.display import rounded
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.money import without_a_system

DEAREST = 100  # times what one task costs or is worth today
_TRIED = np.geomspace(1e-5, 1, 600)


def deciding_error_cost(comparison: Comparison) -> tuple[float, int] | None:
    """The lowest such cost, rounded up to two digits, and the option that then wins."""
    task = comparison.document.task
    if not task.per_month or not (each := without_a_system(task).total / task.per_month):
        return None
    costs = np.unique([rounded(cost, 2) for cost in (_TRIED * DEAREST * each).tolist()])
    winners = np.broadcast_to(comparison.with_values({("task", "error_cost"): costs}).best, costs.shape)
    changed = np.flatnonzero(winners != comparison.best)
    return (float(costs[changed[0]]), int(winners[changed[0]])) if len(changed) else None
