"""After an edit, update the values that follow from others.

A guess follows the numbers that it was made from, until the team changes or confirms it.
"""

import math
from dataclasses import replace
from typing import Any

from advisor.core.display import rounded
from advisor.core.document.counts import MOST, P95_RATIO
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import inputs_of
from advisor.core.document.kinds import KINDS
from advisor.core.document.measured import with_measured_values
from advisor.core.document.schema import Document, Option, Start, Task, stated_currency
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.starting import BUILDER_RATE, HANDOFF_SHARE, UPKEEP_SHARE_A_MONTH, starting_hours
from advisor.core.document.steps import GuessBasis, Step
from advisor.core.questions.rule import walk
from advisor.drafts import guesses, likes, memo
from advisor.drafts.check_rates import copy_check_rates
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.kind_guesses import TASK_KEYS, write_kind_guesses


def refresh(draft: Draft, document: Document, before: Draft | None = None) -> None:
    """Bring every guess up to date. `document` is `draft`, parsed, and `before` what it was before the last edit."""
    write_kind_guesses(draft, document, before)
    if before is not None:
        _convert_held_guesses(draft, document, before)
    _follow(draft, draft.get("task", {}), "task", InputPath.task(), {"builder_rate": _builder_rate(document)})
    document = _with_the_tasks_guesses(draft, document)
    must_act = walk(document.answers).taken.get("needs_to_act") == "yes"
    basis = GuessBasis(document.task, document.start.typical_turns, typical_turns(document), must_act, guessed=())
    # The typical turns are those of one exchange, and a fallback does the whole conversation's work in one run.
    at_once = replace(basis, turns=typical_turns(document, times=document.task.exchanges))
    _pass_on_notes(draft, before)
    guessed_paths = guesses.guessed_paths(draft)
    for table, option in zip(draft.get("options", []), document.options, strict=True):
        _refresh_numbers(draft, table, option, document)
        for position, step in enumerate(option.steps):
            path = InputPath.option(option.name) / "steps" / position
            step_basis = replace(
                at_once if step.is_fallback else basis, guessed=_guessed_keys(step, path, guessed_paths)
            )
            _refresh_step(draft, table["steps"][position], step, path, step_basis)
    if before is not None:
        copy_check_rates(draft, before)
        _set_errors_by_hand(draft, document, before)
        _guess_error_shares(draft, document)
    guesses.drop_repeats(draft)


def _follow(draft: Draft, table: Draft, table_key: str | None, path: InputPath, values: Draft) -> None:
    """Write those of the values whose inputs are guesses. A held one follows again once it agrees with ours."""
    for key, value in values.items():
        if key not in table or not guesses.is_guess(draft, path / key):
            continue
        if not memo.is_held(draft, table_key, key):
            table[key] = value
        elif table[key] == value and key != "build_hours":  # a fallback's extra hours may agree by chance
            memo.release(draft, table_key, key)


def _builder_rate(document: Document) -> float:
    """Our guess is in dollars."""
    rate = rounded(BUILDER_RATE * document.task.dollar_rate, 2)
    return int(rate) if rate.is_integer() else rate


def _convert_held_guesses(draft: Draft, document: Document, before: Draft) -> None:
    if stated_currency(draft) == stated_currency(before):
        return
    old_rate = inputs_of(Task)["dollar_rate"].check(before.get("task", {}).get("dollar_rate", 1))
    memo.release(draft, "task", "builder_rate")
    for option in draft.get("options", []):
        if memo.is_held(draft, option.get(KEY), "upkeep_per_month") and "upkeep_per_month" in option:
            times = document.task.dollar_rate / old_rate
            option["upkeep_per_month"] = likes.scaled(draft, "upkeep_per_month", option["upkeep_per_month"], times)


def _with_the_tasks_guesses(draft: Draft, document: Document) -> Document:
    """The other guesses are made from these, which have changed since the draft was parsed."""

    def now(table: Any, name: str, keys: tuple[str, ...]) -> Any:
        stored, kind = draft.get(name, {}), type(table)
        values = {
            key: inputs_of(kind)[key].check(stored.get(key, kind.model_fields[key].default), document.task.currency)
            for key in keys
        }
        return table.model_copy(update=values)

    task: Task = now(document.task, "task", (*TASK_KEYS, "builder_rate"))
    start: Start = now(document.start, "start", ("typical_turns",))
    return document.model_copy(update={"task": task, "start": start})


def _guessed_keys(table: Step, path: InputPath, guessed_paths: frozenset[str]) -> set[str]:
    prefix = str(path / "")  # spelled once, since this runs for every step at each keystroke
    return {key for key in inputs_of(type(table)) if prefix + key in guessed_paths}


def typical_turns(document: Document, times: int = 1) -> int | Draft:
    start = document.start
    typical = min(start.typical_turns * times, MOST)
    ratio = KINDS[start.kind].p95_ratio if start.kind else P95_RATIO
    return typical if start.exact_turns else {"median": typical, "p95": round(typical * ratio, 1)}


