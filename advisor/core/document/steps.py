"""What steps of every shape share: token sizes, a model, caching and tools."""

import copy
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from advisor.core.document.calls import Call, Check, Loop, Plan
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.origins import InputTable
from advisor.core.document.prices import Model
from advisor.core.document.trial import PROMPT
from advisor.core.figure import Num, named


class Sizes(InputTable):
    instruction_tokens: Annotated[Num, Input("Instructions", "tokens", "The system prompt, with its examples.")] = 1200
    request_tokens: Annotated[Num, Input("Request", "tokens", "The lead, ticket or document itself.")] = 250
    context_tokens: Annotated[Num, Input("Context", "tokens", "What is looked up for the task.")] = 250
    answer_tokens: Annotated[Num, Input("Answer", "tokens", "The final output.")] = 250
    reasoning_tokens: Annotated[Num, Input("Reasoning", "tokens", "Hidden output of every call.", quiet=True)] = 0
    brief_tokens: Annotated[Num, Input("Helper's brief", "tokens", "Instructions for a router, section or critic.")] = (
        300
    )
    note_tokens: Annotated[Num, Input("Note", "tokens", "An intermediate output or a tool call.")] = 100
    tool_schema_tokens: Annotated[Num, Input("Tool definitions", "tokens", "Sent with every turn of a loop.")] = 800
    tool_result_tokens: Annotated[Num, Input("Tool result", "tokens", "What one tool call brings back.")] = 200

    reasoning_by_model: ClassVar[dict[str, Num]] = {}  # no key of a file: `on_models` sets it

    def on_models(self, models: Mapping[str, Model]) -> Self:
        """The task's sizes, in which a model's own reasoning counts for its calls. A step's or route's comes first."""
        own = {name: model.reasoning_tokens for name, model in models.items() if model.reasoning_tokens is not None}
        if not own:
            return self
        sizes = copy.copy(self)
        sizes.__dict__["reasoning_by_model"] = own
        return sizes

    def reasoning_on(self, model: str) -> Num:
        return self.reasoning_by_model.get(model, self.reasoning_tokens)

    def under(self, table: "Sizes") -> Self:
        """These sizes, with those that a step or route states laid over them."""
        stated = table.__pydantic_fields_set__ & SIZE_KEYS
        if not stated:
            return self
        sizes = copy.copy(self)
        sizes.__dict__.update({key: getattr(table, key) for key in stated})
        if "reasoning_tokens" in stated:
            sizes.__dict__["reasoning_by_model"] = {}
        return sizes

    def at_exchange(self, table: "Sizes", exchanges_before: int) -> Self:
        """The task's sizes under a step's or a route's, with the conversation so far added to the request."""
        sizes = self.under(table)
        if not exchanges_before:
            return sizes
        history = exchanges_before * (self.request_tokens + self.answer_tokens)
        label = f"Request at exchange {exchanges_before + 1}"
        return sizes.model_copy(update={"request_tokens": named(sizes.request_tokens + history, label, "tokens")})

    @property
    def prompt(self) -> Num:
        return self.instruction_tokens + self.request_tokens + self.context_tokens

    def call(self, label: str, model: str, takes: Num, gives: Num, helper: bool = False, **more: Num) -> Call:
        instructions = self.brief_tokens if helper else self.instruction_tokens
        takes = named(takes, f"{label}: input", "tokens")
        gives = named(gives + self.reasoning_on(model), f"{label}: output", "tokens")
        return Call(label, model, instructions, takes, gives, **more)

    def loop(self, label: str, model: str, first: Num, keep_reasoning: bool) -> Loop:
        output = named(self.note_tokens + self.reasoning_on(model), "Output of a turn", "tokens")
        growth = (output if keep_reasoning else self.note_tokens) + self.tool_result_tokens
        return Loop(
            label,
            model,
            named(self.instruction_tokens + self.tool_schema_tokens, "Instructions and tools", "tokens"),
            named(first, "Input of the first turn", "tokens"),
            named(growth, "Added to the transcript each turn", "tokens"),
            output,
        )


SIZE_KEYS = frozenset(inputs_of(Sizes))
# A step's keys, in a pipeline.
OF_A_ROW = ("build_hours", "handoff_share", "handoff_minutes", "error_share", "error_cost")


@dataclass(frozen=True)
class FieldGroups:
    """A step's inputs as its editor shows them: those in sight, and the rest by the title of their fold."""

    main: list[str]
    folded: dict[str, list[str]]


