"""A record's form that was sent from a stale page: keep what its author typed, and take the rest from the latest."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import QueryDict

from advisor.records import risks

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
_TICKS: dict[str, tuple[str, Callable[[list[str]], list[str]]]] = {
    "ticked": ("Safeguards ticked", list),
    "risks": ("What money doesn't show", risks.in_words),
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
    for key, (label, in_words) in _TICKS.items():
        was_ticked, now_ticked = shown.get(key, []), latest.get(key, [])
        toggled = set(posted.getlist(key)) ^ set(was_ticked)
        kept = [text for text in now_ticked if text not in toggled]
        posted.setlist(key, kept + [text for text in posted.getlist(key) if text in toggled])
        if set(now_ticked) != set(was_ticked):
            changes.append(TheirChange(label, " ".join(in_words(now_ticked)), None))
    posted["revision"] = str(latest["revision"])
    posted["supersedes_shown"] = _text(latest.get("supersedes"))
    return changes


def _text(value: Any) -> str:
    return str(value or "").replace("\r\n", "\n").strip()
