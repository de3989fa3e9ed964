"""The shapes: each one's settings, and the calls that they make. Shapes know nothing of prices.

A new shape is one `@offered` class here, and one row of `SHAPE_WORDS`.
"""

import math
from collections.abc import Container
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar, get_args

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from advisor.core.display import percent
from advisor.core.document import counts
from advisor.core.document.calls import Changes, Check, Compaction, OpenLoop, Plan, Replay, Stage, Workflow
from advisor.core.document.counts import Counts
from advisor.core.document.inputs import Input, Misfit
from advisor.core.document.mapped_files import WrittenMapping, sources_for
from advisor.core.document.runs import Runs
from advisor.core.document.steps import CheckingStep, FieldGroups, Sizes, Step
from advisor.core.figure import Num, derived, named, raw, where

MAX_ROUTES = 100
_NEVER = 1e-7  # to raise a cap that fewer runs than this reach changes nothing
KeepReasoning = Annotated[bool, Input("Reasoning stays in the transcript", "flag")]
COUNTS_HELP = "One number, 'median 8, p95 20', or observed counts pasted in."

STEP_CLASSES: dict[str, type[Step]] = {}
_StepClass = TypeVar("_StepClass", bound=type[Step])


def offered(step_class: _StepClass) -> _StepClass:
    """Let documents and pages name a shape. They list the shapes in the order of this file."""
    (shape,) = get_args(step_class.__pydantic_fields__["shape"].annotation)
    STEP_CLASSES[shape] = step_class
    return step_class


@offered
class Script(Step):
    calls_a_model = False

    shape: Literal["script"]

    def plan(self, sizes: Sizes) -> Plan:
        return Workflow([])

    def models_used(self) -> dict[tuple[str | int, ...], str]:
        return super().models_used() if self.states("model") else {}

    @classmethod
    def field_groups(cls, stated: Container[str]) -> FieldGroups:
        return FieldGroups(["tool_seconds"], {"Tool cost, and who runs it": ["tool_cost", "share"]})


@offered
class SingleCall(CheckingStep):
    shape: Literal["single_call"]

    def plan(self, sizes: Sizes) -> Plan:
        return Workflow([Stage(sizes.call("Call", self.model, sizes.prompt, sizes.answer_tokens))])


@offered
class Chaining(Step):
    shape: Literal["chaining"]
    links: Annotated[Num, Input("Links", "count", low=2, high=200)] = 3

    def plan(self, sizes: Sizes) -> Plan:
        passed_on = sizes.prompt + sizes.note_tokens
        first = Stage(sizes.call("First link", self.model, sizes.prompt, sizes.note_tokens))
        middle = Stage(sizes.call("Middle link", self.model, passed_on, sizes.note_tokens), copies=self.links - 2)
        last = Stage(sizes.call("Last link", self.model, passed_on, sizes.answer_tokens))
        return Workflow([first, middle, last] if raw(self.links) > 2 else [first, last])


class Route(Sizes):
    name: Annotated[str | None, Input("Route name", "text")] = None
    share: Annotated[Num, Input("Tasks on this route", "share", fixed=True, quiet=True)] = 1
    model: Annotated[str | None, Input("Route's model", "model")] = None


@offered
class Routing(Step):
    shape: Literal["routing"]
    router_model: Annotated[str | None, Input("Router's model", "model")] = None
    label_tokens: Annotated[Num, Input("Router's label", "tokens")] = 10
    routes: list[Route] = Field(default_factory=lambda: [Route()], min_length=1, max_length=MAX_ROUTES)

    @model_validator(mode="after")
    def _shares_cover_every_task(self) -> Self:
        covered = sum(route.share for route in self.routes)
        if abs(covered - 1) > 1.001e-6:
            raise Misfit(f"must have shares that sum to 1 (100%), and they sum to {percent(covered, 7)}", "routes")
        return self

    def in_conversation(self, task: Sizes, exchanges_before: int) -> Self:
        def later(route: Route) -> Route:
            if not route.states("request_tokens"):
                return route  # it takes the step's request, which has grown already
            return route.model_copy(update={"request_tokens": task.at_exchange(route, exchanges_before).request_tokens})

        return self.model_copy(update={"routes": [later(route) for route in self.routes]}) if exchanges_before else self

    def plan(self, sizes: Sizes) -> Plan:
        takes = sizes.brief_tokens + sizes.request_tokens
        stages = [Stage(sizes.call("Router", self.router_model or self.model, takes, self.label_tokens, helper=True))]
        # Each route is one outcome, and runs in that outcome alone: its row of the identity matrix says so.
        for index, (route, taken) in enumerate(zip(self.routes, np.eye(len(self.routes)), strict=True)):
            own = sizes.under(route)
            call = own.call(
                route.name or f"Route {index + 1}", route.model or self.model, own.prompt, own.answer_tokens
            )
            stages.append(Stage(call, each=taken))
        return Workflow(stages, [route.share for route in self.routes])

    def models_used(self) -> dict[tuple[str | int, ...], str]:
        own = {("routes", index, "model"): route.model for index, route in enumerate(self.routes)}
        given: dict[tuple[str | int, ...], str | None] = {("router_model",): self.router_model, **own}  # type: ignore[dict-item]
        return {path if name else ("model",): name or self.model for path, name in given.items()}


