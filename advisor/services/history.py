"""A draft's edits, and their undo and redo. A colleague's edit is theirs to take back."""

from datetime import timedelta

from django.utils import timezone

from advisor.core.document.schema import UNTITLED
from advisor.drafts.draft import Draft
from advisor.models import Decision, Edit
from advisor.models.actors import identity

UNDO_DEPTH = 100
LONGEST_PAUSE = timedelta(seconds=10)  # between two keystrokes of one edit


def save_with_undo(decision: Decision, label: str, actor: str, draft: Draft, fields: str = "") -> None:
    """Inside `locked`: save a draft just as it is, and keep the one before it for undo."""
    if draft == decision.draft:
        return
    decision.edits.undone().delete()
    last, now = decision.edits.defer("before").first(), timezone.now()
    if last and _continues(last, actor, fields):
        decision.edits.filter(pk=last.pk).update(made_at=now)
    else:
        number = last.number + 1 if last else 1
        decision.edits.create(
            number=number,
            label=label[:200],
            fields=fields,
            actor=actor,
            author=identity(actor),
            made_at=now,
            in_what_if=decision.draft_before_what_if is not None,
            before=decision.draft,
        )
        if number % UNDO_DEPTH == 0:
            decision.edits.filter(number__lte=number - UNDO_DEPTH, in_what_if=False).delete()
    replace_draft(decision, draft)


def _continues(last: Edit, actor: str, fields: str) -> bool:
    is_recent = last.made_at is not None and timezone.now() - last.made_at <= LONGEST_PAUSE
    return bool(fields) and last.fields == fields and last.author == identity(actor) and is_recent


def close_last_edit(decision: Decision) -> None:
    """Inside `locked`: whatever is typed next is an edit of its own."""
    if last := decision.edits.standing().only("pk", "decision").first():
        decision.edits.filter(pk=last.pk).update(fields="")


def replace_draft(decision: Decision, draft: Draft) -> None:
    """Inside `locked`, and only along with a change to its edits."""
    decision.draft = draft
    decision.title = draft.get("title") or UNTITLED
    decision.save(update_fields=["draft", "title", "updated_at"])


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
