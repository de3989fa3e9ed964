"""What every page of a decision shows of its draft's history."""

from typing import Any

from django import template

from advisor.accounts.access import actor_name
from advisor.drafts.differences import document_changes
from advisor.drafts.from_a_log import runs_from_a_log
from advisor.drafts.opening import frozen
from advisor.models import Decision
from advisor.services import history, what_if

register = template.Library()
register.filter("has_a_logged_agent", lambda decision: runs_from_a_log(decision.draft))


@register.simple_tag(takes_context=True)
def can_redo(context: template.Context, decision: Decision) -> bool:
    return history.can_redo(decision, actor_name(context["request"]))


@register.simple_tag(takes_context=True)
def what_if_so_far(context: template.Context, decision: Decision) -> dict[str, Any]:
    """Its `changes`, the easiest to read first and our guesses last, and the `colleagues` who have edited."""
    changes = document_changes(frozen(decision.draft_before_what_if), frozen(decision.draft))
    return {
        "changes": sorted(changes, key=lambda change: (change.after.endswith("(a guess)"), len(change.what))),
        "colleagues": what_if.colleagues_in_what_if(decision, actor_name(context["request"])),
    }