def _refresh_numbers(draft: Draft, table: Draft, option: Option, document: Document) -> None:
    path, kind = InputPath.option(option.name), document.start.kind
    hours = starting_hours(option.shapes)
    handoff_share = KINDS[kind].handoff_share if kind else HANDOFF_SHARE
    # Others take a source's share as their own, so it must not say that they can do nothing.
    can_do_nothing = not (option.is_quote or option.running or likes.followers_of(draft, table))
    if can_do_nothing and walk(document.answers).rules_out(option.shapes):
        handoff_share = 1
    _follow(draft, table, table.get(KEY), path, {"build_hours": hours, "handoff_share": handoff_share})
    built = inputs_of(Option)["build_hours"].check(table.get("build_hours", hours))
    upkeep = round(min(built * document.task.builder_rate * UPKEEP_SHARE_A_MONTH, 1e12), 2)
    _follow(draft, table, table.get(KEY), path, {"upkeep_per_month": upkeep})


def _refresh_step(draft: Draft, table: Draft, step: Step, path: InputPath, basis: GuessBasis) -> None:
    values = {key: value for key, value in step.guesses(basis).items() if key in basis.guessed}
    _follow(draft, table, table.get(KEY), path, values)
    _guess_sizes_the_step_needs(draft, table, step, path, basis)


def _guess_sizes_the_step_needs(draft: Draft, table: Draft, step: Step, path: InputPath, basis: GuessBasis) -> None:
    """Where the task's token size is too small for a step that we guessed, guess a larger one for that step."""
    we_guessed_the_step = any(key in basis.guessed for key in step.first_settings)
    for key, needed in step.sizes_needed(basis).items():
        is_ours = key in basis.guessed or (we_guessed_the_step and key not in table)
        if not is_ours or memo.is_held(draft, table.get(KEY), key):
            continue
        table.pop(key, None)
        guesses.settle(draft, [path / key])
        if needed > getattr(basis.task, key):
            table[key] = math.ceil(needed)
            guesses.mark(draft, [path / key])


def _pass_on_notes(draft: Draft, before: Draft | None) -> None:
    """Of an option's calls, only the last step's write the whole answer, however the option came by its steps."""

    def order(option: Draft) -> list[tuple[str | None, bool]]:
        return [(step.get(KEY), "rescues" in step) for step in option.get("steps", [])]

    earlier = {option.get(KEY): order(option) for option in (draft if before is None else before).get("options", [])}
    for option in draft.get("options", []):
        was = earlier.get(option.get(KEY))
        if was is not None and was != order(option):
            guess_intermediate_answers(draft, option)


def guess_intermediate_answers(draft: Draft, option: Draft) -> None:
    steps = option.get("steps", [])
    calling = [
        at for at, step in enumerate(steps) if STEP_CLASSES[step["shape"]].calls_a_model and "rescues" not in step
    ]
    for position, step in enumerate(steps):
        path = InputPath.option(option["name"]) / "steps" / position / "answer_tokens"
        if position in calling[:-1] and "answer_tokens" not in step and "runs" not in step:
            step["answer_tokens"] = 0
            guesses.mark(draft, [path])
        elif position not in calling[:-1] and guesses.is_guess(draft, path):
            step.pop("answer_tokens", None)
            guesses.settle(draft, [path])


def _set_errors_by_hand(draft: Draft, document: Document, before: Draft) -> None:
    """People's errors, as a share of all tasks, follow from the flaws and how many of those they miss."""

    def sources(draft: Draft) -> tuple[object, object]:
        return draft.get("task", {}).get("flaw_share"), draft.get("start", {}).get("missed_by_hand_share")

    missed = document.start.missed_by_hand_share
    if missed is not None and sources(draft) != sources(before):
        draft.setdefault("task", {})["error_share_by_hand"] = round(document.task.flaw_share * missed, 12)


def _guess_error_shares(draft: Draft, document: Document) -> None:
    """While errors cost something, an option that states none must not count as perfect beside one that owns up."""
    task, options = document.task, draft.get("options", [])
    typed = [
        (option.error_share, table["error_share"])
        for table, option in zip(options, document.options, strict=True)
        if likes.is_own(draft, table, "error_share") and not likes.is_reference(table) and not option.piloted
    ]
    measured = (with_measured_values(document, option).error_share for option in document.options if option.piloted)
    typed += [(share, round(float(share), 4)) for share in measured]
    # With flaws, people's errors are flaws that they miss, which each option's own check prices.
    as_people = 0 if task.flaw_share else draft.get("task", {}).get("error_share_by_hand", 0)
    fair = max(typed, key=lambda pair: pair[0])[1] if typed else as_people
    errors_count = bool(task.error_cost or task.is_new) and bool(fair or document.guesses)
    for table in options:
        path = likes.path_of(table, "error_share")
        if likes.is_own(draft, table, "error_share") or memo.is_held(draft, table.get(KEY), "error_share"):
            continue
        if any(option.piloted and option.name == table["name"] for option in document.options):
            continue  # it stays as it was before the pilot, beside which it is shown
        if errors_count and "like" not in table:
            table["error_share"] = fair
            guesses.mark(draft, [path])
        elif table.pop("error_share", None) is not None:
            guesses.settle(draft, [path])
