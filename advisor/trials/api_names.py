"""A catalogue id is a row of prices, and not always a name that its provider's API takes."""

import re

from advisor import catalogue

_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|bge-|whisper|transcribe|\btts\b|moderation|realtime|\blive\b|\baudio\b|\bimage\b|\bocr\b|\bvoice\b"
    r"|sonic|orpheus|\bdecision\b|/(ada|babbage|curie|davinci|text-davinci)\b|turbo-instruct"
)
_BEDROCK_AREAS = {"us-gov": "us-gov", "us": "us", "ca": "us", "eu": "eu", "ap": "apac"}
# Bedrock's newer names for Claude have no version at their end, and the catalogue's ids all do.
_UNDATED_CLAUDE = re.compile(r"(claude-[a-z]+-\d(?:-\d)?)-v1:0$")
_ODD_ENDINGS = {"claude-opus-4-5": "-20251101-v1:0", "claude-opus-4-6": "-v1"}


def is_for_chat(model_id: str) -> bool:
    return not _NOT_FOR_CHAT.search(model_id.lower())


def why_nameless(model_id: str) -> str:
    """Empty unless only a deployment's name can say what to call."""
    provider, _, name = model_id.partition("/")
    if re.search(r"^ft:|\.ft-$", name):
        return "it is the price of any fine-tuned model of that kind"
    if provider == "openrouter" and "/" not in name:
        return "OpenRouter's names start with the maker, as in openai/gpt-6-luna"
    if provider != "openrouter" and name.endswith((":free", ":extended")):
        return "that name is a reseller's"
    return ""


def api_name(model_id: str, aws_region: str = "") -> str:
    provider, _, name = model_id.partition("/")
    entry = catalogue.entries()[model_id]
    if provider == "aws":
        area = next((area for start, area in _BEDROCK_AREAS.items() if aws_region.startswith(f"{start}-")), "")
        name = name.replace("regional.", f"{area}." if area else "")
        return _UNDATED_CLAUDE.sub(lambda found: found[1] + _ODD_ENDINGS.get(found[1], ""), name)
    if provider == "fireworks":
        return _listed_name(entry.match, "accounts/") or f"accounts/fireworks/models/{name}"
    if provider == "mistral" and not re.search(r"\d", name) and entry.is_match(f"{name}-latest"):
        return name if name.endswith("-latest") else f"{name}-latest"
    if provider == "cohere":
        return _listed_name(entry.match, f"{name}-") or name
    return name.lower() if provider == "zai" else name


def _listed_name(clause: object, start: str) -> str:
    """The first name that an entry lists in full, of those that start so."""
    names = (getattr(one, "equals", "") for one in getattr(clause, "or_", [clause]))
    return next((name for name in names if name.startswith(start)), "")