class Step(Sizes):
    """A shape needs only `shape`, its settings and `plan`. The other methods have answers that suit most shapes."""

    calls_a_model: ClassVar[bool] = True
    checks_for_flaws: ClassVar[bool] = False
    ends_itself: ClassVar[bool] = False  # the model says when a run is over, so someone must accept its bill

    shape: str
    model: Annotated[str, Input("Model", "model")] = "default"
    share: Annotated[Num, Input("Tasks that run this step", "share", quiet=True)] = 1
    tool_seconds: Annotated[
        Num, Input("Tool time", "seconds", "Once a step, or once a turn in a loop.", quiet=True)
    ] = 0
    tool_cost: Annotated[Num, Input("Tool cost", "run_money", "Once a step, or once a turn in a loop.", quiet=True)] = 0
    cache_hit: Annotated[Num, Input("Cache hits", "share", "Any value turns caching on. At 0 it only writes.")] = None
    warm_share: Annotated[Num, Input("Warm starts", "share", "Runs that find their instructions cached.")] = 0
    hour_write_share: Annotated[
        Num, Input("Writes kept for an hour", "share", "They are billed at the one-hour price.", quiet=True)
    ] = 0
    rescues: Annotated[
        Num, Input("Misses that it rescues", "share", "Makes it a fallback, run only on what would go to a person.")
    ] = None
    prompts: dict[str, Annotated[str, PROMPT]] = {}  # for a trial, in place of its own
    # These are for a step of a pipeline, which does one row of the board.
    does: Annotated[str | None, Input("Its row", "text", positive=True)] = None
    build_hours: Annotated[Num, Input("Build", "hours", quiet=True)] = 0
    handoff_share: Annotated[Num, Input("Handed to a person", "share", "Of the times that it runs.", quiet=True)] = 0
    handoff_minutes: Annotated[
        Num, Input("Minutes for a hand-off", "minutes", "A person must first pick the case up. As its row, unless set.")
    ] = None
    error_share: Annotated[Num, Input("Wrong results", "share", "Of those that it finishes.", quiet=True)] = 0
    error_cost: Annotated[Num, Input("Cost of its error", "money", "As for the whole job, unless set.")] = None

    @property
    def is_fallback(self) -> bool:
        return self.rescues is not None

    @property
    def logged_failures(self) -> str | None:
        """What becomes of the runs that its log shows to fail. None unless both the log and the team say."""
        return None

    @property
    def runs_once(self) -> bool:
        """However many exchanges a conversation has. A log holds whole conversations already."""
        return self.is_fallback or getattr(self, "runs", None) is not None

    def in_conversation(self, task: Sizes, exchanges_before: int) -> Self:
        """The step at a later exchange, for a shape whose parts have requests of their own."""
        return self

    def plan(self, sizes: Sizes) -> Plan:
        """The calls that this step makes. `sizes` already has the step's own laid over the task's."""
        raise NotImplementedError

    def check(self) -> Check | None:
        return None

    def models_used(self) -> dict[tuple[str | int, ...], str]:
        """The models that it calls, by the path of the key that names each."""
        return {("model",): self.model}

    def is_possible(self) -> Any:
        """Whether its shares can hold together. While they are arrays of trial values, so is the answer."""
        return True

    def count_limits(self, key: str) -> tuple[float, float]:
        """The lowest and highest values of a whole count that are worth trying, given the other settings."""
        described = inputs_of(type(self))[key]
        return described.low, described.highest

    @classmethod
    def field_groups(cls, stated: Container[str]) -> FieldGroups:
        """`stated` has the keys that the step states."""
        own = [key for key in inputs_of(cls) if key not in inputs_of(CheckingStep)]
        folded = {"Checking for flaws": ["catch_share", "false_flag_share"]} if cls.checks_for_flaws else {}
        folded["Caching"] = ["cache_hit", "warm_share", "hour_write_share"]
        folded["Tools, and who runs it"] = ["share", "tool_seconds", "tool_cost"]
        folded["Token sizes"] = list(inputs_of(Sizes))
        return FieldGroups(["model", *own], folded)


class CheckingStep(Step):
    checks_for_flaws: ClassVar[bool] = True

    catch_share: Annotated[Num, Input("Flaws that one call catches", "share")] = 0
    false_flag_share: Annotated[Num, Input("Sound tasks that one call flags", "share")] = 0

    def check(self) -> Check | None:
        return self.flag_shares() if self.states("catch_share") or self.states("false_flag_share") else None

    def flag_shares(self) -> Check:
        return Check(self.catch_share, self.false_flag_share)
