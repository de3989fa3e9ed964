"""Variants of a draft that are priced and never saved."""

import copy
from collections.abc import Callable

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.drafts import likes
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind
from advisor.drafts.first_options import add_missing_shapes, add_option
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


def with_every_shape(draft: Draft, check: Callable[[Draft], Document]) -> Draft:
    """For the ladder: the draft, with a reference for each shape that it lacks. That changes no advice."""
    variant: Draft = copy.deepcopy(draft)
    added = add_missing_shapes(variant)
    if not added:
        return draft
    refresh(variant, check(variant), before=draft)
    own = tuple(str(InputPath.option(option["name"]) / "") for option in added)
    # Only a draft that has guesses is asked for every number, so one without must stay without.
    guessed = [path for path in variant["guesses"] if path.startswith(own)] if draft.get("guesses") else []
    return draft | {
        "guesses": [*draft.get("guesses", []), *guessed],
        "models": draft.get("models") or variant["models"],
        "options": [*draft.get("options", []), *added],
    }


def on_model(draft: Draft, option: DraftTable, model_id: str) -> Draft:
    """The option alone. With a `model_id`, every model is replaced by that one from the catalogue."""
    variant: Draft = copy.deepcopy(draft)
    alone = variant["options"][option.path[1]]
    likes.detach(variant, alone)
    variant["options"] = [alone]
    if model_id:
        variant["models"] = {
            name: {"catalogue": model_id} | {key: model[key] for key in _NOT_IN_THE_CATALOGUE if key in model}
            for name, model in draft.get("models", {}).items()
        }
    return variant