@offered
class Sectioning(CheckingStep):
    shape: Literal["sectioning"]
    branches: Annotated[Num, Input("Sections", "count", low=1, high=200)] = 3
    merge: Annotated[str, Input("Merged by", "choice", choices=("code", "model"))] = "code"
    branch_seconds: Annotated[Num, Input("Measured times", "seconds", "One for each section.", many=True)] = None

    @model_validator(mode="after")
    def _one_time_for_each_branch(self) -> Self:
        if self.branch_seconds and len(self.branch_seconds) != self.branches:
            message = f"needs one time for each of the {self.branches} branches, and has {len(self.branch_seconds)}"
            raise Misfit(message, "branch_seconds")
        return self

    def plan(self, sizes: Sizes) -> Plan:
        takes = sizes.brief_tokens + sizes.request_tokens + sizes.context_tokens
        section = sizes.call("Section", self.model, takes, sizes.note_tokens, helper=True)
        stages = [Stage(section, self.branches, together=True, seconds=self.branch_seconds)]
        if self.merge == "model":
            notes = sizes.instruction_tokens + self.branches * sizes.note_tokens
            stages.append(Stage(sizes.call("Merge", self.model, notes, sizes.answer_tokens)))
        return Workflow(stages)

    def flag_shares(self) -> Check:
        return Check(self.catch_share, 1 - (1 - self.false_flag_share) ** self.branches)

    def count_limits(self, key: str) -> tuple[float, float]:
        if key == "branches" and self.branch_seconds:  # there is one measured time for each
            return self.branches, self.branches
        return super().count_limits(key)


