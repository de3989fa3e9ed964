"""A model at a server or gateway that speaks OpenAI's format, such as Ollama, vLLM, llama.cpp or LiteLLM."""

from collections.abc import Sequence
from typing import Any

from pydantic_ai.messages import ModelMessage
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.profiles.openai import openai_model_profile

from advisor.trials.endpoints import Endpoint


def own_model(endpoint: Endpoint, provider: Any, needs_max_completion_tokens: bool, needs_responses: bool) -> Model:
    """A gateway's name for a model can be anything, so the catalogue's also says how it caches."""
    named, priced = (openai_model_profile(name.rpartition("/")[2]) for name in (endpoint.name, endpoint.catalogue))
    is_openais = bool(named.get("openai_supports_reasoning")) and "oss" not in endpoint.name
    profile: Any = {
        # Ollama knows only max_tokens, and without a limit no budget holds. OpenAI's newer models refuse that name.
        "openai_chat_supports_max_completion_tokens": needs_max_completion_tokens or is_openais,
        "openai_chat_function_tools_require_reasoning_off": False,
        "supports_thinking": True,
        "supports_json_schema_output": True,
    }
    if "claude" in f"{endpoint.name} {endpoint.catalogue}".lower():
        profile |= {"supports_cache": True, "supported_cache_retentions": ("5m", "1h")}
        return _ClaudeBehindAGateway(endpoint.name, provider=provider, profile=profile)
    if any(one.get("openai_supports_prompt_cache_breakpoints") for one in (named, priced)):
        profile |= {"supports_cache": True, "supported_cache_retentions": ("30m",)}
        profile |= {"openai_supports_prompt_cache_breakpoints": True}
    return (OpenAIResponsesModel if needs_responses else OpenAIChatModel)(
        endpoint.name, provider=provider, profile=profile
    )


class _ClaudeBehindAGateway(OpenAIChatModel):
    """Claude caches only up to a marker, which gateways pass on from a part of a message."""

    async def _map_messages(
        self, messages: Sequence[ModelMessage], model_request_parameters: ModelRequestParameters, **more: Any
    ) -> list[Any]:
        mapped: list[Any] = await super()._map_messages(messages, model_request_parameters, **more)
        if asked := model_request_parameters.cache:
            cache = asked if isinstance(asked, dict) else {"retention": asked}
            marker = {"type": "ephemeral"} | ({"ttl": "1h"} if cache.get("retention") == "1h" else {})
            for message in (mapped[0], mapped[-1]) if cache.get("messages", True) else (mapped[0],):
                message["content"] = [{"type": "text", "text": message["content"], "cache_control": marker}]
        return mapped
