"""Every change to a decision's draft is saved here, as an edit that can be undone."""

import copy
from collections.abc import Callable
from typing import TypeVar

from advisor.core.document.schema import UNTITLED, Document
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.refreshing import refresh
from advisor.models.decisions import Decision, check_draft

T = TypeVar("T")
UNDO_DEPTH = 100


def change_draft(decision: Decision, label: str, actor: str, edit: Callable[[Draft], T], fields: str = "") -> T:
    """Apply `edit` to the latest draft and save it. Raises DocumentError, and then saves nothing.

    One person's edits to the same `fields`, one after another, are undone as one.
    """
    with decision.locked():
        draft = copy.deepcopy(decision.draft)
        outcome = edit(draft)
        store_draft(decision, label, actor, draft, check_draft(draft), fields)
    return outcome


def store_draft(decision: Decision, label: str, actor: str, draft: Draft, document: Document, fields: str = "") -> None:
    """Inside `locked`: save a checked draft, with its guesses updated. `document` is the draft, parsed."""
    refresh(draft, document, before=decision.draft)
    add_keys(draft)
    record_edit(decision, label, actor, draft, fields)


def record_edit(decision: Decision, label: str, actor: str, draft: Draft, fields: str = "") -> None:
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
