"""An endpoint as one of Pydantic AI's models. Each library is slow to load, so only the one that is needed is."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.models import Model, infer_model, infer_model_profile
from pydantic_ai.providers import infer_provider_class

from advisor.trials.endpoints import Endpoint, setting
from advisor.trials.known_providers import AZURE, BEDROCK, CLAUDE_AT_VERTEX, OWN_SERVER, VERTEX
from advisor.trials.reasoning import is_profiled

MOST_CONNECTIONS = 256
_ONLY_RESPONSES = re.compile(r"^(gpt-|o\d|codex|computer-use).*(-pro|codex|deep-research|cyber)|^(codex|computer-use)")
_GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


@dataclass(frozen=True)
class Dialect:
    """How a server wants to be asked. Only its refusal of a first call can tell us."""

    takes_a_schema: bool = True
    takes_cache_options: bool = True
    needs_max_completion_tokens: bool = False
    needs_responses: bool = False


def provider_of(endpoint: Endpoint, http: httpx2.AsyncClient) -> Any:
    """It may read credentials, and so wait on a disk or a network."""
    kind, key, address = endpoint.provider.kind, endpoint.key, endpoint.address
    if endpoint.provider is OWN_SERVER:
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        return OpenAICompatibleProvider("own-server", base_url=address or "", api_key=key, http_client=http)
    make: Any = infer_provider_class(kind)
    if endpoint.provider is AZURE:
        # Without a version, only the newer API answers, which has a path of its own.
        is_bare = not setting("OPENAI_API_VERSION") and not urlsplit(address or "").path.strip("/")
        address = f"{(address or '').rstrip('/')}/openai/v1" if is_bare else address
        return make(azure_endpoint=address, api_key=key, http_client=http)
    if endpoint.provider is BEDROCK:
        return make(bedrock_client=_bedrock_client(endpoint, http.timeout.read))
    if endpoint.provider is VERTEX:
        where = {"project": key, "location": setting("GOOGLE_CLOUD_LOCATION") or "global", "base_url": address}
        return make(credentials=_google_credentials(), http_client=http, **where)
    if endpoint.provider is CLAUDE_AT_VERTEX:
        from anthropic import AsyncAnthropicVertex

        region = setting("CLOUD_ML_REGION") or setting("GOOGLE_CLOUD_LOCATION") or "global"
        where = {"project_id": key, "region": region, "base_url": address}
        return make(anthropic_client=AsyncAnthropicVertex(credentials=_google_credentials(), http_client=http, **where))  # type: ignore[arg-type]
    if kind == "xai":
        return make(api_key=key, api_host=address and urlsplit(address).netloc)
    if kind == "huggingface":
        host = endpoint.catalogue.partition("/")[0].removeprefix("huggingface_")
        return make(api_key=key, base_url=address, provider_name=None if address else host)
    if kind in ("groq", "cohere"):  # their libraries take only the older kind of HTTP client
        return make(api_key=key, base_url=address)
    return make(api_key=key, base_url=address, http_client=http)


def _bedrock_client(endpoint: Endpoint, patience: float | None) -> Any:
    """Pydantic AI's own would retry by itself, and queue behind ten connections."""
    import boto3
    from botocore.config import Config

    once = {"total_max_attempts": 1}
    config = Config(retries=once, read_timeout=patience, connect_timeout=10, max_pool_connections=MOST_CONNECTIONS)
    return boto3.Session(region_name=endpoint.key).client(
        "bedrock-runtime", endpoint_url=endpoint.address, config=config
    )


def _google_credentials() -> Any:
    """With a token in hand, so that fetching it isn't taken for the model's wait."""
    import google.auth
    from google.auth.transport.requests import Request

    credentials, _ = google.auth.default(scopes=[_GOOGLE_SCOPE])
    credentials.refresh(Request())
    return credentials


def model_of(endpoint: Endpoint, provider: Any, dialect: Dialect) -> Model:
    """A deployment is called by its own name, and asked as the model behind it is."""
    if endpoint.provider is OWN_SERVER:
        from advisor.trials.own_server import own_model

        return own_model(endpoint, provider, dialect.needs_max_completion_tokens, dialect.needs_responses)
    kind = endpoint.provider.kind
    if kind in ("openai", "azure"):
        kind = "openai-responses" if dialect.needs_responses or _needs_responses(endpoint) else "openai-chat"
    model: Any = infer_model(f"{kind}:{endpoint.model}", lambda _: provider)
    profile = dict(model.profile, deprecation=None)  # we warn of that ourselves
    if endpoint.effort and not is_profiled(endpoint):  # or Pydantic AI would drop the effort without a word
        profile["supports_thinking"] = True
    return type(model)(endpoint.name, provider=provider, profile=lambda _: profile)


def _needs_responses(endpoint: Endpoint) -> bool:
    """Some models have no other API, and the newer ones can't use tools while they reason in any other."""
    if _ONLY_RESPONSES.search(endpoint.model):
        return True
    if endpoint.provider is AZURE and setting("OPENAI_API_VERSION"):  # which may be older than that API
        return False
    return bool(infer_model_profile(f"openai:{endpoint.model}").get("openai_chat_function_tools_require_reasoning_off"))
