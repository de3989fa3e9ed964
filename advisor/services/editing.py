"""Every change to a decision's draft is saved here, as an edit that can be undone."""

import copy
from collections.abc import Callable
from typing import TypeVar

from advisor.core.document.schema import DocumentError
from advisor.core.document.workload import MAX_WORKLOAD, refuse_if_too_large, workload
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.opening import make_unestimated_shapes_follow, opened
from advisor.drafts.pipelines import keep_the_references_in_step
from advisor.drafts.resolved import check_draft, resolved
from advisor.drafts.shortlist import lead_with_the_teams_numbers
from advisor.models.decisions import Decision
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
            follow_the_edit(draft, decision.draft)
            save_with_undo(decision, label, actor, draft, fields)
    return outcome


def ready_to_edit(draft: Draft) -> Draft:
    """A copy that holds only what people said, if it came from a file. Save that only with an edit."""
    try:
        ready = opened(draft)
    except DocumentError:  # this edit may be the one that mends it
        return draft
    make_unestimated_shapes_follow(ready)
    return ready


def follow_the_edit(draft: Draft, before: Draft) -> None:
    """Check an edited draft, and make it ready to save. Raises DocumentError, also when it has grown too large."""
    keep_the_references_in_step(draft)
    document = check_draft(draft)
    add_keys(draft)
    lead_with_the_teams_numbers(draft)
    if workload(document) > MAX_WORKLOAD:
        refuse_if_too_large(document, resolved(before))
