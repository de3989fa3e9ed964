"""What each lever would change in an option. Each raises `DoesNotApply`, with the reason in a sentence."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import cap_key, handoffs_are_free, suggested_cap, takes_a_cap
from advisor.core.analysis.levers.pricing import Change, ModelChange, Subject
from advisor.core.analysis.summaries import ROOM_IN_SUMMARIES, sizes_to_try
from advisor.core.display import percent
from advisor.core.document.calls import Call, Replay, Workflow
from advisor.core.document.design import sizes_read
from advisor.core.document.prices import BATCH_SECONDS
from advisor.core.document.shapes import Agent
from advisor.core.document.starting import HOURS_A_MONTH
from advisor.core.figure import known
from advisor.core.pricing.comparison import Priced

HITS = 0.9
CACHE_MINUTES = 5  # how long providers keep a prefix that nobody reads, unless they are paid for longer
TRIMMED_SHARE = 0.2
MOST_MODELS = 3
NO_CACHE_PRICE = "Its model has no price for a cache read. Give one, to see what caching would save."
_TRIMMED_IN_TURN = ("instruction_tokens", "tool_schema_tokens", "context_tokens", "request_tokens")

CurrentModels = Callable[[str], Sequence[str]]  # the ids of a catalogue model's stablemates, the best known first


class DoesNotApply(Exception):
    pass


def _for_each_step(subject: Subject, values: Callable[[AdjustableStep], dict[str, Any]]) -> Change:
    return Change({each.at: found for each in subject.steps if (found := values(each))})


def warm_starts(tasks_a_month: float) -> float:
    """The chance that another task came within the cache's life, if they come at random in working hours."""
    in_its_life = tasks_a_month / (HOURS_A_MONTH * 60) * CACHE_MINUTES
    return min(round(1 - math.exp(-in_its_life), 2), HITS)


def caching_of(adjustable: AdjustableStep) -> dict[str, Any]:
    step, plan, task = adjustable.step, adjustable.priced.plan, adjustable.comparison.document.task
    if isinstance(plan, Replay):
        return {"replay_cache_hit": HITS} if (step.hits_in_a_replay or 0) < HITS else {}
    hits = {"cache_hit": HITS} if (step.cache_hit or 0) < HITS else {}
    is_calls_alone = isinstance(plan, Workflow) and all(isinstance(stage.work, Call) for stage in plan.stages)
    if not is_calls_alone or adjustable.priced.earlier:  # it reads back what the same run wrote
        return hits
    warm = warm_starts(task.per_month * adjustable.priced.share)
    if step.cache_hit is None or warm > step.warm_share:
        return hits | {"warm_share": max(warm, step.warm_share)}
    return hits


def caching(subject: Subject) -> Change:
    models = subject.document.models
    if all(models[name].cache_read is None for name in subject.priced.option.models_used):
        raise DoesNotApply(NO_CACHE_PRICE)
    if change := _for_each_step(subject, caching_of):
        return change
    raise DoesNotApply(f"At least {percent(HITS)} of what it could read from the cache is read already.")


def batch(subject: Subject) -> Change:
    task, plan = subject.document.task, subject.steps[0].priced.plan
    is_one_stage = isinstance(plan, Workflow) and len(plan.stages) == 1 and isinstance(plan.stages[0].work, Call)
    is_at_once = is_one_stage and (plan.stages[0].together or plan.stages[0].copies == 1)  # type: ignore[union-attr]
    if len(subject.steps) > 1 or not is_at_once:
        raise DoesNotApply("Its calls depend on each other, and each would wait for a batch of its own.")
    if task.exchanges > 1 or (task.wait_limit_seconds or math.inf) < BATCH_SECONDS:
        raise DoesNotApply("Someone waits for its answer, and a batch can take a day.")
    name = subject.steps[0].step.model
    model = subject.document.models[name]
    if model.batch:
        raise DoesNotApply("It is at batch prices already.")
    if not model.catalogue or model.states("input") or model.states("output"):
        raise DoesNotApply("Its prices are typed, so its batch prices aren't known.")
    try:
        subject.sources.listing(model.catalogue, True)
    except ValueError:
        raise DoesNotApply("The catalogue has no batch prices for its model.") from None
    return Change(models={name: ModelChange(model.catalogue, batch=True)})


def together(subject: Subject) -> Change:
    return replace(caching(subject), models=batch(subject).models)


