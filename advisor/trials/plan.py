"""What a trial will run: which options, which of their steps, with which prompts, on which cases."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

from advisor.core.cached import cached_property
from advisor.core.display import listed
from advisor.core.document.inputs import nearest
from advisor.core.document.prices import Model
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Agent, Orchestrator, Routing, Voting
from advisor.core.document.shortlist import roles_of
from advisor.core.document.steps import CheckingStep, Step
from advisor.core.document.trial import Trial
from advisor.core.document.typed_numbers import quoted
from advisor.trials.cases import Case
from advisor.trials.graders import BY_CODE
from advisor.trials.refusal import TrialRefused
from advisor.trials.replies import CANNOT, json_in
from advisor.trials.runners import RUNNERS
from advisor.trials.search_tool import Table

MAX_RUNS, MAX_OPTIONS = 50_000, 50
INSTRUCTIONS = "{instructions}"
_ANSWER = f"{INSTRUCTIONS}\n\nIf you can't do the task, reply with only {CANNOT}."
_CHECK = f"{INSTRUCTIONS}\n\nStart your reply with FLAG if it has a flaw, or with PASS if it has none."
_GUARD = f"You check work that is done to these instructions, before it goes out:\n\n{_CHECK}"
# The settings that change which calls a step makes. The others only describe them, for the forecast.
_RUN_BY = (
    "shape model share is_fallback links router_model branches merge votes threshold voted_share max_rounds "
    "max_workers worker_turns max_turns max_spend"
)


@dataclass(frozen=True)
class PlannedStep:
    position: int  # among the option's steps
    step: Step
    is_check: bool
    defaults: dict[str, str]

    @property
    def prompts(self) -> dict[str, str]:
        """Each may still hold the mark that stands for the instructions."""
        return {name: self.step.prompts.get(name, default) for name, default in self.defaults.items()}


@dataclass(frozen=True)
class PlannedOption:
    option: Option
    steps: list[PlannedStep]  # those that call a model

    @property
    def name(self) -> str:
        return self.option.name


@dataclass(frozen=True)
class PlannedRun:
    key: str  # stays the same while its option, case and try do, so that a trial can take further cases
    option: PlannedOption
    case: Case
    position: int  # of the case
    attempt: int  # which try, from 1


@dataclass(frozen=True)
class TrialPlan:
    document: Document
    settings: Trial
    cases: list[Case]
    tables: list[Table]
    options: list[PlannedOption]
    passed_over: dict[str, str]  # why, by the option's name

    @property
    def is_check(self) -> bool:
        return self.cases[0].flawed is not None

    @property
    def grader(self) -> str:
        """Empty for a check, whose cases say what is right."""
        unless_set = "contains" if self.cases[0].expected else "by_hand"
        return "" if self.is_check else self.settings.grader or unless_set

    @property
    def models(self) -> list[str]:
        used = [name for option in self.options for one in option.steps for name in one.step.models_used().values()]
        return list(dict.fromkeys([*used, *([self.settings.grader_model] if self.grader == "model" else [])]))

    @property
    def models_as_called(self) -> list[str]:
        return list(dict.fromkeys(as_called(self.document.models[name]) for name in self.models))

    @property
    def option_names(self) -> list[str]:
        return [option.name for option in self.options]

    @cached_property
    def runs(self) -> list[PlannedRun]:
        """In running order. Every option takes a case before any takes the next, and second tries come last."""
        cases = [(case, _digest(asdict(case))) for case in self.cases]
        return [
            PlannedRun(_digest([option.name, digest, attempt])[:20], option, case, position, attempt)
            for attempt in range(1, self.settings.tries + 1)
            for position, (case, digest) in enumerate(cases)
            for option in self.options
        ]

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes an answer or a grade. A limit doesn't, since a cut reply is no answer."""

        def of_step(planned: PlannedStep) -> list[Any]:
            step = planned.step
            routes = [(route.name, route.model) for route in step.routes] if isinstance(step, Routing) else []
            settings = [getattr(step, key, None) for key in _RUN_BY.split()]
            caching = None if step.cache_hit is None else step.hour_write_share
            return [settings, caching, routes, planned.is_check, planned.prompts]

        return _digest(
            [
                {option.name: [of_step(step) for step in option.steps] for option in self.options},
                {name: as_called(self.document.models[name]) for name in self.models},
                [self.settings.instructions, self.grader, self.settings.bar],
                [vars(table) for table in self.tables],
            ]
        )

    @property
    def notes(self) -> list[str]:
        notes = [f"{name} is passed over: {why}." for name, why in self.passed_over.items()]
        for planned in self.options:
            steps = planned.option.steps
            if len(planned.steps) < len(steps):
                notes.append(f"{planned.name} runs without its script, which a trial can't run.")
            if self.tables and any(isinstance(step, Orchestrator) and step.worker_turns == 1 for step in steps):
                notes.append(f"The workers of {planned.name} have one turn each, so they can't search the tables.")
            if not self.tables and any(isinstance(step, Agent) for step in steps):
                notes.append(f"{planned.name} has no table to search, so its agent will seldom take a second turn.")
        for model in (self.document.models[name] for name in self.models):
            if model.listing and model.listing.deprecated and not model.served_as:
                notes.append(f"{model.catalogue} {model.listing.withdrawal}.")
        if self.document.task.exchanges > 1:
            notes.append("A case is one exchange and a task has several, so the pilot leaves out cost and wait.")
        return notes


