"""A record's form that was sent from a stale page: keep what its author typed, and take the rest from the latest."""

from typing import Any, NamedTuple

from django.http import QueryDict

_LABELS = {
    "chosen": "Chosen",
    "status": "Status",
    "reason": "Reason for overruling",
    "deciders": "Deciders",
    "cost_accepted_by": "Accepts the bill",
    "review_on": "Look again on",
    "context": "Context",
    "consequences": "Consequences",
    "supersedes": "Supersedes record",
}


class TheirChange(NamedTuple):
    label: str
    theirs: str
    yours: str | None  # only when both changed it


def catch_up(posted: QueryDict, shown: dict[str, Any], latest: dict[str, Any]) -> list[TheirChange]:
    """`shown` and `latest` are starting values. `posted` becomes what a page of the latest would send."""
    changes = []
    for key, label in _LABELS.items():
        was, theirs = _text(shown.get(key)), _text(latest.get(key))
        yours = _text(posted.get(key, was))
        if yours == was:
            posted[key] = theirs
        if theirs != was:
            changes.append(TheirChange(label, theirs, None if yours in (was, theirs) else yours))
    toggled = set(posted.getlist("ticked")) ^ set(shown.get("ticked", []))
    kept = [text for text in latest.get("ticked", []) if text not in toggled]
    posted.setlist("ticked", kept + [text for text in posted.getlist("ticked") if text in toggled])
    if set(latest.get("ticked", [])) != set(shown.get("ticked", [])):
        changes.append(TheirChange("Safeguards ticked", " ".join(latest.get("ticked", [])), None))
    posted["revision"] = str(latest["revision"])
    posted["supersedes_shown"] = _text(latest.get("supersedes"))
    return changes


def _text(value: Any) -> str:
    return str(value or "").replace("\r\n", "\n").strip()
