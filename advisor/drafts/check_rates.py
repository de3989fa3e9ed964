"""The team says once how often one call catches a flaw. Each option's check takes that, unless it has its own."""

from advisor.core.document.shapes import STEP_CLASSES
from advisor.drafts import memo
from advisor.drafts.draft import KEY, Draft

RATES = ("catch_share", "false_flag_share")


def copy_check_rates(draft: Draft, before: Draft) -> None:
    """`before` is the draft before the last edit. Only a changed rate, or changed steps, are followed."""
    steps_before = {option.get(KEY): option.get("steps") for option in before.get("options", [])}
    for key in RATES:
        rate, old_rate = draft.get("start", {}).get(key), before.get("start", {}).get(key)
        for option in draft.get("options", []):
            if rate == old_rate and option.get("steps") == steps_before.get(option.get(KEY)):
                continue
            checking = checking_step(option)
            for step in option.get("steps", []):
                if step.get(key) == old_rate and not memo.is_held(draft, step.get(KEY), key):
                    step.pop(key, None)
            if checking is not None and rate is not None:
                checking.setdefault(key, rate)


def checking_step(option: Draft) -> Draft | None:
    """The rates are asked for with a voting verdict, so a vote comes first. Without one, it is the last check."""
    checking = [
        step
        for step in option.get("steps", [])
        if STEP_CLASSES[step["shape"]].checks_for_flaws and "rescues" not in step
    ]
    votes = [step for step in checking if step["shape"] == "voting"]
    if votes:
        return votes[0]
    return checking[-1] if checking else None


def has_own_rate(draft: Draft, step: Draft, key: str) -> bool:
    differs = key in step and step[key] != draft.get("start", {}).get(key)
    return differs or memo.is_held(draft, step.get(KEY), key)