def _trim_of(adjustable: AdjustableStep) -> dict[str, Any]:
    step = adjustable.step
    if getattr(step, "runs", None):
        first = np.maximum(step.runs.input_tokens[step.runs.starts] - step.trim_tokens, 0).mean()
        return {"trim_tokens": float(step.trim_tokens + round(TRIMMED_SHARE * first))}
    task = adjustable.comparison.document.task.under(step)
    sizes = {key: float(getattr(task, key)) for key in _TRIMMED_IN_TURN if key in sizes_read(step)}
    if "context_tokens" in sizes:  # its tools are sent to its workers, and not with its first call
        sizes.pop("tool_schema_tokens", None)
    left, values = float(round(TRIMMED_SHARE * sum(sizes.values()))), {}
    for key, size in sizes.items():
        if cut := min(left, size):
            values[key], left = size - cut, left - cut
    return values


def trim(subject: Subject) -> Change:
    return _for_each_step(subject, _trim_of)


def compact(subject: Subject) -> Change:
    def cheapest_size(adjustable: AdjustableStep) -> dict[str, Any]:
        sizes = sizes_to_try(adjustable, ROOM_IN_SUMMARIES) if isinstance(adjustable.step, Agent) else []
        if not sizes:
            return {}
        months = subject.with_change(Change({adjustable.at: {"compact_at": np.array(sizes)}})).money.total
        return {"compact_at": sizes[int(np.argmin(months))]}

    if not any(isinstance(each.step, Agent) for each in subject.steps):
        raise DoesNotApply("It has no agent, whose transcript would grow.")
    if change := _for_each_step(subject, cheapest_size):
        return change
    raise DoesNotApply("Its transcripts stay too short to be worth a summary.")


def cap(subject: Subject) -> Change:
    adjustable = next(filter(takes_a_cap, subject.steps), None)
    if adjustable is None:
        raise DoesNotApply("Its runs have a fixed length.")
    if adjustable.option.piloted:
        raise DoesNotApply("Its hand-offs are a pilot's, which doesn't show what another cap would cut.")
    if handoffs_are_free(adjustable):
        raise DoesNotApply("A hand-off costs nothing so far. Give its minutes and an hourly rate, to price a cap.")
    suggested = suggested_cap(adjustable)
    is_lower = suggested < (getattr(adjustable.step, cap_key(adjustable)) or math.inf)
    return Change({adjustable.at: {cap_key(adjustable): suggested}}, adds_handoffs=is_lower)


def cheaper_models(subject: Subject, current: CurrentModels) -> list[tuple[Change, Priced]]:
    """In place of the model that takes most of its tokens. The cheapest comes first."""
    tokens: dict[str, float] = {}
    for each in subject.steps:
        for name, usage in each.bill.usage.items():
            price = subject.document.models[name].input
            tokens[name] = tokens.get(name, 0) + each.priced.share * usage.input_tokens * price
    name = max(tokens, key=tokens.__getitem__)
    model, found = subject.document.models[name], []
    if not model.catalogue:
        raise DoesNotApply("Its prices are typed. Pick its model from the catalogue, to try that provider's others.")
    for other in current(model.catalogue):
        change = Change(models={name: ModelChange(other, model.batch)})
        try:
            priced = subject.with_change(change)
        except ValueError:  # it has no batch prices
            continue
        cost = known(priced.run.cost)
        if cost is not None and cost < subject.priced.run.cost * 0.999 and _fits_as_well(subject.priced, priced):
            found.append((change, priced))
        if len(found) == MOST_MODELS:
            break
    if not found:
        raise DoesNotApply("The catalogue has no cheaper current model of its provider that its calls would fit.")
    return sorted(found, key=lambda pair: pair[1].run.cost)


def _fits_as_well(today: Priced, other: Priced) -> bool:
    """A window that cut its runs short would pass for a saving."""
    steps = zip(today.run.steps, other.run.steps, strict=True)
    cuts_more = any((new.bill.capped_share or 0) > (old.bill.capped_share or 0) + 1e-3 for old, new in steps)
    return not (cuts_more or other.run.excluded["context_overflow"])


def refuse_a_cascade_unless_one_step(subject: Subject) -> None:
    step, option = subject.steps[0], subject.priced.option
    if len(subject.steps) > 1 or option.is_pipeline or option.has_fallback or step.priced.check or step.priced.earlier:
        raise DoesNotApply("It isn't one step that a second model could take again from the start.")
