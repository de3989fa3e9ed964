"""Every change to a decision's draft is saved here, as an edit that can be undone."""

import copy
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

from django.utils import timezone

from advisor.core.document.schema import UNTITLED, Document, DocumentError
from advisor.core.document.workload import MAX_WORKLOAD, refuse_if_too_large, workload
from advisor.drafts.adopting import adopt, is_adopted
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.known_costs import carry_known_costs
from advisor.drafts.refreshing import refresh
from advisor.drafts.shortlist import lead_with_the_teams_numbers
from advisor.models.actors import identity
from advisor.models.decisions import Decision, Edit, check_draft, parse_draft

T = TypeVar("T")
UNDO_DEPTH = 100
LONGEST_PAUSE = timedelta(seconds=10)  # between two keystrokes of one edit


def change_draft(decision: Decision, label: str, actor: str, edit: Callable[[Draft], T], fields: str = "") -> T:
    """Apply `edit` to the latest draft and save it. Raises DocumentError, and then saves nothing.

    One person's edits to the same `fields`, with no long pause between them, are undone as one.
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
    """Inside `locked`: save a checked draft, with its guesses updated. `document` is the draft, parsed.

    Raises DocumentError when the edit would take it past the limit on work.
    """
    follow_the_edit(draft, document, before=decision.draft)
    save_with_undo(decision, label, actor, draft, fields)


def follow_the_edit(draft: Draft, document: Document, before: Draft) -> None:
    """Update all that follows from other values. Raises DocumentError when the draft has grown too large."""
    exchanges = draft.get("task", {}).get("exchanges")
    add_keys(draft)
    lead_with_the_teams_numbers(draft)
    refresh(draft, document, before)
    if draft.get("task", {}).get("exchanges") != exchanges:  # a kind of work brings its own
        document = check_draft(draft)
    if workload(document) > MAX_WORKLOAD:  # only then is the earlier draft worth parsing
        refuse_if_too_large(document, _parsed_if_valid(before))
    with suppress(DocumentError):  # a step waits for its log, so nothing can be priced yet
        carry_known_costs(draft, parse_draft)


def _parsed_if_valid(draft: Draft) -> Document | None:
    try:
        return check_draft(draft)
    except DocumentError:
        return None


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
