"""What a trial measured of the inputs behind a forecast: token sizes, turns and the share of drafts that pass."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from advisor.core.display import number, show
from advisor.core.document.inputs import inputs_of
from advisor.core.document.shapes import Agent, Evaluator
from advisor.core.document.token_estimate import estimate_tokens
from advisor.trials.conversation import Job
from advisor.trials.journal import GRADER, Call
from advisor.trials.plan import as_called
from advisor.trials.results import TrialResults
from advisor.trials.verdicts import passes

_NOTES = ("link", "section", "critique", "plan", "worker")  # prompts whose replies are passed on
_HELPERS = ("router", "section", "critique")  # prompts that the method prices as a brief
_SIZES = ("instruction_tokens", "request_tokens", "context_tokens", "answer_tokens", "note_tokens", "brief_tokens")


@dataclass(frozen=True)
class Measurement:
    key: str
    value: Any  # as a document states it
    label: str
    was: str
    now: str
    step: tuple[str, int] | None = None  # the option's name and the step's position
    model: str | None = None  # the model's name. With neither, it is the task's


def measurements(results: TrialResults) -> list[Measurement]:
    counted = {planned.key for planned, _ in results.counted}
    calls = [call for call in results.history.calls if call.run in counted and call.counts and call.step != GRADER]
    return [*_token_sizes(results, calls), *_reasoning(results, calls), *_counts(results, calls)]


def _token_sizes(results: TrialResults, calls: list[Call]) -> Iterator[Measurement]:
    """A provider counts a call's input whole. It is shared out by the lengths of its parts."""
    ended = {planned.key: (planned.case, run) for planned, run in results.counted}
    found: dict[str, list[float]] = {key: [] for key in _SIZES}
    for call in calls:
        case, run = ended[call.run]
        if call.prompt.startswith(_HELPERS):
            brief, rest = estimate_tokens(call.system), estimate_tokens(call.sent)
            found["brief_tokens"].append(call.usage.input_tokens * brief / (brief + rest))
        elif call.prompt != "turn" and call.sent == Job(case.request, case.context).text:
            lengths = [estimate_tokens(text) for text in (call.system, case.request, case.context)]
            for key, length in zip(_SIZES, lengths, strict=False):
                found[key].append(call.usage.input_tokens * length / sum(lengths))
        is_the_answer = call.reply.text == run.answer and call.prompt != "critique"
        visible = call.usage.output_tokens - call.usage.reasoning_tokens
        if call.reply.tool_calls or (call.prompt.startswith(_NOTES) and not is_the_answer):
            found["note_tokens"].append(visible)
        elif call.prompt != "router":
            found["answer_tokens"].append(visible)
    task = results.plan.document.task
    for key, sizes in found.items():
        if sizes:
            size, label = round(fmean(sizes)), f"{inputs_of(type(task))[key].label}, in tokens"
            yield Measurement(key, size, label, number(getattr(task, key)), number(size))


def _reasoning(results: TrialResults, calls: list[Call]) -> Iterator[Measurement]:
    document = results.plan.document
    for name in results.plan.models:
        if own := [call.usage.reasoning_tokens for call in calls if call.priced_as == name]:
            was, now = document.task.on_models(document.models).reasoning_on(name), round(fmean(own))
            label = f"Reasoning of a call to {as_called(document.models[name])}, in tokens"
            if was or now:
                yield Measurement("reasoning_tokens", now, label, number(was), number(now), model=name)


def _counts(results: TrialResults, calls: list[Call]) -> Iterator[Measurement]:
    for option in results.plan.options:
        keys = {planned.key for planned, _ in results.counted if planned.option is option}
        for planned in option.steps:
            step, where = planned.step, (option.name, planned.position)
            own = [call for call in calls if call.run in keys and call.step == planned.position]
            # An agent with nothing to search takes one turn, which says nothing of the real one.
            if isinstance(step, Agent) and own and results.plan.tables and not step.runs:
                # Each tool call needs a further turn, so a run that met its cap counts as needing more.
                asked = Counter(call.run for call in own if call.reply.tool_calls)
                turns = sorted(asked[key] + 1 for key in {call.run for call in own})
                was, now = (f"typically {number(count)}" for count in (step.turns.percentile(0.5), median(turns)))
                yield Measurement("turns", turns, f"Turns of {option.name}", was, now, where)
            verdicts = [passes(call.reply.text) is not False for call in own if call.prompt == "critique"]
            if isinstance(step, Evaluator) and verdicts:
                count, label = f"{sum(verdicts)} of {len(verdicts)}", f"Drafts of {option.name} that pass"
                yield Measurement("pass_share", count, label, show(step.pass_share, "share"), count, where)
