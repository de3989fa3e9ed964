"""Where each model is called. Addresses and keys come from the environment alone."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from advisor.core.display import listed
from advisor.core.document.prices import Model
from advisor.trials.api_names import api_name, is_for_chat, why_nameless
from advisor.trials.known_providers import (
    AZURE,
    CLAUDE_AT_VERTEX,
    EVERY_PROVIDER,
    GEMINI,
    OWN_SERVER,
    PROVIDERS,
    VERTEX,
    Provider,
)
from advisor.trials.plan import TrialPlan
from advisor.trials.refusal import TrialRefused

OWN_ADDRESS = OWN_SERVER.address
_BY_A_GATEWAY = f"give it served_as, its name at a server or gateway that {OWN_ADDRESS} names"


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str  # as its provider's API knows it, which decides how it is asked
    name: str  # as it is called, which may be a deployment's
    catalogue: str
    effort: str | None
    place: str  # in words that are safe to show
    key_variable: str
    key: str = field(repr=False)  # for a cloud whose library finds the credentials, the region or the project
    address: str | None = field(repr=False)  # it may hold a password

    @property
    def may_queue(self) -> bool:
        """A provider refuses calls beyond its limit. A server of the team's own makes them wait."""
        return bool(self.address) and self.provider is not AZURE


def is_installed() -> bool:
    return all(find_spec(name) for name in ("pydantic_ai", "openai", "anthropic"))


def is_switched_on() -> bool:
    return is_installed() and bool(has_own_address() or _set_up_providers())


def has_own_address() -> bool:
    return bool(setting(OWN_ADDRESS))


def destinations(endpoints: dict[str, Endpoint]) -> list[str]:
    return list(dict.fromkeys(f"{endpoint.name} at {endpoint.place}" for endpoint in endpoints.values()))


def endpoints_of(plan: TrialPlan) -> dict[str, Endpoint]:
    """By the document's name for each model. Raises TrialRefused."""
    if not is_installed():
        raise TrialRefused(_install("Trials need", "trials"))
    models = {name: plan.document.models[name] for name in plan.models}
    return {
        name: (_at_own_server if model.served_as else _at_its_provider)(f"models.{name}", model)
        for name, model in models.items()
    }


def _at_own_server(path: str, model: Model) -> Endpoint:
    if not (address := setting(OWN_ADDRESS)):
        raise TrialRefused(
            f"{path} has served_as, so set {OWN_ADDRESS}, such as http://localhost:11434/v1. For a name at the "
            "model's own provider, use deployment in its place."
        )
    name, (variable,) = model.served_as or "", OWN_SERVER.keys
    place = _host(OWN_ADDRESS)
    return Endpoint(
        OWN_SERVER, name, name, model.catalogue or "", model.effort, place, variable, _key(variable), address
    )


def _at_its_provider(path: str, model: Model) -> Endpoint:
    model_id = model.catalogue or ""
    provider = _provider_of(model_id)
    if provider is None:
        raise TrialRefused(f"{path} can't be called as it is. Pick a model of its maker, or {_BY_A_GATEWAY}.")
    if not is_for_chat(model_id):
        raise TrialRefused(f"{path} is {model_id}, which takes no chat in text. Pick a model that does.")
    if (why := why_nameless(model_id)) and not model.deployment:
        raise TrialRefused(f"{path} can't be called as {model_id}: {why}. Give its full name as deployment.")
    address = setting(provider.address)
    if model.listing and model.listing.is_retired and provider is not VERTEX and not (address or model.deployment):
        raise TrialRefused(f"{path} is {model_id}, which {model.listing.withdrawal}. Pick another model.")
    variable = next(filter(setting, provider.keys), provider.keys[0])
    if unset := [name for name in (variable, *provider.needs) if not setting(name)]:
        raise TrialRefused(f"{path} is called at {provider.name}, so set {listed(unset)}.{_other_ways()}")
    if not find_spec(provider.library):
        raise TrialRefused(_install(f"{path} is called at {provider.name}, which needs", provider.extra))
    place = f"{provider.name}, through {_host(provider.address)}" if address else provider.name
    name, key = api_name(model_id, setting(variable)), _key(variable)
    return Endpoint(
        provider, name, model.deployment or name, model_id, model.effort, place, variable, key, address or None
    )


def _provider_of(model_id: str) -> Provider | None:
    """The catalogue lists the Gemini API and all of Vertex AI's makers as Google."""
    prefix, _, name = model_id.partition("/")
    if prefix != "google":
        return PROVIDERS.get(prefix.partition("_")[0])
    if name.startswith("claude"):
        return CLAUDE_AT_VERTEX
    if not name.startswith(("gemini", "gemma")) or name.endswith("-maas"):
        return None
    is_asked_for = setting("GOOGLE_GENAI_USE_VERTEXAI").lower() in ("true", "1")
    return VERTEX if is_asked_for or (_is_set_up(VERTEX) and not _is_set_up(GEMINI)) else GEMINI


def _install(who_needs: str, extra: str) -> str:
    return f'{who_needs} an extra. In the clone, run: pip install ".[{extra}]"'


def _is_set_up(provider: Provider) -> bool:
    return any(map(setting, provider.keys))


def _set_up_providers() -> list[str]:
    ready = (provider for provider in EVERY_PROVIDER if _is_set_up(provider) and find_spec(provider.library))
    return list(dict.fromkeys(provider.name for provider in ready))


def _other_ways() -> str:
    """With what is set already."""
    ready = _set_up_providers()
    ways = [f" Or pick a model of {listed(ready, 'or')}, whose variables are set."] if ready else []
    if has_own_address():
        ways.append(" Or give the model's name at your own server (served_as).")
    return "".join(ways)


def setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _key(variable: str) -> str:
    key = setting(variable)
    if not (key.isascii() and key.isprintable()):  # the HTTP library's own error would quote it
        raise TrialRefused(f"{variable} holds a character that no key has. Set it again.")
    return key


def _host(variable: str) -> str:
    try:
        url = urlsplit(setting(variable))
        if url.scheme in ("http", "https") and url.hostname:
            return f"{url.hostname}:{url.port}" if url.port else url.hostname
    except ValueError:
        pass
    raise TrialRefused(f"{variable} must be an address that starts with http:// or https://.")
