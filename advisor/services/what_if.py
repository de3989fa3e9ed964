"""A what-if sets the draft aside, so that later edits can be compared with it, and then kept or discarded.

Everyone sees the one draft, so a colleague may be making real edits during someone's trial. Discarding keeps those.
"""

import secrets

from advisor.core.display import listed
from advisor.drafts.draft import Draft
from advisor.models import Decision, Edit
from advisor.models.actors import identity
from advisor.services.edit_log import save_with_undo
from advisor.services.history import Entangled, made_again
from advisor.services.refusals import NotSaved

STILL_TRYING = "A what-if is under way, so these are trial numbers. Keep or discard its changes, and then save."
_ENDED = "That what-if had already been kept or discarded, so nothing was changed."
_ANYONE = ""  # an edit with no actor is anyone's to undo


def start_what_if(decision: Decision, actor: str = "") -> None:
    """One that is under way goes on."""
    with decision.locked():
        if decision.draft_before_what_if is None:
            _pin(decision, decision.draft, identity(actor))


def end_what_if(decision: Decision, actor: str, discard: bool, seen: str | None = None, everyones: bool = False) -> str:
    """Says what happened. `seen` is the `what_if_token` that the page showed. Raises NotSaved.

    A discard takes back the edits of whoever started the what-if and whoever ends it, or else `everyones`.
    """
    with decision.locked():
        pinned = decision.draft_before_what_if
        if pinned is None or seen not in (None, decision.what_if_token):
            return _ENDED
        said = _discard(decision, pinned, actor, everyones) if discard else "The what-if's changes are kept."
        _pin(decision, None, "")
        return said


def has_ended(decision: Decision, seen: str) -> bool:
    """Whether a page shows a what-if that is over. What is typed on it was never meant to be real."""
    return seen not in ("", decision.what_if_token)


def has_trial_numbers(decision: Decision) -> bool:
    return decision.draft_before_what_if not in (None, decision.draft)


def colleagues_in_what_if(decision: Decision, actor: str) -> list[str]:
    """The names of those whose edits a discard by `actor` would keep."""
    edits = decision.edits.standing().filter(in_what_if=True).defer("before").order_by("number")
    return list(dict.fromkeys(edit.actor or "someone" for edit in edits if _is_kept(edit, decision, actor)))


def _is_kept(edit: Edit, decision: Decision, actor: str) -> bool:
    return edit.author not in (decision.what_if_author, identity(actor))


def _pin(decision: Decision, draft: Draft | None, author: str) -> None:
    decision.draft_before_what_if, decision.what_if_author = draft, author
    decision.what_if_token = "" if draft is None else secrets.token_hex(8)
    decision.save(update_fields=["draft_before_what_if", "what_if_author", "what_if_token"])
    decision.edits.filter(in_what_if=True).update(in_what_if=False)


def _discard(decision: Decision, pinned: Draft, actor: str, everyones: bool) -> str:
    edits = list(decision.edits.standing().filter(in_what_if=True).order_by("number"))
    kept = [] if everyones else [edit for edit in edits if _is_kept(edit, decision, actor)]
    draft, said = pinned, "The what-if is discarded."
    if kept:
        names = listed(colleagues_in_what_if(decision, actor))
        draft = decision.draft if kept == edits else _with_only(kept, edits, pinned, decision.draft, names)
        said += f" What {names} changed meanwhile is kept: {listed(list(dict.fromkeys(one.label for one in kept)))}."
    # Whoever loses a value must be able to get it back. Of a what-if from an earlier release, we can't tell who does.
    is_all_mine = decision.what_if_author and all(edit.author == identity(actor) or edit in kept for edit in edits)
    decision.edits.undone().filter(in_what_if=True).delete()
    save_with_undo(decision, "Discarding the what-if", actor if is_all_mine else _ANYONE, draft)
    return said


def _with_only(kept: list[Edit], edits: list[Edit], pinned: Draft, latest: Draft, names: str) -> Draft:
    """The pinned draft, with some of the edits that led from it to the latest. Raises NotSaved."""
    left_out = [edit for edit in edits if edit not in kept]
    try:
        return made_again(pinned, edits, latest, left_out, overwrite=True)[-1]
    except Entangled:
        raise NotSaved(
            f"What {names} changed meanwhile depends on the what-if, so nothing was discarded. "
            "Keep the changes, or discard everyone's."
        ) from None
