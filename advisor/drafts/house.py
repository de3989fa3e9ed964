"""The company's defaults and track record in a draft. It takes its own copy, which no later change reaches.

The defaults are a `task` table, and a list of `models` whose first is the usual one. That list stays out of files and
records, which would otherwise give away every price that the company has negotiated.
"""

from typing import Any

from advisor.core.resolving.evidence import OVERRUNS, can_be_scaled
from advisor.drafts import marks, page_state
from advisor.drafts.draft import Draft
from advisor.drafts.resolved import resolved

TASK_KEYS = (
    "currency",
    "dollar_rate",
    "hourly_rate",
    "builder_rate",
    "life_months",
    "discount_rate",
    "freed_time_used",
)
MODEL_KEYS = ("catalogue", "discount", "input", "output")


def start_from(draft: Draft, defaults: dict[str, Any]) -> None:
    """For a new review."""
    _take(draft["task"], defaults["task"])
    if defaults["models"]:
        _take(draft["models"]["default"], defaults["models"][0])


def remember_the_models(draft: Draft, defaults: dict[str, Any]) -> None:
    page_state.remember(draft, "house_models", defaults["models"])


def usual_models(draft: Draft) -> list[str]:
    return [model["catalogue"] for model in page_state.recall(draft, "house_models", []) if "catalogue" in model]


def take_negotiated(draft: Draft, model: Draft, catalogue_id: str | None) -> None:
    """The house's discount and prices for a model. None is for the one that isn't in the catalogue."""
    for theirs in page_state.recall(draft, "house_models", []):
        if theirs.get("catalogue") == catalogue_id:
            _take(model, {key: value for key, value in theirs.items() if key != "catalogue"})


def _take(table: Draft, values: dict[str, Any]) -> None:
    for key, value in values.items():
        marks.state(table, key, value, "house")


def scale_estimates(draft: Draft, key: str, times: float) -> list[str]:
    """Each of the candidates' own, which itself stays. Returns the names of the options whose factor that changes."""
    scaled = []
    for table, option in zip(draft.get("options", []), resolved(draft).options, strict=True):
        if not option.is_set_aside and can_be_scaled(option, key) and getattr(option, OVERRUNS[key]) != times:
            marks.state(table, OVERRUNS[key], times, "track_record")
            scaled.append(option.name)
    return scaled
