"""Undo and redo. An author takes back their own last edit, and what colleagues have changed since then stays."""

from collections.abc import Collection

from advisor.core.display import listed
from advisor.core.document.schema import DocumentError, stated_currency
from advisor.drafts.draft import Draft
from advisor.drafts.replaying import replayed
from advisor.models import Decision, Edit
from advisor.services.edit_log import replace_draft
from advisor.services.editing import follow_the_edit, ready_to_edit


class Entangled(Exception):
    """An edit can't be made without another, on which it depends."""


def undo(decision: Decision, actor: str) -> str:
    with decision.locked():
        standing = list(decision.edits.standing().defer("before"))
        mine = next((edit for edit in standing if edit.is_open_to(actor)), None)
        if not standing:
            return "There is nothing to undo."
        if mine is None:
            return f"The last edit ({standing[0].label}) was made by {_who(standing[:1], actor)}, so it was not undone."
        try:
            _make_last(decision, mine)
        except Entangled:
            others = _who(standing[: standing.index(mine)], actor)
            return f"Your last edit ({mine.label}) was not undone, because {others} changed it or built on it since."
        mine.after = decision.draft
        mine.save(update_fields=["after"])
        _step_to(decision, mine, mine.before)
        return f"Undone: {mine.label}."


def redo(decision: Decision, actor: str) -> str:
    """What was undone can be made again until the next edit."""
    with decision.locked():
        undone = decision.edits.undone().last()
        if undone is None:
            return "There is nothing to redo."
        if not undone.is_open_to(actor):
            return f"The next edit ({undone.label}) was made by {_who([undone], actor)}, so it was not redone."
        draft, undone.after = undone.after, None
        undone.save(update_fields=["after"])
        _step_to(decision, undone, draft)
        return f"Redone: {undone.label}."


def can_redo(decision: Decision, actor: str) -> bool:
    undone = decision.edits.undone().defer("before", "after").last()
    return undone is not None and undone.is_open_to(actor)


def erase(decision: Decision, edit: Edit) -> None:
    """Inside `locked`: take an edit back as if it had never been made. Raises Entangled."""
    if edit.in_what_if != (decision.draft_before_what_if is not None):
        raise Entangled  # the what-if has pinned its value
    _make_last(decision, edit)
    decision.edits.filter(number__gte=edit.number).delete()
    replace_draft(decision, edit.before)


def draft_after(decision: Decision, edit: Edit) -> Draft:
    following = decision.edits.standing().filter(number__gt=edit.number).last()
    return following.before if following else decision.draft


def made_again(
    start: Draft, edits: list[Edit], latest: Draft, left_out: Collection[Edit] = (), overwrite: bool = False
) -> list[Draft]:
    """`start`, and what it becomes with each of the `edits` that led to `latest`. Raises Entangled.

    An edit of something that `start` has otherwise is entangled with it, unless it may `overwrite` that.
    """
    states = [ready_to_edit(state) for state in (*(edit.before for edit in edits), latest)]
    drafts = [ready_to_edit(start)]
    for edit, before, after in zip(edits, states, states[1:], strict=False):
        if edit in left_out:
            continue
        if stated_currency(before) != stated_currency(drafts[-1]):  # its amounts would silently change their meaning
            raise Entangled
        draft, overwrote = replayed(before, after, drafts[-1])
        if overwrote and not overwrite:
            raise Entangled
        try:
            follow_the_edit(draft, drafts[-1])
        except DocumentError:
            raise Entangled from None
        drafts.append(draft)
    return drafts


def _make_last(decision: Decision, edit: Edit) -> None:
    """Rewrite the history as if the later edits had come first. The draft stays as it is. Raises Entangled."""
    later = list(decision.edits.standing().filter(number__gt=edit.number).order_by("number"))
    if not later:
        return
    if any(other.in_what_if != edit.in_what_if for other in later):
        raise Entangled
    befores = made_again(edit.before, later, decision.draft)
    numbers = [edit.number, *(other.number for other in later)]
    decision.edits.filter(pk=edit.pk).update(number=0)  # its own is about to be taken
    for moved, number, before in zip([*later, edit], numbers, befores, strict=True):
        moved.number, moved.before = number, before
        moved.save(update_fields=["number", "before"])


def _step_to(decision: Decision, edit: Edit, draft: Draft) -> None:
    # An edit from before a what-if is no part of the trial, so discarding that must not reverse this step.
    if not edit.in_what_if and decision.draft_before_what_if == decision.draft:
        decision.draft_before_what_if = draft
        decision.save(update_fields=["draft_before_what_if"])
    replace_draft(decision, draft)


def _who(edits: list[Edit], actor: str) -> str:
    names = dict.fromkeys(edit.actor for edit in edits)
    return listed([f"another account called {name}" if name == actor else name for name in names])
