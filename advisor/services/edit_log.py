"""Store a draft, and keep the one before it. An edit's change runs from its `before` to the next edit's."""

from django.utils import timezone

from advisor.core.document.schema import UNTITLED
from advisor.drafts.draft import Draft
from advisor.models import Decision
from advisor.models.actors import identity

UNDO_DEPTH = 100


def save_with_undo(decision: Decision, label: str, actor: str, draft: Draft, fields: str = "") -> None:
    """Inside `locked`: save a draft just as it is. `fields` names the bursts of typing that made it."""
    if draft == decision.draft:
        return
    decision.edits.undone().delete()
    number = (decision.edits.values_list("number", flat=True).first() or 0) + 1
    decision.edits.create(
        number=number,
        label=label[:200],
        fields=fields,
        actor=actor,
        author=identity(actor),
        made_at=timezone.now(),
        in_what_if=decision.draft_before_what_if is not None,
        before=decision.draft,
    )
    if number % UNDO_DEPTH == 0:
        decision.edits.filter(number__lte=number - UNDO_DEPTH, in_what_if=False).delete()
    replace_draft(decision, draft)


def replace_draft(decision: Decision, draft: Draft) -> None:
    """Inside `locked`, and only along with a change to its edits."""
    decision.draft = draft
    decision.title = draft.get("title") or UNTITLED
    decision.save(update_fields=["draft", "title", "updated_at"])
