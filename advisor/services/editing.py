"""Every change to a decision's draft is saved here, as an edit that can be undone."""

import copy
from collections.abc import Callable
from typing import TypeVar

from advisor.core.document.schema import Document, DocumentError
from advisor.core.document.workload import MAX_WORKLOAD, refuse_if_too_large, workload
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.opening import make_unestimated_shapes_follow, opened
from advisor.drafts.shortlist import lead_with_the_teams_numbers
from advisor.models.decisions import Decision, check_draft
from advisor.services.edit_log import save_with_undo

T = TypeVar("T")


def change_draft(decision: Decision, label: str, actor: str, edit: Callable[[Draft], T], fields: str = "") -> T:
    """Apply `edit` to the latest draft and save it. Raises DocumentError, and then saves nothing.

    `fields` names the bursts of typing that it comes from: see bursts.py.
    """
    with decision.locked():
        ready = ready_to_edit(decision.draft)
        draft = copy.deepcopy(ready)
        outcome = edit(draft)
        if draft != ready:
            refresh_and_save(decision, label, actor, draft, check_draft(draft), fields)
    return outcome


def ready_to_edit(draft: Draft) -> Draft:
    """A copy that holds only what people said, if it came from a file. Save that only with an edit."""
    try:
        ready = opened(draft)
    except DocumentError:  # this edit may be the one that mends it
        return draft
    make_unestimated_shapes_follow(ready)
    return ready


def refresh_and_save(
    decision: Decision, label: str, actor: str, draft: Draft, document: Document, fields: str = ""
) -> None:
    """Inside `locked`: save a checked draft. `document` is the draft, parsed.

    Raises DocumentError when the edit would take it past the limit on work.
    """
    follow_the_edit(draft, document, before=decision.draft)
    save_with_undo(decision, label, actor, draft, fields)


def follow_the_edit(draft: Draft, document: Document, before: Draft) -> None:
    """Raises DocumentError when the draft has grown too large."""
    add_keys(draft)
    lead_with_the_teams_numbers(draft)
    if workload(document) > MAX_WORKLOAD:  # only then is the earlier draft worth parsing
        refuse_if_too_large(document, _parsed_if_valid(before))


def _parsed_if_valid(draft: Draft) -> Document | None:
    try:
        return check_draft(draft)
    except DocumentError:
        return None
