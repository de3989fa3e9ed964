"""What else changes in a draft when the team types one of its inputs."""

from typing import Any

from advisor.core.document.prices import RATE_KEYS, Model
from advisor.core.document.schema import Option, Start, Task, stated_currency
from advisor.core.document.shortlist import DECIDING
from advisor.core.document.steps import SIZE_KEYS, CheckingStep, Step
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.resolving.evidence import OVERRUNS
from advisor.drafts import house, lenders, marks, page_state, shortlist
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind

_PRICES = (*RATE_KEYS, "discount", "long_context", "batch", "context_window")
_OWN_PRICES = "our own prices"
_BILL_HAS_MOVED = (
    "The kind of work changes an agent's bill, which was accepted before. Show the cost question again to whoever "
    "accepted it."
)
_THE_WORK = {Task: (*SIZE_KEYS, "exchanges"), Start: ("typical_turns",), Step: ("cache_hit",), Model: ("cache_read",)}
# The inputs that each of the start's questions is asked for, by the kind of their table.
_ASKED_FOR: dict[str, dict[Any, tuple[str, ...]]] = {
    "kind": _THE_WORK,
    "reads": _THE_WORK,
    "reads_in": _THE_WORK,
    "catch_share": {CheckingStep: ("catch_share",)},
    "false_flag_share": {CheckingStep: ("false_flag_share",)},
    "missed_by_hand_share": {Task: ("error_share_by_hand",)},
}


def before_writing(draft: Draft, owner: DraftTable, key: str, value: Any) -> None:
    """`value` is None for a blank."""
    if owner.kind is Option:
        _for_an_option(draft, owner.table, key, value)
    elif owner.path[:1] == ("options",):
        shortlist.shortlist_as_edited(draft, draft["options"][owner.path[1]])
    if issubclass(owner.kind, Step) and key == "warm_share":
        marks.guess_afresh(owner.table, ["cache_hit"])
    elif owner.kind is Model and key == "catalogue":
        _change_model(draft, owner.table, value)
    elif owner.kind is Task and key == "currency" and str(value or "USD").upper() != stated_currency(draft):
        _change_currency(draft, owner.table)
    elif owner.kind is Start:
        _for_the_start(draft, key)


def _for_an_option(draft: Draft, option: Draft, key: str, value: Any) -> None:
    if key == "reference":
        if not value:
            shortlist.shortlist(draft, option)
        return
    if key == "handoff_share":
        shortlist.shortlist(draft, option)
    else:
        shortlist.shortlist_as_edited(draft, option)
    if key in DECIDING and value is None:
        marks.leave_to_us(option, OVERRUNS[key])  # there is no estimate left to scale
    elif key == "name" and value:
        lenders.rename(draft, option, value)
    elif key == "like" and value is None:
        lenders.detach(draft, option)
    elif key == "like":
        lenders.follow(option, value)


def _for_the_start(draft: Draft, key: str) -> None:
    for kind, keys in _ASKED_FOR.get(key, {}).items():
        for found in tables_of_kind(draft, kind):
            marks.guess_afresh(found.table, keys)
    if key == "kind" and draft["answers"].get(COST_QUESTION) == "yes":
        page_state.add_notice(draft, _BILL_HAS_MOVED)


def _change_currency(draft: Draft, task: Draft) -> None:
    """No amount is converted, so an old guess at one would be in the wrong money."""
    marks.leave_to_us(task, "dollar_rate")  # it was another currency's, so the new one is asked for
    for table, key in [(task, "builder_rate"), *((option, "upkeep_per_month") for option in draft.get("options", []))]:
        if marks.origin_of(table, key).kind == "guess":
            marks.leave_to_us(table, key)


def discount_that_carries(model: Draft, catalogue_id: str | None) -> Draft:
    """A deal is with a provider, so it holds for that provider's other models and for nobody else's."""
    before, after = (str(each or "").strip().partition("/")[0] for each in (model.get("catalogue"), catalogue_id))
    return {"discount": model["discount"]} if "discount" in model and before and before == after else {}


def _change_model(draft: Draft, model: Draft, catalogue_id: str | None) -> None:
    """The prices and deployment that it states were the old model's, and wait on the shelf for its return."""
    old, new = model.get("catalogue") or _OWN_PRICES, catalogue_id or _OWN_PRICES
    if old == new:
        return
    deal, origin = discount_that_carries(model, catalogue_id), marks.origin_of(model, "discount")
    if origin.kind == "copied":  # it carried over from another model, and will again
        marks.leave_to_us(model, "discount")
    marks.shelve(model, old, (*_PRICES, "deployment"))
    if deal:
        marks.state(model, "discount", deal["discount"], f"copied from {origin.source or old}")
    if not marks.is_shelved(model, new):
        house.take_negotiated(draft, model, catalogue_id)
    marks.unshelve(model, new)
