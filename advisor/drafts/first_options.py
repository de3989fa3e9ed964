"""The first comparison: the options that a team starts with, and the guesses in them.

These functions change a document as plain data, in place. A guess follows the numbers that it was made from until
the team changes or confirms it, which takes its path out of `guesses`.
"""

import math
from typing import Any

from advisor.core.document.counts import MOST, P95_RATIO
from advisor.core.document.schema import FORMAT, MAX_OPTIONS, Document, Option
from advisor.core.document.shapes import STEP_CLASSES, Agent, Orchestrator
from advisor.core.document.starting import (
    BUILDER_RATE,
    FIRST_PRICES,
    HANDOFF_SHARE,
    MAX_WORKERS,
    RUNAWAY_TURNS,
    UPKEEP_SHARE_A_MONTH,
)
from advisor.core.questions.rule import walk
from advisor.core.questions.wording import SHAPE_WORDS, shapes_name
from advisor.drafts.draft import Draft

_FIRST_SETTINGS: dict[str, Draft] = {
    "sectioning": {"merge": "model"},
    "orchestrator": {"max_workers": MAX_WORKERS, "worker_turns": 1},
    "agent": {"turns": 8, "max_turns": RUNAWAY_TURNS},
}


def new_document(title: str) -> Draft:
    return {
        "format": FORMAT,
        "title": title,
        "guesses": ["task.builder_rate", "models.default.input", "models.default.output"],
        "answers": {},
        "task": {"builder_rate": BUILDER_RATE},
        "models": {"default": dict(FIRST_PRICES)},
        "options": [],
    }


def free_name(given: Draft, wanted: str) -> str:
    taken = {option["name"] for option in given.get("options", [])}
    return next(
        name for name in (wanted, *(f"{wanted[:190]} {n}" for n in range(2, MAX_OPTIONS + 3))) if name not in taken
    )


def add_step(given: Draft, option: Draft, shape: str) -> Draft:
    steps = option.setdefault("steps", [])
    settings = _FIRST_SETTINGS.get(shape, {})
    given.setdefault("guesses", []).extend(f"options.{option['name']}.steps.{len(steps)}.{key}" for key in settings)
    steps.append({"shape": shape, **settings})
    if shape != "script" and "default" not in (models := given.setdefault("models", {})):
        if models:
            steps[-1]["model"] = next(iter(models))
        else:
            models["default"] = dict(FIRST_PRICES)
            given["guesses"] += ["models.default.input", "models.default.output"]
    return steps[-1]


def add_option(given: Draft, shapes: list[str]) -> Draft:
    """An option made of guesses. `refresh` gives them their values."""
    name = free_name(given, shapes_name(shapes))
    option: Draft = {"name": name, "build_hours": 0, "handoff_share": HANDOFF_SHARE, "upkeep_per_month": 0}
    guesses = given.setdefault("guesses", [])
    guesses += [f"options.{name}.{key}" for key in option if key != "name"]
    if "builder_rate" not in given.setdefault("task", {}):
        given["task"]["builder_rate"] = BUILDER_RATE
        guesses.append("task.builder_rate")
    given.setdefault("options", []).append(option)
    for position, shape in enumerate(shapes):
        step = add_step(given, option, shape)
        if position < len(shapes) - 1:
            step["answer_tokens"] = 0
            guesses.append(f"options.{name}.steps.{position}.answer_tokens")
    _share_check_rates(given, {}, [option])
    return option


def add_first_options(given: Draft) -> None:
    """One option for the verdict and one for every other shape. Later, only a new verdict's own, if it has none."""
    verdict = walk(given.get("answers", {})).shapes
    present = [[step["shape"] for step in option.get("steps", [])] for option in given.get("options", [])]
    wanted = [verdict] if verdict else []
    if not present:
        wanted += [[shape] for shape in STEP_CLASSES if [shape] != verdict]
    for shapes in wanted:
        if shapes not in present and len(given.get("options", [])) < MAX_OPTIONS:
            add_option(given, shapes)


