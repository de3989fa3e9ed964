"""An amendment from a page that a colleague has since made stale: only what its author changed is written."""

from typing import Any

from advisor.records.data import RevisionData, Safeguard

FIGURES = ("chosen", "document", "prices")


def has_other_figures(seen: RevisionData, latest: RevisionData) -> bool:
    return any(getattr(seen, key) != getattr(latest, key) for key in FIGURES)


def own_changes(told: dict[str, Any], seen: RevisionData, latest: RevisionData) -> dict[str, Any]:
    """Of the details that were told, those that differ from what their author saw."""
    changed = {key: value for key, value in told.items() if value != getattr(seen, key)}
    if "safeguards" in changed:
        toggled = {each.text: each.ticked for each in changed["safeguards"] if each not in seen.safeguards}
        changed["safeguards"] = [
            Safeguard(text=each.text, ticked=toggled.get(each.text, each.ticked)) for each in latest.safeguards
        ]
    return changed


def clashes(changed: dict[str, Any], seen: RevisionData, latest: RevisionData) -> list[str]:
    """The keys that a colleague has changed too, to something else. Two people can't move one tick two ways."""
    return [
        key
        for key, value in changed.items()
        if key != "safeguards" and getattr(latest, key) not in (getattr(seen, key), value)
    ]
