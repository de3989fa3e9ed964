"""The company's defaults in a draft. It takes its own copy, so that a later change of them never reaches it.

They are a `task` table, and a list of `models` whose first is the usual one.
"""

from typing import Any

from advisor.core.document.input_path import InputPath
from advisor.drafts import guesses, memo
from advisor.drafts.draft import Draft

TASK_KEYS = ("currency", "dollar_rate", "hourly_rate", "builder_rate", "life_months")
MODEL_KEYS = ("catalogue", "discount", "input", "output")


def start_from(draft: Draft, defaults: dict[str, Any]) -> None:
    """For a new review, whose one model is our guess."""
    if not any(defaults.values()):
        return
    memo.remember(draft, "house", defaults)
    draft["task"] |= defaults["task"]
    guesses.settle(draft, [InputPath.task() / key for key in defaults["task"]])
    if defaults["models"]:
        guesses.settle(draft, [InputPath.model("default") / key for key in draft["models"]["default"]])
        draft["models"]["default"] = dict(defaults["models"][0])


def _models(draft: Draft) -> list[dict[str, Any]]:
    return list(memo.recall(draft, "house", {}).get("models", []))


def usual_models(draft: Draft) -> list[str]:
    return [model["catalogue"] for model in _models(draft) if "catalogue" in model]


def negotiated(draft: Draft, catalogue_id: str | None) -> dict[str, Any]:
    """The house's discount and prices for a model. None is for the one that isn't in the catalogue."""
    model = next((model for model in _models(draft) if model.get("catalogue") == catalogue_id), {})
    return {key: value for key, value in model.items() if key != "catalogue"}


def is_a_default(draft: Draft, path: tuple[str | int, ...], table: Draft, key: str) -> bool:
    """Whether that input of the table at `path` still holds the house's value."""
    if key not in table:
        return False
    if path == ("task",):
        return bool(memo.recall(draft, "house", {}).get("task", {}).get(key) == table[key])
    is_a_model = len(path) == 2 and path[0] == "models"
    theirs = (model for model in _models(draft) if is_a_model and model.get("catalogue") == table.get("catalogue"))
    return any(model.get(key) == table[key] for model in theirs)
