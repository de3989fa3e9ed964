"""The options that a team adds with one click, besides a shape: what it runs today, and a fallback for the misses."""

from typing import Any, NamedTuple

from advisor.core.document.input_path import InputPath
from advisor.core.document.shortlist import FEES
from advisor.core.document.starting import starting_hours
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import first_options, guesses, likes, memo
from advisor.drafts.draft import KEY, Draft, add_keys, require_table, without_keys
from advisor.drafts.shortlist import candidates

RUNNING_NAME = "Our current system"
RESCUES = "0.3 to 0.7"  # nobody knows until it is tried


class Fallback(NamedTuple):
    name: str
    shape: str
    hours: int  # the guess at what it adds to a build


FALLBACKS = {
    "branch": Fallback("One more branch", "script", SHAPE_WORDS["script"].build_hours),
    "agent_for_misses": Fallback(
        "An agent for the misses", "agent", SHAPE_WORDS["agent"].build_hours - SHAPE_WORDS["single_call"].build_hours
    ),
}


def running_option(draft: Draft) -> Draft | None:
    return next((option for option in draft.get("options", []) if option.get("running")), None)


def add_running(draft: Draft) -> Draft:
    """The option that runs today: the one that does or once did, or else a new one, guessed to be a single call."""
    former = (option for option in draft.get("options", []) if option.get(KEY) == memo.recall(draft, "ran", ""))
    option = running_option(draft) or next(former, None)
    if option is None:
        first_options.fill_if_empty(draft)
        option = {"name": first_options.free_name(draft, RUNNING_NAME)}
        draft.setdefault("options", []).insert(0, option)
        first_options.guess_numbers(draft, option, ["handoff_share", "upkeep_per_month"])
        first_options.add_step(draft, option, "single_call")
    option.update(running=True, reference=False)
    add_keys(draft)
    return option


def stop_running(draft: Draft) -> None:
    """The option is set aside with its numbers, since with its build spent it would win for the wrong reason."""
    if option := running_option(draft):
        del option["running"]
        option["reference"] = True
        memo.remember(draft, "ran", option[KEY])
        first_options.guess_a_missing_build(draft, option)


def fallback_base(draft: Draft) -> Draft | None:
    """The option whose misses a fallback takes: what runs today, or else the first candidate that has none."""
    bases = [
        option
        for option in candidates(draft)
        if option.get("steps") and not likes.is_quote(option) and all("rescues" not in step for step in option["steps"])
    ]
    source = likes.best_source(draft)
    return min(bases, key=lambda option: (not option.get("running"), option is not source), default=None)


def add_fallback(draft: Draft, fallback: Fallback) -> Draft:
    base = fallback_base(draft)
    if base is None:
        raise ValueError("A fallback takes the misses of another option. Put a shape on the shortlist first.")
    name = first_options.free_name(draft, fallback.name)
    copied = {key: base[key] for key in ("steps", *FEES, *(likes.TAKEN if "like" in base else ())) if key in base}
    option: Draft = without_keys(copied) | {"name": name, "reference": False, "like": base.get("like", base["name"])}
    draft["options"].append(option)
    add_keys(draft)
    guesses.mark_as_in(draft, require_table(draft, base[KEY]), require_table(draft, option[KEY]))
    step = first_options.add_step(draft, option, fallback.shape, last=True)
    step["rescues"] = RESCUES
    guesses.mark(draft, [InputPath.option(name) / "steps" / (len(option["steps"]) - 1) / "rescues"])
    option["build_hours"] = _build_with(draft, base, fallback.hours)
    guesses.mark(draft, [likes.path_of(option, "build_hours")])
    memo.hold(draft, option[KEY], "build_hours")
    memo.remember(draft, "bases", memo.recall(draft, "bases", {}) | {option[KEY]: base[KEY]})  # see known_costs.py
    add_keys(draft)
    return option


def _build_with(draft: Draft, base: Draft, more_hours: int) -> Any:
    if base.get("running"):
        return more_hours
    hours = base.get("build_hours", likes.taken_value(draft, base, "build_hours"))
    hours = starting_hours(likes.shapes_of(base)) if hours is None else hours
    return likes.scaled(draft, "build_hours", hours, 1, plus=more_hours)
