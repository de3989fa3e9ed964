"""After an edit, update the values that follow from others.

A guess follows the numbers that it was made from, until the team changes or confirms it.
"""

import math
from dataclasses import replace

from advisor.core.document.counts import P95_RATIO
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.starting import HANDOFF_SHARE, UPKEEP_SHARE_A_MONTH
from advisor.core.document.steps import GuessBasis, Step
from advisor.core.questions.rule import walk
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import guesses
from advisor.drafts.draft import Draft


def refresh(given: Draft, document: Document, before: Draft | None = None) -> None:
    """Bring every guess up to date. `document` is `given`, parsed, and `before` what it was before the last edit."""
    guesses.drop_repeats(given)
    guessed_paths = guesses.guessed_paths(given)
    must_act = walk(document.answers).taken.get("needs_to_act") == "yes"
    basis = GuessBasis(document.task, document.start.typical_turns, typical_turns(document), must_act, guessed=())
    for option_table, option in zip(given.get("options", []), document.options, strict=True):
        option_path = InputPath.option(option.name)
        guessed = _guessed_keys(option, option_path, guessed_paths)
        values = _option_guesses(document, option, build_is_guessed="build_hours" in guessed)
        option_table.update({key: value for key, value in values.items() if key in guessed})
        for position, step in enumerate(option.steps):
            table, path = option_table["steps"][position], option_path / "steps" / position
            step_basis = replace(basis, guessed=_guessed_keys(step, path, guessed_paths))
            table.update({key: value for key, value in step.guesses(step_basis).items() if key in step_basis.guessed})
            _raise_sizes(given, table, step, path, step_basis)
    if before is not None:
        share_check_rates(given, before.get("start", {}), given.get("options", []))
        _set_errors_by_hand(given, document, before)


def _guessed_keys(table: Option | Step, path: InputPath, guessed_paths: frozenset[str]) -> set[str]:
    prefix = str(path / "")  # spelled once, since this runs for every step at each keystroke
    return {key for key in inputs_of(type(table)) if prefix + key in guessed_paths}


def typical_turns(document: Document) -> int | Draft:
    start = document.start
    typical = start.typical_turns
    return typical if start.exact_turns else {"median": typical, "p95": round(typical * P95_RATIO, 1)}


def _option_guesses(document: Document, option: Option, build_is_guessed: bool) -> Draft:
    guessed_hours = _build_hours(option)
    build = (guessed_hours if build_is_guessed else option.build_hours) * document.task.builder_rate
    ruled_out = not option.is_quote and walk(document.answers).rules_out(option.shapes)
    return {
        "build_hours": guessed_hours,
        "handoff_share": 1 if ruled_out else HANDOFF_SHARE,
        "upkeep_per_month": round(min(build * UPKEEP_SHARE_A_MONTH, 1e12), 2),
    }


def _build_hours(option: Option) -> int:
    """Every shape's hours include those of a first single call, which an option of several steps spends once."""
    calling = [step.shape for step in option.steps if step.calls_a_model]
    if not calling:
        return SHAPE_WORDS["script"].build_hours
    first_call = SHAPE_WORDS["single_call"].build_hours
    return first_call + sum(SHAPE_WORDS[shape].build_hours - first_call for shape in calling)


def _raise_sizes(given: Draft, table: Draft, step: Step, path: InputPath, basis: GuessBasis) -> None:
    """Where the task's token size is too small for a step that we guessed, guess a larger one for that step."""
    we_guessed_the_step = any(key in basis.guessed for key in step.first_settings)
    for key, needed in step.sizes_needed(basis).items():
        is_ours = key in basis.guessed or (we_guessed_the_step and key not in table)
        if not is_ours:
            continue
        table.pop(key, None)
        guesses.settle(given, [path / key])
        if needed > getattr(basis.task, key):
            table[key] = math.ceil(needed)
            guesses.mark(given, [path / key])


def share_check_rates(given: Draft, before: Draft, options: list[Draft]) -> None:
    """Give each option's checking step the team's rates for one call, unless the step has its own.

    `before` is the `start` table as it was before the last edit.
    """
    for key in ("catch_share", "false_flag_share"):
        rate, old_rate = given.get("start", {}).get(key), before.get(key)
        if rate == old_rate:
            continue
        for option in options:
            step = _checking_step(option)
            if step is not None and step.get(key) == old_rate:
                step.pop(key, None)
                if rate is not None:
                    step[key] = rate


def _checking_step(option: Draft) -> Draft | None:
    """The rates are asked for with a voting verdict, so a vote comes first. Without one, it is the last check."""
    checking = [step for step in option.get("steps", []) if STEP_CLASSES[step["shape"]].checks_for_flaws]
    votes = [step for step in checking if step["shape"] == "voting"]
    if votes:
        return votes[0]
    return checking[-1] if checking else None


def _set_errors_by_hand(given: Draft, document: Document, before: Draft) -> None:
    """People's errors, as a share of all tasks, follow from the flaws and how many of those they miss."""

    def sources(draft: Draft) -> tuple[object, object]:
        return draft.get("task", {}).get("flaw_share"), draft.get("start", {}).get("missed_by_hand_share")

    missed = document.start.missed_by_hand_share
    if missed is not None and sources(given) != sources(before):
        given.setdefault("task", {})["error_share_by_hand"] = round(document.task.flaw_share * missed, 12)