def as_called(model: Model) -> str:
    name = model.served_as or model.catalogue or "a model with no name"
    if model.deployment and not model.served_as:
        name += f", deployed as {model.deployment}"
    return f"{name} (effort: {model.effort})" if model.effort else name


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def plan_trial(document: Document, cases: list[Case], tables: list[Table]) -> TrialPlan:
    """Raises TrialRefused."""
    plan = outline(document, cases, tables)
    if not plan.settings.instructions:
        raise TrialRefused("trial.instructions is missing. Say what the model is to do with each case.")
    if not plan.options:
        raise TrialRefused(" ".join(["No option on the shortlist can be run.", *plan.notes]))
    if len(plan.options) > MAX_OPTIONS or len(plan.options) * len(cases) * plan.settings.tries > MAX_RUNS:
        raise TrialRefused(f"This trial is too large: the limits are {MAX_OPTIONS} options and {MAX_RUNS:,} runs.")
    if len({table.tool_name for table in tables}) < len(tables):
        raise TrialRefused("trial.tables has two names that differ only in their punctuation. Rename one.")
    _check_grading(plan)
    for name in plan.models:
        if document.models[name].input is None or document.models[name].output is None:
            raise TrialRefused(f"models.{name} has no price, so no budget can hold it. Type 0 for a free model.")
    for option in plan.options:
        for planned in option.steps:
            _check_step(document, f"options.{option.name}.steps.{planned.position}", planned)
    return plan


def outline(document: Document, cases: list[Case], tables: list[Table]) -> TrialPlan:
    """The plan as far as it goes, unchecked, for a page on which it is still being set up."""
    plan = TrialPlan(document, document.trial or Trial(), cases, tables, [], {})
    for option, role in zip(document.options, roles_of(document), strict=True):
        if not role.reference:
            steps = _planned_steps(option, plan.is_check)
            if why := _cannot_run(plan, option, steps):
                plan.passed_over[option.name] = why
            else:
                plan.options.append(PlannedOption(option, steps))
    return plan


def _planned_steps(option: Option, cases_are_checks: bool) -> list[PlannedStep]:
    """A step with catch rates guards the work of the others. With no others, it is the one that answers."""
    steps = {at: step for at, step in enumerate(option.steps) if step.calls_a_model}
    if cases_are_checks:
        steps = {at: step for at, step in steps.items() if not step.is_fallback}
        able = [at for at, step in steps.items() if isinstance(step, CheckingStep)]
        checks = [at for at in able if isinstance(steps[at], Voting) or steps[at].check()] or able[-1:]
    else:
        has_a_worker = any(not step.check() and not step.is_fallback for step in steps.values())
        checks = [at for at, step in steps.items() if step.check() and has_a_worker]

    def task(at: int) -> str:
        return _CHECK if cases_are_checks else _GUARD if at in checks else _ANSWER

    return [
        PlannedStep(at, step, at in checks, RUNNERS[step.shape].prompts(step, task(at))) for at, step in steps.items()
    ]


def _cannot_run(plan: TrialPlan, option: Option, steps: list[PlannedStep]) -> str:
    if option.is_quote:
        return "it is a vendor's quote"
    if option.is_pipeline:
        return "a trial measures a whole task, and each step of a pipeline is a task of its own"
    if not any(step.calls_a_model for step in option.steps):
        return "a trial can't run a script"
    if any(step.is_fallback and not step.calls_a_model for step in option.steps):
        return "its fallback is a script, which a trial can't run"
    answering = [one.step for one in steps if not one.step.is_fallback and (plan.is_check or not one.is_check)]
    if not any(step.share == 1 for step in answering):
        return "some of its tasks meet no model, and a trial can't say how those end"
    if batched := [name for name in sorted(option.models_used) if plan.document.models[name].batch]:
        return f"the model {listed(batched)} has batch prices, and a trial's calls are billed in full"
    votes = any(isinstance(one.step, Voting) and one.step.votes > 1 and not one.is_check for one in steps)
    if votes and plan.grader in ("model", "by_hand"):
        return "votes on free text never agree"
    return ""


def _check_grading(plan: TrialPlan) -> None:
    settings, grader = plan.settings, plan.grader
    if grader == "model" and not settings.bar:
        raise TrialRefused("trial.bar is missing. A model grades against a written bar: say what a right answer does.")
    if grader == "model" and settings.grader_model not in plan.document.models:
        hint = nearest(settings.grader_model, plan.document.models, "models")
        raise TrialRefused(f"trial.grader_model is {quoted(settings.grader_model)}, an unknown model. {hint}")
    for case in plan.cases if grader in BY_CODE else ():
        if not case.expected:
            raise TrialRefused(f"The grader {grader} needs an expected answer, and case {quoted(case.id)} has none.")
        if grader == "json" and json_in(case.expected) is None:
            raise TrialRefused(f"The grader is json, and what case {quoted(case.id)} has as expected is not JSON.")


def _check_step(document: Document, path: str, planned: PlannedStep) -> None:
    step = planned.step
    if isinstance(step, Agent) and not step.max_turns:
        model = document.models[step.model]
        if not (step.max_spend and (model.input or model.output)):
            caps = "max_turns, since its model is free" if step.max_spend else "max_turns or max_spend"
            raise TrialRefused(f"{path} is an agent with no cap. Give it {caps}.")
    if isinstance(step, Orchestrator) and not step.max_workers:
        raise TrialRefused(f"{path} is an orchestrator with no cap. Give it max_workers.")
    for name in step.prompts:
        if name not in planned.defaults:
            raise TrialRefused(f"{path}.prompts has {quoted(name)}. {nearest(name, planned.defaults, 'prompts')}")
