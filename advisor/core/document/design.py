"""An option's design: all that a measurement of it rests on. Names, prices, the volume and the build are no part of it.

A design is a flat table, such as `{"steps": "chaining", "steps.0.links": 3}`. Two are compared on the keys that both
have, so one that holds prompts is never outdated by a size, nor by a key that a later version adds.
"""

import hashlib
import json
import math
from collections.abc import Iterator
from typing import Any, Literal

from advisor.core.display import number, percent
from advisor.core.document.counts import Counts
from advisor.core.document.inputs import inputs_of
from advisor.core.document.pilot import Design
from advisor.core.document.prices import RATE_KEYS, Model
from advisor.core.document.schema import Document, Option, Path, Task
from advisor.core.document.shapes import STEP_CLASSES, Orchestrator, Routing, Sectioning
from advisor.core.document.steps import OF_A_ROW, SIZE_KEYS, Sizes, Step
from advisor.core.document.typed_numbers import Range
from advisor.core.questions.wording import SHAPE_WORDS

Source = Literal["upload", "trial"]

# A new input of a step or a model joins the design, unless it is listed here.
_OUTCOMES = {"catch_share", "false_flag_share", "hidden_share", "hidden_catch_share", "pass_share", "rescues"}
_OF_A_LOG = {"guessed_turns", "failures"}
_NOT_OF_A_STEP = {*_OUTCOMES, *_OF_A_LOG, *OF_A_ROW, "does", "model", "router_model", "tool_cost", "branch_seconds"}
_LIMITS = {"cache_minimum", "context_window", "requests_per_minute", "tokens_per_minute"}
_MODEL_FORECASTS = {"first_token_seconds", "tokens_per_second", "reasoning_tokens"}
_NOT_OF_A_MODEL = {*RATE_KEYS, *_LIMITS, *_MODEL_FORECASTS, "catalogue", "discount", "effort"}
# These forecast what a run takes. An upload is known only by them, where a trial has its prompts, and a log its calls.
_FORECASTS = SIZE_KEYS | {"label_tokens", "turns", "workers", "cache_hit", "warm_share"}
_VOTES = ("votes", "flags_needed", "voted_share")

_PROMPT = {"instruction_tokens", "request_tokens", "context_tokens", "answer_tokens", "reasoning_tokens"}
_LOOP = {"note_tokens", "tool_schema_tokens", "tool_result_tokens"}
_SIZES_READ = {
    "single_call": _PROMPT,
    "voting": _PROMPT,
    "chaining": _PROMPT | {"note_tokens"},
    "routing": _PROMPT | {"brief_tokens"},
    "evaluator": _PROMPT | {"brief_tokens", "note_tokens"},
    "agent": _LOOP | {"instruction_tokens", "request_tokens", "reasoning_tokens"},
}
_LABELS = {
    "is_fallback": "Being a fallback",
    "is_a_guard": "Checking the other steps",
    "caching": "Caching",
    "routes": "Routes",
    "prompts": "Prompts",
    "instructions": "Instructions",
}
_IN_DOLLARS = "_in_dollars"
_QUOTE, _NONE = "quote", "none"


def design_of(document: Document, option: Option, source: Source | None = None, is_a_check: bool = False) -> Design:
    """What a measurement from that source rests on. With no source, all that any could. `document` is resolved."""
    if option.is_quote:
        return {"steps": _QUOTE}
    design: dict[str, Any] = {"steps": " ".join(option.shapes), "exchanges": document.task.exchanges}
    if source != "upload" and document.trial:
        design["instructions"] = _digest(document.trial.instructions)
    for position, step in enumerate(option.steps):
        for key, value in _of_a_step(document, option, step, source):
            is_recomputed = is_a_check and key in (*_VOTES, "is_a_guard")  # a check's rows are single calls
            if not is_recomputed:
                design[f"steps.{position}.{key}"] = value
    return {key: _as_stored(value) for key, value in design.items()}


def _of_a_step(document: Document, option: Option, step: Step, source: Source | None) -> Iterator[tuple[str, Any]]:
    yield "is_fallback", step.is_fallback
    if not step.calls_a_model:
        yield from ((key, getattr(step, key)) for key in ("share", "tool_seconds"))
        return
    has_a_log = getattr(step, "runs", None) is not None
    has_forecasts = source != "trial" and not has_a_log
    for key, name in _models_of(step):
        yield from _of_a_model(key, name, document.models[name], source)
        if has_forecasts and not step.states("reasoning_tokens"):
            yield f"{key}.reasoning_tokens", document.models[name].reasoning_tokens
    unused = {"summary_tokens"} if getattr(step, "compact_at", None) is None else set()
    for key in inputs_of(type(step)):
        if key not in _NOT_OF_A_STEP | SIZE_KEYS | unused and (has_forecasts or key not in _FORECASTS):
            yield key, getattr(step, key)
    if cap := getattr(step, "max_spend", None):
        yield f"max_spend{_IN_DOLLARS}", cap / document.task.dollar_rate
    sizes = document.task.under(step)
    if has_forecasts:
        yield from _sizes(sizes, sizes_read(step))
    if isinstance(step, Routing):
        yield "routes", len(step.routes)
        for at, route in enumerate(step.routes if has_forecasts else ()):
            yield f"routes.{at}.share", route.share
            yield from ((f"routes.{at}.{key}", size) for key, size in _sizes(sizes.under(route), _PROMPT))
    if source != "upload":
        yield "prompts", _digest(step.prompts)
        yield "caching", step.cache_hit is not None
        has_a_worker = any(other.calls_a_model and not (other.check() or other.is_fallback) for other in option.steps)
        yield "is_a_guard", has_a_worker and step.check() is not None


