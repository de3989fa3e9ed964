"""What the method says of a trial: its likely cost beforehand, and its forecast beside the measurement afterwards."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from advisor.core.assess import assess
from advisor.core.display import rounded
from advisor.core.document.prices import Rates
from advisor.core.document.schema import Document
from advisor.core.document.token_estimate import estimate_tokens
from advisor.trials.client import Question
from advisor.trials.plan import INSTRUCTIONS, TrialPlan
from advisor.trials.results import MEANS

_SAMPLE = 200  # cases whose length is estimated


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


def estimate(plan: TrialPlan) -> Estimate:
    """With the lengths of these prompts and cases in place of the decision's guesses."""
    settings, cases, longest = plan.settings, plan.cases[:_SAMPLE], plan.settings.max_output_tokens
    prompts = [text for option in plan.options for step in option.steps for text in step.prompts.values()]
    prompt = fmean(estimate_tokens(text.replace(INSTRUCTIONS, settings.instructions)) for text in prompts[:_SAMPLE])
    request = fmean(estimate_tokens(case.request) for case in cases)
    context = fmean(estimate_tokens(case.context) for case in cases)
    sizes = {"instruction_tokens": prompt, "brief_tokens": prompt, "request_tokens": request, "context_tokens": context}
    task, runs = plan.document.task, len(plan.cases) * settings.tries

    def total(key: str, answer: float, note: float, **more: float) -> float:
        each = forecasts(plan, **sizes, answer_tokens=answer, note_tokens=note, **more)
        cost = sum(run[key] or 0 for run in each.values())
        if plan.grader == "model":
            takes = prompt + estimate_tokens(settings.bar) + request + context + answer
            cost += len(each) * Rates.of(plan.document.models[settings.grader_model]).cost(takes, takes, note)
        return float(runs * cost)

    expected = total("cost", min(task.answer_tokens, longest), min(task.note_tokens, longest))
    at_the_limits = max(expected, total("cost_max", longest, longest, reasoning_tokens=0))
    largest = max((case.request + case.context for case in plan.cases), key=len)
    held = Question(settings.instructions, largest, longest).most_input_tokens
    one_call = max(float(Rates.of(plan.document.models[name]).cost(held, held, longest)) for name in plan.models)
    enough = min(3 * expected, 1.5 * at_the_limits) + 2 * one_call
    return Estimate(expected, at_the_limits, max(rounded(enough, 1, math.ceil), 0.01))
