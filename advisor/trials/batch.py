"""A trial's graded runs as a batch of a pilot. It holds tokens and no cost, so that a corrected price reprices it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from advisor.core.document.design import design_of, models_by_place
from advisor.core.document.pilot import Design
from advisor.core.document.pilot_rows import Outcome, PilotRows
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Routing
from advisor.trials.cases import Case
from advisor.trials.engine import tool_uses
from advisor.trials.journal import Call, Run
from advisor.trials.plan import PlannedRun, TrialPlan
from advisor.trials.results import TrialResults

CASE_SET = "trials"  # every trial numbers a case by its text, so the same case in two of them has had further tries
_CHECKED = {
    (False, False): Outcome.SOUND_PASSED,
    (False, True): Outcome.SOUND_FLAGGED,
    (True, False): Outcome.FLAW_MISSED,
    (True, True): Outcome.FLAW_FLAGGED,
}


@dataclass(frozen=True)
class _Row:
    planned: PlannedRun
    outcome: Outcome
    measures: dict[str, float]
    billed: dict[str, float] = field(default_factory=dict)


def batch_rows(results: TrialResults) -> PilotRows | None:
    """None until a case has been finished by every option and graded. `results` must have its calls."""
    plan = results.plan
    rows = [row for planned, run in results.graded for row in _rows_of(results, planned, run)]
    if not rows:
        return None
    names, numbers = plan.option_names, _case_numbers(plan.cases)
    is_a_whole_task = plan.document.task.exchanges == 1  # or its cost and wait are those of one exchange
    measured = {key for row in rows for key in row.measures} if is_a_whole_task else set()
    billed = {key for row in rows for key in row.billed} if is_a_whole_task else set()
    return PilotRows(
        tuple(names),
        np.array([names.index(row.planned.option.name) for row in rows]),
        np.array([numbers[row.planned.position] for row in rows]),
        np.array([row.outcome for row in rows], np.int64),
        {key: np.array([row.measures.get(key, np.nan) for row in rows], float) for key in sorted(measured)},
        {key: np.array([row.billed.get(key, 0) for row in rows], float) for key in sorted(billed)},
    )


def designs_run(plan: TrialPlan, document: Document | None = None) -> dict[str, Design]:
    """By the options' names. `document` stands in for the plan's own."""
    document = document or plan.document
    run = [option for option in document.options if option.name in plan.option_names]
    return {option.name: design_of(document, option, "trial", plan.is_check) for option in run}


def _case_numbers(cases: list[Case]) -> list[int]:
    """Too short a digest to give a text back. A case that is listed twice counts as two."""
    seen: Counter[object] = Counter()
    numbers = []
    for case in cases:
        text = (case.request, case.context, case.flawed)
        seen[text] += 1
        numbers.append(int(hashlib.sha256(repr((text, seen[text])).encode()).hexdigest(), 16) % 10**12)
    return numbers


def _rows_of(results: TrialResults, planned: PlannedRun, run: Run) -> Iterator[_Row]:
    calls = results.calls_by_run[run.key]
    measures = _measures(calls, run.wait_seconds + run.tool_seconds)
    if not results.plan.is_check:
        billed = _billed(results.plan.document, planned.option.option, calls)
        yield _Row(planned, Outcome[run.outcome.upper()], measures, billed)
    elif not run.votes:
        yield _Row(planned, _CHECKED[bool(planned.case.flawed), bool(run.flagged)], measures)
    else:  # a row for each of a vote's calls, from which a pilot works out any threshold
        votes = calls[-len(run.votes) :]
        for at, flagged in enumerate(run.votes):
            own = _measures([votes[at]], votes[at].seconds) if len(votes) == len(run.votes) else {}
            yield _Row(planned, _CHECKED[bool(planned.case.flawed), flagged], own)


def _measures(calls: list[Call], seconds: float) -> dict[str, float]:
    keys = ("input_tokens", "output_tokens", "cached_tokens")
    tokens = {key: sum(getattr(call.usage, key) for call in calls) for key in keys}
    return tokens | {"seconds": round(seconds, 6), "turns": len(calls)}


def _billed(document: Document, option: Option, calls: list[Call]) -> dict[str, float]:
    billed: dict[str, float] = defaultdict(float, scripts=1)
    places = models_by_place(option)
    for call in calls:
        model, used = _model_of(option, call), call.usage
        tier = document.models[model].long_context
        prefix = f"tokens.{places.index(model)}." + ("long_context." if tier and used.input_tokens > tier.above else "")
        billed[f"{prefix}input"] += used.input_tokens - used.cached_tokens - used.cache_write_tokens
        billed[f"{prefix}output"] += used.output_tokens
        billed[f"{prefix}cache_read"] += used.cached_tokens
        billed[f"{prefix}cache_write"] += used.cache_write_tokens - used.cache_write_1h_tokens
        billed[f"{prefix}cache_write_1h"] += used.cache_write_1h_tokens
    calling = [position for position, step in enumerate(option.steps) if step.calls_a_model]
    for at, position in enumerate(calling):
        billed[f"tools.{at}"] = tool_uses(option.steps[position], [call for call in calls if call.step == position])
    return {key: amount for key, amount in billed.items() if amount}


def _model_of(option: Option, call: Call) -> str:
    step = option.steps[call.step]
    if not isinstance(step, Routing):
        return step.model
    if call.prompt == "router":
        return step.router_model or step.model
    return step.routes[int(call.prompt.removeprefix("route_")) - 1].model or step.model
