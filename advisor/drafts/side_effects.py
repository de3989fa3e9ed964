"""What else changes in a draft when the team types one of its inputs."""

from typing import Any

from advisor.core.document.prices import RATE_KEYS, Model
from advisor.core.document.schema import Option, Start, Task, stated_currency
from advisor.core.document.starting import FIRST_PRICES
from advisor.core.document.steps import Step
from advisor.core.questions.rule import COST_QUESTION
from advisor.drafts import first_options, guesses, house, likes, memo, shortlist
from advisor.drafts.check_rates import RATES
from advisor.drafts.draft import Draft, DraftTable

_PRICES = (*RATE_KEYS, "discount", "long_context", "batch", "context_window")
_BILL_HAS_MOVED = (
    "The kind of work changes an agent's bill, which was accepted before. Show the cost question again to whoever "
    "accepted it."
)


def before_writing(draft: Draft, owner: DraftTable, key: str, value: Any) -> None:
    """`value` is None for a blank. The input is no guess afterwards."""
    if owner.kind is Option:
        _for_an_option(draft, owner.table, key, value)
    elif owner.path[:1] == ("options",):
        shortlist.shortlist_as_edited(draft, draft["options"][owner.path[1]])
    if issubclass(owner.kind, Step) and key == "warm_share":
        _cache_for_warm_starts(draft, owner, value)
    elif owner.kind is Model and key == "catalogue":
        _change_model(draft, owner, value)
    elif owner.kind is Task and key == "currency" and str(value or "USD").upper() != stated_currency(draft):
        owner.table.pop("dollar_rate", None)  # it was another currency's, so the new one is asked for
    elif owner.kind is Start and key == "kind" and draft["answers"].get(COST_QUESTION) == "yes":
        memo.add_notice(draft, _BILL_HAS_MOVED)
    guesses.settle(draft, [owner.path_of(key)])
    if issubclass(owner.kind, Step) and key in RATES and value is not None:
        memo.hold(draft, owner.key, key)
    else:
        memo.release(draft, owner.key, key)


def _for_an_option(draft: Draft, option: Draft, key: str, value: Any) -> None:
    if key == "reference":
        if not value:
            shortlist.shortlist(draft, option)
        return
    if key == "handoff_share":
        shortlist.shortlist(draft, option, value)
    else:
        shortlist.shortlist_as_edited(draft, option)
    if key == "build_hours" and value is not None:
        _guess_its_own_upkeep(draft, option)
    elif key == "name" and value:
        likes.rename(draft, option, value)
    elif key == "running" and not value:
        first_options.guess_a_missing_build(draft, option)
    elif key == "like" and value is None:
        likes.detach(draft, option)
    elif key == "like":
        likes.follow(draft, option, {"name": value})


def _guess_its_own_upkeep(draft: Draft, option: Draft) -> None:
    """Our guess at the upkeep is a share of the build, so it should be of the option's own once it has one."""
    source = likes.source_of(draft, option)
    if source is not None and guesses.is_guess(draft, likes.path_of(source, "upkeep_per_month")):
        first_options.guess_numbers(draft, option, ["upkeep_per_month"])


def _cache_for_warm_starts(draft: Draft, step: DraftTable, warm_share: Any) -> None:
    """Warm starts count only while caching is on. A shape that never repeats a call isn't asked for its cache hits."""
    path = step.path_of("cache_hit")
    if "cache_hit" in step.table and not memo.is_held(draft, step.key, "cache_hit"):
        return
    if warm_share is None:
        step.table.pop("cache_hit", None)
        guesses.settle(draft, [path])
        memo.release(draft, step.key, "cache_hit")
    else:
        step.table["cache_hit"] = warm_share
        guesses.mark(draft, [path])
        memo.hold(draft, step.key, "cache_hit")


def discount_that_carries(model: Draft, catalogue_id: str | None) -> Draft:
    """A deal is with a provider, so it holds for that provider's other models and for nobody else's."""
    before, after = (str(each or "").strip().partition("/")[0] for each in (model.get("catalogue"), catalogue_id))
    return {"discount": model["discount"]} if "discount" in model and before and before == after else {}


def _change_model(draft: Draft, model: DraftTable, catalogue_id: str | None) -> None:
    """A price beside `catalogue` would win over the catalogue's, so the team's own wait in the memo."""
    table, own_prices = model.table, dict(memo.recall(draft, "own_prices", {}))
    if (catalogue_id or None) == table.get("catalogue"):
        return
    if not table.get("catalogue"):
        typed = [key for key in _PRICES if key in table and not guesses.is_guess(draft, model.path_of(key))]
        own_prices[model.key] = {key: table[key] for key in typed}
    deal = discount_that_carries(table, catalogue_id)
    for key in _PRICES:  # they were another model's
        table.pop(key, None)
    table.update(deal)
    guesses.settle(draft, [model.path_of(key) for key in _PRICES])
    if catalogue_id:
        table.update(house.negotiated(draft, catalogue_id))
    else:
        kept = own_prices.pop(model.key, None) or house.negotiated(draft, None)
        table.update(FIRST_PRICES | kept)
        guesses.mark(draft, [model.path_of(key) for key in FIRST_PRICES if key not in kept])
    memo.remember(draft, "own_prices", own_prices)
