"""What the method says of a trial: its likely cost beforehand, and its forecast beside the measurement afterwards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from advisor.core.assess import assess
from advisor.core.display import rounded
from advisor.core.document.prices import Rates
from advisor.core.document.schema import Document
from advisor.core.document.token_estimate import estimate_tokens
from advisor.trials.client import Question
from advisor.trials.journal import GRADER, Call
from advisor.trials.plan import INSTRUCTIONS, PlannedStep, TrialPlan
from advisor.trials.reasoning import Room
from advisor.trials.results import MEANS

_SAMPLE = 200  # cases whose length is estimated
LIKELY_REASONING = 1000  # tokens a call, while nobody has stated or seen any


def forecasts(plan: TrialPlan, **sizes: float) -> dict[str, dict[str, Any]]:
    """A run of each option, from the decision's own numbers and no pilot, for one exchange, in dollars."""
    task = plan.document.task.model_copy(update={"exchanges": 1, **sizes})
    options = []
    for planned in plan.options:
        steps = [one.step.model_copy(update={"tool_cost": 0, "tool_seconds": 0}) for one in planned.steps]
        option = planned.option.model_copy(update={"steps": steps, "like": None, "run_cost": None})
        option.__dict__.update(measured=None, handoff_share=option.own("handoff_share").value)
        options.append(option)
    document: Document = plan.document.model_copy(update={"task": task, "options": options, "pilot": None})
    found = {}
    for entry in assess(document, explore=False).result["options"]:
        run: Any = entry["run"]
        in_dollars = {key: run[key] and run[key] / task.dollar_rate for key in ("cost", "cost_max")}
        found[entry["name"]] = {key: run[key] for key in MEANS} | in_dollars
    return found


@dataclass(frozen=True)
class Estimate:
    expected: float
    at_the_limits: float  # with every cap reached, and every reply as long as it may be
    budget: float  # one that should see it through
    basis: str  # how long replies are taken to be


def estimate(plan: TrialPlan, rooms: dict[str, Room], seen: Sequence[Call] = ()) -> Estimate:
    """With the lengths of these prompts and cases in place of the decision's guesses, and of any replies `seen`."""
    task, models = plan.document.task, plan.document.models
    limits = {name: room.tokens for name, room in rooms.items()}
    whole = [call for call in seen if call.counts and call.step != GRADER]
    visible = fmean(call.usage.output_tokens - call.usage.reasoning_tokens for call in whole) if whole else None
    answer, note = (task.answer_tokens, task.note_tokens) if visible is None else (visible, visible)
    answer, note = (min(size, max(limits.values())) for size in (answer, note))

    measured = {
        name: fmean(call.usage.reasoning_tokens for call in own)
        for name in rooms
        if (own := [call for call in seen if call.priced_as == name])
    }
    stated = {name: task.on_models(models).reasoning_on(name) for name in rooms}
    unknown = [name for name in rooms if name not in measured and not stated[name] and not models[name].effort]
    allowed = [name for name in unknown if rooms[name].reasons is not False]

    def cost_with(allowing: list[str]) -> float:
        reasoning = stated | measured | dict.fromkeys(allowing, LIKELY_REASONING)
        within = {name: min(tokens, max(limits[name] - note, 0)) for name, tokens in reasoning.items()}
        return _total(plan, "cost", answer, note, within, overrides_steps=bool(measured))

    expected = cost_with(allowed)
    rest = {name: max(limit - min(answer, note), 0) for name, limit in limits.items()}
    at_the_limits = max(expected, _total(plan, "cost_max", answer, note, rest, overrides_steps=True))
    largest = max((case.request + case.context for case in plan.cases), key=len)
    held = Question(plan.settings.instructions, largest, 0).most_input_tokens
    one_call = max(float(Rates.of(models[name]).cost(held, held, limit)) for name, limit in limits.items())
    # A budget is only a cap, so it also covers a model that reasons though its profile says otherwise.
    enough = min(max(3 * expected, 1.5 * cost_with(unknown)), 1.5 * at_the_limits) + 2 * one_call
    basis = "as long as those that were tried" if measured else "as long as the decision says"
    if allowed:
        basis += f", with {LIKELY_REASONING:,} tokens more for a model that may reason"
    return Estimate(expected, at_the_limits, max(rounded(enough, 1, math.ceil), 0.01), basis)


def _total(
    plan: TrialPlan, key: str, answer: float, note: float, reasoning: dict[str, float], overrides_steps: bool
) -> float:
    """Of every run, and of grading it. `reasoning` is by model."""
    settings, cases = plan.settings, plan.cases[:_SAMPLE]
    prompts = [text for option in plan.options for step in option.steps for text in step.prompts.values()]
    prompt = fmean(estimate_tokens(text.replace(INSTRUCTIONS, settings.instructions)) for text in prompts[:_SAMPLE])
    request = fmean(estimate_tokens(case.request) for case in cases)
    context = fmean(estimate_tokens(case.context) for case in cases)
    sizes = {"instruction_tokens": prompt, "brief_tokens": prompt, "request_tokens": request, "context_tokens": context}
    each = forecasts(_with_reasoning(plan, reasoning, overrides_steps), **sizes, answer_tokens=answer, note_tokens=note)
    cost = sum(run[key] or 0 for run in each.values())
    if plan.grader == "model":
        takes = prompt + estimate_tokens(settings.bar) + request + context + answer
        gives = note + reasoning[settings.grader_model]
        cost += len(each) * Rates.of(plan.document.models[settings.grader_model]).cost(takes, takes, gives)
    return float(len(plan.cases) * settings.tries * cost)


def _with_reasoning(plan: TrialPlan, reasoning: dict[str, float], overrides_steps: bool) -> TrialPlan:
    def step_with(planned: PlannedStep) -> PlannedStep:
        step = planned.step
        if not (overrides_steps and step.states("reasoning_tokens") and step.model in reasoning):
            return planned
        return replace(planned, step=step.holding("reasoning_tokens", reasoning[step.model]))

    models = plan.document.models
    models = models | {name: models[name].holding("reasoning_tokens", tokens) for name, tokens in reasoning.items()}
    options = [replace(option, steps=list(map(step_with, option.steps))) for option in plan.options]
    return replace(plan, document=plan.document.model_copy(update={"models": models}), options=options)