def refresh(given: Draft, document: Document, before: Draft | None = None) -> None:
    """Bring every guess up to date. `document` is `given`, parsed, and `before` what it was before the last edit."""
    guesses = dict.fromkeys(given.get("guesses", []))
    for plain, option in zip(given.get("options", []), document.options, strict=True):
        prefix = f"options.{option.name}"
        for key, value in _option_guesses(document, option, guesses).items():
            if f"{prefix}.{key}" in guesses:
                plain[key] = value
        for position, (table, step) in enumerate(zip(plain.get("steps", []), option.steps, strict=True)):
            _refresh_step(document, table, step, f"{prefix}.steps.{position}", guesses)
    if guesses or "guesses" in given:
        given["guesses"] = list(guesses)
    if before is not None:
        _share_check_rates(given, before.get("start", {}), given.get("options", []))
        _set_errors_by_hand(given, document, before)


def _option_guesses(document: Document, option: Option, guesses: dict[str, None]) -> Draft:
    single_call = SHAPE_WORDS["single_call"].build_hours
    calling = [SHAPE_WORDS[shape].build_hours - single_call for shape in option.shapes if shape != "script"]
    hours = single_call + sum(calling) if calling else SHAPE_WORDS["script"].build_hours
    built_in = hours if f"options.{option.name}.build_hours" in guesses else option.build_hours
    ruled_out = not option.is_quote and walk(document.answers).rules_out(option.shapes)
    return {
        "build_hours": hours,
        "handoff_share": 1 if ruled_out else HANDOFF_SHARE,
        "upkeep_per_month": round(min(built_in * document.task.builder_rate * UPKEEP_SHARE_A_MONTH, 1e12), 2),
    }


def typical_turns(document: Document) -> int | Draft:
    start = document.start
    typical = start.typical_turns
    return typical if start.exact_turns else {"median": typical, "p95": round(typical * P95_RATIO, 1)}


def _refresh_step(document: Document, table: Draft, step: Any, prefix: str, guesses: dict[str, None]) -> None:
    task, typical = document.task, document.start.typical_turns
    values: Draft = {"answer_tokens": round(task.note_tokens)}
    if isinstance(step, Orchestrator):
        must_act = walk(document.answers).taken.get("needs_to_act") == "yes"
        values["worker_turns"] = math.ceil(typical / step.workers.percentile(0.5)) if must_act else 1
    if isinstance(step, Agent) and not step.runs:
        median, p95 = step.turns.percentile(0.5), step.turns.stated.get("p95", step.turns.percentile(0.95))
        if f"{prefix}.turns" in guesses:
            values["turns"] = turns = typical_turns(document)
            median, p95 = typical, turns["p95"] if isinstance(turns, dict) else typical
        values["max_turns"] = min(max(RUNAWAY_TURNS, math.ceil(round(3 * p95, 6))), MOST)
        # The agent must fetch the context and write the answer that the other shapes are billed for.
        sizes = task.under(step)
        enough = {
            "tool_result_tokens": sizes.context_tokens / max(median - 1, 1),
            "note_tokens": sizes.answer_tokens / median,
        }
        started_here = f"{prefix}.turns" in guesses or f"{prefix}.max_turns" in guesses
        for key, needed in enough.items():
            if f"{prefix}.{key}" in guesses or (started_here and key not in table):
                table.pop(key, None)
                guesses.pop(f"{prefix}.{key}", None)
                if needed > getattr(task, key):
                    values[key], guesses[f"{prefix}.{key}"] = math.ceil(needed), None
    table.update({key: value for key, value in values.items() if f"{prefix}.{key}" in guesses})


def _share_check_rates(given: Draft, before: Draft, options: list[Draft]) -> None:
    """Give each option's checking step the team's rates for one call, unless the step has its own."""
    for key in ("catch_share", "false_flag_share"):
        rate = given.get("start", {}).get(key)
        for option in options if rate != before.get(key) else []:
            checking = [step for step in option.get("steps", []) if STEP_CLASSES[step["shape"]].checks_for_flaws]
            step = next((step for step in checking if step["shape"] == "voting"), checking[-1] if checking else None)
            if step is not None and step.get(key) == before.get(key):
                step.pop(key, None)
                step.update({} if rate is None else {key: rate})


def _set_errors_by_hand(given: Draft, document: Document, before: Draft) -> None:
    """People's errors, as a share of all tasks, follow from the flaws and how many of those they miss."""
    missed = document.start.missed_by_hand_share
    sources = (("task", "flaw_share"), ("start", "missed_by_hand_share"))
    if missed is not None and any(given.get(t, {}).get(key) != before.get(t, {}).get(key) for t, key in sources):
        given.setdefault("task", {})["error_share_by_hand"] = round(document.task.flaw_share * missed, 12)
