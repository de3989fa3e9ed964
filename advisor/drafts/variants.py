"""Variants of a draft that are priced and never saved."""

import copy
from collections.abc import Callable

from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind
from advisor.drafts.first_options import add_option
from advisor.drafts.refreshing import refresh

_NOT_IN_THE_CATALOGUE = ("first_token_seconds", "tokens_per_second", "cache_minimum")


def with_an_agent(draft: Draft, check: Callable[[Draft], Document]) -> Draft:
    """The draft, if it has an agent. Or else a variant whose only option is a guessed agent with no cap."""
    if tables_of_kind(draft, Agent):
        return draft
    variant: Draft = copy.deepcopy(draft) | {"options": []}
    (step,) = add_option(variant, ["agent"])["steps"]
    refresh(variant, check(variant))
    del step["max_turns"]
    return variant


def on_model(draft: Draft, option: DraftTable, model_id: str) -> Draft:
    """The option alone. With a `model_id`, every model is replaced by that one from the catalogue."""
    variant = draft | {"options": [option.table]}
    if model_id:
        variant["models"] = {
            name: {"catalogue": model_id} | {key: model[key] for key in _NOT_IN_THE_CATALOGUE if key in model}
            for name, model in draft.get("models", {}).items()
        }
    return variant
