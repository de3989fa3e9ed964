"""Where each model is called. Addresses and keys come from the environment alone."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from advisor.core.document.prices import Model
from advisor.trials.plan import TrialPlan
from advisor.trials.refusal import TrialRefused

OWN_ADDRESS, OWN_KEY = "ADVISOR_MODEL_URL", "ADVISOR_MODEL_KEY"
INSTALL = 'Trials need an extra. In the clone, run: pip install ".[trials]"'


@dataclass(frozen=True)
class Provider:
    name: str
    keys: tuple[str, ...]  # the variables that may hold its key
    address: str  # the variable with which its library is sent through a gateway


PROVIDERS = {
    "openai": Provider("OpenAI", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "anthropic": Provider("Anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"),
    "google": Provider("Google", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL"),
}


@dataclass(frozen=True)
class Endpoint:
    kind: str  # a key of PROVIDERS, or "compatible"
    model: str
    place: str  # in words that are safe to show
    key_variable: str
    key: str = field(repr=False)
    address: str | None = field(repr=False)  # it may hold a password


def is_installed() -> bool:
    return all(find_spec(name) for name in ("pydantic_ai", "openai", "anthropic"))


def is_switched_on() -> bool:
    variables = [OWN_ADDRESS, *(key for provider in PROVIDERS.values() for key in provider.keys)]
    return is_installed() and any(map(_setting, variables))


def has_own_address() -> bool:
    return bool(_setting(OWN_ADDRESS))


def destinations(endpoints: dict[str, Endpoint]) -> list[str]:
    return list(dict.fromkeys(f"{endpoint.model} at {endpoint.place}" for endpoint in endpoints.values()))


def endpoints_of(plan: TrialPlan) -> dict[str, Endpoint]:
    """By the document's name for each model. Raises TrialRefused."""
    if not is_installed():
        raise TrialRefused(INSTALL)
    return {name: _endpoint(name, plan.document.models[name]) for name in plan.models}


def _endpoint(name: str, model: Model) -> Endpoint:
    if model.served_as:
        if not (address := _setting(OWN_ADDRESS)):
            raise TrialRefused(f"models.{name} has served_as, so set {OWN_ADDRESS}, such as http://localhost:11434/v1.")
        return Endpoint("compatible", model.served_as, _host(OWN_ADDRESS), OWN_KEY, _key(OWN_KEY), address)
    kind, _, model_id = (model.catalogue or "").partition("/")
    if kind not in PROVIDERS:
        raise TrialRefused(
            f"models.{name} can't be called. Pick a catalogue model of OpenAI, Anthropic or Google, or give it "
            f"served_as, its name at {OWN_ADDRESS}."
        )
    provider = PROVIDERS[kind]
    variable = next(filter(_setting, provider.keys), None)
    if variable is None:
        raise TrialRefused(f"models.{name} is called at {provider.name}, so set {provider.keys[0]}.{_other_ways()}")
    address = _setting(provider.address)
    place = f"{provider.name}, through {_host(provider.address)}" if address else provider.name
    return Endpoint(kind, model_id, place, variable, _key(variable), address or None)


def _other_ways() -> str:
    """With what is set already."""
    keyed = [provider.name for provider in PROVIDERS.values() if any(map(_setting, provider.keys))]
    ways = [f" Or pick a model of {' or '.join(keyed)}, whose key is set."] if keyed else []
    if has_own_address():
        ways.append(" Or give the model's name at your own server (served_as).")
    return "".join(ways)


def _setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _key(variable: str) -> str:
    key = _setting(variable)
    if not (key.isascii() and key.isprintable()):  # the HTTP library's own error would quote it
        raise TrialRefused(f"{variable} holds a character that no key has. Set it again.")
    return key


def _host(variable: str) -> str:
    try:
        url = urlsplit(_setting(variable))
        if url.scheme in ("http", "https") and url.hostname:
            return f"{url.hostname}:{url.port}" if url.port else url.hostname
    except ValueError:
        pass
    raise TrialRefused(f"{variable} must be an address that starts with http:// or https://.")
