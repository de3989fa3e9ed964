"""Calls so large that the context window matters, when it isn't known or the catalogue's may flatter."""

from collections.abc import Iterator

from advisor.core.display import number, rounded
from advisor.core.document.calls import Loop, OpenLoop, Plan, Replay, Stage
from advisor.core.document.prices import Model
from advisor.core.pricing.comparison import Priced
from advisor.core.pricing.meter.changed_log import calls_of, changed

LARGE_CALL = 100_000  # tokens of input. Most models take this much
ROOM_FOR_INPUT = 2 / 3  # of a window. Some providers keep about a third of it for the output


def about_the_window(name: str, model: Model, users: list[Priced]) -> Iterator[str]:
    sizes = {
        priced.option.name: max((largest_input(step.plan, name) for step in priced.run.steps), default=0)
        for priced in users
        if not priced.run.excluded["context_overflow"]
    }
    user = max(sizes, key=sizes.__getitem__, default=None)
    if user is None or sizes[user] <= LARGE_CALL or model.states("context_window"):
        return
    size = min(sizes[user], model.context_window or sizes[user])  # a listed window ends a loop
    takes = f"A call of {user} takes in about {number(rounded(size, 2))} tokens"
    if model.context_window is None:
        yield f"{takes}, and no context window is known for the {name} model. Give it, to see if that fits."
    elif size > ROOM_FOR_INPUT * model.context_window:
        yield (
            f"{takes}, of a listed window of {number(model.context_window)}. Some providers cap input below the "
            f"window. Does it fit? Give the limit of {model.catalogue} as its context window."
        )


def largest_input(plan: Plan, model: str) -> float:
    """Of that model's calls: in the longest twentieth of a loop's runs, in a whole log, or in any stage."""
    if isinstance(plan, Replay):
        runs = changed(plan.runs, plan.changes, cache_minimum=0)
        return max(float(each.input_tokens.max()) for each in calls_of(runs)) if plan.model == model else 0
    if isinstance(plan, OpenLoop):
        turns = plan.turns.percentile(0.95)
        return _at_turn(plan.loop, min(turns, plan.max_turns or turns)) if plan.loop.model == model else 0
    workers = (
        0 if plan.workers is None else plan.workers[min((plan.chances.cumsum() < 0.95).sum(), len(plan.workers) - 1)]
    )
    return max((_of_a_stage(stage, workers) for stage in plan.stages if stage.work.model == model), default=0)


def _of_a_stage(stage: Stage, workers: float) -> float:
    if isinstance(stage.work, Loop):
        return _at_turn(stage.work, stage.turns)
    return float(stage.work.input + workers * (stage.work.per_worker or 0))


def _at_turn(loop: Loop, turn: float) -> float:
    """Or the most that it takes in before then, if it summarises."""
    size = float(loop.first + loop.growth * (turn - 1))
    if loop.compaction is None:
        return size
    return min(size, float(max(loop.compaction.at, loop.first + loop.compaction.summary) + loop.growth))