@offered
class Voting(CheckingStep):
    shape: Literal["voting"]
    votes: Annotated[Num, Input("Votes", "count", low=1, high=200)] = 5
    flags_needed: Annotated[Num, Input("Flags needed", "count", "More than half, unless set.", low=1, high=200)] = None
    voted_share: Annotated[Num, Input("Tasks that are voted on", "share", "The rest get one call.", quiet=True)] = 1
    hidden_share: Annotated[Num, Input("Flaws in a shared blind spot", "share", quiet=True)] = 0
    hidden_catch_share: Annotated[Num, Input("Blind-spot flaws that one call catches", "share")] = 0

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if self.threshold > self.votes:
            raise Misfit(f"is {self.threshold}, which is more than the {self.votes} votes", "flags_needed")
        return self

    @property
    def threshold(self) -> int:
        return int(raw(self.flags_needed or raw(self.votes) // 2 + 1))

    def is_possible(self) -> Any:
        from_others = raw(self.catch_share) - raw(self.hidden_share) * raw(self.hidden_catch_share)
        return (from_others >= -1e-9) & (from_others <= 1 - raw(self.hidden_share) + 1e-9)

    def plan(self, sizes: Sizes) -> Plan:
        vote = sizes.call("Vote", self.model, sizes.prompt, sizes.answer_tokens)
        if not self.states("voted_share"):
            return Workflow([Stage(vote, self.votes, together=True)])
        alone = sizes.call("Unvoted call", self.model, sizes.prompt, sizes.answer_tokens)
        stages = [Stage(vote, self.votes, together=True, each=np.array([1, 0])), Stage(alone, each=np.array([0, 1]))]
        return Workflow(stages, [self.voted_share, 1 - self.voted_share])

    def flag_shares(self) -> Check:
        caught = self._enough_flags(self.catch_share, "Flaws that the vote catches")
        if self.states("hidden_share"):
            visible = 1 - self.hidden_share
            rate = (self.catch_share - self.hidden_share * self.hidden_catch_share) / where(
                raw(visible) > 0, visible, 1
            )
            in_sight = self._enough_flags(
                named(rate, "Other flaws that one call catches", "share"), "Other flaws caught"
            )
            hidden = self._enough_flags(self.hidden_catch_share, "Blind-spot flaws caught")
            caught = visible * in_sight + self.hidden_share * hidden
        false = self._enough_flags(self.false_flag_share, "Sound tasks that the vote flags")
        voted = self.voted_share
        return Check(
            voted * caught + (1 - voted) * self.catch_share, voted * false + (1 - voted) * self.false_flag_share
        )

    def _enough_flags(self, rate: Num, label: str) -> Num:
        votes, chance = int(raw(self.votes)), np.clip(raw(rate), 0, 1)
        enough = range(self.threshold, votes + 1)
        value = sum(float(math.comb(votes, k)) * chance**k * (1 - chance) ** (votes - k) for k in enough)
        note = f"The binomial chance that {self.threshold} or more of {votes} independent votes raise a flag."
        return derived(np.minimum(value, 1), label, "share", note, rate, self.votes, self.flags_needed)

    def count_limits(self, key: str) -> tuple[float, float]:
        low, high = super().count_limits(key)
        return (low, self.votes) if key == "flags_needed" else (self.flags_needed or low, high)

    @classmethod
    def field_groups(cls, stated: Container[str]) -> FieldGroups:
        usual = super().field_groups(stated)
        blind_spots = ["hidden_share", "hidden_catch_share"]
        main = [key for key in usual.main if key not in blind_spots]
        main += usual.folded.pop("Checking for flaws")  # checking is what a vote is for
        return FieldGroups(main, {"Blind spots": blind_spots} | usual.folded)


@offered
class Evaluator(Step):
    shape: Literal["evaluator"]
    max_rounds: Annotated[Num, Input("Round cap", "count", low=1, high=100)] = 3
    pass_share: Annotated[Num, Input("Drafts that pass each round", "share")] = 0.6

    def plan(self, sizes: Sizes) -> Plan:
        later = np.arange(int(raw(self.max_rounds)))
        fails = 1 - self.pass_share
        chances = [fails**failed * self.pass_share for failed in range(len(later) - 1)]
        chances.append(fails ** (self.max_rounds - 1))
        answer, note = sizes.answer_tokens, sizes.note_tokens
        judged = sizes.brief_tokens + answer
        stages = [
            Stage(sizes.call("Draft", self.model, sizes.prompt, answer)),
            Stage(sizes.call("Critique", self.model, judged, note, helper=True)),
            Stage(sizes.call("Redraft", self.model, sizes.prompt + answer + note, answer, repeats=True), each=later),
            Stage(sizes.call("Later critique", self.model, judged, note, helper=True, repeats=True), each=later),
        ]
        return Workflow(stages if len(later) > 1 else stages[:2], chances, capped_share=fails**self.max_rounds)

    def count_limits(self, key: str) -> tuple[float, float]:
        low, high = super().count_limits(key)
        if key == "max_rounds" and 0 < self.pass_share < 1:
            high = min(high, max(math.ceil(math.log(_NEVER, 1 - self.pass_share)), self.max_rounds))
        return low, high


@offered
class Orchestrator(Step):
    shape: Literal["orchestrator"]
    workers: Annotated[Counts, Input("Workers", "counts", COUNTS_HELP, low=1)] = counts.always(3)
    max_workers: Annotated[Num, Input("Worker cap", "count", "Without one the bill has no ceiling.", low=1)] = None
    worker_turns: Annotated[Num, Input("Turns for each worker", "count", low=1)] = 1
    keep_reasoning: KeepReasoning = True

    def plan(self, sizes: Sizes) -> Plan:
        wanted, note = self.workers, sizes.note_tokens
        most = int(raw(self.max_workers) if self.max_workers else np.flatnonzero(wanted.chances)[-1])
        workers, chances = np.arange(1, most + 1), np.append(wanted.chances[1:most], wanted.reaching[most])
        if raw(self.worker_turns) > 1:
            loop = sizes.loop("Worker", self.model, sizes.prompt + note + sizes.tool_schema_tokens, self.keep_reasoning)
            work = Stage(loop, together=True, each=workers, turns=self.worker_turns)
        else:
            work = Stage(sizes.call("Worker", self.model, sizes.prompt + note, note), together=True, each=workers)
        merge = sizes.call("Merge", self.model, sizes.instruction_tokens, sizes.answer_tokens, per_worker=note)
        rests_on = (wanted.figure, self.max_workers)
        over = "The chance that a run needs more workers than the cap allows."
        return Workflow(
            [Stage(sizes.call("Plan", self.model, sizes.prompt, note)), work, Stage(merge)],
            chances,
            workers,
            rests_on,
            capped_share=derived(wanted.reaching[most + 1], "Runs over the cap", "share", over, *rests_on),
            bounded=self.max_workers is not None,
        )

    def count_limits(self, key: str) -> tuple[float, float]:
        low, high = super().count_limits(key)
        if key == "max_workers":
            high = min(high, max(self.workers.percentile(1 - _NEVER), self.max_workers))
        return low, high


_OF_A_LOG = {"replay_cache_hit": "cache_hit", "trim_tokens": "instruction_tokens"}  # and what a typed loop has


@offered
class Agent(Step):
    ends_itself = True

    shape: Literal["agent"]
    turns: Annotated[Counts, Input("Agent turns", "counts", COUNTS_HELP, low=1)] = counts.always(8)
    max_turns: Annotated[Num, Input("Turn cap", "count", "A person finishes a run that hits a cap.", low=1)] = None
    max_spend: Annotated[Num, Input("Spend cap", "run_money", "For one run.", positive=True)] = None
    keep_reasoning: KeepReasoning = True
    replay_cache_hit: Annotated[
        Num, Input("Cache hits, in place of the log's", "share", "Prices the log as if it had been cached so.")
    ] = None
    trim_tokens: Annotated[
        Num, Input("Trimmed from every call", "tokens", "Shorter instructions, or fewer tools.", quiet=True)
    ] = 0
    compact_at: Annotated[
        Num, Input("Summarise above", "tokens", "The size of a call's input.", positive=True, fixed=True)
    ] = None
    summary_tokens: Annotated[Num, Input("A summary", "tokens", quiet=True)] = 2000
    failures: Annotated[
        str | None,
        Input("Runs that failed in the log", "choice", "Their share follows the log.", choices=("handed", "wrong")),
    ] = None
    mapping: WrittenMapping | None = None  # before `runs`, which is read by it
    runs: Runs | None = None
    guessed_turns: Annotated[
        Counts | None, Input("Turns as guessed", "counts", "Shown beside a log, and never priced.", low=1, fixed=True)
    ] = None

    @field_validator("runs", mode="plain")
    @classmethod
    def _load_runs(cls, given: Any, info: ValidationInfo) -> Runs:
        if isinstance(given, dict):
            return Runs.from_inline(given)
        if not isinstance(given, str) or not info.context:
            raise ValueError("must be the name of a log, or a table of its numbers")
        return sources_for(info).runs(given)

    @model_validator(mode="after")
    def _turns_or_runs(self) -> Self:
        if self.runs and self.states("turns"):
            raise Misfit("can't stand beside runs, since the log has the turns. Remove one of them", "turns")
        if self.runs and self.is_fallback and self.failures == "wrong":
            raise Misfit("can't be wrong in a fallback, which has no share of errors of its own", "failures")
        for key, instead in _OF_A_LOG.items():
            if self.states(key) and not self.runs:
                raise Misfit(f"is for a step that is priced from a log. Without runs, change {instead}", key)
        return self

    @property
    def logged_failures(self) -> str | None:
        return self.failures if self.failures and self.runs and self.runs.success_share is not None else None

    @property
    def failed_share(self) -> Num:
        """Of its logged runs, whatever the caps."""
        assert self.runs and self.runs.success_share is not None
        note = "Of the logged runs that say how they ended."
        return derived(round(1 - self.runs.success_share, 15), "Runs that failed", "share", note, self.turns.figure)

    @property
    def replays(self) -> bool:
        """Whether a log's caching is worked out afresh."""
        return self.replay_cache_hit is not None or self.compact_at is not None

    @property
    def hits_in_a_replay(self) -> Num:
        """Of a step with a log. None when nothing would be cached."""
        assert self.runs
        if self.replay_cache_hit is not None or self.runs.cache_hit is None:
            return self.replay_cache_hit
        note = "What the calls after each run's first read from the cache, over what they could have read."
        return derived(self.runs.cache_hit, "Cache hits in the log", "share", note, self.turns.figure)

    def plan(self, sizes: Sizes) -> Plan:
        compaction = None if self.compact_at is None else Compaction(self.compact_at, self.summary_tokens)
        if self.runs:
            hits = self.hits_in_a_replay if self.replays else None
            changes = Changes(self.trim_tokens, hits, compaction, self.replays)
            return Replay(self.model, self.runs, self.max_turns, self.max_spend, self.turns.figure, changes)
        first = sizes.instruction_tokens + sizes.tool_schema_tokens + sizes.request_tokens
        loop = sizes.loop("Turn", self.model, first, self.keep_reasoning)
        return OpenLoop(replace(loop, compaction=compaction), self.turns, self.max_turns, self.max_spend)

    @classmethod
    def field_groups(cls, stated: Container[str]) -> FieldGroups:
        usual = super().field_groups(stated)
        summaries = ["compact_at", "summary_tokens"]
        if "runs" in stated:  # the log has the turns, the tokens and the caching
            unused = ["turns", "keep_reasoning"]
            del usual.folded["Caching"], usual.folded["Token sizes"]
            usual.folded["Replay it with a change"] = [*_OF_A_LOG, *summaries]
        else:
            unused = ["guessed_turns", "failures"]
            usual.folded["Summaries"] = summaries
        return FieldGroups([key for key in usual.main if key not in (*unused, *_OF_A_LOG, *summaries)], usual.folded)


if TYPE_CHECKING:
    AnyStep = Step
else:
    AnyStep = reduce(or_, STEP_CLASSES.values())  # Script | SingleCall | ...