def _models_of(step: Step) -> Iterator[tuple[str, str]]:
    """Each place at which the step calls a model, and that model's name."""
    if isinstance(step, Routing):
        yield "router_model", step.router_model or step.model
        yield from ((f"routes.{at}.model", route.model or step.model) for at, route in enumerate(step.routes))
    elif step.calls_a_model:
        yield "model", step.model


def models_by_place(option: Option) -> list[str]:
    """A trial's tokens are stored by their position in this, since a model can be renamed."""
    return [name for step in option.steps for _, name in _models_of(step)]


def _of_a_model(place: str, name: str, model: Model, source: Source | None) -> Iterator[tuple[str, Any]]:
    yield place, model.catalogue or known_only_as(name)
    yield f"{place}.effort", model.effort or "the provider's default"  # a blank is not the effort "none"
    for key in inputs_of(Model):
        if key not in _NOT_OF_A_MODEL and not (key in ("served_as", "deployment") and source == "upload"):
            yield f"{place}.{key}", getattr(model, key)


def known_only_as(name: str) -> str:
    """How a design names a model that is not from the catalogue."""
    return f"your model {name}"


def sizes_read(step: Step) -> set[str]:
    if isinstance(step, Orchestrator):
        return _PROMPT | (_LOOP if step.worker_turns > 1 else {"note_tokens"})
    if isinstance(step, Sectioning):
        merged = _PROMPT if step.merge == "model" else _PROMPT - {"instruction_tokens", "answer_tokens"}
        return merged | {"brief_tokens", "note_tokens"}
    return _SIZES_READ.get(step.shape, set(SIZE_KEYS))


def _sizes(sizes: Sizes, keys: set[str]) -> Iterator[tuple[str, Any]]:
    return ((key, getattr(sizes, key)) for key in inputs_of(Sizes) if key in keys)


def _digest(text: object) -> str:
    return hashlib.sha256(json.dumps(text, sort_keys=True).encode()).hexdigest()[:12]


def _as_stored(value: Any) -> str | float | bool:
    if isinstance(value, Counts):
        median, p95 = value.percentile(0.5), value.percentile(0.95)
        return median if median == p95 else f"median {median}, p95 {p95}"
    if isinstance(value, Range):
        return f"{value.low:.6g} to {value.high:.6g}"
    if value is None:
        return _NONE
    return value if isinstance(value, str | int) else float(f"{value:.6g}")


def changed_keys(measured: Design, now: Design) -> list[str]:
    if measured.get("steps", now["steps"]) != now["steps"]:
        return ["steps"]

    def is_the_same(key: str) -> bool:
        if measured[key] == now[key]:
            return True
        # A cap that was converted to another currency, and rounded, is the same cap.
        before, after = measured.get(key + _IN_DOLLARS), now.get(key + _IN_DOLLARS)
        return (
            isinstance(before, int | float)
            and isinstance(after, int | float)
            and math.isclose(before, after, rel_tol=0.01)
        )

    return [key for key in now if key in measured and not key.endswith(_IN_DOLLARS) and not is_the_same(key)]


def changes(measured: Design, now: Design) -> list[str]:
    """Each difference in words, such as "Links went from 2 to 10". It is empty while the measurement holds."""
    return list(dict.fromkeys(_in_words(key, measured[key], now) for key in changed_keys(measured, now)))


def _in_words(key: str, before: Any, now: Design) -> str:
    if key == "steps":
        return f"The steps went from {_shapes_in_words(before)} to {_shapes_in_words(now[key])}"
    parts, shapes = key.split("."), str(now["steps"]).split()
    described = inputs_of(Task) | inputs_of(Model)
    where = []
    if parts[0] == "steps":
        described |= inputs_of(STEP_CLASSES[shapes[int(parts[1])]])
        where += [f"step {int(parts[1]) + 1}"] if len(shapes) > 1 else []
        where += [f"route {int(parts[3]) + 1}"] if parts[2] == "routes" and len(parts) > 3 else []
    label = _LABELS.get(parts[-1]) or described[parts[-1]].label
    label += f" ({', '.join(where)})" if where else ""
    if parts[-1] in ("prompts", "instructions"):
        return f"{label} were edited"
    unit = described[parts[-1]].unit if parts[-1] in described else ""
    went = f"{label} went from {_value_in_words(before, unit)} to {_value_in_words(now[key], unit)}"
    return f"{went} tokens" if unit == "tokens" else went


def _shapes_in_words(shapes: Any) -> str:
    names = [SHAPE_WORDS[shape].name if shape in SHAPE_WORDS else shape for shape in str(shapes).split()]
    return " + ".join(names).lower()


def _value_in_words(value: Any, unit: str) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return value
    return percent(value) if unit == "share" else number(value)


def rests_on(design: Design, position: int, path: Path) -> bool:
    """Whether another value at that path of the document could outdate this design, of the option at `position`."""
    key = next(str(part) for part in reversed(path) if isinstance(part, str)) if path else ""
    if path[:2] == ("options", position) and len(path) > 4:
        return ".".join(map(str, path[2:])) in design
    if path[0] == "task" or (path[0], key) == ("models", "reasoning_tokens") or path == ("start", "typical_turns"):
        followers = ("turns", "worker_turns") if key == "typical_turns" else (key,)
        return any(own.rpartition(".")[2] in followers for own in design)
    return False


def design_in_words(design: Design) -> str:
    """Its shapes and models, which are enough to recognise it by."""
    models = dict.fromkeys(str(value) for key, value in design.items() if key.endswith("model"))
    shapes = _shapes_in_words(design.get("steps", ""))
    return f"{shapes} on {', '.join(models)}" if models else shapes
