"""A stored draft may hold a copy of a log's share of failures, in place of what the team said becomes of them."""

from advisor.drafts import marks
from advisor.drafts.draft import Draft

_MARK = "measured from the log"
_MEANINGS = {"handoff_share": "handed", "error_share": "wrong"}


def is_copied(table: Draft, key: str) -> bool:
    return bool(table.get(marks.ORIGINS, {}).get(key) == _MARK)


def say_what_copies_meant(draft: Draft) -> Draft:
    """It changes the draft, and gives it back."""
    for option in draft.get("options", ()):
        unsaid = [step for step in option.get("steps", ()) if "runs" in step and "failures" not in step]
        ordinary = [step for step in unsaid if "rescues" not in step]
        for step in unsaid:
            if is_copied(step, "rescues"):
                step["failures"] = "handed"
        for key, meaning in _MEANINGS.items():
            if len(ordinary) == 1 and is_copied(option, key) and option.get(key):
                ordinary[0]["failures"] = meaning
    return draft
