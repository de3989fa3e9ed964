"""Undo and redo. Each returns a sentence that says what happened. A colleague's edit is theirs to take back."""

from advisor.drafts.draft import Draft
from advisor.models import Decision, Edit
from advisor.services.editing import close_last_edit, replace_draft


def undo(decision: Decision, actor: str) -> str:
    with decision.locked():
        last = decision.edits.standing().first()
        if last is None:
            return "There is nothing to undo."
        if not last.is_open_to(actor):
            return f"The last edit ({last.label}) was made by {_someone_else(last, actor)}, so it was not undone."
        last.after = decision.draft
        last.save(update_fields=["after"])
        _step_to(decision, last, last.before)
        return f"Undone: {last.label}."


def redo(decision: Decision, actor: str) -> str:
    """What was undone can be made again until the next edit."""
    with decision.locked():
        undone = decision.edits.undone().last()
        if undone is None:
            return "There is nothing to redo."
        if not undone.is_open_to(actor):
            return f"The next edit ({undone.label}) was made by {_someone_else(undone, actor)}, so it was not redone."
        draft, undone.after = undone.after, None
        undone.save(update_fields=["after"])
        _step_to(decision, undone, draft)
        return f"Redone: {undone.label}."


def can_redo(decision: Decision, actor: str) -> bool:
    undone = decision.edits.undone().defer("before", "after").last()
    return undone is not None and undone.is_open_to(actor)


def _step_to(decision: Decision, edit: Edit, draft: Draft) -> None:
    # An edit from before a what-if is no part of the trial, so discarding that must not reverse this step.
    if not edit.in_what_if and decision.draft_before_what_if == decision.draft:
        decision.draft_before_what_if = draft
        decision.save(update_fields=["draft_before_what_if"])
    replace_draft(decision, draft)
    close_last_edit(decision)


def _someone_else(edit: Edit, actor: str) -> str:
    return f"another account called {edit.actor}" if edit.actor == actor else edit.actor
