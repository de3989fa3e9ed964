"""Keep every `like` of a draft valid, and its values steady, while options come and go.

The option that others are like is their source. A source has steps, and is like no other.
"""

import math
from typing import Any

from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import inputs_of
from advisor.core.document.like import AS_THEY_ARE, SCALED
from advisor.core.document.schema import Option, stated_currency
from advisor.core.document.shortlist import DECIDING, FEES
from advisor.core.document.starting import starting_hours
from advisor.core.document.typed_numbers import Range, spell
from advisor.core.questions.rule import walk
from advisor.drafts import guesses, memo
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.pilot_names import hand_rows_to

TAKEN = (*SCALED, *AS_THEY_ARE)


def shapes_of(option: Draft) -> list[str]:
    return [step["shape"] for step in option.get("steps", [])]


def is_quote(option: Draft) -> bool:
    return any(fee in option for fee in FEES) and set(shapes_of(option)) <= {"script"}


def is_reference(option: Draft) -> bool:
    return bool(option.get("reference")) and not option.get("running")


def path_of(option: Draft, key: str) -> InputPath:
    return InputPath.option(option["name"]) / key


def is_own(draft: Draft, option: Draft, key: str) -> bool:
    """Whether the team gave this option this number."""
    return key in option and not guesses.is_guess(draft, path_of(option, key))


def source_of(draft: Draft, option: Draft) -> Draft | None:
    name = str(option.get("like", "")).strip()
    return next((other for other in draft.get("options", []) if other["name"] == name), None)


def followers_of(draft: Draft, source: Draft) -> list[Draft]:
    return [option for option in draft.get("options", []) if str(option.get("like", "")).strip() == source["name"]]


def can_be_a_source(option: Draft) -> bool:
    return bool(option.get("steps")) and "like" not in option and not is_quote(option)


def best_source(draft: Draft, but: Draft | None = None) -> Draft | None:
    """The option that a new one should be like: the one in which the team's numbers are most likely to be."""
    verdict = walk(draft.get("answers", {})).shapes

    def rank(option: Draft) -> tuple[bool, ...]:
        has_numbers = any(is_own(draft, option, key) for key in DECIDING)
        return is_reference(option), bool(option.get("running")), not has_numbers, shapes_of(option) != verdict

    sources = [option for option in draft.get("options", []) if can_be_a_source(option) and option is not but]
    return min(sources, key=rank, default=None)


def hours_ratio(option: Draft, source: Draft) -> float:
    return starting_hours(shapes_of(option)) / starting_hours(shapes_of(source))


def scaled(draft: Draft, key: str, stored: Any, times: float, plus: float = 0, whole_from: float = math.inf) -> Any:
    """An option's stored amount, as a draft stores it after the sum. A range stays a range.

    It is rounded to the cent, or from `whole_from` upwards to a whole number.
    """
    described = inputs_of(Option)[key]
    amount = described.check(stored, stated_currency(draft))

    def moved(end: float) -> float:
        value = end * times + plus
        return min(round(value, 0 if value >= whole_from else 2), described.highest)

    if isinstance(amount, Range):
        return " to ".join(spell(moved(end), described.unit) for end in (amount.low, amount.high))
    return moved(amount)


def taken_value(draft: Draft, option: Draft, key: str, whole_from: float = math.inf) -> Any:
    """What the option takes through `like` while it doesn't state this key, as a draft stores it. Else None."""
    source = source_of(draft, option)
    if source is None or key not in TAKEN:
        return None
    if key not in source:
        return starting_hours(shapes_of(option)) if key == "build_hours" else None
    if key not in SCALED:
        return source[key]
    return scaled(draft, key, source[key], hours_ratio(option, source), whole_from=whole_from)


def detach(draft: Draft, option: Draft) -> None:
    """Write out what the option takes, and end its `like`. What was unconfirmed stays so."""
    source = source_of(draft, option)
    if source is None:
        return
    for key in TAKEN:
        value = taken_value(draft, option, key)
        if key in option or (value is None and key not in DECIDING):
            continue
        option[key] = value or 0
        if key in DECIDING or not is_own(draft, source, key):
            guesses.mark(draft, [path_of(option, key)])
            memo.hold(draft, option[KEY], key)
    del option["like"]


def follow(draft: Draft, option: Draft, source: Draft) -> None:
    """Make the option like the source, in place of its guesses. What the team typed stays."""
    for key in TAKEN:
        if key in option and not is_own(draft, option, key):
            del option[key]
            guesses.settle(draft, [path_of(option, key)])
            memo.release(draft, option.get(KEY), key)
    option["like"] = source["name"]


def hand_over(draft: Draft, source: Draft) -> list[Draft]:
    """Leave nothing like this option. Candidates keep their values, and are returned; references follow another."""
    candidates = [option for option in followers_of(draft, source) if not is_reference(option)]
    for option in candidates:
        detach(draft, option)
    references = followers_of(draft, source)
    heir = best_source(draft, but=source)
    if references and heir is None:
        heir = references.pop(0)
        detach(draft, heir)
    for option in references:
        assert heir is not None
        option["like"] = heir["name"]
    return candidates


def rename(draft: Draft, option: Draft, name: str) -> None:
    for follower in followers_of(draft, option):
        follower["like"] = name
    hand_rows_to(draft, option["name"], name)
    option["name"] = name
