"""Whether a model will reason, by Pydantic AI's profile of it, and so how much room its replies need."""

import math
from dataclasses import dataclass
from typing import Any

from advisor.core.document.prices import REASONING_AT
from advisor.trials.endpoints import Endpoint
from advisor.trials.known_providers import OWN_SERVER
from advisor.trials.plan import TrialPlan
from advisor.trials.refusal import TrialRefused

# Tokens for a reply, by whether its model reasons. None is for one that we know nothing about.
ROOM = {False: 4000, None: 8000, True: 16_000}
_PROFILED = ("gpt-", "o1", "o3", "o4", "claude", "gemini")  # the families whose profiles tell either way


@dataclass(frozen=True)
class Room:
    reasons: bool | None
    tokens: int  # the limit on a reply


def rooms_of(plan: TrialPlan, endpoints: dict[str, Endpoint]) -> dict[str, Room]:
    """By the document's name for each model. Raises TrialRefused for what a profile rules out."""
    rooms = {}
    for name, endpoint in endpoints.items():
        reasons = _reasons(name, endpoint)
        at_effort = 4 * REASONING_AT[endpoint.effort or "none"]
        tokens = max(ROOM[reasons], at_effort, math.ceil(2 * _longest_stated(plan, name)))
        rooms[name] = Room(reasons, plan.settings.max_output_tokens or tokens)
    return rooms


def is_profiled(endpoint: Endpoint) -> bool:
    """A server of the team's own can put any model behind any name, and the catalogue's may only lend its prices."""
    family = endpoint.model.lower().replace("anthropic.", "/").rpartition("/")[2]
    return endpoint.provider is not OWN_SERVER and family.startswith(_PROFILED) and "oss" not in family


def _reasons(name: str, endpoint: Endpoint) -> bool | None:
    profile, effort = _profile(endpoint), endpoint.effort
    if profile.get("bedrock_supported_on_converse") is False:
        raise TrialRefused(
            f"models.{name} is not served by Bedrock's Converse API. Call it by a gateway, with served_as."
        )
    must = bool(profile.get("thinking_always_enabled"))
    if effort == "none" and must:
        raise TrialRefused(f"models.{name}.effort is none, and {endpoint.model} always reasons. Choose low.")
    if effort not in (None, "none") and is_profiled(endpoint) and not (must or profile.get("supports_thinking")):
        raise TrialRefused(f"models.{name}.effort is {effort}, and {endpoint.model} can't reason. Leave it out.")
    if effort not in (None, "none") or must or (effort is None and profile.get("thinking_enabled_by_default")):
        return True
    return False if is_profiled(endpoint) else None


def _profile(endpoint: Endpoint) -> Any:
    from pydantic_ai.models import infer_model_profile  # an extra, and slow to load

    return {} if endpoint.provider is OWN_SERVER else infer_model_profile(f"{endpoint.provider.kind}:{endpoint.model}")


def _longest_stated(plan: TrialPlan, model: str) -> float:
    """The longest output that the decision expects of a call to that model."""
    task = plan.document.task.on_models(plan.document.models)
    found = [task]
    for step in (planned.step for option in plan.options for planned in option.steps):
        if model in step.models_used().values():
            found += [task.under(step).under(part) for part in (step, *getattr(step, "routes", ()))]
    return max(max(sizes.answer_tokens, sizes.note_tokens) + sizes.reasoning_on(model) for sizes in found)
