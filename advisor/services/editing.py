"""Every change to a decision's draft is saved here, as an edit that can be undone."""

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from advisor.core.document.schema import UNTITLED, Document, DocumentError
from advisor.drafts.adopting import adopt, is_adopted
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.known_costs import carry_known_costs
from advisor.drafts.refreshing import refresh
from advisor.drafts.shortlist import lead_with_the_teams_numbers
from advisor.models.decisions import Decision, check_draft, parse_draft

T = TypeVar("T")
UNDO_DEPTH = 100


def change_draft(decision: Decision, label: str, actor: str, edit: Callable[[Draft], T], fields: str = "") -> T:
    """Apply `edit` to the latest draft and save it. Raises DocumentError, and then saves nothing.

    One person's edits to the same `fields`, one after another, are undone as one.
    """
    with decision.locked():
        ready = ready_to_edit(decision.draft)
        draft = copy.deepcopy(ready)
        outcome = edit(draft)
        if draft != ready:
            refresh_and_save(decision, label, actor, draft, check_draft(draft), fields)
    return outcome


def ready_to_edit(draft: Draft) -> Draft:
    """The draft itself, or a converted copy of one from a file or an earlier release. Save that only with an edit."""
    if is_adopted(draft):
        return draft
    ready = copy.deepcopy(draft)
    with suppress(DocumentError):  # this edit may be the one that mends it
        adopt(ready, check_draft(ready))
    return ready


def refresh_and_save(
    decision: Decision, label: str, actor: str, draft: Draft, document: Document, fields: str = ""
) -> None:
    """Inside `locked`: save a checked draft, with its guesses updated. `document` is the draft, parsed."""
    add_keys(draft)
    lead_with_the_teams_numbers(draft)
    refresh(draft, document, before=decision.draft)
    with suppress(DocumentError):  # a step waits for its log, so nothing can be priced yet
        carry_known_costs(draft, parse_draft)
    save_with_undo(decision, label, actor, draft, fields)


def save_with_undo(decision: Decision, label: str, actor: str, draft: Draft, fields: str = "") -> None:
    """Inside `locked`: save a draft just as it is, and keep the one before it for undo."""
    if draft == decision.draft:
        return
    last = decision.edits.defer("before").first()
    continues_last = fields and last and last.fields == fields and last.actor == actor
    if not continues_last:
        number = last.number + 1 if last else 1
        decision.edits.create(number=number, label=label[:200], fields=fields, actor=actor, before=decision.draft)
        if number % UNDO_DEPTH == 0:
            decision.edits.filter(number__lte=number - UNDO_DEPTH).delete()
    _replace_draft(decision, draft)


def undo(decision: Decision, actor: str) -> str:
    """Take back the last edit, and say what happened. A colleague's edit is theirs to take back."""
    with decision.locked():
        last = decision.edits.first()
        if last is None:
            return "There is nothing to undo."
        if last.actor not in (actor, ""):
            return f"The last edit ({last.label}) was made by {last.actor}, so it was not undone."
        _replace_draft(decision, last.before)
        last.delete()
        return f"Undone: {last.label}."


def _replace_draft(decision: Decision, draft: Draft) -> None:
    decision.draft = draft
    decision.title = draft.get("title") or UNTITLED
    decision.save(update_fields=["draft", "title", "updated_at"])
