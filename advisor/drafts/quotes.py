"""How a vendor charges. A document only states fees, so the way is read from which ones it states."""

from typing import Any

from advisor.core.document.schema import CHARGES, FEES, MINIMUMS
from advisor.drafts import lenders, marks
from advisor.drafts.draft import Draft

NO_FEES = "no_fees"
# The inputs of each way, with its own fee first. Of two ways whose fees are both stated, the later one names the quote.
WAYS = {
    "resolution": ("fee_per_task", "included_tasks"),
    "conversation": ("fee_per_attempt",),
    "flat": ("fee_per_month", "included_tasks", "fee_per_task"),
    "seat": ("fee_per_seat", "seats"),
}
_OF_THE_WAYS = ("fee_per_seat", "seats", "fee_per_month", "included_tasks", "fee_per_task", "fee_per_attempt")
TERMS = (*_OF_THE_WAYS, "fee_minimum", "fee_minimum_per_year", "committed_months")


def way_of(option: Draft) -> str:
    if not any(fee in option for fee in FEES):
        return NO_FEES
    return next((way for way in reversed(WAYS) if WAYS[way][0] in option), "resolution")


def terms_to_show(option: Draft) -> list[str]:
    """Those of its way, and any other that it states, so that nothing is priced out of sight."""
    way = way_of(option)
    if way == NO_FEES:
        return []
    has_fixed_fees = any(key in option for key in ("fee_per_month", "fee_per_seat", *MINIMUMS))
    asked = [*WAYS[way], *(WAYS["seat"] if "seats" in option else ()), "fee_minimum_per_year"]
    if option.get("running") and has_fixed_fees:
        asked.append("committed_months")
    return list(dict.fromkeys([*asked, *(key for key in TERMS if key in option)]))


def is_awaited(option: Draft, key: str) -> bool:
    return key in CHARGES and key in option and marks.origin_of(option, key).kind == "guess" and not option[key]


def await_fee(option: Draft, key: str) -> None:
    """It is a fee that makes an option a quote, so one of 0 holds the place. As a guess, it can't win."""
    marks.state(option, key, 0, "guess")


def term_to_ask_for(option: Draft) -> str:
    """Of an option that has no price yet."""
    if "seats" in option or "fee_per_seat" in option:
        return "seats" if marks.is_own(option, "fee_per_seat") else "fee_per_seat"
    return WAYS.get(way_of(option), WAYS["resolution"])[0]


def change_way(option: Draft, new: str) -> None:
    """The old way's fees wait on the shelf. A commitment holds for any way."""
    old = way_of(option)
    if new == old:
        return
    marks.shelve(option, old, _OF_THE_WAYS)
    if new == NO_FEES:
        marks.shelve(option, NO_FEES, TERMS)
        return
    marks.unshelve(option, NO_FEES)
    marks.unshelve(option, new)
    if WAYS[new][0] not in option:
        await_fee(option, WAYS[new][0])


def write_fee(option: Draft, key: str, value: Any) -> None:
    """`value` is None for a blank, which leaves a quote a quote, of the same way."""
    own_fee = WAYS[way_of(option)][0] if lenders.is_quote(option) else None
    if value is not None:
        marks.state(option, key, value)
    else:
        marks.leave_to_us(option, key)
        if own_fee and (key == own_fee or way_of(option) == NO_FEES):
            await_fee(option, own_fee)
    for other in CHARGES:
        if is_awaited(option, other) and other != WAYS[way_of(option)][0]:
            marks.leave_to_us(option, other)
