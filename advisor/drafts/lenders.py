"""Keep every `like` of a draft valid, and its values steady, while options come and go.

The option that others are like is their lender. A lender has steps, and is like no other.
"""

from collections.abc import Iterable

from advisor.core.document.origins import Resolved
from advisor.core.document.schema import FEES, Option
from advisor.core.document.shortlist import DECIDING
from advisor.core.questions.rule import Walk
from advisor.core.resolving.levered import FOLLOWED
from advisor.core.resolving.like import TAKEN
from advisor.drafts import marks
from advisor.drafts.batches import hand_rows_to
from advisor.drafts.draft import Draft, walk_of
from advisor.drafts.field_text import as_stored
from advisor.drafts.resolved import resolved, resolved_option

_LENT = (*TAKEN, "build_months")


def shapes_of(option: Draft) -> list[str]:
    return [step["shape"] for step in option.get("steps", [])]


def is_quote(option: Draft) -> bool:
    return any(fee in option for fee in FEES) and set(shapes_of(option)) <= {"script"} and not is_pipeline(option)


def is_pipeline(option: Draft) -> bool:
    return any("does" in step for step in option.get("steps", []))


def is_reference(option: Draft) -> bool:
    return bool(option.get("reference")) and not option.get("running")


def is_ruled_out(option: Draft, answers: Walk) -> bool:
    return not (is_quote(option) or is_pipeline(option)) and answers.rules_out(shapes_of(option))


def lasting_id(option: Draft) -> str:
    return str(option.get("id", option["name"])).strip()


def lender_of(draft: Draft, option: Draft) -> Draft | None:
    name = str(option.get("like", "")).strip()
    return next((other for other in draft.get("options", []) if other["name"] == name), None)


def followers_of(draft: Draft, lender: Draft) -> list[Draft]:
    return [option for option in draft.get("options", []) if str(option.get("like", "")).strip() == lender["name"]]


def can_lend(option: Draft) -> bool:
    return (
        bool(option.get("steps"))
        and option.keys().isdisjoint(("like", "lever"))
        and not (is_quote(option) or is_pipeline(option))
    )


def best_lender(draft: Draft, but: Draft | None = None) -> Draft | None:
    """The option that a new one should be like: the one in which the team's numbers are most likely to be."""
    answers = walk_of(draft)

    def rank(option: Draft) -> tuple[bool, ...]:
        has_numbers = any(marks.is_own(option, key) for key in DECIDING)
        is_a_part = not is_reference(option) and is_ruled_out(option, answers)  # its share is of a part of the task
        is_running = bool(option.get("running"))
        return (
            is_a_part and not is_running,
            is_reference(option),
            is_running,
            not has_numbers,
            shapes_of(option) != answers.shapes,
        )

    return min(
        (option for option in draft.get("options", []) if can_lend(option) and option is not but),
        key=rank,
        default=None,
    )


def keep(option: Draft, key: str, value: Resolved, source: str) -> None:
    """Write out a value that the option had from `source`. A guess is still a guess."""
    mark = "guess" if value.origin.kind == "guess" else f"taken from {source}"
    marks.state(option, key, as_stored(value.value), mark)


def _leave_its_lever(option: Draft, as_it_is: Option) -> None:
    """Write out what it had from the option that its lever changed."""
    for key in (*FOLLOWED, "run_cost") if option.pop("lever", None) else ():
        taken = as_it_is.own(key)
        if taken.origin.kind == "taken" and not taken.origin.is_stored:
            keep(option, key, taken, taken.origin.source)


def detach(draft: Draft, option: Draft) -> None:
    """Write out what the option takes, and end its `like`. What was unconfirmed stays so."""
    if "lever" in option:
        _leave_its_lever(option, resolved_option(draft, option))
        del option["based_on"]
    if lender_of(draft, option) is None:
        return
    follower = resolved_option(draft, option)
    lender = resolved(draft).lender_of(follower)
    assert lender
    for key in _LENT:
        value, origin = follower.own(key)
        if origin.is_stored or origin.kind == "guess" or (origin.kind == "default" and key not in DECIDING):
            continue
        if key == "upkeep_per_month" and lender.is_guess(key) and not follower.is_guess("build_hours"):
            marks.leave_to_us(option, key)  # our guess then follows the option's own build
        else:
            keep(option, key, Resolved(value, lender.origin(key)), lender.name)
    if not lender.states("upkeep_per_month") and "upkeep_per_month" not in option:
        marks.keep_at_its_default(option, "upkeep_per_month")
    del option["like"]


def follow(option: Draft, lender_name: str) -> None:
    """Make the option like another, in place of what it had from elsewhere. What the team typed stays."""
    for key in _LENT:
        if key in option and not marks.is_own(option, key):
            marks.leave_to_us(option, key)
    option.pop("lever", None)
    option["like"] = lender_name


def hand_over(draft: Draft, lender: Draft) -> list[Draft]:
    """Leave nothing like this option. Candidates keep their values, and are returned; references follow another."""
    candidates = [option for option in followers_of(draft, lender) if not is_reference(option)]
    for option in candidates:
        detach(draft, option)
    references = followers_of(draft, lender)
    heir = best_lender(draft, but=lender)
    if references and heir is None:
        heir = references.pop(0)
        detach(draft, heir)
    for option in references:
        assert heir is not None
        option["like"] = heir["name"]
    return candidates


def keep_what_is_based_on(draft: Draft, base: Draft) -> None:
    """Before `base` is removed: the options that began with its steps keep the guesses that were made from it."""
    based = [option for option in draft["options"] if option.get("based_on") == lasting_id(base)]
    for option, as_it_is in [(option, resolved_option(draft, option)) for option in based]:
        for key in ("build_hours", "run_cost"):
            if as_it_is.is_guess(key):
                keep(option, key, as_it_is.own(key), base["name"])
        _leave_its_lever(option, as_it_is)
        del option["based_on"]


def start_from(draft: Draft, option: Draft, original: Draft, keys: Iterable[str]) -> None:
    """Give a new option whichever of its original's values it wouldn't come by itself, such as a pilot's."""
    theirs = resolved_option(draft, original)
    if theirs.origin("run_cost").kind == "pilot":
        option["based_on"] = lasting_id(original)
        marks.leave_to_us(option, "run_cost")
    own = resolved_option(draft, option)
    for key in keys:
        if theirs.states(key) and (not own.states(key) or getattr(own, key) != getattr(theirs, key)):
            keep(option, key, Resolved(getattr(theirs, key), theirs.origin(key)), theirs.name)


def rename(draft: Draft, option: Draft, name: str) -> None:
    option.setdefault("id", option["name"])  # until now it was known by its name
    for follower in followers_of(draft, option):
        follower["like"] = name
    hand_rows_to(draft, option["name"], name)
    option["name"] = name
