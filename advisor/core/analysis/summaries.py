"""The sizes at which an agent could summarise its transcript."""

import numpy as np

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.display import rounded
from advisor.core.document.calls import OpenLoop, Replay

ROOM_IN_SUMMARIES = 4  # with less, an agent would spend its run summarising its own summaries
MOST_SIZES = 40
_MOST_TURNS_REPLAYED = 200_000  # a replay takes a log's longest run turn by turn, once for each size


def sizes_to_try(adjustable: AdjustableStep, room_in_summaries: float) -> list[float]:
    """From that many summaries above the first input, to the largest that a run would still reach."""
    plan, step, count = adjustable.priced.plan, adjustable.step, MOST_SIZES
    if isinstance(plan, Replay):
        inputs = np.maximum(plan.runs.input_tokens - step.trim_tokens, 0)
        first, largest = inputs[plan.runs.starts].mean(), inputs.max()
        count = int(np.clip(_MOST_TURNS_REPLAYED // plan.runs.turns.max(), 3, count))
    else:
        assert isinstance(plan, OpenLoop)
        turns = min(plan.turns.percentile(0.99), plan.max_turns or np.inf)
        first, largest = plan.loop.first, plan.loop.first + plan.loop.growth * (turns - 1)
    lowest = max(np.ceil((first + room_in_summaries * step.summary_tokens) / 100) * 100, 100)
    highest = min(largest, adjustable.bill.rates.window)
    if highest <= lowest:
        return []
    sizes = {max(rounded(size, 3), lowest) for size in np.geomspace(lowest, highest, count, endpoint=False)}
    return sorted(float(size) for size in sizes if size < highest)
