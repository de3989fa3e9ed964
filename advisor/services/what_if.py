"""A what-if sets the draft aside, so that later edits can be compared with it, and then kept or discarded."""

from advisor.models import Decision
from advisor.services.editing import save_with_undo


def start_what_if(decision: Decision, afresh: bool = False) -> None:
    """One that is under way goes on, unless it is to start `afresh` from the draft as it is now."""
    with decision.locked():
        if afresh or decision.draft_before_what_if is None:
            decision.draft_before_what_if = decision.draft
            decision.save(update_fields=["draft_before_what_if"])


def end_what_if(decision: Decision, actor: str, discard: bool) -> None:
    with decision.locked():
        if discard and decision.draft_before_what_if is not None:
            save_with_undo(decision, "Discarding the what-if", actor, decision.draft_before_what_if)
        decision.draft_before_what_if = None
        decision.save(update_fields=["draft_before_what_if"])
